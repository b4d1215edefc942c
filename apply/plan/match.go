package plan

import (
	"iter"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// maxPlaces is how many places of an ambiguous text are listed.
const maxPlaces = 100

// A query asks where a replacement goes.
type query struct {
	old, new string
	span     change.Span
	place    change.Place
	from     int  // the offset that the search starts at
	hint     int  // a line, counted from 1, where a match wins
	atEnd    bool // only a match that ends the file counts
	// final says that new states whether the file ends in a newline.
	final  bool
	what   string // how messages name old
	maxNew int    // the bytes that adjusting new may bring it to
}

// A match is a place, and the text that goes there.
type match struct {
	start, end int
	text       string
	tier       tier
	flaw       flaw
}

// A flaw is why a match has no new text, though its place is right.
type flaw int

const (
	sound     flaw = iota
	unfit          // the new text cannot be adjusted to the place for certain
	oversized      // adjusted, it would be larger than a file may be
)

// locate finds the one place of q, or reports why there is none.
func (p *Planner) locate(f *file, c *change.Change, q query) (match, bool) {
	if p.Unique {
		q.place, q.from, q.hint, q.atEnd = change.Unique, 0, 0, false
	}
	// In a file that has changed, neither a number nor an order tells copies apart.
	byPosition := f.stale && (q.hint > 0 || q.place == change.First)
	if byPosition {
		q.place, q.hint = change.Unique, 0
	}
	q.maxNew = p.MaxFile
	found := f.doc.search(q)
	if len(found) > 1 && q.place == change.First && (c.Recorded || found[0].tier == exact) {
		found = found[:1]
	}
	switch {
	case len(found) == 0:
		p.explainMiss(f, q)
	case len(found) > 1 && byPosition:
		p.refuseStale(q.what + ", which fits in several places, cannot be placed by its position")
	case len(found) > 1:
		p.explainAmbiguity(f, q, found)
	case !p.trust(f, c, q, found[0]):
	case found[0].flaw == oversized:
		p.refuseTooLarge()
	case found[0].flaw == unfit:
		p.refuse(change.NoMatch, "%s matches at line %d with %s, but the new text cannot be adjusted likewise for certain; give both halves with the file's own white space and marks",
			q.what, f.doc.LineOf(found[0].start)+1, found[0].tier)
	case found[0].tier == entities && !p.encodable(f, &change.Change{New: decodeEntities(q.new)}):
	default:
		m := found[0]
		if m.tier != exact {
			p.note(change.Tolerant, "%s matched at line %d with %s", q.what, f.doc.LineOf(m.start)+1, m.tier)
		}
		p.checkPlaceholder(f, c, q.old, q.new)
		return m, true
	}
	return match{}, false
}

// search returns the places of q in the first tier that has any.
func (d *document) search(q query) []match {
	if q.hint > 0 && q.span == change.Lines {
		if at := d.LineStart(q.hint - 1); d.linesAt(at, q.old) && (!q.atEnd || at+len(q.old) >= d.Len()) {
			return []match{d.matchAt(q, at)}
		}
	}
	limit := maxPlaces
	if q.place == change.First {
		limit = 1
	}
	found := d.exactly(q, limit)
	if len(found) == 1 && d.lostIndent(q, found[0]) {
		return []match{d.reindented(q, found[0])}
	}
	if len(found) > 0 || d.exact && strings.Contains(q.old, "\r") {
		return found
	}
	if found = d.tolerantly(q); len(found) > 0 {
		return found
	}
	if plain := decodeEntities(q.old); plain != q.old {
		q.old, q.new = plain, decodeEntities(q.new)
		found = d.searchDecoded(q)
	}
	return found
}

// exactly returns up to limit places where q.old stands as it is.
func (d *document) exactly(q query, limit int) (found []match) {
	for start := range d.occurrences(q) {
		found = append(found, d.matchAt(q, start))
		if len(found) == limit {
			break
		}
	}
	return found
}

// occurrences yields the offsets where q.old stands as it is, overlapping ones included.
func (d *document) occurrences(q query) iter.Seq[int] {
	body := q.old
	if q.span != change.Substring {
		body = strings.TrimSuffix(body, "\n")
	}
	from := q.from
	if q.atEnd {
		from = max(from, d.Len()-len(body)-1)
	}
	switch q.span {
	case change.Lines:
		return d.wholeLines(body, from)
	case change.Block:
		return d.blocks(body, from)
	}
	return d.Find(body, from)
}

// wholeLines yields where body, which lacks its last newline, stands as whole lines.
func (d *document) wholeLines(body string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		framed := "\n" + body + "\n"
		if from == 0 && d.linesAt(0, framed[1:]) && !yield(0) {
			return
		}
		for at := range d.Find(framed, max(0, from-1)) {
			if !yield(at + 1) {
				return
			}
		}
		last := d.Len() - len(body)
		if last > 0 && last >= from && !d.startsLine(d.Len()) && d.linesAt(last, framed[1:]) {
			yield(last)
		}
	}
}

// blocks is wholeLines, but the first line of body may lack indentation.
func (d *document) blocks(body string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := range d.Find(body, from) {
			if !d.endsLine(at + len(body)) {
				continue
			}
			if _, ok := d.indentBefore(at); ok && !yield(at) {
				return
			}
		}
	}
}

// linesAt reports whether the whole lines old stand at an offset. The end of the
// file counts as the end of a line.
func (d *document) linesAt(at int, old string) bool {
	body := strings.TrimSuffix(old, "\n")
	end := at + len(body)
	return d.startsLine(at) && d.Slice(at, end) == body && d.endsLine(end) && (end < d.Len() || !d.startsLine(end))
}

func (d *document) matchAt(q query, start int) match {
	if q.span == change.Substring {
		return match{start: start, end: start + len(q.old), text: q.new}
	}
	return d.onLines(q, match{start: start, end: start + len(strings.TrimSuffix(q.old, "\n")), text: q.new})
}

// onLines finishes a match of whole lines that ends before the last newline of q.old.
func (d *document) onLines(q query, m match) match {
	if !d.startsLine(m.start) {
		m = d.fromLineStart(q, m)
	}
	switch {
	case m.end < d.Len():
		m.end++
	case q.final || d.exact:
	case m.text == "": // a missing final newline stays missing
		m.start = max(0, m.start-1)
	default:
		m.text = strings.TrimSuffix(m.text, "\n")
	}
	return m
}

// fromLineStart deals with the indentation that the first line of a block lacks. It
// stays for the first new line, if that lacks it too.
func (d *document) fromLineStart(q query, m match) match {
	lineStart, _ := d.indentBefore(m.start)
	first := firstLine(m.text)
	_, others, _ := strings.Cut(q.old, "\n")
	switch {
	case unindented(first) == "":
		m.start = lineStart
	case others == "" || indentOf(first) == indentOf(q.old):
	case strings.Contains("\n"+others, "\n"+first+"\n"): // the first old line goes, and this one stays
		m.start = lineStart
	default:
		m.tier, m.flaw = max(m.tier, indentation), unfit
	}
	return m
}

// lostIndent reports whether a block of one line matched only because it lost
// its indentation. The new lines have then lost theirs too.
func (d *document) lostIndent(q query, m match) bool {
	if q.span != change.Block || strings.Contains(strings.TrimSpace(q.old), "\n") || strings.Count(q.new, "\n") == 1 {
		return false
	}
	return q.new != "" && !strings.HasPrefix(d.Slice(d.skipBack(m.start, isBlank), m.end)+"\n", q.old)
}

// reindented returns a match that has lost its indentation with the new lines adjusted.
func (d *document) reindented(q query, m match) match {
	lineStart, _ := d.indentBefore(m.start)
	q.span, q.from = change.Lines, lineStart
	shifted := d.tolerantly(q)
	if len(shifted) == 0 || shifted[0].start > m.start {
		m.tier, m.flaw = indentation, unfit
		return m
	}
	// A second line that has just the file's indentation, for no reason that the
	// first shows, may not have lost any.
	first, rest, _ := strings.Cut(q.new, "\n")
	margin := d.Slice(lineStart, d.skip(lineStart, isBlank))
	if indentOf(rest) == margin && indentOf(first) == indentOf(q.old) && !opensBlock(first) {
		shifted[0].flaw = unfit
	}
	return shifted[0]
}

func (d *document) searchDecoded(q query) []match {
	found := d.exactly(q, maxPlaces)
	if len(found) == 0 {
		found = d.tolerantly(q)
	} else if len(found) == 1 && d.lostIndent(q, found[0]) {
		found[0] = d.reindented(q, found[0])
	}
	for i := range found {
		found[i].tier = entities
	}
	return found
}

package plan

import (
	"cmp"
	"slices"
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
	final bool
	what  string // how messages name old
}

// A match is a place, and the text that goes there.
type match struct {
	start, end int
	text       string
	tier       tier
	unfit      bool // the place is right, but the new text cannot be adjusted to it
}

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
	case found[0].unfit:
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
		whole := q
		whole.span, whole.from = change.Lines, d.LineStart(d.LineOf(found[0].start))
		if shifted := d.tolerantly(whole); len(shifted) > 0 {
			return shifted[:1]
		}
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
	body := q.old
	if q.span != change.Substring {
		body = strings.TrimSuffix(body, "\n")
	}
	add := func(start int) bool {
		if start >= q.from && (!q.atEnd || start+len(body)+1 >= d.Len()) {
			found = append(found, d.matchAt(q, start))
		}
		return len(found) < limit
	}
	if q.span != change.Lines {
		for at := range d.Find(body, q.from) {
			if !add(at) {
				break
			}
		}
		return found
	}
	if d.linesAt(0, q.old) && !add(0) {
		return found
	}
	from := q.from
	if q.atEnd {
		from = max(from, d.Len()-len(body)-1)
	}
	for at := range d.Find("\n"+body+"\n", max(0, from-1)) {
		if !add(at + 1) {
			return found
		}
	}
	if last := d.Len() - len(body); last > 0 && !d.startsLine(d.Len()) && d.linesAt(last, q.old) {
		add(last)
	}
	return found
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

// onLines finishes a match that ends before the last newline of q.old.
func (d *document) onLines(q query, m match) match {
	switch {
	case !d.startsLine(m.start) || !d.endsLine(m.end):
		m.text = strings.TrimSuffix(strings.TrimSuffix(m.text, "\n"), "\r")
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

// lostIndent reports whether a block of one line matched only because it lost
// its indentation. The new lines have then lost theirs too.
func (d *document) lostIndent(q query, m match) bool {
	if q.span != change.Block || strings.Contains(strings.TrimSpace(q.old), "\n") || strings.Count(q.new, "\n") == 1 || d.startsLine(m.start) {
		return false
	}
	return d.endsLine(m.end) && strings.TrimSpace(d.Slice(d.LineStart(d.LineOf(m.start)), m.start)) == ""
}

func (d *document) searchDecoded(q query) []match {
	found := d.exactly(q, maxPlaces)
	if len(found) == 0 || len(found) == 1 && d.lostIndent(q, found[0]) {
		found = d.tolerantly(q)
	}
	for i := range found {
		found[i].tier = entities
	}
	return found
}

// best keeps the matches of the lowest tier.
func best(found []match) []match {
	if len(found) == 0 {
		return nil
	}
	lowest := slices.MinFunc(found, func(a, b match) int { return cmp.Compare(a.tier, b.tier) }).tier
	return slices.DeleteFunc(found, func(m match) bool { return m.tier != lowest })
}

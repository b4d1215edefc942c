package plan

import (
	"fmt"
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
	// setsFinalNewline says that new states whether the file ends in a newline.
	setsFinalNewline bool
	what             string // how messages name old
	maxNew           int    // the bytes that adjusting new may bring it to
	recorded         bool   // a transcript records the edit as done

	// The rest is set by a tier that rereads a query.
	pieces         []piece // what is searched for instead of old
	onlyAtLine     int     // the line, counted from 1, where a match must start
	newIsUncertain bool
}

// A match is a place, and the text that goes there.
type match struct {
	start, end int
	text       string
	tier       tier
	textErr    textError
	// parts are the replacements, in order, of a match that leaves lines between them. It then has no text.
	parts  []match
	reread *rereading // set if the tier reread the query
}

// A textError is why a match has no new text, though its place is right.
type textError int

const (
	textOK        textError = iota
	textUncertain           // the new text cannot be adjusted to the place for certain
	textTooLarge            // adjusted, it would be larger than a file may be
)

// locate returns the one place of q, or the problem that there is none.
func (e *editor) locate(q query) (match, *change.Problem) {
	opts := &e.planner.opts
	if opts.Unique {
		q.place = change.Unique
		q.from = 0
		q.hint = 0
		q.atEnd = false
	}
	// In a file that has changed, neither a number nor an order tells copies apart.
	positionIsStale := e.file.stale && (q.hint > 0 || q.place == change.First)
	if positionIsStale {
		q.place = change.Unique
		q.hint = 0
	}
	q.maxNew = opts.MaxFile
	found := e.file.doc.search(q)
	if len(found) == 0 {
		return match{}, e.explainMiss(q)
	}
	m := found[0]
	firstWins := q.place == change.First && (e.change.Recorded || m.tier == exact)
	if len(found) > 1 && !firstWins {
		if positionIsStale {
			return match{}, staleCopiesProblem(q)
		}
		return match{}, e.explainAmbiguity(q, found)
	}
	if m.reread != nil {
		q = m.reread.query
	}
	if problem := e.checkMatch(q, m); problem != nil {
		return match{}, problem
	}
	if problem := e.checkAdjustedText(q, m); problem != nil {
		return match{}, problem
	}
	if m.tier != exact {
		e.note(change.Tolerant, "%s matched at line %d with %s", q.what, e.file.doc.LineOf(m.start)+1, m.tier)
	}
	// The place is right, so the edit is made even if refused: later changes may build on it.
	e.refuse(e.checkReplacement(q, m.start))
	return m, nil
}

func staleCopiesProblem(q query) *change.Problem {
	return staleProblem(q.what + ", which fits in several places, cannot be placed by its position")
}

// checkAdjustedText returns a problem if the new text could not be adjusted to m as the old text was.
func (e *editor) checkAdjustedText(q query, m match) *change.Problem {
	switch m.textErr {
	case textTooLarge:
		return e.planner.fileTooLarge()
	case textUncertain:
		var message strings.Builder
		fmt.Fprintf(&message, "%s matches at line %d with %s, but the new text cannot be "+
			"adjusted likewise for certain; give both halves with the file's own white space and marks",
			q.what, e.file.doc.LineOf(m.start)+1, m.tier)
		// An even shift is soon told, but which lines are off has to be shown.
		if tiers[m.tier].repair != nil && e.planner.mayExplain(e.file, e.file.doc.Len()) {
			showNearest(&message, e.file.doc, q)
		}
		return change.Problemf(change.NoMatch, "%s", message.String())
	}
	switch {
	case m.tier < normalForms: // adjusting has brought in no character beyond ASCII
		return nil
	case e.file.codec.Invalid: // the lines that are kept need not be valid
		return e.file.checkEncodable(&change.Change{New: q.new})
	}
	return e.file.checkEncodable(&change.Change{New: m.text})
}

// search returns the places of q in the first tier that has any.
func (d *document) search(q query) []match {
	if q.hint > 0 && q.span == change.Lines {
		at := d.LineStart(q.hint - 1)
		endIsRight := !q.atEnd || at+len(q.old) >= d.Len()
		if endIsRight && d.linesAt(at, q.old) {
			return []match{d.matchAt(q, at)}
		}
	}
	limit := maxPlaces
	if q.place == change.First {
		limit = 1
	}
	if found := d.findAsQuoted(q, limit); len(found) > 0 {
		return found
	}
	if d.byteExact && strings.Contains(q.old, "\r") {
		return nil
	}
	if found := d.findTolerant(q); len(found) > 0 {
		return found
	}
	return d.findReread(q)
}

// findAsQuoted is findExact, but a sole match that has lost its indentation gets its new lines adjusted.
func (d *document) findAsQuoted(q query, limit int) []match {
	found := d.findExact(q, limit)
	if len(found) == 1 && d.lostIndent(q, found[0]) {
		found[0] = d.reindented(q, found[0])
	}
	return found
}

// findExact returns up to limit places where q.old stands as it is.
func (d *document) findExact(q query, limit int) (found []match) {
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
	if !d.startsLine(at) || d.Slice(at, end) != body || !d.endsLine(end) {
		return false
	}
	return end < d.Len() || !d.startsLine(end) // no empty line follows a final newline
}

func (d *document) matchAt(q query, start int) match {
	if q.span == change.Substring {
		return match{start: start, end: start + len(q.old), text: q.new}
	}
	return d.onLines(q, match{start: start, end: start + len(strings.TrimSuffix(q.old, "\n")), text: q.new})
}

// onLines takes a match of whole lines that ends before its last newline, and
// extends it over that newline. At the end of a file there may be none.
func (d *document) onLines(q query, m match) match {
	if !d.startsLine(m.start) {
		m = d.fromLineStart(q, m)
	}
	switch {
	case m.end < d.Len():
		m.end++
	case q.setsFinalNewline || d.byteExact:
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
		m.tier = max(m.tier, indentation)
		m.textErr = textUncertain
	}
	return m
}

// lostIndent reports whether a block of one line matched only because it lost
// its indentation. The new lines have then lost theirs too.
func (d *document) lostIndent(q query, m match) bool {
	if q.span != change.Block {
		return false
	}
	oldIsOneLine := !strings.Contains(strings.TrimSpace(q.old), "\n")
	newIsOneLine := strings.Count(q.new, "\n") == 1
	if !oldIsOneLine || newIsOneLine {
		return false
	}
	return q.new != "" && !strings.HasPrefix(d.Slice(d.skipBack(m.start, isBlank), m.end)+"\n", q.old)
}

// reindented returns a match that has lost its indentation with the new lines adjusted.
func (d *document) reindented(q query, m match) match {
	lineStart, _ := d.indentBefore(m.start)
	q.span = change.Lines
	q.from = lineStart
	shifted := d.findTolerant(q)
	if len(shifted) == 0 || shifted[0].start > m.start {
		m.tier = indentation
		m.textErr = textUncertain
		return m
	}
	// If the second new line has exactly the file's indentation, and the first opens
	// no block, then perhaps only the first lost its indentation. That is too unsure to adjust.
	first, rest, _ := strings.Cut(q.new, "\n")
	margin := d.Slice(lineStart, d.skip(lineStart, isBlank))
	if indentOf(rest) == margin && indentOf(first) == indentOf(q.old) && !opensBlock(first) {
		shifted[0].textErr = textUncertain
	}
	return shifted[0]
}

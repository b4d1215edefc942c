package plan

import (
	"fmt"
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

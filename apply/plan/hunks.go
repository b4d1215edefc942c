package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/artifact"
	"github.com/inlay/inlay/parse/change"
)

// patch applies the hunks of the change in order, and refuses each that does not fit.
func (e *editor) patch() {
	d := e.file.doc
	after := 0  // the end of the hunk before
	gained := 0 // the lines that the hunks so far have added
	for i := range e.change.Hunks {
		linesBefore := d.lineCount()
		end, problem := e.applyHunk(i, e.hunkQuery(i, after, gained))
		e.refuse(problem)
		if end != noOffset {
			after = end
		}
		gained += d.lineCount() - linesBefore
	}
}

// noOffset stands for the end of a hunk that found no place.
const noOffset = -1

// hunkQuery returns the search for hunk i.
func (e *editor) hunkQuery(i, after, gained int) query {
	hunks := e.change.Hunks
	h := hunks[i]
	q := query{span: change.Lines, place: h.Place, recorded: e.change.Recorded, what: "the hunk"}
	if len(hunks) > 1 {
		q.what = fmt.Sprintf("hunk %d of %d", i+1, len(hunks))
	}
	q.old, q.new = e.file.normalizePair(h.Old, h.New)
	q.setsFinalNewline = lacksNewline(q.old) || lacksNewline(q.new)
	q.atEnd = h.AtEnd || q.setsFinalNewline
	if h.Place == change.First {
		q.from = after
	}
	if h.Line > 0 {
		inOrder := i > 0 && h.Line >= hunks[i-1].Line
		if line, ok := e.file.doc.numbers.placeOf(h.Line - 1); ok {
			q.hint = line + 1
		} else if q.old == "" || inOrder { // the turn has replaced that line, so count on from the hunks before
			q.hint = h.Line + gained
		}
	}
	return q
}

// applyHunk applies hunk i, and returns the offset from which the next hunk is looked for.
func (e *editor) applyHunk(i int, q query) (end int, problem *change.Problem) {
	d, hunks := e.file.doc, e.change.Hunks
	anchors := hunks[i].Anchors
	// Models name one function again for each hunk in it. That anchor is behind us by now.
	sameAnchors := i > 0 && len(anchors) > 0 && slices.Equal(anchors, hunks[i-1].Anchors)
	if sameAnchors && q.old != "" && len(d.findAnchor(anchorQuery(anchors[0], q))) == 0 {
		anchors = nil
	}
	q.from, problem = e.followAnchors(q, anchors, i == 0)
	if problem != nil {
		return noOffset, problem
	}
	if q.old == "" {
		return e.addLines(q, len(anchors) > 0)
	}
	m, problem := e.locate(q)
	if problem != nil {
		return noOffset, problem
	}
	if m.parts == nil && m.text == d.Slice(m.start, m.end) {
		return m.end, nil
	}
	return d.put(m), nil
}

// addLines is applyHunk for a hunk that has no old lines.
func (e *editor) addLines(q query, anchored bool) (end int, problem *change.Problem) {
	d := e.file.doc
	line := q.hint - 1
	goesLast := q.atEnd && q.hint == 0
	anchorIsLast := anchored && q.from == d.Len()
	switch {
	case e.file.stale && q.hint > 0 && !anchored:
		return q.from, staleProblem(q.what + ", which only adds lines, cannot be placed by its line number")
	case goesLast || anchorIsLast || d.Len() == 0:
		line = d.lineCount()
	case anchored:
		line = d.LineOf(q.from)
	case q.hint == 0:
		return q.from, change.Problemf(change.Ambiguous,
			"%s only adds lines, and says nothing of where; give it some lines of context", q.what)
	case line < 0 || line > d.lineCount():
		return q.from, change.Problemf(change.OutOfRange,
			"%s adds lines after line %d, but the file has %s; give it some lines of context",
			q.what, line, linesPhrase(d.lineCount()))
	}
	e.refuse(e.checkNewText(artifact.Edit{New: q.new}))
	rest := d.Len() - d.LineStart(line)
	if !d.byteExact && !d.startsLine(d.Len()) && rest == 0 { // a missing final newline stays missing
		q.new = "\n" + strings.TrimSuffix(q.new, "\n")
	}
	d.insert(line, 0, q.new)
	if rest == 0 && !anchored {
		return q.from, nil // lines added at the end are out of order, and do not move the next hunk
	}
	return d.Len() - rest, nil
}

// followAnchors finds each anchor below the one before, and returns the offset
// from which the hunk q is looked for.
func (e *editor) followAnchors(q query, anchors []string, firstHunk bool) (from int, problem *change.Problem) {
	d, recorded := e.file.doc, e.change.Recorded
	mustBeUnique := firstHunk && len(anchors) == 1 && !recorded
	for i, anchor := range anchors {
		line := anchorQuery(anchor, q)
		found := d.findAnchor(line)
		if len(found) == 0 {
			return 0, e.explainMiss(line)
		}
		mayTakeFirst := !mustBeUnique && !e.file.stale
		if len(found) > 1 && !mayTakeFirst && d.leadElsewhere(q, found[0], found[1]) {
			if mustBeUnique {
				return 0, e.explainAmbiguity(line, found)
			}
			return 0, staleCopiesProblem(line)
		}
		q.from = found[0].end
		// Models often give the anchor again as the hunk's first line.
		if i == len(anchors)-1 && q.old != "" && !recorded && d.linesAt(found[0].start, q.old) {
			q.from = found[0].start
		}
	}
	return q.from, nil
}

func anchorQuery(anchor string, hunk query) query {
	return query{
		old:      anchor + "\n",
		span:     change.Lines,
		from:     hunk.from,
		recorded: hunk.recorded,
		what:     "the anchor line of " + hunk.what,
	}
}

func (d *document) findAnchor(line query) []match {
	if found := d.findExact(line, 2); len(found) > 0 {
		return found
	}
	return d.findTolerant(line) // anchors often come without their indentation
}

// leadElsewhere reports whether two occurrences of an anchor put q in different places.
func (d *document) leadElsewhere(q query, first, second match) bool {
	if q.old == "" {
		return true
	}
	q.from = first.end
	one := d.search(q)
	q.from = second.end
	other := d.search(q)
	return len(one) > 0 && len(other) > 0 && one[0].start != other[0].start
}

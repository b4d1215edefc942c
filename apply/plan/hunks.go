package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// patch applies the hunks of c in order, and reports each that does not fit.
func (p *Planner) patch(f *file, c *change.Change) {
	d := f.doc
	after, gained := 0, 0 // the end of the hunk before, and the lines that the hunks so far added
	for i, h := range c.Hunks {
		q := query{span: change.Lines, place: h.Place, atEnd: h.AtEnd, what: "the hunk"}
		if len(c.Hunks) > 1 {
			q.what = fmt.Sprintf("hunk %d of %d", i+1, len(c.Hunks))
		}
		q.old, q.new = f.halves(h.Old, h.New)
		q.final = lacksNewline(q.old) || lacksNewline(q.new)
		if q.atEnd = q.atEnd || q.final; h.Line > 0 {
			// Where the turn has replaced that line, only a hunk that follows in order can count on.
			if line, ok := d.numbers.placeOf(h.Line - 1); ok {
				q.hint = line + 1
			} else if q.old == "" || i > 0 && h.Line >= c.Hunks[i-1].Line {
				q.hint = h.Line + gained
			}
		}
		if h.Place == change.First {
			q.from = after
		}
		// Models name one function again for each hunk in it.
		if i > 0 && q.old != "" && len(h.Anchors) > 0 && slices.Equal(h.Anchors, c.Hunks[i-1].Anchors) && len(d.findAnchor(query{old: h.Anchors[0] + "\n", span: change.Lines, from: q.from})) == 0 {
			h.Anchors = nil
		}
		if !p.followAnchors(f, c, &q, h.Anchors, i == 0) {
			continue
		}
		before := d.lineCount()
		if q.old == "" {
			after = p.addLines(f, q, len(h.Anchors) > 0)
		} else if m, ok := p.locate(f, c, q); ok {
			if m.text != d.Slice(m.start, m.end) {
				d.replace(m.start, m.end, m.text)
			}
			after = m.start + len(m.text)
		}
		gained += d.lineCount() - before
	}
}

func lacksNewline(text string) bool { return text != "" && !strings.HasSuffix(text, "\n") }

// addLines places a hunk that has no old lines, and returns where it ends.
func (p *Planner) addLines(f *file, q query, anchored bool) int {
	d := f.doc
	line := q.hint - 1
	switch {
	case f.stale && q.hint > 0 && !anchored:
		p.refuseStale(q.what + ", which only adds lines, cannot be placed by its line number")
		return q.from
	case q.atEnd && q.hint == 0 || d.Len() == 0 || anchored && q.from == d.Len():
		line = d.lineCount()
	case anchored:
		line = d.LineOf(q.from)
	case q.hint == 0:
		p.refuse(change.Ambiguous, "%s only adds lines, and says nothing of where; give it some lines of context", q.what)
		return q.from
	case line < 0 || line > d.lineCount():
		p.refuse(change.OutOfRange, "%s adds lines after line %d, but the file has %s; give it some lines of context", q.what, line, lines(d.lineCount()))
		return q.from
	}
	rest := d.Len() - d.LineStart(line)
	if !d.exact && !d.startsLine(d.Len()) && rest == 0 { // a missing final newline stays missing
		q.new = "\n" + strings.TrimSuffix(q.new, "\n")
	}
	d.insert(line, 0, q.new)
	if rest == 0 && !anchored {
		return q.from // lines added at the end are out of turn, and do not move the next hunk
	}
	return d.Len() - rest
}

// followAnchors moves q.from past each anchor in turn.
func (p *Planner) followAnchors(f *file, c *change.Change, q *query, anchors []string, firstHunk bool) bool {
	d := f.doc
	for i, anchor := range anchors {
		line := query{old: anchor + "\n", span: change.Lines, from: q.from, what: "the @@ line of " + q.what}
		found := d.findAnchor(line)
		if len(found) == 0 {
			p.explainMiss(f, line)
			return false
		}
		if len(found) > 1 && firstHunk && len(anchors) == 1 && !c.Recorded && d.leadElsewhere(*q, found[0], found[1]) {
			p.explainAmbiguity(f, line, found)
			return false
		}
		if len(found) > 1 && f.stale && d.leadElsewhere(*q, found[0], found[1]) {
			p.refuseStale(line.what + ", which fits in several places, cannot be placed by its position")
			return false
		}
		q.from = found[0].end
		// Models often give the anchor again as the hunk's first line.
		if i == len(anchors)-1 && q.old != "" && !c.Recorded && d.linesAt(found[0].start, q.old) {
			q.from = found[0].start
		}
	}
	return true
}

func (d *document) findAnchor(line query) []match {
	if found := d.exactly(line, 2); len(found) > 0 {
		return found
	}
	return d.tolerantly(line) // Codex's own examples give anchors without their indentation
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

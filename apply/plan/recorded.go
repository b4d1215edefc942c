package plan

import (
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/codec"
	"github.com/inlay/inlay/parse/change"
)

// This file holds the rules by which agents' own tools place and write an edit.

// nearLines is how far from its line a [change.Near] search text may stand.
const nearLines = 40

// withToolRules turns the rules of a recorded replacement into a plain query.
func (e *editor) withToolRules(q query) query {
	d := e.file.doc
	if e.change.TakesNewline && len(d.findExact(query{old: q.old + "\n", span: q.span}, 1)) > 0 {
		q.old += "\n"
	}
	switch q.place {
	case change.Near:
		q.hint = d.nearLine(q)
		q.place = change.Unique
	case change.Top:
		q.place = change.First // from the start of the file
	}
	return q
}

// nearLine returns the line, from 1, at which Roo finds q: the one that it names, or else the
// occurrence in the lines around that one which is closest to their middle. It is 0 if there is none.
func (d *document) nearLine(q query) int {
	if q.hint == 0 || d.linesAt(d.LineStart(q.hint-1), q.old) {
		return q.hint
	}
	length := strings.Count(q.old, "\n")
	first := max(0, q.hint-1-nearLines)
	end := min(d.Newlines()+1, q.hint+length+nearLines)
	middle := (first + end) / 2
	for distance := 0; first < end && distance <= end-first; distance++ {
		for _, line := range [...]int{middle - distance, middle + 1 + distance} {
			if first <= line && line+length <= end && d.linesAt(d.LineStart(line), q.old) {
				return line + 1
			}
		}
	}
	return 0
}

// writeVerbatim makes content the file's text, with its own line endings and byte-order mark.
func (e *editor) writeVerbatim(content string) {
	f := e.file
	if f.codec.BOM == codec.UTF8BOM && !strings.HasPrefix(e.change.Content, codec.UTF8BOM) {
		f.codec.BOM = ""
	}
	f.doc = newDocument(content, f.doc.byteExact)
	f.doc.dirty = true
}

// endWithNewline gives a last line the newline that it lacks.
func (d *document) endWithNewline() {
	if !d.startsLine(d.Len()) {
		d.replace(d.Len(), d.Len(), "\n")
	}
}

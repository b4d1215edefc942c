package plan

import (
	"fmt"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/artifact"
	"github.com/inlay/inlay/apply/plan/internal/codec"
	"github.com/inlay/inlay/parse/change"
)

// editText applies a change to the file's text.
func (e *editor) editText() {
	f, c := e.file, e.change
	e.refuse(e.decode())
	if e.refused() {
		return
	}
	if c.Base != "" && c.Base != change.Fingerprint([]byte(f.doc.String())) {
		e.note(change.Info, "the file is not as it was when this edit was recorded")
	}
	content := e.adoptStyle()
	e.refuse(e.applyOp(content))
	if c.FinalNewline && !e.refused() {
		f.doc.endWithNewline()
	}

	// What can multiply a change's text was measured before it was built. Any other
	// result is no larger than the file and the change, which are in memory already.
	if problem := e.planner.checkSize(f, f.size()); problem != nil {
		e.refuse(problem)
		f.doc = newDocument("", f.doc.byteExact)
	}
	e.planner.recordSize(f, f.size())

	if e.refused() {
		if !f.Exists {
			f.doc = nil
		}
		return
	}
	if !f.Exists {
		f.Exists = true
		f.doc.dirty = true
	}
	f.edited = true
	f.written = f.written || c.Op == change.Write
	f.proposed = f.proposed || !c.Recorded
}

func (e *editor) applyOp(content string) *change.Problem {
	f, c, d := e.file, e.change, e.file.doc
	if f.stale && (c.Op == change.Insert || c.Op == change.DeleteLines) {
		return staleProblem(fmt.Sprintf("line %d may be another line now", c.Start))
	}
	switch c.Op {
	case change.Write:
		return e.write(content)
	case change.Replace:
		return e.replace()
	case change.Patch:
		e.patch()
		return nil
	case change.DeleteLines:
		return d.deleteNumbered(c.Start, c.End)
	}
	// The other operations add lines.
	e.refuse(e.checkNewText(artifact.Edit{New: d.normalize(content), Whole: d.Len() == 0}))
	fitsEmptyFile := c.Op != change.Insert || c.Anywhere || c.Start == 1
	switch {
	case !f.Exists && fitsEmptyFile:
		f.doc = newDocument(content, d.byteExact)
		f.doc.dirty = true
	case c.Op == change.Append:
		d.insert(d.lineCount(), 0, d.normalize(content))
	case c.Op == change.Prepend:
		d.insert(0, 0, d.normalize(content))
	default:
		return d.insertNumbered(c.Start, d.normalize(content))
	}
	return nil
}

func (e *editor) write(content string) *change.Problem {
	f, c, d := e.file, e.change, e.file.doc
	old, text := d.String(), d.normalize(content)
	literal := d.byteExact || c.Recorded
	switch {
	case c.Verbatim && !f.stale && !c.Exclusive:
		e.writeVerbatim(content)
		return nil
	case f.Exists && (old == text || !literal && nearlyEqual(old, text)):
		// The file stays. But line numbers now refer to the text as written, which
		// may start with more or fewer blank lines.
		d.numbers = numbering{lines: newDocument(text, true).lineCount()}
		written := strings.Count(leadingBlankLines(text), "\n")
		kept := strings.Count(leadingBlankLines(old), "\n")
		if written != kept {
			d.numbers.record(shift{removed: written, added: kept})
		}
		f.stale = false
		return nil
	case f.edited && !c.Recorded && !e.includesEarlierEdits(text):
		return change.Problemf(change.Conflict, "writing the file whole would discard an earlier change "+
			"of this turn; give the file once, with both in it")
	case f.Exists && c.Exclusive && old != "":
		return change.Problemf(change.Exists,
			"the file is there already, with other content; edit it, or write it whole")
	case f.stale:
		return staleProblem("writing it whole would discard that change")
	}
	if !f.Exists && f.before.Mode.IsRegular() { // deleting the file first loses as much as writing over it
		old = f.before.Text
	}
	if problem := e.checkNewText(artifact.Edit{Old: old, New: text, Whole: true}); problem != nil {
		return problem
	}
	if d.Newlines() > 0 { // the file keeps its line endings
		f.doc = newDocument(text, true)
		f.doc.byteExact = d.byteExact
		f.doc.crlf = d.crlf
	} else {
		f.doc = newDocument(content, d.byteExact)
	}
	f.doc.dirty = true
	return nil
}

// nearlyEqual reports whether two texts differ only in what is no reason to write
// a file: a byte-order mark, line endings, blank lines at the start, and white space at the end.
func nearlyEqual(a, b string) bool {
	trim := func(text string) string {
		text = toLF(strings.TrimPrefix(text, codec.UTF8BOM))
		text = strings.TrimRight(text, " \t\r\n")
		return text[len(leadingBlankLines(text)):]
	}
	return trim(a) == trim(b)
}

// insertNumbered puts text before the line that had a number, from 1, when the turn began.
func (d *document) insertNumbered(number int, text string) *change.Problem {
	count := d.numbers.lines
	if number < 1 || number > count+1 {
		return change.Problemf(change.OutOfRange,
			"there is no line %d to insert at: the file has %s; give a line from 1 to %d",
			number, linesPhrase(count), count+1)
	}
	line, ok := d.numbers.placeOf(number - 1)
	if !ok {
		return change.Problemf(change.Conflict, "line %d lies in text that an earlier change of this turn "+
			"replaced or removed; make the two one change", number)
	}
	d.insert(min(line, d.lineCount()), number, text)
	return nil
}

// deleteNumbered removes the lines that had the numbers start to end when the turn began.
func (d *document) deleteNumbered(start, end int) *change.Problem {
	count := d.numbers.lines
	if start < 1 || end < start || end > count {
		return change.Problemf(change.OutOfRange,
			"there are no lines %d to %d: the file has %s; give a rising range inside it",
			start, end, linesPhrase(count))
	}
	first, last, ok := d.numbers.rangeOf(start-1, end-1)
	if !ok {
		return change.Problemf(change.Conflict,
			"an earlier change of this turn edited among lines %d to %d; make the two one change", start, end)
	}
	from := d.LineStart(first)
	d.splice(min(first, d.Newlines()), from, d.Slice(from, d.LineStart(last+1)), "")
	d.numbers.record(shift{line: first, removed: last + 1 - first})
	return nil
}

func (e *editor) replace() *change.Problem {
	f, c, d := e.file, e.change, e.file.doc
	q := query{span: c.Span, place: c.Place, recorded: c.Recorded, what: "the search text"}
	q.old, q.new = f.normalizePair(c.Old, c.New)
	if q.old == "" || q.span == change.Block && q.old == "\n" {
		return change.Problemf(change.Malformed,
			"the search text is empty, so it names no place; quote the text to replace")
	}
	if c.Start > 0 {
		if line, ok := d.numbers.placeOf(c.Start - 1); ok {
			q.hint = line + 1
		}
	}
	q = e.withToolRules(q)
	if c.Count > 0 {
		if problem := e.checkCount(q); problem != nil {
			return problem
		}
		q.hint = 0
		q.place = change.Every
		if c.Count == 1 {
			q.place = change.Unique
		}
	}
	if q.place == change.Every && !e.planner.opts.Unique {
		if all := d.extentOf(q); all.count > 0 {
			return e.replaceEvery(q, all)
		}
	}
	if c.Place == change.First && len(d.findExact(query{old: q.old, span: q.span, from: f.cursor}, 1)) > 0 {
		q.from = f.cursor
	}
	m, problem := e.locate(q)
	if problem != nil {
		return problem
	}
	f.cursor = d.put(m)
	return nil
}

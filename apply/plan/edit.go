package plan

import (
	"fmt"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// edit applies a change to f's text.
func (p *Planner) edit(f *file, c *change.Change) {
	if !p.decode(f, c) {
		return
	}
	d, existed := f.doc, f.Exists
	if c.Base != "" && c.Base != change.Fingerprint([]byte(d.String())) {
		p.note(change.Info, "the file is not as it was when this edit was recorded")
	}
	content := c.Content
	if rest, marked := strings.CutPrefix(content, utf8BOM); marked && !d.exact {
		if content = rest; f.codec.bom == "" && f.codec.encoding == nil && (c.Op == change.Write || d.Len() == 0) {
			f.codec.bom = utf8BOM
		}
	}
	if d.Newlines() == 0 && !d.exact && d.mixed == nil { // the file has no ending of its own yet
		d.crlf = d.crlf || strings.Contains(content, "\r\n") || strings.Contains(c.New, "\r\n")
	}
	switch {
	case f.stale && (c.Op == change.Insert || c.Op == change.DeleteLines):
		p.refuseStale(fmt.Sprintf("line %d may be another line now", c.Start))
	case c.Op == change.Write:
		p.write(f, c, content)
	case c.Op == change.Replace:
		p.replace(f, c)
	case c.Op == change.Patch:
		p.patch(f, c)
	case c.Op == change.DeleteLines:
		p.deleteLines(d, c)
	case !existed && (c.Op != change.Insert || c.Anywhere || c.Start == 1):
		f.doc = newDocument(content, d.exact)
		f.doc.dirty = true
	case c.Op == change.Append:
		d.insert(d.lineCount(), 0, d.fold(content))
	case c.Op == change.Prepend:
		d.insert(0, 0, d.fold(content))
	default:
		p.insert(d, c, d.fold(content))
	}
	// What can multiply a change's text was measured before it was built. Any other
	// result is no larger than the file and the change, which are in memory already.
	if !p.admit(f, f.size()) {
		f.doc = newDocument("", d.exact)
	}
	p.charge(f, f.size())
	if len(p.verdict.Problems) == 0 {
		f.Exists, f.edited, f.doc.dirty = true, true, f.doc.dirty || !existed
	} else if !existed {
		f.doc = nil
	}
}

// decode makes f's text ready for c, or reports why it cannot be.
func (p *Planner) decode(f *file, c *change.Change) bool {
	if f.doc == nil || c.Encoding != "" && f.codec.bom == "" && f.codec.asked != squash(c.Encoding) {
		text, codec, ok := decode(f.current().Text, c.Encoding)
		switch {
		case !ok:
			p.refuse(change.BadEncoding, "there is no encoding %q; give an IANA name, such as utf-8 or iso-8859-1", c.Encoding)
			return false
		case codec.invalid && codec.bom != "" && codec.name == utf16Name: // even ASCII would be the wrong bytes
			p.refuse(change.BadEncoding, "the file starts with a UTF-16 byte-order mark, but is not valid UTF-16; mend or convert it")
			return false
		case strings.IndexByte(text, 0) >= 0:
			p.refuse(change.NotText, "this is a binary file: it holds a NUL character; if it is UTF-16, give it a byte-order mark")
			return false
		case p.ByteExact && c.Op == change.Write && codec.bom == utf8BOM:
			text, codec.bom = utf8BOM+text, ""
		}
		doc := newDocument(text, p.ByteExact)
		if f.doc != nil {
			doc.numbers = f.doc.numbers
		}
		f.doc, f.codec = doc, codec
	}
	return p.encodable(f, c)
}

// encodable reports whether f can take c's texts, or else why not.
func (p *Planner) encodable(f *file, c *change.Change) bool {
	switch {
	case c.EachText(f.codec.holds):
		return true
	case f.codec.invalid:
		p.refuse(change.BadEncoding, "the file is not valid %s, so only ASCII edits are safe; convert the file, or name its encoding in the change", f.codec.name)
	default:
		p.refuse(change.BadEncoding, "the change holds characters that %s has no code for; leave them out, or convert the file", f.codec.name)
	}
	return false
}

func (p *Planner) write(f *file, c *change.Change, content string) {
	d := f.doc
	old, text := d.String(), d.fold(content)
	switch {
	case f.Exists && (old == text || !d.exact && !c.Recorded && loosely(old) == loosely(text)):
		// Line numbers now refer to the text as written, which may start with other blank lines.
		d.numbers = numbering{lines: newDocument(text, true).lineCount()}
		if written, kept := strings.Count(text[:blankStart(text)], "\n"), strings.Count(old[:blankStart(old)], "\n"); written != kept {
			d.numbers.record(shift{removed: written, added: kept})
		}
		f.stale = false
		return
	case f.edited && !c.Recorded:
		p.refuse(change.Conflict, "writing the file whole would discard an earlier change of this turn; give the file once, with both in it")
	case f.Exists && c.Exclusive:
		p.refuse(change.Exists, "the file is there already, with other content; edit it, or ask to overwrite it")
	case f.stale:
		p.refuseStale("writing it whole would discard that change")
	default:
		p.checkPlaceholder(f, c, old, text)
	}
	if len(p.verdict.Problems) > 0 {
		return
	}
	if d.Newlines() > 0 {
		f.doc = newDocument(text, true)
		f.doc.exact, f.doc.crlf = d.exact, d.crlf
	} else {
		f.doc = newDocument(content, d.exact)
	}
	f.doc.dirty = true
}

// loosely drops what alone is no reason to write a file: its line endings, blank
// lines at its start, and white space at its end.
func loosely(text string) string {
	text = strings.TrimRight(toLF(strings.TrimPrefix(text, utf8BOM)), " \t\r\n")
	return text[blankStart(text):]
}

// blankStart returns the length of the blank lines that text starts with.
func blankStart(text string) int {
	return strings.LastIndexByte(text[:len(text)-len(strings.TrimLeft(text, " \t\r\n"))], '\n') + 1
}

func (p *Planner) insert(d *document, c *change.Change, text string) {
	if last := d.numbers.lines; c.Start < 1 || c.Start > last+1 {
		p.refuse(change.OutOfRange, "there is no line %d to insert at: the file has %s; give a line from 1 to %d", c.Start, lines(last), last+1)
	} else if line, ok := d.numbers.placeOf(c.Start - 1); ok {
		d.insert(min(line, d.lineCount()), c.Start, text)
	} else {
		p.refuse(change.Conflict, "line %d lies in text that an earlier change of this turn replaced or removed; make the two one change", c.Start)
	}
}

func (p *Planner) deleteLines(d *document, c *change.Change) {
	if count := d.numbers.lines; c.Start < 1 || c.End < c.Start || c.End > count {
		p.refuse(change.OutOfRange, "there are no lines %d to %d: the file has %s; give a rising range inside it", c.Start, c.End, lines(count))
	} else if first, last, ok := d.numbers.rangeOf(c.Start-1, c.End-1); ok {
		from := d.LineStart(first)
		d.splice(min(first, d.Newlines()), from, d.Slice(from, d.LineStart(last+1)), "")
		d.numbers.record(shift{line: first, removed: last + 1 - first})
	} else {
		p.refuse(change.Conflict, "an earlier change of this turn edited among lines %d to %d; make the two one change", c.Start, c.End)
	}
}

func (p *Planner) replace(f *file, c *change.Change) {
	d := f.doc
	q := query{span: c.Span, place: c.Place, what: "the search text"}
	if q.old, q.new = f.halves(c.Old, c.New); q.old == "" || q.span == change.Block && q.old == "\n" {
		p.refuse(change.Malformed, "the search text is empty, so it names no place; quote the text to replace")
		return
	}
	if c.Start > 0 {
		if line, ok := d.numbers.placeOf(c.Start - 1); ok {
			q.hint = line + 1
		}
	}
	if q.place == change.Every && !p.Unique && p.replaceEvery(f, c, q) {
		return
	}
	if q.place == change.First && len(d.exactly(query{old: q.old, span: q.span, from: f.cursor}, 1)) > 0 {
		q.from = f.cursor
	}
	if m, ok := p.locate(f, c, q); ok {
		d.replace(m.start, m.end, m.text)
		f.cursor = m.start + len(m.text)
	}
}

// halves brings both sides of a replacement into the document's terms.
func (f *file) halves(old, text string) (string, string) {
	if f.codec.bom != "" {
		old, text = strings.TrimPrefix(old, utf8BOM), strings.TrimPrefix(text, utf8BOM)
	}
	return f.doc.fold(old), f.doc.fold(text)
}

package plan

import (
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/codec"
	"github.com/inlay/inlay/parse/change"
)

// decode gives the file a document, in the encoding that the change names.
func (e *editor) decode() *change.Problem {
	f, c := e.file, e.change
	namesOtherEncoding := c.Encoding != "" && f.codec.BOM == "" && !f.codec.WasAskedFor(c.Encoding)
	if f.doc != nil && !namesOtherEncoding {
		return f.checkEncodable(c)
	}
	byteExact := e.planner.opts.ByteExact
	text, found, ok := codec.Decode(f.current().Text, c.Encoding)
	switch {
	case !ok:
		return change.Problemf(change.BadEncoding,
			"there is no encoding %q; give an IANA name, such as utf-8 or iso-8859-1", c.Encoding)
	case found.Invalid && found.BOM != "" && found.IsUTF16(): // even ASCII would be the wrong bytes
		return change.Problemf(change.BadEncoding,
			"the file starts with a UTF-16 byte-order mark, but is not valid UTF-16; mend or convert it")
	case strings.IndexByte(text, 0) >= 0:
		return change.Problemf(change.NotText,
			"this is a binary file: it holds a NUL character; if it is UTF-16, give it a byte-order mark")
	case byteExact && c.Op == change.Write && found.BOM == codec.UTF8BOM: // the mark is text, to be replaced too
		text = codec.UTF8BOM + text
		found.BOM = ""
	}
	doc := newDocument(text, byteExact)
	if f.doc != nil {
		doc.numbers = f.doc.numbers
	}
	f.doc = doc
	f.codec = found
	return f.checkEncodable(c)
}

// checkEncodable returns a problem if f's encoding cannot hold the texts of c.
func (f *file) checkEncodable(c *change.Change) *change.Problem {
	if c.EachText(f.codec.CanEncode) {
		return nil
	}
	if f.codec.Invalid {
		return change.Problemf(change.BadEncoding, "the file is not valid %s, so only ASCII edits are safe; "+
			"convert the file, or name its encoding in the change", f.codec.Name)
	}
	return change.Problemf(change.BadEncoding,
		"the change holds characters that %s has no code for; leave them out, or convert the file", f.codec.Name)
}

// adoptStyle gives the file the change's byte-order mark and line endings, where
// it has none of its own. It returns the change's content without that mark.
func (e *editor) adoptStyle() string {
	f, c, d := e.file, e.change, e.file.doc
	if d.byteExact {
		return c.Content
	}
	content, hasBOM := strings.CutPrefix(c.Content, codec.UTF8BOM)
	suppliesAll := c.Op == change.Write || d.Len() == 0
	if hasBOM && suppliesAll && f.codec.BOM == "" && !f.codec.Converts() {
		f.codec.BOM = codec.UTF8BOM
	}
	if d.Newlines() == 0 && d.mixed == nil {
		d.crlf = d.crlf || strings.Contains(content, "\r\n") || strings.Contains(c.New, "\r\n")
	}
	return content
}

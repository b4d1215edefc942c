package tag

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/antchfx/xmlquery"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

const (
	maxOpeningTag = 16 << 10
	sameLine      = 512 // how far the rest of a line is searched
	// XML has no place for most control characters, so they cross the parser as
	// the 32 Unicode noncharacters. The guard then refuses them in a path by name.
	controlBase = '\uFDD0'
)

// Only these attributes hold prose, and with it stray quotes.
var proseAttributes = []string{"change_summary", "summary", "description", "title", "reason"}

// These may follow a summary whose quotes do not pair up.
var placeAttributes = []string{"file_path", "line_number", "path", "filePath", "type", "id"}

// An attributeReader finds where each value of an opening tag ends, which XML
// cannot do once a model has left a quote unescaped, and has xmlquery read the
// tag with those characters escaped.
type attributeReader struct {
	xml    []byte
	source bytes.Reader
	buffer *bufio.Reader
}

// read fills in t, whose name ends at index i. It reports false for prose, and
// for a broken tag, which it has reported and skipped.
func (a *attributeReader) read(c *parse.Cursor, t *Tag, i int) bool {
	a.xml = append(a.xml[:0], "<t"...)
	for count := 0; ; count++ {
		start := c.Past(i, Space)
		if end := tagEnd(c.Window, start); end > 0 {
			t.Len, t.selfClosed = end, c.At(start) == '/'
			return count == 0 || a.decode(c, t)
		}
		name, value := attributeAt(c.Window, start)
		if value > 0 && (start > i || count > 0) {
			a.xml = append(append(append(a.xml, ' '), name...), '=', '"')
			if i = a.value(c.Window, value, slices.Contains(proseAttributes, name)); i > 0 && i < maxOpeningTag {
				a.xml = append(a.xml, '"')
				continue
			}
			start = max(i, -i)
		} else if count == 0 && (c.At(nameEnd(c.Window, start)) != parse.EOF || start > i && !t.StartsLine()) {
			return false
		}
		if c.At(c.Past(nameEnd(c.Window, start), Space+"/")) == parse.EOF {
			c.CutOff(t.Pos, "", "the opening tag <"+t.Name+">")
		} else {
			t.Malformed(`the attributes of <%s> cannot be read; write each as name="value", and end the tag with >`, t.Name)
			c.Skip(start)
		}
		return false
	}
}

// tagEnd returns the index after a > or /> at i, or 0.
func tagEnd(w *parse.Window, i int) int {
	if w.At(i) == '/' {
		i++
	}
	if w.At(i) == '>' {
		return i + 1
	}
	return 0
}

// attributeAt returns the name at i and where its value starts, or 0.
func attributeAt(w *parse.Window, i int) (name string, value int) {
	end := nameEnd(w, i)
	if end == i {
		return "", 0
	}
	if equals := w.Past(end, Space); w.At(equals) == '=' {
		return w.Text(i, end), w.Past(equals+1, Space)
	}
	return "", 0
}

// value copies the value at i, and returns its end, or minus where it gave up.
func (a *attributeReader) value(w *parse.Window, i int, prose bool) int {
	quote := w.At(i)
	if quote != '"' && quote != '\'' {
		start := i
		for b := w.At(i); b > ' ' && b != '\\' && b != '"' && tagEnd(w, i) == 0 && i < maxOpeningTag; b = w.At(i) {
			a.copy(byte(b))
			i++
		}
		if i == start {
			return -i
		}
		return i
	}
	for strays := 0; ; {
		i++
		switch b := w.At(i); {
		case b == parse.EOF || i >= maxOpeningTag || b == '<' && w.At(i-1) == '\n':
			return -i
		case b == quote && (!prose || endsProse(w, i+1, strays)):
			return i + 1
		case b == quote:
			strays++
			fallthrough
		default:
			a.copy(byte(w.At(i)))
		}
	}
}

func (a *attributeReader) copy(b byte) {
	switch {
	case b == '<':
		a.xml = append(a.xml, "&lt;"...)
	case b == '>':
		a.xml = append(a.xml, "&gt;"...)
	case b == '"':
		a.xml = append(a.xml, "&quot;"...)
	case b < ' ':
		a.xml = utf8.AppendRune(a.xml, controlBase+rune(b))
	default:
		a.xml = append(a.xml, b)
	}
}

// endsProse reports whether the quote before i ends a summary that has held the
// given number of stray quotes so far.
func endsProse(w *parse.Window, i, strays int) bool {
	next := w.Past(i, Space)
	end := tagEnd(w, next)
	if end == 0 {
		name, value := attributeAt(w, next)
		return w.At(next) == parse.EOF || value > 0 && next > i && (strays%2 == 0 || slices.Contains(placeAttributes, name))
	}
	if w.At(next) == '/' {
		return true
	}
	// In `"use ">" here">` the first quote is followed by a >, too. The true end
	// is the last one on a line that opens no other tag.
	for j := end; j < end+sameLine; j++ {
		switch b := w.At(j); {
		case b == '\n' || b == '<' || b == parse.EOF:
			return true
		case b == '>' && w.At(j-1) == w.At(i-1):
			if after := w.At(w.Past(j+1, " \t\r")); after == '\n' || after == parse.EOF {
				return false
			}
		}
	}
	return true
}

func (a *attributeReader) decode(c *parse.Cursor, t *Tag) bool {
	a.xml = append(a.xml, "/>"...)
	a.source.Reset(a.xml)
	if a.buffer == nil {
		a.buffer = bufio.NewReader(&a.source) // xmlquery would make one for each tag
	}
	a.buffer.Reset(&a.source)
	doc, err := xmlquery.ParseWithOptions(a.buffer, xmlquery.ParserOptions{Decoder: &xmlquery.DecoderOptions{}})
	if err != nil {
		t.Malformed("the attributes of <%s> cannot be read (%v); write them as XML attributes in UTF-8", t.Name, err)
		c.Skip(t.Len)
		return false
	}
	attrs := doc.LastChild.Attr
	t.Attributes = make(change.Attributes, 0, len(attrs))
	for _, attr := range attrs {
		value := strings.Map(restoreControl, attr.Value)
		if earlier, twice := t.Get(attr.Name.Local); twice && earlier != value {
			t.Malformed("<%s> gives %s twice, with different values; keep one", t.Name, attr.Name.Local)
			c.Skip(t.Len)
			return false
		}
		t.Attributes = append(t.Attributes, change.Attribute{Name: attr.Name.Local, Value: value})
	}
	return true
}

func restoreControl(r rune) rune {
	if r >= controlBase && r < controlBase+' ' {
		return r - controlBase
	}
	return r
}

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
	// XML forbids most control characters. They are given to the parser as the 32 Unicode
	// noncharacters from here on, and restored after, so that the guard can name one in a path.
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
		name, valueAt, found := attributeAt(c.Window, start)
		spaced := start > i
		if found && (spaced || count > 0) {
			end, ok := a.attribute(c.Window, name, valueAt)
			if ok {
				i = end
				continue
			}
			refuseAttributes(c, t, end)
			return false
		}
		if count > 0 || isCutInFirstName(c, t, start, spaced) {
			refuseAttributes(c, t, start)
		}
		return false
	}
}

// isCutInFirstName reports whether the input ends in the first attribute's name, at start.
// Amid a line, "<tag word" is more likely the end of a sentence.
func isCutInFirstName(c *parse.Cursor, t *Tag, start int, spaced bool) bool {
	if c.At(nameEnd(c.Window, start)) != parse.EOF {
		return false
	}
	return !spaced || t.StartsLine()
}

// refuseAttributes reports an opening tag that cannot be read from index i on.
func refuseAttributes(c *parse.Cursor, t *Tag, i int) {
	next := c.Past(nameEnd(c.Window, i), Space+"/")
	if c.At(next) == parse.EOF {
		c.CutOff(t.Pos, "", "the opening tag <"+t.Name+">")
		return
	}
	t.Malformed(`the attributes of <%s> cannot be read; write each as name="value", and end the tag with >`, t.Name)
	c.Skip(i)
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

// attributeAt reads "name=" at i, and returns the name and where its value starts.
func attributeAt(w *parse.Window, i int) (name string, valueAt int, found bool) {
	end := nameEnd(w, i)
	if end == i {
		return "", 0, false
	}
	equals := w.Past(end, Space)
	if w.At(equals) != '=' {
		return "", 0, false
	}
	return w.Text(i, end), w.Past(equals+1, Space), true
}

// attribute copies one attribute as XML. It returns where its value ends, or where it gave up.
func (a *attributeReader) attribute(w *parse.Window, name string, valueAt int) (end int, ok bool) {
	a.xml = append(a.xml, ' ')
	a.xml = append(a.xml, name...)
	a.xml = append(a.xml, `="`...)
	if w.Is(valueAt, `"'`) {
		end, ok = a.quotedValue(w, valueAt, slices.Contains(proseAttributes, name))
	} else {
		end = a.bareValue(w, valueAt)
		ok = end > valueAt
	}
	a.xml = append(a.xml, '"')
	return end, ok && end < maxOpeningTag
}

// bareValue copies a value that has no quotes, and returns its end.
func (a *attributeReader) bareValue(w *parse.Window, i int) int {
	for ; i < maxOpeningTag; i++ {
		b := w.At(i)
		if b <= ' ' || b == '\\' || b == '"' || tagEnd(w, i) > 0 { // EOF is below a space too
			break
		}
		a.copy(byte(b))
	}
	return i
}

// quotedValue copies the value whose opening quote is at i. Prose may hold that quote unescaped.
func (a *attributeReader) quotedValue(w *parse.Window, i int, prose bool) (end int, ok bool) {
	quote := w.At(i)
	strays := 0
	for {
		i++
		b := w.At(i)
		tagStartsLine := b == '<' && w.At(i-1) == '\n' // so the closing quote is missing
		if b == parse.EOF || i >= maxOpeningTag || tagStartsLine {
			return i, false
		}
		if b == quote {
			if !prose || endsProse(w, i+1, strays) {
				return i + 1, true
			}
			strays++
		}
		a.copy(byte(b))
	}
}

// copy adds one byte of a value to the XML, escaped if need be.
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
		if w.At(next) == parse.EOF {
			return true
		}
		name, _, found := attributeAt(w, next)
		attributeFollows := found && next > i
		return attributeFollows && (strays%2 == 0 || slices.Contains(placeAttributes, name))
	}
	if w.At(next) == '/' {
		return true
	}
	// In `"use ">" here">` the first quote is followed by a >, too. The true end
	// is the last one on a line that opens no other tag.
	quote := w.At(i - 1)
	for j := end; j < end+sameLine; j++ {
		switch b := w.At(j); {
		case b == '\n' || b == '<' || b == parse.EOF:
			return true
		case b == '>' && w.At(j-1) == quote:
			if after := w.At(w.Past(j+1, " \t\r")); after == '\n' || after == parse.EOF {
				return false
			}
		}
	}
	return true
}

// decode parses the XML that was copied into t's attributes, or reports and skips the tag.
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

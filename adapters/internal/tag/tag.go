// Package tag is the reader that the tag formats share. Attributes are XML;
// bodies are raw bytes.
package tag

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/lookalike"
	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// Space is the white space of a tag.
const Space = " \t\r\n"

const (
	nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	maxName   = 64
)

// A Tag is an opening tag at the cursor's origin.
type Tag struct {
	change.Attributes
	Name string
	Pos  change.Pos
	// Path is the file that the tag edits. The format sets it, for problems to name.
	Path string
	// Len is the length of the opening tag.
	Len        int
	selfClosed bool
	margin     string // what Markdown puts before each line of the block
	c          *parse.Cursor
}

// A Family describes the tags of one format.
type Family struct {
	// Prefixes are what the names of its tags start with.
	Prefixes []string
	// Edits are the tags whose closer may not be left over in prose.
	Edits []string
	// Read is given each opening tag. It leaves a mere mention by skipping nothing.
	Read func(*parse.Cursor, *Tag)
	// Closed, if set, is told of each other closing tag.
	Closed func(c *parse.Cursor, name string)
}

// Format returns the format made of f's tags.
func (f Family) Format(name, prompt string) parse.Format {
	format := parse.Format{Name: name, Prompt: prompt, NewReader: func() parse.BlockReader {
		return (&reader{Family: f, lastPath: make([]string, len(f.Edits))}).read
	}}
	for _, prefix := range f.Prefixes {
		format.Openers = append(format.Openers, parse.Opener{Text: "<" + prefix}, parse.Opener{Text: "</" + prefix})
	}
	return format
}

type reader struct {
	Family
	lastPath []string // for each of Edits, the file of its latest block
	margin   string   // of the latest tag
	attrs    attributeReader
}

func (r *reader) read(c *parse.Cursor) {
	if c.At(1) == '/' {
		r.closer(c)
		return
	}
	t := Tag{Pos: c.Pos(), c: c}
	end := nameEnd(c.Window, 1)
	t.Name = c.Text(1, end)
	if !slices.Contains(r.Edits, t.Name) && lookalike.RefuseTag(c) {
		return
	}
	if !r.attrs.read(c, &t, end) {
		return
	}
	r.margin = marginAt(c, r.margin)
	t.margin = r.margin
	r.Read(c, &t)
	for i, name := range r.Edits {
		if name == t.Name && t.Path != "" {
			r.lastPath[i] = t.Path
		}
	}
}

func (r *reader) closer(c *parse.Cursor) {
	for i, name := range r.Edits {
		end := closerEnd(c.Window, 0, name)
		if end < 0 || endsCodeSpan(c.Window, end) {
			continue
		}
		c.Refuse(c.Pos(), r.lastPath[i], change.Problemf(change.Malformed,
			"this </%s> closes nothing: its opening tag is missing or has no path, "+
				"or a body above was cut short at a look-alike; write the block again whole", name))
		c.Skip(end)
		return
	}
	if r.Closed != nil {
		r.Closed(c, c.Text(2, nameEnd(c.Window, 2)))
	}
}

// endsCodeSpan reports whether a lone backtick stands at index i. A tag before it is only quoted.
func endsCodeSpan(w *parse.Window, i int) bool { return w.At(i) == '`' && w.At(i+1) != '`' }

// nameEnd returns the index after the name of a tag or attribute that starts at from.
func nameEnd(w *parse.Window, from int) int {
	i := from
	for b := w.At(i); i-from < maxName && b != parse.EOF && isNameByte[b]; b = w.At(i) {
		i++
	}
	return i
}

var isNameByte = func() (set [256]bool) {
	for _, b := range []byte(nameBytes) {
		set[b] = true
	}
	return set
}()

// closerEnd returns the end of name's closing tag at index i, or -1.
func closerEnd(w *parse.Window, i int, name string) int {
	if w.At(i+1) != '/' || !w.Has(i+2, name) {
		return -1
	}
	if end := w.Past(i+2+len(name), " \t"); w.At(end) == '>' {
		return end + 1
	}
	return -1
}

// Bare reports whether t has no attributes.
func (t *Tag) Bare() bool { return len(t.Attributes) == 0 }

// Opens reports whether t starts a block, rather than being named in a sentence.
// A bare tag does so only if it is alone on its line, or is closed on it.
func (t *Tag) Opens() bool {
	if !t.Bare() || t.selfClosed {
		return true
	}
	rest := string(t.c.Head(t.Len, sameLine))
	alone := strings.TrimSpace(rest) == "" && t.StartsLine()
	return alone || strings.Contains(rest, "</"+t.Name)
}

// StartsLine reports whether only white space precedes t on its line.
func (t *Tag) StartsLine() bool {
	_, first := t.c.Indent()
	return first
}

// Malformed reports that t's block cannot be read.
func (t *Tag) Malformed(format string, args ...any) {
	t.c.Refuse(t.Pos, t.Path, change.Problemf(change.Malformed, format, args...))
}

// Repaired notes a slip in t's block that was mended.
func (t *Tag) Repaired(what string) { t.c.Repaired(t.Pos, t.Path, what) }

// EmitWrite reports that body becomes the whole of t's file.
func (t *Tag) EmitWrite(body, summary string) {
	if !t.IsPlainWrite() {
		return
	}
	if text, ok := t.FileText(body); ok {
		t.c.Emit(t.Pos, change.Change{Op: change.Write, Path: t.Path, Content: text, Create: true, Summary: summary})
	}
}

// NeedPath sets t.Path from the named attribute, or reports that it is missing.
func (t *Tag) NeedPath(attribute string) bool {
	t.Path = t.Value(attribute)
	if !t.c.Recorded { // "a.py " must not become a second file
		t.Path = pathline.Unwrap(t.Path)
	}
	if t.Path == "" {
		t.Malformed("<%s> does not say which file it is for; give it a %s attribute", t.Name, attribute)
	}
	return t.Path != ""
}

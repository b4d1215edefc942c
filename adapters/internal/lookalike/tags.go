package lookalike

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse"
)

const (
	// A name may hold backslashes, as in <write\_to\_file>, which is escaped for Markdown.
	nameBytes = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-:\`
	minName   = 4 // "edit" and "file" are the shortest that matter
	maxName   = 64
	maxGap    = 256 // white space between two tags
)

// A tag is an opening or closing tag, read loosely: it is only ever refused.
type tag struct {
	name       string
	kind       nameKind
	attributes string // as written
	closes     bool
	selfClosed bool
	end        int // the index after its >
}

// nameAt returns the name that starts at index i.
func nameAt(w *parse.Window, i int) string {
	end := i
	for end < i+maxName && w.Is(end, nameBytes) {
		end++
	}
	return w.Text(i, end)
}

// readTag reads the tag at the origin, unless its name has nothing to do with edits.
func readTag(w *parse.Window) (t tag, ok bool) {
	start := 1
	if w.At(start) == '/' {
		t.closes = true
		start++
	}
	t.name = nameAt(w, start)
	start += len(t.name)
	if len(t.name) < minName || !w.Is(start, " \t\r\n/>") {
		return t, false
	}
	t.kind = kindOf(t.name)
	for i := start; t.kind != otherName && i < maxLine && w.At(i) != parse.EOF; i++ {
		if w.At(i) == '>' {
			t.attributes, t.selfClosed = strings.CutSuffix(w.Text(start, i), "/")
			t.end = i + 1
			return t, true
		}
	}
	return t, false
}

// namesFile reports whether one of t's attributes is a path.
func (t *tag) namesFile() bool {
	parts := strings.Split(t.attributes, "=")
	for i := 1; i < len(parts); i++ {
		before, after := strings.Fields(parts[i-1]), strings.Fields(parts[i])
		if len(before) == 0 || len(after) == 0 {
			continue
		}
		name := plain(before[len(before)-1])
		hasExtension := path.Ext(after[0]) != ""
		if strings.HasPrefix(after[0], "{") { // an expression of JSX
			continue
		}
		mayBePath := slices.Contains([]string{"name", "from", "target", "title"}, name)
		if slices.Contains(pathNames, name) || mayBePath && hasExtension {
			return true
		}
	}
	return false
}

// childAt returns the plain name of the element that follows index i, or "" if text does.
func childAt(w *parse.Window, i int) string {
	i = w.PastSpace(i, maxGap)
	if w.At(i) != '<' {
		return ""
	}
	if w.At(i+1) == '/' {
		return "/"
	}
	return plain(nameAt(w, i+1))
}

// RefuseTag refuses the tag at the origin if it looks like an edit, skips its block,
// and reports whether it did. A format calls it for a tag that it does not know.
func RefuseTag(c *parse.Cursor) bool {
	t, ok := readTag(c.Window)
	if !ok || c.InCode() || !t.standsApart(c) {
		return false
	}
	switch {
	case t.isStrayPart(c):
		refuse(c, "this %s is part of an edit whose opening tag is missing or cannot be read; "+
			"write the block again whole", c.Text(0, t.end))
		c.Skip(t.end)
		return true
	case t.closes || t.kind == pathName || !t.opensEdit(c):
		return false
	}
	refuse(c, "<%s> looks like a file edit, but inlay reads no tag that is written like this; "+
		"give the edit again in a format that it reads, such as SEARCH/REPLACE blocks", t.name)
	c.Skip(t.end)
	if !t.selfClosed {
		skipThrough(c, "</"+t.name+">")
	}
	return true
}

// standsApart tells a tag that is markup from one that a sentence names.
func (t *tag) standsApart(c *parse.Cursor) bool {
	_, startsLine := c.Indent()
	rest := bytes.TrimSpace(c.Head(t.end, maxLine))
	if t.closes {
		return len(rest) == 0 && (startsLine || !bytes.HasSuffix(c.Before(), []byte(" ")))
	}
	hasAttributes := strings.Contains(t.attributes, "=")
	endsOnItsLine := len(rest) == 0 || bytes.Contains(rest, []byte("</"+t.name))
	if t.kind == halfName {
		return startsLine && endsOnItsLine
	}
	return endsOnItsLine || startsLine && hasAttributes
}

// isStrayPart reports whether t, at the origin, belongs inside an edit or ends one.
func (t *tag) isStrayPart(c *parse.Cursor) bool {
	switch {
	case t.kind == halfName:
		return true
	case c.InFence():
		return false
	case t.kind == pathName:
		return !t.closes && textFollowsPath(c.Window, 0)
	}
	return t.kind == editName && t.closes
}

// opensEdit reports whether the opening tag t, at the origin, is that of an edit.
func (t *tag) opensEdit(c *parse.Cursor) bool {
	if t.kind == artifactName {
		return t.attributes != ""
	}
	hasVerb := hasAny(wordsOf(t.name), verbs)
	if t.selfClosed { // Ant has <delete file="a"/>
		return t.namesFile() && (t.kind == editName || hasVerb && !c.InFence())
	}
	child := childAt(c.Window, t.end)
	childIsPath := slices.Contains(pathNames, child)
	childIsText := slices.Contains(textChildren, child)
	isNamedFile := plain(t.name) == "file" && strings.HasPrefix(strings.TrimSpace(t.attributes), "name=")
	switch {
	case t.kind == editName:
		return t.namesFile() || childIsPath || childIsText
	case t.namesFile():
		return child == "" || childIsText || hasVerb && !c.InFence()
	case isNamedFile && child == "": // <file name="Makefile">
		return !c.InFence()
	case childIsPath:
		return hasVerb && !c.InFence() || textFollowsPath(c.Window, t.end)
	}
	return hasVerb && childIsText && !c.InFence()
}

// textFollowsPath reports whether the first child after index i has a sibling such as <content> next to it.
func textFollowsPath(w *parse.Window, i int) bool {
	i = w.PastSpace(i, maxGap)
	closer := "</" + nameAt(w, i+1) + ">"
	end := bytes.Index(w.Head(i, maxLine), []byte(closer))
	return end >= 0 && slices.Contains(textChildren, childAt(w, i+end+len(closer)))
}

// skipThrough passes closer, or the rest of the input, so that a refused block's text is not read as edits.
func skipThrough(c *parse.Cursor, closer string) {
	for c.At(0) != parse.EOF {
		if c.Has(0, closer) {
			c.Skip(len(closer))
			return
		}
		c.Skip(1)
	}
}

// Package lookalike refuses text that looks like an edit, and that no format has read:
// another tool's file tag, a known tag that is misspelt or escaped, or a known block
// that is quoted or coloured. Left as prose, it would let half of a reply land.
//
// It is asked after every format, and emits nothing but problems.
package lookalike

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// maxLine is how much of a line is looked at.
const maxLine = 512

// A disguise is something that keeps a format from seeing its block.
type disguise struct {
	opener parse.Opener
	// remove returns the line at the origin without the disguise.
	remove func(*parse.Cursor) string
	// advice finishes the sentence "this looks like an edit, but".
	advice string
	// forUser says that the disguise was put on after the model had written the text.
	forUser bool
}

var disguises = []disguise{
	{
		parse.Opener{Text: ">", LineStart: true}, withoutQuoteMarks,
		"it stands in a block quote; remove the > from the start of its lines", false,
	},
	{
		parse.Opener{Text: "\x1b["}, withoutTerminalCodes,
		"it holds terminal colour codes; turn colour off where it was made, as with git diff --no-color", true,
	},
	{
		parse.Opener{Text: "&lt;"}, withoutEntities,
		"it is escaped as HTML; give the plain text, with < in place of &lt;", false,
	},
}

// markers start the lines that only an edit has.
var markers = []string{
	"*** Begin Patch", "*** Update File:", "*** Add File:", "*** Delete File:",
	"diff --git ", "--- a/", "+++ b/", "@@ -",
}

// Name is the format's name.
const Name = "lookalike"

// Format returns the format that refuses lookalikes. It must be the last of a scanner's formats.
// The blocks of the formats that a caller has left out are passed over, as it wishes.
func Format(leftOut []parse.Format) parse.Format {
	format := parse.Format{Name: Name, NewReader: func() parse.BlockReader {
		return (&reader{leftOut: leftOut}).read
	}}
	format.Openers = append(format.Openers, parse.Opener{Text: "<"}, parse.Opener{Text: hunkMarks})
	for _, d := range disguises {
		format.Openers = append(format.Openers, d.opener)
	}
	return format
}

type reader struct {
	leftOut []parse.Format
	// closer ends the left-out block that the origin is in, whose children are no strays.
	closer string
}

func (r *reader) read(c *parse.Cursor) {
	switch {
	case c.InCode():
	case r.closer != "":
		if c.Has(0, r.closer) {
			r.closer = ""
		}
	case c.At(0) == '<':
		r.readTag(c)
	case c.Has(0, hunkMarks):
		if !r.isLeftOut(parse.WindowOn("diff --git ")) {
			refuseHunk(c)
		}
	default:
		r.readDisguised(c)
	}
}

// isLeftOut reports whether a format that is left out has an opener at w's origin.
func (r *reader) isLeftOut(w *parse.Window) bool { return OpensBlock(r.leftOut, w, 0) }

func (r *reader) readTag(c *parse.Cursor) {
	if !r.isLeftOut(c.Window) {
		RefuseTag(c)
		return
	}
	t, ok := readTag(c.Window)
	opensBlock := ok && !t.closes && !t.selfClosed
	if opensBlock && t.opensEdit(c) {
		r.closer = "</" + t.name
	}
}

func (r *reader) readDisguised(c *parse.Cursor) {
	for _, d := range disguises {
		if !c.Has(0, d.opener.Text) {
			continue
		}
		line := strings.TrimSpace(d.remove(c))
		if !StartsEdit(line) {
			continue
		}
		if !r.isLeftOut(parse.WindowOn(line)) {
			problem := change.Problemf(change.Malformed, "this looks like an edit, but %s", d.advice)
			problem.ForUser = d.forUser
			c.Refuse(c.Pos(), "", problem)
		}
		skipDisguised(c, d)
		return
	}
}

func refuse(c *parse.Cursor, format string, args ...any) {
	c.Refuse(c.Pos(), "", change.Problemf(change.Malformed, format, args...))
}

// skipDisguised passes the line at the origin, and those after it that have the same disguise.
func skipDisguised(c *parse.Cursor, d disguise) {
	c.Skip(len(c.Line(0)))
	for bytes.Contains(c.Head(0, maxLine), []byte(d.opener.Text)) {
		c.Skip(len(c.Line(0)))
	}
}

// StartsEdit reports whether line starts with the markup of an edit.
func StartsEdit(line string) bool {
	line = strings.TrimSpace(line)
	if slices.ContainsFunc(markers, func(marker string) bool { return strings.HasPrefix(line, marker) }) {
		return true
	}
	if word := strings.TrimLeft(line, "<- "); word == "SEARCH" && word != line {
		return true
	}
	if line == "" || line[0] != '<' {
		return false
	}
	t, ok := readTag(parse.WindowOn(line))
	if !ok || t.kind != editName {
		return false
	}
	standsAlone := t.end == len(line)
	return t.namesFile() || standsAlone
}

// withoutQuoteMarks leaves out a quoted tag, which its format reads or RefuseTag refuses.
// It also leaves out the block in aider's report that a block has failed.
func withoutQuoteMarks(c *parse.Cursor) string {
	line := string(bytes.TrimLeft(c.Head(0, maxLine), "> \t"))
	if !strings.HasPrefix(line, "<") {
		return line
	}
	isTag := !strings.HasPrefix(line, "<<")
	if isTag || bytes.Contains(c.Before(), []byte("## SearchReplaceNoExactMatch")) {
		return ""
	}
	return line
}

// withoutTerminalCodes starts at the line's start if only markup precedes the origin, as in "<\e[34mdyad-write".
func withoutTerminalCodes(c *parse.Cursor) string {
	before := c.Before()
	before = markdown.LastLine(before)
	var line []byte
	if len(bytes.Trim(before, "<-+@* \t")) == 0 {
		line = append(line, before...)
	}
	end := len(c.Head(0, maxLine))
	for i := c.PastTerminalCodes(0); i < end; i = c.PastTerminalCodes(i + 1) {
		line = append(line, byte(c.At(i)))
	}
	return string(line)
}

// withoutEntities leaves out a tag amid a sentence, which is how HTML mentions one.
func withoutEntities(c *parse.Cursor) string {
	_, startsLine := c.Indent()
	line := bytes.TrimSpace(c.Head(0, maxLine))
	if !startsLine && !bytes.HasSuffix(line, []byte("&gt;")) {
		return ""
	}
	return html.UnescapeString(string(line))
}

// OpensBlock reports whether one of the formats has an opener at index i.
func OpensBlock(formats []parse.Format, w *parse.Window, i int) bool {
	for _, format := range formats {
		if slices.ContainsFunc(format.Openers, func(o parse.Opener) bool { return w.Has(i, o.Text) }) {
			return true
		}
	}
	return false
}

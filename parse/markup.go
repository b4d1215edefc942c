package parse

import (
	"bytes"

	"github.com/inlay/inlay/parse/change"
)

// The scanner itself follows code spans, code fences and reasoning.
var markupOpeners = append([]Opener{
	{Text: "`"}, {Text: "~~~", LineStart: true},
	{Text: strayEvent, LineStart: true}, {Text: "\x00"},
}, reasoningOpeners()...)

// strayEvent starts a line of a stream that was taken for prose.
const strayEvent = `data: {"`

// The least and the most marks of a fence.
const (
	minFence = 3
	maxFence = 512
)

type fence struct {
	char    byte
	length  int
	indent  string
	changes int // how many the input had when the fence opened
}

func isFenceMark(b int) bool { return b == '`' || b == '~' }

// FenceLine reads a line as a code fence. It returns the run of backticks or
// tildes and the info string after it, or "" if the line is no fence.
func FenceLine(line []byte) (marks, info string) {
	line = bytes.TrimSpace(line)
	if len(line) < minFence || !isFenceMark(int(line[0])) {
		return "", ""
	}
	rest := bytes.TrimLeft(line, string(line[:1]))
	length := len(line) - len(rest)
	isCodeSpan := line[0] == '`' && bytes.IndexByte(rest, '`') >= 0
	if length < minFence || isCodeSpan {
		return "", ""
	}
	return string(line[:length]), string(bytes.TrimSpace(rest))
}

// markup reads Markdown or reasoning at the origin, and reports whether it skipped any.
func (s *Scanner) markup(lineStart bool) bool {
	switch b := s.c.At(0); {
	case b == 0:
		s.refuseNUL()
	case lineStart && s.c.Has(0, strayEvent):
		s.c.Hint(s.c.Pos(), change.Note{Message: "this looks like a provider's stream, " +
			"but other text comes first, so it was read as prose; remove that text"})
	case !isFenceMark(b):
		return s.reasoning(lineStart)
	case lineStart:
		return s.codeFence(byte(b))
	case b == '`':
		s.codeSpan()
		return true
	}
	return false
}

// refuseNUL refuses raw text, once, for a NUL byte in its prose. No model writes one
// there, but UTF-16 is full of them, and would hide every edit.
func (s *Scanner) refuseNUL() {
	c := &s.c
	if s.sawNUL || c.places.wrapped != nil {
		return
	}
	s.sawNUL = true
	problem := change.Problemf(change.BadEncoding,
		"the input holds a NUL byte, so it is binary, or UTF-16 without a byte-order mark; "+
			"save it as UTF-8, for example with iconv -f UTF-16LE -t UTF-8")
	problem.ForUser = true
	c.Refuse(c.Pos(), "", problem)
}

func (s *Scanner) codeFence(char byte) bool {
	c := &s.c
	n := 0
	for n < maxFence && c.At(n) == int(char) {
		n++
	}
	if n < minFence {
		return false
	}
	// A closing fence has no info string. Only what comes next is checked, to bound the look-ahead.
	bare := c.At(n) == EOF || c.At(n) <= ' ' || closerAt(c.Window, n)
	indent, _ := c.Indent()
	c.Skip(n)
	if !c.InFence() {
		c.fence = fence{char: char, length: n, indent: indent, changes: c.out.changes}
	} else if bare && char == c.fence.char && n >= c.fence.length {
		c.fence = fence{}
	}
	return true
}

// codeSpan passes a run of backticks, which may open or close an inline code span.
func (s *Scanner) codeSpan() {
	c := &s.c
	n := 0
	for ; c.At(0) == '`'; n++ {
		c.Skip(1)
	}
	switch {
	case c.spanTicks == n:
		s.endCodeSpan()
	case c.spanTicks == 0 && n < minFence:
		c.spanTicks = n
		s.inMention = c.At(0) == '<'
	}
}

func (s *Scanner) endCodeSpan() {
	s.c.spanTicks = 0
	s.inMention = false
}

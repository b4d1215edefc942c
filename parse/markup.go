package parse

import (
	"bytes"

	"github.com/inlay/inlay/parse/change"
)

// The scanner itself follows code spans, code fences and reasoning.
var markupOpeners = []Opener{
	{Text: "`"}, {Text: "~~~", LineStart: true}, {Text: "<think"}, {Text: "</think"},
	{Text: strayEvent, LineStart: true}, {Text: "\x00"},
}

// strayEvent starts a line of a stream that was taken for prose.
const strayEvent = `data: {"`

// maxFence bounds the marks of a fence.
const maxFence = 512

type fence struct {
	char   byte
	length int
}

// FenceLine reads a line as a code fence. It returns the run of backticks or
// tildes and the info string after it, or "" if the line is no fence.
func FenceLine(line []byte) (marks, info string) {
	line = bytes.TrimSpace(line)
	if len(line) < 3 || line[0] != '`' && line[0] != '~' {
		return "", ""
	}
	rest := bytes.TrimLeft(line, string(line[:1]))
	if len(line)-len(rest) < 3 || line[0] == '`' && bytes.IndexByte(rest, '`') >= 0 {
		return "", ""
	}
	return string(line[:len(line)-len(rest)]), string(bytes.TrimSpace(rest))
}

// markup reads Markdown or reasoning at the origin, and reports whether there was any.
func (s *Scanner) markup(lineStart bool) bool {
	switch b := s.c.At(0); {
	case b == 0:
		s.refuseNUL()
	case b == '<':
		return s.reasoning(lineStart)
	case lineStart && s.c.Has(0, strayEvent):
		s.c.Hint(s.c.Pos(), "", "this looks like a provider's stream, but other text comes first, so it was read as prose; remove that text")
	case lineStart:
		return (b == '`' || b == '~') && s.codeFence(byte(b))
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
	c.Refuse(c.Pos(), "", change.Problemf(change.BadEncoding,
		"the input holds a NUL byte, so it is binary, or UTF-16 without a byte-order mark; "+
			"save it as UTF-8, for example with iconv -f UTF-16LE -t UTF-8"))
}

func (s *Scanner) codeFence(char byte) bool {
	c := &s.c
	n := 0
	for n < maxFence && c.At(n) == int(char) {
		n++
	}
	if n < 3 {
		return false
	}
	// A closing fence has nothing after it, and one byte tells.
	bare := c.At(n) == EOF || c.At(n) <= ' '
	c.Skip(n)
	if !c.InFence() {
		c.fence = fence{char, n}
	} else if bare && char == c.fence.char && n >= c.fence.length {
		c.fence = fence{}
	}
	return true
}

func (s *Scanner) codeSpan() {
	c := &s.c
	n := 0
	for ; c.At(0) == '`'; n++ {
		c.Skip(1)
	}
	switch {
	case c.span == n:
		c.span, s.inMention = 0, false
	case c.span == 0 && n < 3:
		c.span, s.inMention = n, c.At(0) == '<'
	}
}

func (s *Scanner) reasoning(lineStart bool) bool {
	c := &s.c
	for _, name := range [...]string{"think>", "thinking>"} {
		switch {
		case c.Has(1, name):
			s.sawThink = true
			pos := c.Pos()
			c.Skip(1 + len(name))
			if lineStart {
				s.skipReasoning(pos, "</"+name)
			}
			return true
		case c.At(1) == '/' && c.Has(2, name):
			if lineStart && !s.sawThink && name == "think>" {
				c.Void(c.Pos())
				c.fence, c.wrapper = fence{}, ""
			}
			s.sawThink = true
			c.Skip(2 + len(name))
			s.endReasoning(lineStart)
			return true
		}
	}
	return false
}

// skipReasoning discards as it goes: like prose, reasoning has no limit.
func (s *Scanner) skipReasoning(pos change.Pos, closer string) {
	c := &s.c
	for c.At(0) != EOF {
		i := bytes.IndexByte(c.Buffered(), '<')
		if i < 0 {
			c.SkipBuffered()
			continue
		}
		if c.Skip(i); c.Has(0, closer) {
			c.Skip(len(closer))
			s.endReasoning(true)
			return
		}
		c.Skip(1)
	}
	c.CutOff(pos, "", "its reasoning, with no "+closer)
}

// endReasoning lets the answer start right behind the closing tag.
func (s *Scanner) endReasoning(answerFollows bool) {
	if answerFollows {
		s.c.proseStart, s.fresh = s.c.Offset(), true
	}
}

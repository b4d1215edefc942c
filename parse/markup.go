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

// The least and the most marks of a fence.
const (
	minFence = 3
	maxFence = 512
)

type fence struct {
	char   byte
	length int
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
	case b == '<':
		return s.reasoning(lineStart)
	case lineStart && s.c.Has(0, strayEvent):
		s.c.Hint(s.c.Pos(), change.Note{Message: "this looks like a provider's stream, " +
			"but other text comes first, so it was read as prose; remove that text"})
	case lineStart:
		return isFenceMark(b) && s.codeFence(byte(b))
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
	if n < minFence {
		return false
	}
	// A closing fence has no info string. Only the next byte is checked, to bound the look-ahead.
	bare := c.At(n) == EOF || c.At(n) <= ' '
	c.Skip(n)
	if !c.InFence() {
		c.fence = fence{char, n}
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

// reasoningTags are the tags that models put around their reasoning.
var reasoningTags = []struct {
	opener, closer string
	// openedByPrompt says that a chat template may write the opener, so that the reply holds only the closer.
	openedByPrompt bool
}{
	{"<think>", "</think>", true},
	{"<thinking>", "</thinking>", false},
}

// reasoning passes a reasoning tag at the origin, and reports whether there was one.
// Amid a line, a tag is only being mentioned.
func (s *Scanner) reasoning(lineStart bool) bool {
	c := &s.c
	for _, tag := range reasoningTags {
		switch {
		case c.Has(0, tag.opener):
			s.sawThink = true
			pos := c.Pos()
			c.Skip(len(tag.opener))
			if lineStart {
				s.skipReasoning(pos, tag.closer)
			}
			return true
		case c.Has(0, tag.closer):
			if lineStart && !s.sawThink && tag.openedByPrompt {
				c.out.voidMessage(c.Pos())
				c.fence = fence{}
				c.Leave()
			}
			s.sawThink = true
			c.Skip(len(tag.closer))
			if lineStart {
				s.startAnswer()
			}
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
			c.skipBuffered()
			continue
		}
		c.Skip(i)
		if c.Has(0, closer) {
			c.Skip(len(closer))
			s.startAnswer()
			return
		}
		c.Skip(1)
	}
	c.CutOff(pos, "", "its reasoning, with no "+closer)
}

// startAnswer treats the text right behind the reasoning as the start of a line.
func (s *Scanner) startAnswer() {
	s.c.proseStart = s.c.Offset()
	s.atLineStart = true
}

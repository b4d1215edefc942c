package parse

import (
	"bytes"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// A spelling is one way in which models mark their reasoning.
type spelling struct {
	opener, closer string
	// alsoEnds is another text that ends open reasoning, but means nothing by itself.
	alsoEnds string
	// next, if set, holds the bytes that may follow the opener.
	next string
	// openedByPrompt says that a chat template may write the opener, so that the reply holds only the closer.
	openedByPrompt bool
	// startsLine says that both marks are plain words, which count only at the start of a line.
	startsLine bool
	// startsMessage says that the opener counts only as a message's first text, and the closer only after it.
	startsMessage bool
}

const harmonyFinal = "<|channel|>final<|message|>"

var spellings = []spelling{
	{opener: "<think>", closer: "</think>", openedByPrompt: true}, // DeepSeek, Qwen, GLM and most others
	{opener: "<THINK>", closer: "</THINK>"},
	{opener: "<thinking>", closer: "</thinking>"},
	{opener: "<Thinking>", closer: "</Thinking>"},
	{opener: "<thought>", closer: "</thought>", openedByPrompt: true}, // EXAONE
	{opener: "<Thought>", closer: "</Thought>"},
	{opener: "<reasoning>", closer: "</reasoning>", openedByPrompt: true},
	{opener: "<reason>", closer: "</reason>"},
	{opener: "<scratchpad>", closer: "</scratchpad>"},
	{opener: "<antThinking>", closer: "</antThinking>"},
	{opener: "<seed:think>", closer: "</seed:think>", openedByPrompt: true},
	{opener: "<mm:think>", closer: "</mm:think>", openedByPrompt: true},
	{opener: "[THINK]", closer: "[/THINK]", openedByPrompt: true},                    // Mistral
	{opener: "◁think▷", closer: "◁/think▷", openedByPrompt: true},                    // Kimi
	{opener: "<|channel>thought", closer: "<channel|>", openedByPrompt: true},        // Gemma
	{opener: "<|START_THINKING|>", closer: "<|END_THINKING|>", openedByPrompt: true}, // Cohere
	{opener: "<|begin_of_thought|>", closer: "<|end_of_thought|>", openedByPrompt: true},
	{opener: "[Start thinking]", closer: "[End thinking]", openedByPrompt: true},     // llama-cli
	{opener: `<details type="reasoning"`, closer: "</details>", startsMessage: true}, // Open WebUI
	{ // harmony
		opener: "<|channel|>analysis<|message|>", closer: "<|end|><|start|>assistant" + harmonyFinal,
		alsoEnds: "<|end|>", openedByPrompt: true,
	},
	{ // harmony, from a server that drops special tokens
		opener: "analysis", next: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", closer: "assistantfinal", startsMessage: true,
	},
	{ // ollama run
		opener: "Thinking...", next: "\r\n\x1b", closer: "...done thinking.", openedByPrompt: true, startsLine: true,
	},
}

// spellingsByFirstByte finds a spelling by its opener or its closer.
var spellingsByFirstByte = func() (index [256][]*spelling) {
	for i := range spellings {
		sp := &spellings[i]
		index[sp.opener[0]] = append(index[sp.opener[0]], sp)
		if first := sp.closer[0]; first != sp.opener[0] {
			index[first] = append(index[first], sp)
		}
	}
	return index
}()

// answerMarks are followed by the model's answer, with no line break between.
var answerMarks = []string{
	harmonyFinal, "<|channel|>commentary<|message|>", "<|START_RESPONSE|>", "<|begin_of_solution|>",
}

// turnEnds are the ends of the special tokens that a chat template puts before a reply.
var turnEnds = []string{"|>", "｜>", "<s>", "[/INST]", "|>assistant"}

// sentenceEnds may stand right before a closer that truly ends reasoning.
var sentenceEnds = []string{".", "!", "?", ")", "}", ">", "`", "。"}

// maxShown is how far ahead the end of a code fence is looked for.
const maxShown = 2048

// reasoningOpeners returns the texts at which the scanner must call reasoning.
func reasoningOpeners() []Opener {
	openers := []Opener{{Text: terminalCode, LineStart: true}}
	for _, sp := range spellings {
		if !sp.startsMessage {
			openers = append(openers, Opener{sp.opener, sp.startsLine}, Opener{sp.closer, sp.startsLine})
		}
	}
	for _, mark := range answerMarks {
		openers = append(openers, Opener{Text: mark})
	}
	return openers
}

// reasoningState is what the marks of one message have shown so far.
type reasoningState struct {
	// marked says that a mark has occurred, so the message did not begin inside its reasoning.
	marked bool
	// changes is how many changes the input had at the latest mark, or at the message's start.
	changes int
}

func (s *Scanner) noteMark() { s.reasoned = reasoningState{marked: true, changes: s.c.out.changes} }

// reasoning passes a mark of reasoning at the origin, with all that it opens, and reports whether there was one.
func (s *Scanner) reasoning(lineStart bool) bool {
	c := &s.c
	at := 0
	if lineStart && c.At(0) == int(terminalCode[0]) {
		at = c.PastTerminalCodes(0)
	}
	first := c.At(at)
	if first == EOF {
		return false
	}
	for _, sp := range spellingsByFirstByte[first] {
		if !sp.mayStandAt(c.Window, at) {
			continue
		}
		misplaced := sp.startsLine && !lineStart || sp.startsMessage && c.Offset() > 0
		switch {
		case misplaced:
		case sp.opensAt(c.Window, at):
			c.Skip(at)
			s.openReasoning(sp, lineStart)
			return true
		case !sp.startsMessage && c.Has(at, sp.closer):
			c.Skip(at)
			s.strayCloser(sp, lineStart)
			return true
		case sp.hasAttributesAt(c.Window, at): // an element of some XML, which accounts for its closer
			s.noteMark()
		}
	}
	return first == '<' && c.At(1) == '|' && s.answerMark()
}

// mayStandAt rules out most texts at index i by their second byte, or their third if they close a tag.
func (sp *spelling) mayStandAt(w *Window, i int) bool {
	second := w.At(i + 1)
	return second == int(sp.opener[1]) || second == int(sp.closer[1]) && w.At(i+2) == int(sp.closer[2])
}

func (sp *spelling) opensAt(w *Window, i int) bool {
	return w.Has(i, sp.opener) && (sp.next == "" || w.Is(i+len(sp.opener), sp.next))
}

func (sp *spelling) hasAttributesAt(w *Window, i int) bool {
	name, isTag := strings.CutSuffix(sp.opener, ">")
	return isTag && w.Has(i, name) && w.At(i+len(name)) == ' '
}

func (s *Scanner) answerMark() bool {
	c := &s.c
	for _, mark := range answerMarks {
		if !c.InCode() && c.Has(0, mark) {
			c.Skip(len(mark))
			s.startAnswer()
			return true
		}
	}
	return false
}

// openReasoning passes the opener at the origin. Amid a sentence, or in a code fence that ends first, it is only shown.
func (s *Scanner) openReasoning(sp *spelling, lineStart bool) {
	c := &s.c
	startsReply := lineStart || !c.InCode() && endsInAny(c.Before(), turnEnds)
	opens := startsReply && !s.fenceEndsBefore(sp.closer)
	pos := c.Pos()
	c.Skip(len(sp.opener))
	s.noteMark()
	if opens {
		s.skipReasoning(pos, sp)
	}
}

// skipReasoning discards as it goes: like prose, reasoning has no limit.
func (s *Scanner) skipReasoning(pos change.Pos, sp *spelling) {
	c := &s.c
	for c.At(0) != EOF {
		i := bytes.IndexByte(c.Buffered(), sp.closer[0])
		if i < 0 {
			c.skipBuffered()
			continue
		}
		c.Skip(i)
		for _, end := range [...]string{sp.closer, sp.alsoEnds} {
			if end != "" && c.Has(0, end) && !s.isQuoted(end) {
				c.Skip(len(end))
				s.startAnswer()
				return
			}
		}
		c.Skip(1)
	}
	c.CutOff(pos, "", "its reasoning, with no "+sp.closer)
}

// isQuoted reports whether the mark at the origin has a backtick on each side, as in `</think>`.
func (s *Scanner) isQuoted(mark string) bool {
	c := &s.c
	return bytes.HasSuffix(c.Before(), []byte("`")) && c.At(len(mark)) == '`' && c.At(len(mark)+1) != '`'
}

// strayCloser passes a closer at the origin that has no open reasoning to end. If it is
// a message's first mark, the reply began inside its reasoning. After another mark,
// nothing tells whether the edits between the two are drafts.
func (s *Scanner) strayCloser(sp *spelling, lineStart bool) {
	c := &s.c
	pos := c.Pos()
	ends := (lineStart || s.endsThought(sp.closer)) && !s.isShownInFence(lineStart)
	c.Skip(len(sp.closer))
	switch {
	case !ends:
		return
	case sp.openedByPrompt && !s.reasoned.marked:
		c.out.voidMessage(pos, sp.closer)
		c.fence = fence{}
		c.Leave()
	case c.out.changes > s.reasoned.changes:
		c.Refuse(pos, "", change.Problemf(change.Malformed,
			"this %s ends reasoning that has no clear start, so the edits above it may be drafts; "+
				"remove the reasoning, or this mark", sp.closer))
	}
	s.startAnswer()
}

// endsThought tells a closer amid a line, as in "No, that is wrong.</think>", from one that a sentence names.
func (s *Scanner) endsThought(closer string) bool {
	c := &s.c
	if c.InCode() {
		return false
	}
	endsLine := c.Is(len(closer), "\r\n")
	before := c.Before()
	if len(before) == 0 || endsInAny(before, sentenceEnds) { // it is glued to a block, or to a sentence
		return true
	}
	last := before[len(before)-1]
	if 'a' <= last && last <= 'z' {
		return true
	}
	return endsLine && (last != ' ' || endsInAny(bytes.TrimRight(before, " "), sentenceEnds))
}

// isShownInFence reports whether the origin is in a code fence that holds code, and no edit.
// Reasoning may leave a fence open, so a mark that starts a line needs the fence to end.
func (s *Scanner) isShownInFence(lineStart bool) bool {
	c := &s.c
	holdsNoEdit := c.InFence() && c.fence.changes == c.out.changes
	return holdsNoEdit && (!lineStart || s.fenceEndsBefore("\x00"))
}

// fenceEndsBefore reports whether the origin is in a code fence that ends soon, and before text occurs.
// A fence that an edit follows at once is the start of the answer's, not the end of this one.
func (s *Scanner) fenceEndsBefore(text string) bool {
	c := &s.c
	for i := 0; c.InFence() && i < maxShown; {
		line := c.Head(i, maxShown)
		if len(line) == 0 || bytes.Contains(line, []byte(text)) {
			return false
		}
		i += len(line)
		if marks, _ := FenceLine(line); marks != "" {
			return c.ClosesFence(line) && !c.Is(i, "<{*-@")
		}
	}
	return false
}

// closerAt reports whether a mark that ends reasoning stands at index i.
func closerAt(w *Window, i int) bool {
	return slices.ContainsFunc(spellings, func(sp spelling) bool { return w.Has(i, sp.closer) })
}

func endsInAny(text []byte, ends []string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return bytes.HasSuffix(text, []byte(end)) })
}

// startAnswer treats the text right behind the reasoning as the start of a line.
func (s *Scanner) startAnswer() {
	s.noteMark()
	s.c.proseStart = s.c.Offset()
	s.atLineStart = true
}

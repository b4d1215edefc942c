package envelope

import (
	"slices"

	"github.com/tidwall/gjson"
)

// A Kind is one sort of input.
type Kind string

// The kinds of input.
const (
	Plain      Kind = "text"
	OpenAI     Kind = "openai"
	Responses  Kind = "responses"
	Anthropic  Kind = "anthropic"
	Gemini     Kind = "gemini"
	Ollama     Kind = "ollama"
	Chat       Kind = "chat"
	Batch      Kind = "batch"
	ClaudeCode Kind = "claude-code"
	Codex      Kind = "codex"
	ChatGPT    Kind = "chatgpt"
	Aider      Kind = "aider"
	Roles      Kind = "roles"
	IR         Kind = "ir"
)

// Binary is the kind of an input that [Options.SkipBinary] leaves out. It has no events.
const Binary Kind = "binary"

// Kinds lists the kinds of input.
func Kinds() []Kind {
	kinds := []Kind{Plain, Aider, Roles}
	for _, k := range jsonKinds() {
		kinds = append(kinds, k.kind)
	}
	return kinds
}

// A decoder turns the JSON records of one kind into events.
type decoder interface {
	record(gjson.Result)
	// end is called at the end of the input, and of each top-level array.
	end()
}

// A lineDecoder validates a record in the pass that reads it.
type lineDecoder interface {
	// line does nothing, and reports false, unless the line is valid and plainly the decoder's own.
	line([]byte) bool
}

type jsonKind struct {
	kind    Kind
	matches func(first gjson.Result) bool
	open    func(*Reader) decoder
}

// jsonKinds are tried in order on the first record.
func jsonKinds() []jsonKind {
	return []jsonKind{
		{IR, isIR, func(e *Reader) decoder { return ir{e} }},
		{Batch, isBatch, func(e *Reader) decoder { return batch{e} }},
		{Codex, isCodex, func(e *Reader) decoder { return &codex{Reader: e} }},
		{ClaudeCode, isClaudeCode, newClaudeCode},
		{ChatGPT, isChatGPT, func(e *Reader) decoder { return chatGPT{e} }},
		{Responses, isResponses, func(e *Reader) decoder { return &responses{stream: stream{Reader: e}} }},
		{Anthropic, isAnthropic, func(e *Reader) decoder { return &anthropic{stream: stream{Reader: e}} }},
		{Gemini, isGemini, func(e *Reader) decoder { return &gemini{stream: stream{Reader: e}} }},
		{Ollama, isOllama, func(e *Reader) decoder { return &ollama{stream: stream{Reader: e}} }},
		{OpenAI, isOpenAI, func(e *Reader) decoder { return &openAI{stream: stream{Reader: e}} }},
		{Chat, isChat, func(e *Reader) decoder { return &chat{Reader: e} }},
	}
}

func kindOf(record gjson.Result) Kind {
	for _, k := range jsonKinds() {
		if k.matches(record) {
			return k.kind
		}
	}
	return ""
}

func jsonKindOf(kind Kind) jsonKind {
	kinds := jsonKinds()
	return kinds[slices.IndexFunc(kinds, func(k jsonKind) bool { return k.kind == kind })]
}

// foreign returns the kind of a record that has no place among those of own, or "".
// One of no known kind has: providers add events.
func (e *Reader) foreign(own jsonKind, record gjson.Result) Kind {
	if own.matches(record) || typeIs(record, "ping", "error") || own.kind != Batch && isSet(rare(record, "error")) {
		return ""
	}
	kind := kindOf(record)
	if kind == "" && e.OwnsKey != nil && e.OwnsKey(firstKey(record)) {
		return Plain
	}
	return kind
}

type ir struct{ *Reader }

func isIR(r gjson.Result) bool {
	return typeIs(r, "change") && has(r, "op") || typeIs(r, "proposal", "note", "problem", "meta", "end") && has(r, "source", "turn")
}

func (d ir) record(r gjson.Result) { d.emit(Event{Type: Record, Text: r.Raw}) }

func (ir) end() {}

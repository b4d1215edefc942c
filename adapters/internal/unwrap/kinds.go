package unwrap

import (
	"slices"

	"github.com/inlay/inlay/parse/envelope"

	"github.com/tidwall/gjson"
)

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
	kind    envelope.Kind
	matches func(first gjson.Result) bool
	open    func(*Reader) decoder
}

// jsonKinds are tried in order on the first record.
func jsonKinds() []jsonKind {
	return []jsonKind{
		{envelope.IR, isIR, func(e *Reader) decoder { return ir{e} }},
		{envelope.Batch, isBatch, func(e *Reader) decoder { return batch{e} }},
		{envelope.Codex, isCodex, func(e *Reader) decoder { return &codex{Reader: e} }},
		{envelope.ClaudeCode, isClaudeCode, newClaudeCode},
		{envelope.ChatGPT, isChatGPT, func(e *Reader) decoder { return chatGPT{e} }},
		{envelope.Responses, isResponses, func(e *Reader) decoder { return &responses{stream: stream{Reader: e}} }},
		{envelope.Anthropic, isAnthropic, func(e *Reader) decoder { return &anthropic{stream: stream{Reader: e}} }},
		{envelope.Gemini, isGemini, func(e *Reader) decoder { return &gemini{stream: stream{Reader: e}} }},
		{envelope.Ollama, isOllama, func(e *Reader) decoder { return &ollama{stream: stream{Reader: e}} }},
		{envelope.OpenAI, isOpenAI, func(e *Reader) decoder { return &openAI{stream: stream{Reader: e}} }},
		{envelope.Chat, isChat, func(e *Reader) decoder { return &chat{Reader: e} }},
	}
}

func kindOf(record gjson.Result) envelope.Kind {
	for _, k := range jsonKinds() {
		if k.matches(record) {
			return k.kind
		}
	}
	return ""
}

func jsonKindOf(kind envelope.Kind) jsonKind {
	kinds := jsonKinds()
	return kinds[slices.IndexFunc(kinds, func(k jsonKind) bool { return k.kind == kind })]
}

// foreign returns the kind of a record that has no place among those of own, or "".
// One of no known kind has: providers add events.
func (e *Reader) foreign(own jsonKind, record gjson.Result) envelope.Kind {
	if own.matches(record) || typeIs(record, "ping", "error") || own.kind != envelope.Batch && isSet(rare(record, "error")) {
		return ""
	}
	kind := kindOf(record)
	if kind == "" && e.OwnsKey != nil && e.OwnsKey(firstKey(record)) {
		return envelope.Plain
	}
	return kind
}

type ir struct{ *Reader }

func isIR(r gjson.Result) bool {
	return typeIs(r, "change") && has(r, "op") || typeIs(r, "proposal", "note", "problem", "meta", "end") && has(r, "source", "turn")
}

func (d ir) record(r gjson.Result) { d.emit(Event{Type: Record, Text: r.Raw}) }

func (ir) end() {}

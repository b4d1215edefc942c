package envelope

import (
	"cmp"
	"slices"
	"strings"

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
		{Ollama, isOllama, func(e *Reader) decoder { return &ollama{stream{Reader: e}} }},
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
	for key := range record.KeysRaw() {
		if kind == "" && e.OwnsKey != nil && e.OwnsKey(key) {
			return Plain
		}
		break
	}
	return kind
}

func typeIs(record gjson.Result, types ...string) bool {
	return slices.Contains(types, record.Get("type").Str)
}

func has(record gjson.Result, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return record.Get(path).Exists() })
}

// rare is Get for a key that most records lack. A search for its name costs far
// less than a walk through the record.
func rare(record gjson.Result, path string) gjson.Result {
	// The key's last word starts with a byte that text has few of, which makes the search quick.
	word := len(path) - 1
	for word > 0 && path[word] >= 'a' && path[word-1] != '.' {
		word--
	}
	if !strings.Contains(record.Raw, path[word:]+`"`) {
		return gjson.Result{}
	}
	return record.Get(path)
}

// each visits the members of an array. gjson would take anything else for an array of itself.
func each(array gjson.Result, visit func(gjson.Result)) {
	if array.IsArray() {
		array.ForEach(func(_, member gjson.Result) bool {
			visit(member)
			return true
		})
	}
}

// errorText words a provider's error, which is a string or an object.
func errorText(value gjson.Result) string {
	return strings.TrimRight(cmp.Or(value.Get("message").Str, value.Get("error.message").Str, value.String()), ". ")
}

type ir struct{ *Reader }

func isIR(r gjson.Result) bool {
	return typeIs(r, "change") && has(r, "op") || typeIs(r, "proposal", "note", "problem", "meta", "end") && has(r, "source", "turn")
}

func (d ir) record(r gjson.Result) { d.emit(Event{Type: Record, Text: r.Raw}) }

func (ir) end() {}

package unwrap

import (
	"sync"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/envelope"
)

// A kindRow says how one kind of input is recognised and read.
type kindRow struct {
	kind    envelope.Kind
	results Results

	// A JSON kind is recognised by a record, and read by a decoder.
	matches    func(record gjson.Result) bool
	newDecoder func(*Reader) decoder
	// checksKind says that the decoder calls refuseForeign itself, for a record without its usual
	// members. That saves a second walk through each of a stream's many small records.
	checksKind bool

	// A text kind is recognised by what stands at an index of the input, and reads its lines itself.
	startsAt  func(r *Reader, i int) bool
	newSource func(*Reader) source
}

// kindTable has a row for each kind but plain text. Detection takes the first row that fits, so a
// kind with a loose test, such as chat, stands after those that it could be mistaken for.
//
// It is a function because the batch decoder looks up other rows, which a variable would make a cycle.
func kindTable() []kindRow {
	buildKindRows.Do(func() { kindRows = newKindRows() })
	return kindRows
}

var (
	kindRows      []kindRow
	buildKindRows sync.Once
)

func newKindRows() []kindRow {
	return []kindRow{
		// These three are first because a record is a whole session, which each test before them would walk through.
		{kind: envelope.GeminiCLI, matches: isGeminiCLI, newDecoder: newGeminiCLI,
			results: AlwaysRecorded, checksKind: true},
		{kind: envelope.OpenCode, matches: isOpenCode, newDecoder: newOpenCode, results: AlwaysRecorded},
		{kind: envelope.GeminiJSON, matches: isGeminiJSON, newDecoder: newGeminiJSON},
		{kind: envelope.Cursor, matches: isCursor, newDecoder: newCursor, results: AlwaysRecorded, checksKind: true},
		{kind: envelope.IR, newDecoder: newIR}, // recognised by Edits.IsIR
		{kind: envelope.Batch, matches: isBatch, newDecoder: newBatch},
		{kind: envelope.Codex, matches: isCodex, newDecoder: newCodex, results: AlwaysRecorded, checksKind: true},
		{kind: envelope.CodexExec, matches: isCodexExec, newDecoder: newCodexExec, results: AlwaysRecorded},
		{kind: envelope.GeminiStream, matches: isGeminiStream, newDecoder: newGeminiStream,
			results: AlwaysRecorded, checksKind: true},
		{kind: envelope.Pi, matches: isPi, newDecoder: newPi, results: AlwaysRecorded, checksKind: true},
		{kind: envelope.CopilotCLI, matches: isCopilot, newDecoder: newCopilot, results: AlwaysRecorded, checksKind: true},
		{kind: envelope.ClaudeCode, matches: isClaudeCode, newDecoder: newClaudeCode, results: AlwaysRecorded},
		{kind: envelope.OpenHands, matches: isOpenHands, newDecoder: newOpenHands,
			results: AlwaysRecorded, checksKind: true},
		{kind: envelope.SWEAgent, matches: isSWEAgent, newDecoder: newSWEAgent},
		{kind: envelope.MiniSWEAgent, matches: isMiniSWEAgent, newDecoder: newMiniSWEAgent, checksKind: true},
		{kind: envelope.ChatGPT, matches: isChatGPT, newDecoder: newChatGPT},
		{kind: envelope.Responses, matches: isResponses, newDecoder: newResponses},
		{kind: envelope.Anthropic, matches: isAnthropic, newDecoder: newAnthropic, checksKind: true},
		{kind: envelope.Gemini, matches: isGemini, newDecoder: newGemini, checksKind: true},
		{kind: envelope.Ollama, matches: isOllama, newDecoder: newOllama, checksKind: true},
		{kind: envelope.Bedrock, matches: isBedrock, newDecoder: newBedrock},
		{kind: envelope.OpenAI, matches: isOpenAI, newDecoder: newOpenAI, checksKind: true},
		{kind: envelope.Chat, matches: isChat, newDecoder: newChat, results: MaybeRecorded},
		{kind: envelope.SpecStory, startsAt: startsSpecStory, newSource: newSpecStory},
		{kind: envelope.Aider, startsAt: startsAider, newSource: newAiderHistory},
		{kind: envelope.Roles, startsAt: startsRoles, newSource: newRoleMarks, results: MaybeRecorded},
	}
}

// Results says whether a kind of input records what became of its calls and edits.
type Results int

const (
	// NotRecorded is for a live reply: nothing in it has been run yet.
	NotRecorded Results = iota
	// MaybeRecorded is for a chat log: only its later messages show whether it has results.
	MaybeRecorded
	// AlwaysRecorded is for an agent's log: a call that has no result was not run.
	AlwaysRecorded
)

// A decoder turns the JSON records of one kind into events.
type decoder interface {
	// decode reads one record, which is valid JSON.
	decode(record gjson.Result)
	// end is called at the end of the input, and of each top-level array.
	end()
}

// A lineDecoder is a decoder that can validate a line in the same pass that reads it.
type lineDecoder interface {
	// decodeLine reads a line that is valid and clearly of the decoder's kind. For any other
	// line it emits nothing and reports false, and the line then takes the usual way.
	decodeLine(line []byte) bool
}

// rowOf returns the row of a kind, or an empty row if the table has none.
func rowOf(kind envelope.Kind) kindRow {
	for _, row := range kindTable() {
		if row.kind == kind {
			return row
		}
	}
	return kindRow{}
}

// kindOf returns the kind of a record, or "" if it is of no known kind.
func (r *Reader) kindOf(record gjson.Result) envelope.Kind {
	rows := kindTable()
	for i := range rows {
		if r.isOfKind(record, &rows[i]) {
			return rows[i].kind
		}
	}
	return ""
}

func (r *Reader) isOfKind(record gjson.Result, row *kindRow) bool {
	if row.kind == envelope.IR {
		return r.Edits.IsIR(record)
	}
	return row.matches != nil && row.matches(record)
}

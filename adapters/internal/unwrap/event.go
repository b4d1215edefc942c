package unwrap

import (
	"github.com/inlay/inlay/parse/change"
)

// Type says what an event is.
type Type int

// The types of events.
const (
	Text        Type = iota // Text is a piece of the assistant's message
	MessageEnd              // the assistant's message is over
	Break                   // the text before and the text after are separate, though of one reply
	Call                    // Call is a complete tool call
	Result                  // Result says what became of an earlier call
	UserMessage             // the user's side has spoken; Report says what that tells about edits
	Folder                  // Text is the working folder from here on
	RunStart                // a separate conversation begins, and Text is its id
	RunEnd                  // that conversation ends
	IRLine                  // Text is a line of the IR, as valid JSON
	Problem                 // Problem says that the input is cut off, is broken, or holds an error
	FileTexts               // FileTexts are recorded apart from any call
	FileEdits               // FileEdits were made, by the agent's own record; FileTexts go with them
	Prose                   // Text is the assistant's, but is not to be read for edits
)

// An Event is one thing found in an envelope. Its type says which fields are set.
type Event struct {
	Type Type
	Pos  change.Pos
	Text string
	// Verbatim says that Text stands in the input as it is, and was not decoded from JSON.
	Verbatim bool

	// Printed says that Text is what a command such as claude -p printed as its answer. A diff
	// in it counts, unless the agent made edits through tools.
	Printed bool
	// Workspace says that the Folder is that of a whole project, which may have moved.
	Workspace bool

	Outcome *Outcome // of the edits in an aider reply
	Call    *ToolCall
	Result  *ToolResult
	Report  *EditReport
	Problem *change.Problem

	// Provenance is set for a text, a call, FileTexts and FileEdits, from [Reader.provenance].
	Provenance change.Provenance
	FileTexts  []change.FileText
	FileEdits  []FileEdit
	// Effects, in an event of type FileTexts, are the changes to files that are recorded without their text.
	Effects []change.Effect
}

// A FileEdit is what an agent records that it did to one file.
type FileEdit struct {
	Op       change.Op // Write, Delete or Patch
	Path, To string    // To is where a patched file moved to, or ""
	Text     string    // the whole text, or the unified diff of a Patch
	Fenced   bool      // the text stood in a code fence of a reply, and not in a call
	Verbatim bool      // see [change.Change.Verbatim]
}

// A ToolCall is the assistant's request to run a tool.
type ToolCall struct {
	ID    string // empty where the input gives none
	Name  string
	Input string // the arguments as JSON, or raw text
	// Elsewhere says that the provider runs the call, in its own sandbox or on an MCP server.
	// The files that it names are not the user's.
	Elsewhere bool
}

// A ToolResult says what became of a call.
type ToolResult struct {
	CallID string
	Failed bool // the call failed or was denied
	// Itemized says that the call's edits come as events of their own, so its input is not to be read for them.
	Itemized bool
	// Input, if set, is the arguments that the tool ran with, after the user had altered them.
	Input string
	// Matched is the file's text that the search text stood for, if that has typographic quotes.
	Matched string
	// BadExit says that the call ran a command, and that ended with an error. It may still have done
	// something, so the call counts as failed only if it was to apply a patch.
	BadExit bool
	// Before is the file's text before the call, or nil if it is not recorded.
	// It is borrowed until the next call of [Reader.Next].
	Before []byte
	// After is the text that the call left in its one file, or nil if that is not recorded. It is not borrowed.
	After []byte
	// FileTexts are the whole texts that the result records. A decoder gathers them only if
	// [Options.FileTexts] is set. An empty Path stands for the file that the call edits.
	FileTexts []change.FileText
}

// An EditReport says what became of the edits in the text of the assistant's last message.
type EditReport struct {
	Known  bool     // the user's message tells which edits were made
	Edited []string // the files that were edited
	// OnlyFirst says that the message held several calls, and only the first was run.
	OnlyFirst bool
}

// emit queues an event. One that has no place gets that of the record being read.
func (r *Reader) emit(event Event) {
	if event.Pos == (change.Pos{}) {
		event.Pos = r.pos
	}
	switch event.Type {
	case MessageEnd:
		r.lastUnknown = ""
	case Text, FileTexts, FileEdits:
		event.Printed = r.printed
		event.Provenance = r.provenance
	case Result:
		event.Provenance = r.provenance
	case Call:
		event.Provenance = r.provenance
		event.Provenance.CallID = event.Call.ID
	}
	r.queue = append(r.queue, event)
}

func (r *Reader) emitText(text string) {
	if text != "" {
		r.emit(Event{Type: Text, Text: text})
	}
}

func (r *Reader) emitVerbatim(text string) {
	if text != "" {
		r.emit(Event{Type: Text, Text: text, Verbatim: true})
	}
}

func (r *Reader) emitCall(call ToolCall) { r.emit(Event{Type: Call, Call: &call}) }

func (r *Reader) emitResult(result ToolResult) { r.emit(Event{Type: Result, Result: &result}) }

// emitFileTexts is for texts that belong to no call. Those of a result go in [ToolResult.FileTexts].
func (r *Reader) emitFileTexts(texts ...change.FileText) {
	if r.FileTexts && len(texts) > 0 {
		r.emit(Event{Type: FileTexts, FileTexts: texts})
	}
}

func (r *Reader) emitFolder(folder string) {
	if folder != "" {
		r.emit(Event{Type: Folder, Text: folder})
	}
}

// emitProblem reports a fault of the envelope. The model can mend none but a reply that was too long.
func (r *Reader) emitProblem(p *change.Problem) {
	p.ForUser = p.Remedy != change.RaiseOutputLimit
	r.emit(Event{Type: Problem, Problem: p})
}

func (r *Reader) endMessage() { r.emit(Event{Type: MessageEnd}) }

func (r *Reader) breakText() { r.emit(Event{Type: Break}) }

package unwrap

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// copilot reads the events of a GitHub Copilot CLI session. A call counts where it starts: the
// assistant's message, hooks and the diff in its result only repeat it.
type copilot struct {
	*Reader
	emitted idSet // events
	// started are the calls that wait for the next result, which is often the first event to name the model.
	started []startedCall
}

type startedCall struct {
	call ToolCall
	pos  change.Pos
	time time.Time
}

func newCopilot(r *Reader) decoder { return &copilot{Reader: r} }

func isCopilot(record gjson.Result) bool {
	subject, _, hasDot := strings.Cut(record.Get("type").Str, ".")
	switch subject {
	case "session", "user", "assistant", "tool", "hook", "subagent", "system":
		return hasDot && record.Get("data").IsObject()
	}
	return false
}

func (d *copilot) decode(record gjson.Result) {
	data := record.Get("data")
	if !data.IsObject() {
		if !typeIs(record, "result") { // `copilot --output-format json` ends with one
			d.refuseForeign(record)
		}
		return
	}
	switch record.Get("type").Str {
	case "session.start", "session.resume":
		d.emitStarted()
		d.provenance.Session = cmp.Or(data.Get("sessionId").Str, d.provenance.Session)
		d.provenance.Model = cmp.Or(data.Get("selectedModel").Str, d.provenance.Model)
		d.emitFolder(folderText(data.Get("context.cwd")))
	case "session.context_changed":
		d.emitStarted()
		d.emitFolder(folderText(data.Get("cwd")))
	case "session.model_change":
		d.provenance.Model = data.Get("newModel").Str
	case "assistant.message":
		d.emitStarted()
		d.provenance.Model = cmp.Or(data.Get("model").Str, d.provenance.Model)
		d.provenance.Time = timeOf(record.Get("timestamp"))
		if text := jsonscan.Text(data.Get("content")); d.emitted.add(record.Get("id").Str, text) {
			d.emitMessage(text)
		}
	case "tool.execution_start":
		if call := copilotCall(data); d.emitted.add(call.ID, record.Get("id").Str) {
			d.started = append(d.started, startedCall{call: call, pos: d.pos, time: timeOf(record.Get("timestamp"))})
		}
	case "tool.execution_complete":
		d.provenance.Model = cmp.Or(data.Get("model").Str, d.provenance.Model)
		d.emitStarted()
		d.emitResult(ToolResult{
			CallID:  data.Get("toolCallId").Str,
			Failed:  !data.Get("success").Bool(),
			BadExit: reportsBadExit(data.Get("result.content").Str),
		})
	}
}

func (d *copilot) end() { d.emitStarted() }

func (d *copilot) emitStarted() {
	for _, started := range d.started {
		d.provenance.Time = started.time
		d.emit(Event{Type: Call, Pos: started.pos, Call: &started.call})
	}
	d.started = nil
}

func copilotCall(data gjson.Result) ToolCall {
	id, name, arguments := data.Get("toolCallId").Str, data.Get("toolName").Str, data.Get("arguments")
	switch {
	case name == "edit" && has(arguments, "old_str") && !isSet(arguments.Get("new_str")): // it deletes the text
		return textEditorCall(id, "str_replace", arguments)
	case name == "insert":
		return textEditorCall(id, name, arguments)
	}
	return ToolCall{ID: id, Name: name, Input: arguments.Raw, Elsewhere: data.Get("mcpServerName").Str != ""}
}

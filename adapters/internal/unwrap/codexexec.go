package unwrap

import (
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// codexExec reads what `codex exec --json` prints. Of a patch, that has only the names of the files.
type codexExec struct {
	*Reader
	running   bool   // the record that ends the turn is still to come
	lastError string // Codex also reports errors that it goes on from, such as a reconnection
}

func newCodexExec(r *Reader) decoder {
	r.printed = true
	return &codexExec{Reader: r}
}

func isCodexExec(record gjson.Result) bool {
	return typeIs(record, "thread.started", "turn.started", "turn.completed", "turn.failed",
		"item.started", "item.updated", "item.completed")
}

func (d *codexExec) decode(record gjson.Result) {
	switch record.Get("type").Str {
	case "thread.started":
		d.end()
		d.provenance.Session = record.Get("thread_id").Str
		d.running = true
	case "turn.started", "item.started", "item.updated":
		d.running = true
	case "item.completed":
		d.running = true
		d.readCompleted(record.Get("item"))
	case "error":
		d.lastError = errorText(record)
	case "turn.completed":
		d.running = false
		d.lastError = ""
	case "turn.failed":
		d.lastError = cmp.Or(errorText(record.Get("error")), d.lastError, "the turn failed")
		d.end()
	default:
		d.passUnknown("record", record.Get("type").Str, record)
	}
}

func (d *codexExec) readCompleted(item gjson.Result) {
	id := item.Get("id").Str
	succeeded := item.Get("status").Str == "completed"
	switch itemType := item.Get("type").Str; itemType {
	case "agent_message":
		d.emitMessage(jsonscan.Text(item.Get("text")))
	case "file_change":
		if succeeded {
			d.emitProblem(editNotPrinted("Codex", strconv.Quote(item.Get("changes.0.path").Str), "~/.codex/sessions"))
		}
	case "command_execution":
		d.emitCall(ToolCall{ID: id, Name: "shell", Input: objectOf(field{"command", item.Get("command")})})
		d.emitResult(ToolResult{CallID: id, Failed: !succeeded})
	case "mcp_tool_call":
		d.emitCall(ToolCall{ID: id, Name: item.Get("tool").Str, Input: item.Get("arguments").Raw, Elsewhere: true})
		d.emitResult(ToolResult{CallID: id, Failed: !succeeded})
	case "collab_tool_call", "web_search", "todo_list", "error":
	default:
		d.passUnknown("item", itemType, item)
	}
}

func (d *codexExec) end() {
	switch {
	case d.running && d.lastError == "":
		d.emitProblem(outputCutOff("Codex", "turn.completed"))
	case d.lastError != "":
		d.emitProblem(providerError(d.lastError))
	}
	d.running = false
	d.lastError = ""
}

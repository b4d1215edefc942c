package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/change"
)

// chat reads messages in OpenAI's or Anthropic's style. A record is one message, or a
// conversation with a list of them.
type chat struct {
	*Reader
	inRun bool
}

func newChat(r *Reader) decoder { return &chat{Reader: r} }

func isChat(record gjson.Result) bool {
	isMessage := has(record, "role") && has(record, "content", "tool_calls")
	return isMessage || record.Get("messages").IsArray()
}

func (d *chat) decode(record gjson.Result) {
	messages := record.Get("messages")
	if !messages.IsArray() {
		d.begin("")
		d.readMessage(record)
		return
	}
	d.end()
	d.begin(cmp.Or(record.Get("id").String(), record.Get("conversation_id").String(), record.Get("custom_id").String()))
	d.eachInPlace(record, messages, d.readMessage)
	d.end()
}

func (d *chat) begin(id string) {
	if !d.inRun {
		d.inRun = true
		d.emit(Event{Type: RunStart, Text: id})
	}
}

func (d *chat) end() {
	if d.inRun {
		d.inRun = false
		d.emit(Event{Type: RunEnd})
	}
}

func (d *chat) readMessage(message gjson.Result) {
	switch role := strings.ToLower(message.Get("role").Str); role {
	case "assistant", "model":
		d.readAssistant(message)
	case "tool", "function":
		failed := message.Get("is_error").Bool() || saysFailed(plainText(message.Get("content")))
		d.emitResult(ToolResult{CallID: message.Get("tool_call_id").Str, Failed: failed})
	case "user", "human":
		d.readUser(message.Get("content"))
	case "":
		d.readWithoutRole(message)
	case "system", "developer":
	default:
		if d.holdsEdit(message) && !isEditFree(role) && !strings.HasPrefix(role, "tool") {
			d.refuseUnknown("role", role)
		}
	}
}

func (d *chat) readAssistant(message gjson.Result) {
	if !isReasoning(message) {
		d.readContent(message.Get("content"))
	}
	d.readToolCalls(message)
	if plainText(message.Get("content")) == "" { // else these mostly repeat the content
		d.passUnknown("member", "parts", message.Get("parts"))
		d.passUnknown("member", "text", message.Get("text"))
	}
	d.passUnknown("member", "toolCalls", message.Get("toolCalls"))
	reason := cmp.Or(message.Get("stop_reason").Str, message.Get("finish_reason").Str)
	if reason == "max_tokens" || reason == "length" {
		d.emitProblem(stoppedEarly(reason))
	}
	d.endMessage()
}

func (d *chat) readUser(content gjson.Result) {
	each(content, func(block gjson.Result) {
		if result := block.Get("toolResult"); result.IsObject() { // Bedrock
			status := result.Get("status").Str
			failed := status == "error" || status == "" && saysFailed(plainText(result.Get("content")))
			d.emitResult(ToolResult{CallID: result.Get("toolUseId").Str, Failed: failed})
		}
		if !typeIs(block, "tool_result") {
			return
		}
		failed := block.Get("is_error").Bool()
		if !has(block, "is_error") {
			failed = saysFailed(plainText(block.Get("content")))
		}
		d.emitResult(ToolResult{CallID: block.Get("tool_use_id").Str, Failed: failed})
	})
	d.readUserText(plainText(content))
}

// readWithoutRole reads an item of the Responses API, where calls and results have a type and no role.
func (d *chat) readWithoutRole(item gjson.Result) {
	switch {
	case isCallOutput(item.Get("type").Str):
		failed := item.Get("status").Str == "failed" || saysFailed(plainText(item.Get("output")))
		d.emitResult(ToolResult{CallID: item.Get("call_id").Str, Failed: failed})
	case has(item, "type"):
		d.readItem(item)
	default:
		d.emitProblem(change.Problemf(change.Malformed,
			"this message has no role, so it is not known who said it; mend or remove it"))
	}
}

package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// chat reads lists of messages, in OpenAI's or Anthropic's style.
type chat struct {
	*Reader
	inRun bool
}

func isChat(r gjson.Result) bool {
	return r.Get("messages").IsArray() || has(r, "role") && has(r, "content", "tool_calls")
}

func (d *chat) record(r gjson.Result) {
	messages := r.Get("messages")
	if !messages.IsArray() {
		d.begin("")
		d.message(r)
		return
	}
	d.end()
	d.begin(cmp.Or(r.Get("id").String(), r.Get("conversation_id").String(), r.Get("custom_id").String()))
	record, seen := d.pos, 0
	each(messages, func(message gjson.Result) {
		if message.Index >= seen {
			d.pos, seen = advance(d.pos, r.Raw[seen:message.Index]), message.Index
		}
		d.message(message)
	})
	d.pos = record
	d.end()
}

// advance returns the place after text, which starts at pos.
func advance(pos change.Pos, text string) change.Pos {
	pos.Offset += int64(len(text))
	pos.Column += len(text)
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		pos.Line, pos.Column = pos.Line+strings.Count(text, "\n"), len(text)-last
	}
	return pos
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

func (d *chat) message(m gjson.Result) {
	content := m.Get("content")
	switch role := strings.ToLower(m.Get("role").Str); {
	case role == "assistant" || role == "model":
		d.content(content)
		d.toolCalls(m)
		if reason := cmp.Or(m.Get("stop_reason").Str, m.Get("finish_reason").Str); reason == "max_tokens" || reason == "length" {
			d.cut(reason)
		}
		d.endMessage()
	case role == "tool" || role == "function":
		d.emit(Event{Type: Result, ID: m.Get("tool_call_id").Str, Failed: m.Get("is_error").Bool() || saysFailed(plainText(content))})
	case role == "user":
		each(content, func(block gjson.Result) {
			if typeIs(block, "tool_result") {
				failed := block.Get("is_error").Bool() || !has(block, "is_error") && saysFailed(plainText(block.Get("content")))
				d.emit(Event{Type: Result, ID: block.Get("tool_use_id").Str, Failed: failed})
			}
		})
		d.userSaid(plainText(content))
	case role != "":
	case strings.HasSuffix(m.Get("type").Str, "_call_output"):
		d.emit(Event{Type: Result, ID: m.Get("call_id").Str, Failed: m.Get("status").Str == "failed" || saysFailed(plainText(m.Get("output")))})
	case has(m, "type"):
		d.item(m)
	default:
		d.trouble(change.Problemf(change.Malformed, "this message has no role, so it is not known who said it; mend or remove it"))
	}
}

// plainText joins the text of a string or a list of blocks.
func plainText(content gjson.Result) string {
	if !content.IsArray() {
		return jsonscan.Text(content)
	}
	var text strings.Builder
	each(content, func(block gjson.Result) { text.WriteString(jsonscan.Text(block.Get("text")) + "\n") })
	return text.String()
}

package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// anthropic reads the Messages API.
type anthropic struct {
	stream
	reason string
	pinged bool // nothing but a ping has opened the reply
}

func isAnthropic(r gjson.Result) bool {
	return typeIs(r, "message_start", "content_block_start", "content_block_delta", "ping") ||
		typeIs(r, "message") && has(r, "stop_reason") || typeIs(r, "error") && has(r, "error")
}

func anthropicCut(reason string) string {
	return ifCut(reason, "end_turn", "stop_sequence", "tool_use")
}

func (d *anthropic) record(r gjson.Result) {
	kind := r.Get("type").Str
	if (kind == "message_start" || kind == "message") && !d.pinged {
		d.end()
	}
	d.pinged = kind == "ping" && (d.pinged || !d.open)
	switch kind {
	case "message_start":
		d.open = true
	case "content_block_start":
		d.open = true
		if block := r.Get("content_block"); isToolUse(block.Get("type").Str) {
			call := d.startCall(r.Get("index").Int(), block.Get("id").Str, block.Get("name").Str)
			if input := block.Get("input"); len(input.Map()) > 0 {
				d.fragment(call, input)
			}
		} else {
			d.block(block)
		}
	case "content_block_delta":
		d.open = true
		switch r.Get("delta.type").Str {
		case "text_delta":
			d.delta(r.Get("delta.text"))
		case "input_json_delta":
			d.fragment(d.call(r.Get("index").Int()), r.Get("delta.partial_json"))
		}
	case "content_block_stop":
		// Input that has not closed waits for the stop reason, which may explain it.
		if call := d.call(r.Get("index").Int()); call != nil && len(call.input) == 0 {
			d.endCall(call.index)
		}
	case "message_delta":
		d.reason = r.Get("delta.stop_reason").Str
	case "message_stop":
		d.finish(anthropicCut(d.reason))
		d.reason = ""
	case "message":
		d.content(r.Get("content"))
		d.finish(anthropicCut(r.Get("stop_reason").Str))
	case "error":
		d.fail(r.Get("error"))
	case "ping":
		d.open = d.open || d.replies == 0
	}
}

func isToolUse(kind string) bool { return strings.HasSuffix(kind, "tool_use") }

// content reads what an assistant said: a string, or a list of blocks.
func (e *Reader) content(content gjson.Result) {
	if content.Type == gjson.String {
		e.text(jsonscan.Text(content))
	}
	each(content, e.block)
}

func (e *Reader) block(block gjson.Result) {
	if block.Type == gjson.String {
		e.text(jsonscan.Text(block))
	} else {
		e.typedBlock(block.Get("type").Str, block.Get)
	}
}

func (e *Reader) typedBlock(kind string, member func(key string) gjson.Result) {
	switch {
	case kind == "text" || kind == "output_text":
		e.text(jsonscan.Text(member("text")))
	case isToolUse(kind):
		e.emit(Event{Type: Call, ID: member("id").Str, Name: member("name").Str, Text: member("input").Raw})
	}
}

package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// responses reads OpenAI's Responses API. Its events repeat themselves: text and
// arguments come in deltas, again when their item is done, and again at the end.
type responses struct {
	stream
	streamed map[int64]bool // the output items that have been read
}

func isResponses(r gjson.Result) bool {
	return strings.HasPrefix(r.Get("type").Str, "response.") || r.Get("object").Str == "response" ||
		r.Get("output").IsArray() && has(r, "status") || typeIs(r, "error") && has(r, "message")
}

func (d *responses) record(r gjson.Result) {
	kind := r.Get("type").Str
	index := func() int64 { return r.Get("output_index").Int() }
	isBody := kind == "" && (isResponses(r) || has(r, "output", "error"))
	if (kind == "response.created" || isBody && has(r, "output")) && len(d.streamed)+len(d.calls) > 0 { // the open reply was dropped
		d.end()
		d.streamed = nil
	}
	if d.open = d.open || kind != "" || d.replies == 0; d.streamed == nil {
		d.streamed = map[int64]bool{}
	}
	switch kind {
	case "response.output_text.delta":
		d.streamed[index()] = true
		d.delta(r.Get("delta"))
	case "response.output_item.added":
		if item := r.Get("item"); typeIs(item, "function_call", "custom_tool_call") {
			d.startCall(index(), item.Get("call_id").Str, item.Get("name").Str)
		}
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		if call := d.call(index()); call != nil {
			d.streamed[index()] = true
			d.fragment(call, r.Get("delta"))
		}
	case "response.output_item.done":
		d.itemDone(index(), r.Get("item"))
	case "response.completed", "response.incomplete", "response.failed":
		d.body(r.Get("response"), strings.TrimPrefix(kind, "response."))
	case "error":
		d.fail(r)
	case "":
		if isBody {
			d.body(r, r.Get("status").Str)
		}
	}
}

func (d *responses) itemDone(index int64, item gjson.Result) {
	switch call := d.call(index); {
	case item.Get("status").Str == "incomplete" && !typeIs(item, "message"):
		return // the final event says why
	case d.streamed[index]:
	case call != nil:
		d.fragment(call, argumentsOf(item))
	default:
		d.item(item)
	}
	d.endCall(index)
	d.streamed[index] = true
}

func (d *responses) body(response gjson.Result, status string) {
	if len(d.streamed) == 0 {
		d.calls = nil
		each(response.Get("output"), func(item gjson.Result) { d.itemDone(-1-int64(len(d.streamed)), item) })
	}
	d.streamed = nil
	if failure := response.Get("error"); isSet(failure) || status == "failed" {
		d.fail(failure)
	} else {
		d.finish(cmp.Or(response.Get("incomplete_details.reason").Str, ifCut(status, "completed")))
	}
}

// item reads one whole item of the Responses API.
func (e *Reader) item(item gjson.Result) {
	call := Event{Type: Call, ID: item.Get("call_id").Str}
	switch kind := item.Get("type").Str; kind {
	case "message":
		if role := item.Get("role").Str; role == "assistant" || role == "" {
			e.content(item.Get("content"))
		}
		return
	case "function_call", "custom_tool_call":
		call.Name, call.Text = item.Get("name").Str, jsonscan.Text(argumentsOf(item))
	case "apply_patch_call":
		call.Name, call.Text = "apply_patch", `{"operation":`+cmp.Or(item.Get("operation").Raw, "null")+`}`
	case "local_shell_call", "shell_call":
		call.Name, call.Text = strings.TrimSuffix(kind, "_call"), item.Get("action").Raw
	default:
		return
	}
	e.emit(call)
}

package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// responses reads OpenAI's Responses API. Its events repeat themselves: text and
// arguments come in deltas, again when their item is done, and again at the end.
type responses struct {
	stream
	itemsRead map[int64]bool // the output items of the open reply that must not be read again, by index
}

func newResponses(r *Reader) decoder {
	return &responses{stream: stream{Reader: r}, itemsRead: map[int64]bool{}}
}

func isResponses(record gjson.Result) bool {
	recordType := record.Get("type").Str
	switch {
	case strings.HasPrefix(recordType, "response."), record.Get("object").Str == "response":
		return true
	case recordType == "error" && has(record, "message"):
		return true
	}
	return record.Get("output").IsArray() && has(record, "status")
}

func (d *responses) decode(record gjson.Result) {
	recordType := record.Get("type").Str
	if recordType == "" {
		d.decodeUnstreamed(record)
		return
	}
	if recordType == "response.created" {
		d.startReply()
	}
	d.open = true
	index := record.Get("output_index").Int()
	switch recordType {
	case "response.output_text.delta":
		d.itemsRead[index] = true
		d.addText(record.Get("delta"))
	case "response.output_item.added":
		if item := record.Get("item"); typeIs(item, "function_call", "custom_tool_call") {
			d.startCall(index, item.Get("call_id").Str, item.Get("name").Str)
		}
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		if call := d.findCall(index); call != nil {
			d.itemsRead[index] = true
			d.addInput(call, record.Get("delta"))
		}
	case "response.output_item.done":
		d.finishItem(index, record.Get("item"))
	case "response.completed", "response.incomplete", "response.failed":
		d.finishResponse(record.Get("response"), strings.TrimPrefix(recordType, "response."))
	case "error":
		d.failReply(record)
	}
}

// decodeUnstreamed reads a record that is no event, and so may be a whole response.
func (d *responses) decodeUnstreamed(record gjson.Result) {
	if has(record, "output") {
		d.startReply()
	}
	d.openFirstReply()
	if isResponses(record) || has(record, "output", "error") {
		d.finishResponse(record, record.Get("status").Str)
	}
}

// startReply reports an earlier reply as dropped, if it has said something and has not ended.
func (d *responses) startReply() {
	if len(d.itemsRead) > 0 || len(d.calls) > 0 {
		d.end()
		d.itemsRead = map[int64]bool{}
	}
}

func (d *responses) finishItem(index int64, item gjson.Result) {
	if item.Get("status").Str == "incomplete" && !typeIs(item, "message") {
		return // the final event says why
	}
	if !d.itemsRead[index] {
		if call := d.findCall(index); call != nil {
			d.addInput(call, argumentsOf(item))
		} else {
			d.readItem(item)
		}
	}
	d.endCall(index)
	d.itemsRead[index] = true
}

// finishResponse ends the reply. The response's own items count only if none came as an event.
func (d *responses) finishResponse(response gjson.Result, status string) {
	if len(d.itemsRead) == 0 {
		d.calls = nil
		var index int64
		each(response.Get("output"), func(item gjson.Result) {
			d.finishItem(index, item)
			index++
		})
	}
	d.itemsRead = map[int64]bool{}
	if failure := response.Get("error"); isSet(failure) || status == "failed" {
		d.failReply(failure)
		return
	}
	d.finishReply(cmp.Or(response.Get("incomplete_details.reason").Str, cutReason(status, "completed")))
}

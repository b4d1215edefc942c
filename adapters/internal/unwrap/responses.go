package unwrap

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// responses reads OpenAI's Responses API. Its events repeat themselves: text and
// arguments come in deltas, again when their item is done, and again at the end.
type responses struct {
	stream
	itemsRead map[int64]bool  // the output items of the open reply that must not be read again, by index
	callsRead map[string]bool // the call ids of those items
	// heldText is the text of an item that came in a start or done event. It is read only
	// if deltas go on from it, or if the whole item never comes.
	heldText  string
	textIndex int64 // of the item that the latest text belongs to
	hasText   bool
}

func newResponses(r *Reader) decoder {
	return &responses{stream: stream{Reader: r}, itemsRead: map[int64]bool{}, callsRead: map[string]bool{}}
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
		d.enterText(index)
		d.itemsRead[index] = true
		d.emitHeldText()
		d.addText(record.Get("delta"))
	case "response.output_item.added":
		d.startItem(index, record.Get("item"))
	case "response.content_part.added":
		if part := record.Get("part"); typeIs(part, "output_text") {
			d.holdText(index, jsonscan.Text(part.Get("text")))
		}
	case "response.output_text.done":
		if !d.itemsRead[index] {
			d.holdText(index, jsonscan.Text(record.Get("text")))
		}
	case "response.function_call_arguments.done":
		if call := d.findCall(index); call != nil && !d.itemsRead[index] && argumentsOf(record).Str != "" {
			d.itemsRead[index] = true
			d.callsRead[call.id] = true
			d.addInput(call, argumentsOf(record))
		}
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		if call := d.findCall(index); call != nil {
			if !d.itemsRead[index] {
				d.callsRead[call.id] = true
				d.addInput(call, call.startInput)
			}
			d.itemsRead[index] = true
			d.addInput(call, record.Get("delta"))
		}
	case "response.output_item.done":
		d.finishItem(index, record.Get("item"))
	case "response.completed", "response.incomplete", "response.failed":
		d.finishResponse(record.Get("response"), strings.TrimPrefix(recordType, "response."))
	case "error", "response.error":
		d.failReply(record)
	}
}

func (d *responses) startItem(index int64, item gjson.Result) {
	if d.itemsRead[index] { // some servers give every item the index 0
		d.itemsRead[index] = false
		d.textIndex = -1
	}
	switch item.Get("type").Str {
	case "function_call", "custom_tool_call":
		d.emitHeldText()
		call := d.startCall(index, item.Get("call_id").Str, item.Get("name").Str)
		if input := argumentsOf(item); jsonscan.Check(input.Str, d.Limits.Depth) != nil { // whole input comes again
			call.startInput = input
		}
	case "message":
		d.holdText(index, jsonscan.Text(item.Get(`content.#(type=="output_text").text`)))
	}
}

// enterText keeps the text of one output item apart from that of the one before.
func (d *responses) enterText(index int64) {
	if index != d.textIndex {
		d.emitHeldText()
		d.breakText()
	}
	d.textIndex = index
	d.hasText = true
}

func (d *responses) holdText(index int64, text string) {
	if text != "" {
		d.enterText(index)
		d.heldText = text
	}
}

func (d *responses) emitHeldText() {
	if d.heldText != "" {
		d.itemsRead[d.textIndex] = true
		d.emitText(d.heldText)
		d.heldText = ""
	}
}

func (d *responses) forgetItems() {
	*d = responses{stream: d.stream, itemsRead: map[int64]bool{}, callsRead: map[string]bool{}}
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
		d.forgetItems()
	}
}

func (d *responses) finishItem(index int64, item gjson.Result) {
	if item.Get("status").Str == "incomplete" && !typeIs(item, "message") {
		return // the final event says why
	}
	call := d.findCall(index)
	switch {
	case d.itemsRead[index]:
		each(item.Get("content"), d.passUnstreamedPart)
	case call != nil:
		d.addInput(call, argumentsOf(item))
	case typeIs(item, "message"):
		d.enterText(index)
		if has(item, "content.0") {
			d.heldText = ""
		}
		d.readItem(item)
	default:
		d.emitHeldText()
		d.readItem(item)
	}
	d.endCall(index)
	d.itemsRead[index] = true
	d.callsRead[item.Get("call_id").Str] = true
}

// passUnstreamedPart looks at a part of a message whose text has come in deltas.
func (d *responses) passUnstreamedPart(part gjson.Result) {
	if !typeIs(part, "output_text", "text") {
		d.passUnknown("part", part.Get("type").Str, part)
	}
}

// readFinalItems reads the items of a final response that did not come as events. Their places
// in the list prove nothing, since a proxy may leave out reasoning there.
func (d *responses) readFinalItems(output gjson.Result) {
	hadEvents := len(d.itemsRead) > 0
	if !hadEvents && has(output, "0") {
		d.calls = nil
		d.heldText = ""
	}
	d.emitHeldText()
	hadText := hadEvents && d.hasText
	index := int64(math.MinInt64) // no event has these indexes
	each(output, func(item gjson.Result) {
		index++
		id := item.Get("call_id").Str
		isNewCall := id != "" && !d.callsRead[id]
		if !hadEvents || isNewCall || typeIs(item, "message") && !hadText {
			d.calls = slices.DeleteFunc(d.calls, func(call *partialCall) bool { return call.id == id })
			d.finishItem(index, item)
		}
	})
}

// finishResponse ends the reply.
func (d *responses) finishResponse(response gjson.Result, status string) {
	d.readFinalItems(response.Get("output"))
	d.forgetItems()
	if failure := response.Get("error"); isSet(failure) || status == "failed" {
		d.failReply(failure)
		return
	}
	d.finishReply(cmp.Or(response.Get("incomplete_details.reason").Str, cutReason(status, "completed")))
}

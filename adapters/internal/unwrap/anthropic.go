package unwrap

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// anthropic reads the Messages API.
type anthropic struct {
	stream
	stopReason string
	calledTool bool // the open reply has a call for the client to run
	onlyPings  bool // nothing but pings has come since the reply opened
}

func newAnthropic(r *Reader) decoder { return &anthropic{stream: stream{Reader: r}} }

func isAnthropic(record gjson.Result) bool {
	switch record.Get("type").Str {
	case "message_start", "content_block_start", "content_block_delta", "ping":
		return true
	case "message":
		return has(record, "stop_reason")
	case "error":
		return has(record, "error")
	}
	return false
}

func (d *anthropic) decode(record gjson.Result) {
	recordType := record.Get("type").Str
	if recordType != "content_block_delta" && !isAnthropic(record) && d.refuseForeign(record) {
		return
	}
	startsReply := recordType == "message_start" || recordType == "message"
	if startsReply && !d.onlyPings {
		d.end()
	}
	d.onlyPings = recordType == "ping" && (d.onlyPings || !d.open)
	switch recordType {
	case "message_start":
		d.startMessage(record.Get("message"))
	case "content_block_start":
		d.open = true
		d.startBlock(record.Get("index").Int(), record.Get("content_block"))
	case "content_block_delta":
		d.open = true
		d.readDelta(record)
	case "content_block_stop":
		// Input that has not closed waits for the stop reason, which may explain it.
		if call := d.findCall(record.Get("index").Int()); call != nil && len(call.input) == 0 {
			d.endCall(call.index)
		}
	case "message_delta":
		d.stopReason = cmp.Or(record.Get("delta.stop_reason").Str, d.stopReason)
	case "message_stop":
		d.stop(d.stopReason)
		d.stopReason = ""
	case "message":
		d.provenance.Model = record.Get("model").Str
		d.readContent(record.Get("content"))
		d.stop(record.Get("stop_reason").Str)
	case "error":
		d.failReply(record.Get("error"))
	case "ping":
		d.openFirstReply()
	default:
		if failure := failureOf(record); isSet(failure) {
			d.failReply(failure)
		} else {
			d.passUnknown("event", recordType, record)
		}
	}
}

// startMessage reads the message of a start event. It is mostly empty, but may be the whole reply.
func (d *anthropic) startMessage(message gjson.Result) {
	d.open = true
	d.provenance.Model = message.Get("model").Str
	d.stopReason = message.Get("stop_reason").Str
	d.calledTool = message.Get(`content.#(type=="tool_use")`).Exists()
	d.readContent(message.Get("content"))
}

func (d *anthropic) startBlock(index int64, block gjson.Result) {
	blockType := block.Get("type").Str
	if blockType == "fallback" && d.calledTool {
		d.emitProblem(callsWithdrawn()) // they have been handed on, and cannot be taken back
	}
	if !isToolUse(blockType) {
		d.breakAt(blockType)
		d.readBlock(block)
		return
	}
	call := d.startCall(index, block.Get("id").Str, block.Get("name").Str)
	call.elsewhere = runsElsewhere(blockType)
	d.calledTool = d.calledTool || !call.elsewhere
	if input := block.Get("input"); len(input.Map()) > 0 {
		d.addInput(call, input)
	}
}

func (d *anthropic) readDelta(record gjson.Result) {
	delta := record.Get("delta")
	switch deltaType := delta.Get("type").Str; deltaType {
	case "text_delta":
		d.addText(delta.Get("text"))
	case "input_json_delta":
		d.addInputAt(record.Get("index").Int(), delta.Get("partial_json"))
	default:
		d.passUnknownDelta(deltaType, delta)
	}
}

func (d *anthropic) stop(reason string) {
	d.finishReply(cutReason(reason, "end_turn", "stop_sequence", "tool_use"))
}

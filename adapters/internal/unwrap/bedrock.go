package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"
)

// bedrock reads Amazon Bedrock's Converse and ConverseStream, as its SDKs give them in JSON.
// An event is an object with one member, whose key is the event's type.
type bedrock struct{ stream }

func newBedrock(r *Reader) decoder { return &bedrock{stream{Reader: r}} }

func isBedrock(record gjson.Result) bool {
	if has(record, "contentBlockDelta", "contentBlockStart", "messageStart", "output.message.content") {
		return true
	}
	return isException(firstKey(record))
}

// isException reports whether a key names an error, as "throttlingException" does.
func isException(key string) bool { return strings.HasSuffix(key, "Exception") }

func (d *bedrock) decode(record gjson.Result) {
	record.ForEach(func(key, event gjson.Result) bool {
		switch key.Str {
		case "messageStart":
			d.end()
			d.open = true
		case "contentBlockStart":
			d.open = true
			event.Get("start").ForEach(func(name, block gjson.Result) bool {
				d.startBlock(event.Get("contentBlockIndex").Int(), name.Str, block)
				return true
			})
		case "contentBlockDelta":
			d.open = true
			d.readDelta(event)
		case "messageStop":
			d.stop(event.Get("stopReason").Str)
		case "output":
			d.end()
			d.readContent(event.Get("message.content"))
			d.stop(record.Get("stopReason").Str)
		case "contentBlockStop", "metadata", "trace":
			// A call ends when its JSON closes, and a guardrail's trace only quotes the reply.
		default:
			if isException(key.Str) || key.Str == "error" && isSet(event) {
				d.failReply(event)
			} else {
				d.passUnknown("event", key.Str, event)
			}
		}
		return true
	})
}

func (d *bedrock) startBlock(index int64, name string, block gjson.Result) {
	if name != "toolUse" {
		d.passUnknown("block", name, block)
		return
	}
	d.endCalls()
	start := bedrockCall(block)
	d.startCall(index, start.ID, start.Name).elsewhere = start.Elsewhere
}

func (d *bedrock) readDelta(event gjson.Result) {
	event.Get("delta").ForEach(func(name, delta gjson.Result) bool {
		switch name.Str {
		case "text":
			d.addText(delta)
		case "toolUse":
			d.addInputAt(event.Get("contentBlockIndex").Int(), delta.Get("input"))
		default:
			d.passUnknownDelta(name.Str, delta)
		}
		return true
	})
}

func (d *bedrock) stop(reason string) {
	d.finishReply(cutReason(reason, "end_turn", "stop_sequence", "tool_use"))
}

// bedrockCall returns the call in the toolUse member of a block.
func bedrockCall(use gjson.Result) ToolCall {
	return ToolCall{
		ID:        use.Get("toolUseId").Str,
		Name:      use.Get("name").Str,
		Input:     use.Get("input").Raw,
		Elsewhere: typeIs(use, "server_tool_use"),
	}
}

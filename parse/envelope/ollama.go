package envelope

import (
	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/jsonscan"
)

// ollama reads /api/chat and /api/generate.
type ollama struct{ stream }

func isOllama(r gjson.Result) bool { return r.Get("done").IsBool() && has(r, "message", "response") }

func (d *ollama) record(r gjson.Result) {
	var done, reason, failure gjson.Result
	d.open = true
	r.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "response":
			d.delta(value)
		case "message":
			d.delta(value.Get("content"))
			d.toolCalls(value)
		case "done":
			done = value
		case "done_reason":
			reason = value
		case "error":
			failure = value
		}
		return true
	})
	if isSet(failure) {
		d.fail(failure)
	} else if done.Bool() {
		d.finish(ifCut(reason.Str, "stop", "load", "unload"))
	}
}

// toolCalls reads the whole calls of a message in OpenAI's style.
func (e *Reader) toolCalls(message gjson.Result) {
	emit := func(id string, function gjson.Result) {
		e.emit(Event{Type: Call, ID: id, Name: function.Get("name").Str, Text: jsonscan.Text(argumentsOf(function))})
	}
	each(rare(message, "tool_calls"), func(call gjson.Result) { emit(call.Get("id").Str, functionOf(call)) })
	if function := rare(message, "function_call"); function.IsObject() {
		emit("", function)
	}
}

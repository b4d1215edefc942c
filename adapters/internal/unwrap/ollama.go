package unwrap

import (
	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// ollama reads /api/chat and /api/generate.
type ollama struct {
	stream
	answering bool // the open reply has text since its last tool call
}

func isOllama(r gjson.Result) bool { return r.Get("done").IsBool() && has(r, "message", "response") }

func (d *ollama) record(r gjson.Result) {
	var done, reason, failure gjson.Result
	d.follow(r)
	d.open = true
	r.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "response":
			d.say(value, r)
		case "message":
			d.say(value.Get("content"), value)
			d.toolCalls(value)
			d.answering = d.answering && !rare(value, "tool_calls").Exists()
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

// follow ends an open reply that this record shows to have been dropped.
func (d *ollama) follow(r gjson.Result) {
	d.followModel(r.Get("model").Str, d.end)
	d.answering = d.answering && d.open
}

// say takes the text of a message. A model thinks before it answers, so thinking
// that comes after the answer has begun is the start of another reply.
func (d *ollama) say(text, message gjson.Result) {
	switch {
	case text.Str != "":
		d.answering = true
		d.delta(text)
	case d.answering && rare(message, "thinking").Str != "":
		d.end()
		d.answering = false
		d.open = true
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

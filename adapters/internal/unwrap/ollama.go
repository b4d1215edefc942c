package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"
)

// ollama reads /api/chat and /api/generate.
type ollama struct {
	stream
	answering bool // the open reply has text since its last tool call
}

func newOllama(r *Reader) decoder { return &ollama{stream: stream{Reader: r}} }

func isOllama(record gjson.Result) bool {
	return record.Get("done").IsBool() && has(record, "message", "response")
}

func (d *ollama) decode(record gjson.Result) {
	d.trackModel(record.Get("model").Str, d.end)
	if !d.open {
		d.answering = false
	}
	d.open = true
	var done, reason, failure gjson.Result
	record.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "response":
			d.readText(value, record)
		case "message":
			d.readMessage(value)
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
		d.failReply(failure)
	} else if done.Bool() {
		d.finishReply(cutReason(reason.Str, "stop", "load", "unload"))
	}
}

func (d *ollama) readMessage(message gjson.Result) {
	d.readText(message.Get("content"), message)
	if !strings.Contains(message.Raw, "_call") { // most are only text
		return
	}
	d.readToolCalls(message)
	if getRare(message, "tool_calls").Exists() {
		d.answering = false
	}
}

// readText reads the text of a message. A model thinks before it answers, so thinking
// that comes after the answer has begun is the start of another reply.
func (d *ollama) readText(text, message gjson.Result) {
	switch {
	case text.Str != "":
		d.answering = true
		d.addText(text)
	case d.answering && getRare(message, "thinking").Str != "":
		d.end()
		d.answering = false
		d.open = true
	}
}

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

// An ollamaChunk holds the members of a record that matter.
type ollamaChunk struct {
	model, reason                    string
	done, response, message, failure gjson.Result
}

func parseOllamaChunk(record gjson.Result) (chunk ollamaChunk) {
	record.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "model":
			chunk.model = value.Str
		case "response":
			chunk.response = value
		case "message":
			chunk.message = value
		case "done":
			chunk.done = value
		case "done_reason":
			chunk.reason = value.Str
		case "error":
			chunk.failure = value
		}
		return true
	})
	return chunk
}

func (d *ollama) decode(record gjson.Result) {
	chunk := parseOllamaChunk(record)
	if !chunk.done.IsBool() && d.refuseForeign(record) {
		return
	}
	d.trackModel(chunk.model, d.end)
	if !d.open {
		d.answering = false
	}
	d.open = true
	if chunk.message.Exists() {
		d.readMessage(chunk.message)
	}
	if chunk.response.Exists() {
		d.readText(chunk.response, record)
	}
	if isSet(chunk.failure) {
		d.failReply(chunk.failure)
	} else if chunk.done.Bool() {
		d.finishReply(cutReason(chunk.reason, "stop", "load", "unload"))
	}
}

func (d *ollama) readMessage(message gjson.Result) {
	content := message.Get("content")
	d.readText(content, message)
	if content.Type == gjson.JSON {
		d.readContent(content)
	}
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

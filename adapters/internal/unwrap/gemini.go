package unwrap

import (
	"github.com/tidwall/gjson"
)

// gemini reads generateContent. STOP may come with every chunk, so a reply ends
// only with the input, or when the next one begins.
type gemini struct {
	stream
	id      string // of the latest reply
	tokens  int64  // the count of the reply's tokens so far
	stopped bool   // nothing was said since the last STOP
}

func newGemini(r *Reader) decoder { return &gemini{stream: stream{Reader: r}} }

func isGemini(record gjson.Result) bool {
	return has(record, "candidates", "promptFeedback", "usageMetadata")
}

func (d *gemini) decode(record gjson.Result) {
	d.trackReply(record)
	d.openFirstReply()
	if failure := getRare(record, "error"); isSet(failure) {
		d.failReply(failure)
	} else if reason := getRare(record, "promptFeedback.blockReason"); reason.Exists() {
		d.finishReply("the prompt was blocked: " + reason.String())
	}
	candidate := firstCandidate(record)
	each(candidate.Get("content.parts"), d.readPart)
	reason := getRare(candidate, "finishReason").Str
	if reason == "STOP" {
		d.stopped = true
	} else if reason != "" {
		d.finishReply(reason)
	}
}

// firstCandidate returns the candidate whose index is 0, which need not stand first.
func firstCandidate(record gjson.Result) gjson.Result {
	var first gjson.Result
	each(record.Get("candidates"), func(candidate gjson.Result) {
		if !first.Exists() && getRare(candidate, "index").Num == 0 {
			first = candidate
		}
	})
	return first
}

// trackReply ends the open reply if this record belongs to another. Where records have no id,
// another model shows that, and so does a count of tokens that starts again.
func (d *gemini) trackReply(record gjson.Result) {
	if id := getRare(record, "responseId").Str; id != "" {
		if d.id != "" && id != d.id {
			d.end()
		}
		d.id = id
		return
	}
	if tokens := getRare(record, "usageMetadata.candidatesTokenCount").Int(); tokens > 0 {
		if tokens < d.tokens {
			d.end()
		}
		d.tokens = tokens
	}
	d.trackModel(getRare(record, "modelVersion").Str, d.end)
}

func (d *gemini) readPart(part gjson.Result) {
	text := part.Get("text")
	call := getRare(part, "functionCall")
	if text.Str != "" || call.Exists() {
		d.open = true
		d.stopped = false
	}
	if call.Exists() {
		d.emitCall(ToolCall{ID: call.Get("id").Str, Name: call.Get("name").Str, Input: call.Get("args").Raw})
	} else if !getRare(part, "thought").Bool() {
		d.addText(text)
	}
}

func (d *gemini) end() {
	if d.stopped && d.open {
		d.finishReply("")
	}
	d.stopped = false
	d.stream.end()
}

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

func isGemini(r gjson.Result) bool { return has(r, "candidates", "promptFeedback", "usageMetadata") }

func (d *gemini) record(r gjson.Result) {
	if id := rare(r, "responseId").Str; id == "" {
		d.followWithoutID(r)
	} else if id != d.id {
		if d.id != "" {
			d.end()
		}
		d.id = id
	}
	d.open = d.open || d.replies == 0
	if failure := rare(r, "error"); isSet(failure) {
		d.fail(failure)
	} else if reason := rare(r, "promptFeedback.blockReason"); reason.Exists() {
		d.finish("the prompt was blocked: " + reason.String())
	}
	parts, reason := r.Get("candidates.0.content.parts"), rare(r, "candidates.0.finishReason")
	if rare(r, "candidates.0.index").Num != 0 {
		var first gjson.Result
		each(r.Get("candidates"), func(candidate gjson.Result) {
			if !first.Exists() && candidate.Get("index").Num == 0 {
				first = candidate
			}
		})
		parts, reason = first.Get("content.parts"), first.Get("finishReason")
	}
	each(parts, d.part)
	if reason.Str == "STOP" {
		d.stopped = true
	} else if reason.Str != "" {
		d.finish(reason.Str)
	}
}

// followWithoutID ends a reply where another model speaks, or the count of tokens starts again.
func (d *gemini) followWithoutID(r gjson.Result) {
	if count := rare(r, "usageMetadata.candidatesTokenCount"); count.Exists() {
		d.effects++ // a pattern would pass over the next counts
		if tokens := count.Int(); tokens > 0 {
			if tokens < d.tokens {
				d.end()
			}
			d.tokens = tokens
		}
	}
	d.followModel(rare(r, "modelVersion").Str, d.end)
}

func (d *gemini) part(part gjson.Result) {
	text, call := part.Get("text"), rare(part, "functionCall")
	if text.Str != "" || call.Exists() {
		d.open, d.stopped = true, false
	}
	if call.Exists() {
		d.emit(Event{Type: Call, ID: call.Get("id").Str, Name: call.Get("name").Str, Text: call.Get("args").Raw})
	} else if !rare(part, "thought").Bool() {
		d.delta(text)
	}
}

func (d *gemini) end() {
	if d.stopped && d.open {
		d.finish("")
	}
	d.stopped = false
	d.stream.end()
}

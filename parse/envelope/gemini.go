package envelope

import (
	"github.com/tidwall/gjson"
)

// gemini reads generateContent. STOP may come with every chunk, so a reply ends
// only with the input, or when the next one begins.
type gemini struct {
	stream
	id      string
	stopped bool // nothing was said since the last STOP
}

func isGemini(r gjson.Result) bool { return has(r, "candidates", "promptFeedback", "usageMetadata") }

func (d *gemini) record(r gjson.Result) {
	var id, candidates, feedback, failure gjson.Result
	r.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "responseId":
			id = value
		case "candidates":
			candidates = value
		case "promptFeedback":
			feedback = value
		case "error":
			failure = value
		}
		return true
	})
	if d.stopped && id.Str != d.id && id.Str != "" && d.id != "" {
		d.end()
	}
	d.id, d.open = id.Str, d.open || d.replies == 0
	if isSet(failure) {
		d.fail(failure)
	} else if reason := feedback.Get("blockReason"); reason.Exists() {
		d.finish("the prompt was blocked: " + reason.String())
	}
	first := true
	each(candidates, func(candidate gjson.Result) {
		if first && candidate.Get("index").Num == 0 {
			first = false
			d.candidate(candidate)
		}
	})
}

func (d *gemini) candidate(candidate gjson.Result) {
	each(candidate.Get("content.parts"), func(part gjson.Result) {
		text, call := part.Get("text"), part.Get("functionCall")
		if text.Str != "" || call.Exists() {
			d.open, d.stopped = true, false
		}
		if call.Exists() {
			d.emit(Event{Type: Call, ID: call.Get("id").Str, Name: call.Get("name").Str, Text: call.Get("args").Raw})
		} else if !part.Get("thought").Bool() {
			d.delta(text)
		}
	})
	if reason := candidate.Get("finishReason").Str; reason == "STOP" {
		d.stopped = true
	} else if reason != "" {
		d.finish(reason)
	}
}

func (d *gemini) end() {
	if d.stopped && d.open {
		d.finish("")
	}
	d.stopped = false
	d.stream.end()
}

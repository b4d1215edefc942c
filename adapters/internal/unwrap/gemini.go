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

// A geminiChunk holds the members of a record that matter.
type geminiChunk struct {
	id, model            string
	tokens               int64
	hasCandidates        bool
	candidate            geminiCandidate
	failure, blockReason gjson.Result
}

func parseGeminiChunk(record gjson.Result) (chunk geminiChunk) {
	record.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "candidates":
			chunk.hasCandidates = true
			chunk.candidate = firstCandidate(value)
		case "responseId":
			chunk.id = value.Str
		case "modelVersion":
			chunk.model = value.Str
		case "usageMetadata":
			chunk.tokens = getRare(value, "candidatesTokenCount").Int()
		case "error":
			chunk.failure = value
		case "promptFeedback":
			chunk.blockReason = value.Get("blockReason")
		}
		return true
	})
	return chunk
}

func (d *gemini) decode(record gjson.Result) {
	chunk := parseGeminiChunk(record)
	if !chunk.hasCandidates && d.refuseForeign(record) {
		return
	}
	d.trackReply(&chunk)
	d.openFirstReply()
	if isSet(chunk.failure) {
		d.failReply(chunk.failure)
	} else if chunk.blockReason.Exists() {
		d.finishReply("the prompt was blocked: " + chunk.blockReason.String())
	}
	each(chunk.candidate.parts, d.readPart)
	reason := chunk.candidate.finishReason
	if reason == "STOP" {
		d.stopped = true
	} else if reason != "" && reason != "FINISH_REASON_UNSPECIFIED" {
		d.finishReply(reason)
	}
}

// A geminiCandidate is one of the alternative replies in a chunk.
type geminiCandidate struct {
	index        float64
	parts        gjson.Result
	finishReason string
}

// firstCandidate returns the candidate whose index is 0, which need not stand first.
func firstCandidate(candidates gjson.Result) (first geminiCandidate) {
	if !candidates.IsArray() {
		return first
	}
	candidates.ForEach(func(_, value gjson.Result) bool {
		candidate := parseCandidate(value)
		if candidate.index == 0 {
			first = candidate
		}
		return candidate.index != 0
	})
	return first
}

func parseCandidate(object gjson.Result) (candidate geminiCandidate) {
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "index":
			candidate.index = value.Num
		case "content":
			candidate.parts = value.Get("parts")
		case "finishReason", "finish_reason":
			candidate.finishReason = value.Str
		}
		return true
	})
	return candidate
}

// trackReply ends the open reply if this record belongs to another. Where records have no id,
// another model shows that, and so does a count of tokens that starts again.
func (d *gemini) trackReply(chunk *geminiChunk) {
	if chunk.id != "" {
		if d.id != "" && chunk.id != d.id {
			d.end()
		}
		d.id = chunk.id
		return
	}
	if chunk.tokens > 0 {
		if chunk.tokens < d.tokens {
			d.end()
		}
		d.tokens = chunk.tokens
	}
	d.trackModel(chunk.model, d.end)
}

// readPart also knows the spelling of Google's Python SDK, which writes absent members as null.
func (d *gemini) readPart(part gjson.Result) {
	var text gjson.Result
	isThought := false
	part.ForEach(func(key, value gjson.Result) bool {
		if !isSet(value) || value.Raw == `""` {
			return true
		}
		switch key.Str {
		case "text":
			text = value
		case "thought":
			isThought = value.Bool()
		case "functionCall", "function_call":
			d.readCall(value)
		case "executableCode", "executable_code":
			d.emitCall(ToolCall{Name: "code_execution", Input: value.Raw, Elsewhere: true})
		case "toolCall":
			d.emitCall(ToolCall{Name: value.Get("toolType").Str, Input: value.Get("args").Raw, Elsewhere: true})
		default:
			d.passUnknown("part", key.Str, value)
			return true
		}
		d.open = true
		d.stopped = false
		return true
	})
	if !isThought {
		d.addText(text)
	}
}

func (d *gemini) readCall(call gjson.Result) {
	if has(call, "partialArgs.0", "partial_args.0") { // Vertex AI's arguments in pieces
		d.refuseUnknown("part", "partialArgs")
		return
	}
	d.emitCall(ToolCall{ID: call.Get("id").Str, Name: call.Get("name").Str, Input: call.Get("args").Raw})
}

func (d *gemini) end() {
	if d.stopped && d.open {
		d.finishReply("")
	}
	d.stopped = false
	d.stream.end()
}

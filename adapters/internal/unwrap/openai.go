package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/envelope"
)

// openAI reads chat completions, from OpenAI and the servers that imitate it.
//
// Most of its state serves to notice that a reply was dropped and another has begun. A new id
// with a role shows that, but some servers give every chunk a new id, or a role, or no id at all.
type openAI struct {
	stream
	id            string // of the latest chunk that had one
	keepsID       bool   // two chunks in a row had the same id, so a new id means something
	newIDWithRole bool   // a chunk of the open reply had both a new id and a role
	roleComesOnce bool   // text has come without a role, so a role means that a reply begins
}

// A choice is one of the alternative replies in a chunk.
type choice struct {
	index        float64
	delta        gjson.Result
	whole        gjson.Result // the unstreamed message
	message      gjson.Result // the one of those two that is read
	isWhole      bool
	text         gjson.Result // of the older completions API
	finishReason string
	nativeReason string // OpenRouter's copy of the reason that the model's own provider gave
	failure      gjson.Result
}

func newOpenAI(r *Reader) decoder { return &openAI{stream: stream{Reader: r}} }

func isOpenAI(record gjson.Result) bool {
	return record.Get("choices").IsArray() || isSet(record.Get("error"))
}

func (d *openAI) decode(record gjson.Result) {
	choices := record.Get("choices")
	// The body in a batch line has been recognised already.
	if !choices.IsArray() && d.Kind != envelope.Batch && d.refuseForeign(record) {
		return
	}
	if failure := vendorFailure(record); isSet(failure) {
		d.failReply(failure)
		return
	}
	if !choices.IsArray() {
		d.readOtherRecord(record)
	}
	each(choices, func(value gjson.Result) {
		c := parseChoice(value)
		if c.index != 0 {
			return
		}
		if isFailure(c.failure) {
			d.failReply(c.failure)
			return
		}
		c.pickMessage(d.open)
		d.trackReply(record, &c)
		d.readChoice(&c)
	})
}

// vendorFailure returns the error that stands beside the choices of a chunk, or a value that is not set.
func vendorFailure(record gjson.Result) gjson.Result {
	if strings.Contains(record.Raw, "error") { // far cheaper than a walk through the record
		for _, path := range []string{"error", "x_groq.error"} {
			if failure := record.Get(path); isFailure(failure) {
				return failure
			}
		}
	}
	if status := getRare(record, "base_resp"); status.IsObject() && status.Get("status_code").Int() != 0 { // MiniMax
		return status
	}
	return gjson.Result{}
}

// readOtherRecord reads a record without choices: an error, usage figures, or the like.
func (d *openAI) readOtherRecord(record gjson.Result) {
	if failure := failureOf(record); isSet(failure) {
		d.failReply(failure)
	} else if d.holdsEdit(record) {
		d.refuseUnknown("event", cmp.Or(record.Get("type").Str, firstKey(record)))
	}
}

func parseChoice(object gjson.Result) (c choice) {
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "index":
			c.index = value.Num
		case "delta":
			c.delta = value
		case "message":
			c.whole = value
		case "text":
			c.text = value
		case "finish_reason":
			c.finishReason = value.Str
		case "native_finish_reason":
			c.nativeReason = value.Str
		case "error":
			c.failure = value
		}
		return true
	})
	return c
}

// pickMessage chooses where to read a choice that has its text twice. Perplexity sends the
// message so far beside each delta, and Together sends each delta as text too.
func (c *choice) pickMessage(inReply bool) {
	c.isWhole = c.whole.IsObject()
	if c.isWhole && c.delta.IsObject() {
		c.isWhole = !inReply && c.delta.Get("content").Str == ""
	}
	c.message = c.delta
	if c.isWhole {
		c.message = c.whole
	}
	if c.text.Str != "" && c.message.IsObject() && repeatsText(c.message, c.text.Str) {
		c.text = gjson.Result{}
	}
}

func repeatsText(message gjson.Result, text string) bool {
	return anyValue(message, func(value gjson.Result) bool { return value.Str == text })
}

// cutReason returns why the reply was stopped early, or "" if it is complete.
func (c *choice) cutReason() string {
	switch strings.ToLower(c.nativeReason) {
	case "length", "max_tokens", "max_output_tokens", "malformed_function_call":
		return c.nativeReason
	}
	return cutReason(c.finishReason,
		"stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use")
}

func (c *choice) hasRole() bool { return getRare(c.message, "role").Str != "" }

// trackReply ends the open reply if this chunk shows that it was dropped.
func (d *openAI) trackReply(record gjson.Result, c *choice) {
	id := record.Get("id").Str
	if id == "" || id != d.id {
		// Some servers give the role again with a call, or with the last chunk.
		announcesReply := c.hasRole() && c.finishReason == "" && !getRare(c.message, "tool_calls").IsArray()
		if d.roleComesOnce && (announcesReply || c.isWhole) {
			d.end()
		}
		d.trackModel(record.Get("model").Str, d.end)
	}
	switch {
	case id == "":
		return
	case !d.open || d.id == "":
		d.forgetIDs()
	case id == d.id:
		d.keepsID = true
	case c.hasRole():
		d.newIDWithRole = true
	}
	d.id = id
	if d.keepsID && d.newIDWithRole {
		d.forgetIDs()
		d.end()
	}
}

func (d *openAI) forgetIDs() {
	d.keepsID = false
	d.newIDWithRole = false
}

func (d *openAI) readChoice(c *choice) {
	if c.text.Str != "" {
		d.open = true
		d.roleComesOnce = true
		d.addText(c.text)
	}
	c.message.ForEach(func(key, value gjson.Result) bool {
		if key.Str != "content" || isAnswer(c.message) {
			d.readMember(key, value)
		}
		return true
	})
	if c.hasRole() {
		d.roleComesOnce = false
	}
	if c.finishReason != "" {
		d.finishReply(c.cutReason())
	} else if d.open && c.isWhole {
		d.finishReply("") // an unstreamed message is complete without a reason
	}
}

// isAnswer reports whether the content of a delta or message is neither reasoning nor a tool's output.
func isAnswer(message gjson.Result) bool {
	return !isReasoning(message) && getRare(message, "role").Str != "tool"
}

// readMember reads one member of a delta or message.
func (d *openAI) readMember(key, value gjson.Result) {
	// Some servers send an empty delta after the final one, which must not open another reply.
	if key.Str == "role" {
		d.openFirstReply()
	} else if isSet(value) && value.Raw != `""` {
		d.open = true
	}
	switch key.Str {
	case "content":
		if value.Str != "" {
			d.roleComesOnce = true
		}
		d.addText(value)
		each(value, d.readBlock)
		if value.IsObject() {
			d.readBlock(value)
		}
	case "tool_calls":
		each(value, func(call gjson.Result) {
			d.readCallDelta(call.Get("index").Int(), call.Get("id").Str, functionOf(call))
		})
	case "function_call":
		d.readCallDelta(0, "", value)
	case "error":
		if isFailure(value) {
			d.failReply(value)
		}
	case "role":
	default:
		d.passUnknown("member", key.Str, value)
	}
}

func (d *openAI) readCallDelta(index int64, id string, function gjson.Result) {
	name := function.Get("name").Str
	arguments := argumentsOf(function)
	call := d.findCall(index)
	var startsCall bool
	if call == nil {
		startsCall = name != "" || strings.HasPrefix(arguments.String(), "{")
	} else { // some servers give every call the index 0
		hasOtherID := id != "" && id != call.id
		startsCall = name != "" && (call.complete || hasOtherID)
	}
	if startsCall {
		d.endCall(index)
		call = d.startCall(index, id, name)
	}
	if call == nil {
		return
	}
	if call.name == "" {
		call.name = name
	}
	if arguments.Str != "" {
		d.roleComesOnce = true
	}
	d.addInput(call, arguments)
}

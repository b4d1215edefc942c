package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"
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
	message      gjson.Result // the delta, or the whole message
	isWhole      bool         // it is an unstreamed message
	text         gjson.Result // of the older completions API
	finishReason string
}

func newOpenAI(r *Reader) decoder { return &openAI{stream: stream{Reader: r}} }

func isOpenAI(record gjson.Result) bool {
	return record.Get("choices").IsArray() || isSet(record.Get("error"))
}

func (d *openAI) decode(record gjson.Result) {
	if failure := getRare(record, "error"); isSet(failure) {
		d.failReply(failure)
		return
	}
	each(record.Get("choices"), func(value gjson.Result) {
		if c := parseChoice(value); c.index == 0 {
			d.trackReply(record, &c)
			d.readChoice(&c)
		}
	})
}

func parseChoice(object gjson.Result) (c choice) {
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "index":
			c.index = value.Num
		case "delta", "message":
			c.message = value
			c.isWhole = key.Str == "message" && value.IsObject()
		case "text":
			c.text = value
		case "finish_reason":
			c.finishReason = value.Str
		}
		return true
	})
	return c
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
	c.message.ForEach(d.readMember)
	if c.hasRole() {
		d.roleComesOnce = false
	}
	if c.finishReason != "" {
		d.finishReply(cutReason(c.finishReason,
			"stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence"))
	} else if d.open && c.isWhole {
		d.finishReply("") // an unstreamed message is complete without a reason
	}
}

// readMember reads one member of a delta or message. It returns true, for gjson to go on.
func (d *openAI) readMember(key, value gjson.Result) bool {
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
	case "tool_calls":
		each(value, func(call gjson.Result) {
			d.readCallDelta(call.Get("index").Int(), call.Get("id").Str, functionOf(call))
		})
	case "function_call":
		d.readCallDelta(0, "", value)
	}
	return true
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

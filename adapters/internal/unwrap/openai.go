package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"
)

// openAI reads chat completions, from OpenAI and the servers that imitate it.
type openAI struct {
	stream
	id string // of the open reply
	// Some servers give every chunk a new id and a role. Only where an id is kept
	// do the two show that another reply has begun.
	idKept, begunAgain bool
	// roleless says that the latest text came without a role, so the server gives that once a reply.
	roleless bool
}

func isOpenAI(r gjson.Result) bool { return r.Get("choices").IsArray() || isSet(r.Get("error")) }

func (d *openAI) record(r gjson.Result) {
	if failure := rare(r, "error"); isSet(failure) {
		d.fail(failure)
		return
	}
	each(r.Get("choices"), func(choice gjson.Result) {
		var index, body, text, reason gjson.Result
		whole := false
		choice.ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "index":
				index = value
			case "delta", "message":
				body, whole = value, key.Str == "message" && value.IsObject()
			case "text":
				text = value
			case "finish_reason":
				reason = value
			}
			return true
		})
		if index.Num != 0 {
			return
		}
		id, hasRole := r.Get("id").Str, rare(body, "role").Str != ""
		if id == "" || id != d.id {
			// Some servers give the role again with a call, or with the last chunk.
			announces := hasRole && reason.Str == "" && !rare(body, "tool_calls").IsArray()
			d.followWithoutID(r.Get("model").Str, announces || whole)
		}
		d.follow(id, hasRole)
		d.open = d.open || text.Str != ""
		d.delta(text)
		body.ForEach(d.member)
		d.roleless = !hasRole && (d.roleless || d.latest.value.Str != "")
		if reason.Str != "" {
			d.finish(ifCut(reason.Str, "stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence"))
		} else if d.open && whole {
			d.finish("") // an unstreamed body is whole by itself
		}
	})
}

// followWithoutID ends an open reply that was dropped, where no id says that the chunk is part of it.
func (d *openAI) followWithoutID(model string, startsReply bool) {
	if startsReply && d.roleless {
		d.end()
	}
	d.followModel(model, d.end)
}

// follow ends an open reply that this chunk shows to have been dropped.
func (d *openAI) follow(id string, hasRole bool) {
	switch {
	case id == "" || d.open && id == d.id && d.idKept:
		return
	case !d.open || d.id == "":
		d.idKept, d.begunAgain = false, false
	case id == d.id:
		d.idKept = true
	default:
		d.begunAgain = d.begunAgain || hasRole
	}
	d.id, d.effects = id, d.effects+1
	if d.idKept && d.begunAgain {
		d.idKept, d.begunAgain = false, false
		d.end()
	}
}

func (d *openAI) member(key, value gjson.Result) bool {
	// Some servers send an empty delta after the final one.
	d.open = d.open || key.Str == "role" && d.replies == 0 || key.Str != "role" && isSet(value) && value.Raw != `""`
	switch key.Str {
	case "content":
		d.delta(value)
		each(value, d.block)
	case "tool_calls":
		each(value, func(call gjson.Result) { d.toolCall(call.Get("index").Int(), call.Get("id").Str, functionOf(call)) })
	case "function_call":
		d.toolCall(0, "", value)
	}
	return true
}

func (d *openAI) toolCall(index int64, id string, function gjson.Result) {
	call, name, arguments := d.call(index), function.Get("name").Str, argumentsOf(function)
	switch {
	case call == nil && strings.HasPrefix(arguments.String(), "{"), name != "" && (call == nil || call.whole || id != "" && id != call.id):
		d.endCall(index)
		call = d.startCall(index, id, name)
	case call != nil && call.name == "":
		call.name = name
	}
	d.fragment(call, arguments)
}

func functionOf(call gjson.Result) gjson.Result {
	if custom := call.Get("custom"); custom.IsObject() {
		return custom
	}
	return call.Get("function")
}

func argumentsOf(function gjson.Result) gjson.Result {
	if arguments := function.Get("arguments"); arguments.Exists() {
		return arguments
	}
	return function.Get("input")
}

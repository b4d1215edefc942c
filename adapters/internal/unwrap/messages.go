package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// This file reads the shapes of messages and calls that several kinds share.

// readContent reads what an assistant said: a string, or a list of blocks.
func (r *Reader) readContent(content gjson.Result) {
	if content.Type == gjson.String {
		r.emitText(jsonscan.Text(content))
	}
	each(content, r.readBlock)
}

// readBlock reads one block of a message: a string, or an object with a type.
func (r *Reader) readBlock(block gjson.Result) {
	if block.Type == gjson.String {
		r.emitText(jsonscan.Text(block))
		return
	}
	r.readTypedBlock(block.Get("type").Str, block.Get)
}

// readTypedBlock reads a block whose members are looked up through get.
func (r *Reader) readTypedBlock(blockType string, get func(key string) gjson.Result) {
	switch {
	case blockType == "text" || blockType == "output_text":
		r.emitText(jsonscan.Text(get("text")))
	case isToolUse(blockType):
		call := ToolCall{ID: get("id").Str, Name: get("name").Str, Input: get("input").Raw}
		call.Elsewhere = runsElsewhere(blockType)
		r.emitCall(call)
	}
}

// isToolUse also accepts "server_tool_use" and "mcp_tool_use".
func isToolUse(blockType string) bool { return strings.HasSuffix(blockType, "tool_use") }

// runsElsewhere reports whether a type of tool use is one that the provider runs itself.
func runsElsewhere(blockType string) bool { return blockType != "tool_use" }

// plainText joins the text of a string or a list of blocks.
func plainText(content gjson.Result) string {
	if !content.IsArray() {
		return jsonscan.Text(content)
	}
	var text strings.Builder
	each(content, func(block gjson.Result) { text.WriteString(jsonscan.Text(block.Get("text")) + "\n") })
	return text.String()
}

// readToolCalls reads the complete calls of a message in OpenAI's style.
func (r *Reader) readToolCalls(message gjson.Result) {
	each(getRare(message, "tool_calls"), func(call gjson.Result) {
		r.readFunction(call.Get("id").Str, functionOf(call))
	})
	if function := getRare(message, "function_call"); function.IsObject() {
		r.readFunction("", function)
	}
}

// readFunction reads an object that holds the name and arguments of a call.
func (r *Reader) readFunction(id string, function gjson.Result) {
	r.emitCall(ToolCall{ID: id, Name: function.Get("name").Str, Input: jsonscan.Text(argumentsOf(function))})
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

// readItem reads one complete item of the Responses API.
func (r *Reader) readItem(item gjson.Result) {
	id := item.Get("call_id").Str
	switch item.Get("type").Str {
	case "message":
		if role := item.Get("role").Str; role == "assistant" || role == "" {
			r.readContent(item.Get("content"))
		}
	case "function_call", "custom_tool_call":
		r.readFunction(id, item)
	case "mcp_call", "mcp_approval_request":
		input := jsonscan.Text(item.Get("arguments"))
		r.emitCall(ToolCall{ID: item.Get("id").Str, Name: item.Get("name").Str, Input: input, Elsewhere: true})
	default:
		if name, input, ok := r.Edits.BuiltInCall(item); ok {
			inContainer := strings.HasPrefix(item.Get("environment.type").Str, "container")
			r.emitCall(ToolCall{ID: id, Name: name, Input: input, Elsewhere: inContainer})
		}
	}
}

// isCallOutput reports whether a type of Responses item is the result of a call.
func isCallOutput(itemType string) bool { return strings.HasSuffix(itemType, "_call_output") }

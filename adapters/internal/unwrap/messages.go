package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// This file reads the shapes of messages and calls that several kinds share.

// readContent reads what an assistant said: a string, a block, or a list of blocks.
func (r *Reader) readContent(content gjson.Result) {
	if !content.IsArray() {
		r.readBlock(content)
		return
	}
	// At a fallback block another model takes over, and the calls before it are withdrawn.
	lastFallback := -1 // its offset
	if mentions(content, "fallback") {
		each(content, func(block gjson.Result) {
			if typeIs(block, "fallback") {
				lastFallback = block.Index
			}
		})
	}
	each(content, func(block gjson.Result) {
		blockType := block.Get("type").Str
		r.breakAt(blockType)
		if block.Index > lastFallback || blockType != "tool_use" {
			r.readBlock(block)
		}
	})
}

// breakAt keeps the texts on both sides of reasoning, or of a tool's result, apart.
// Text blocks that touch are one text: citations cut it in the middle of a line.
func (r *Reader) breakAt(blockType string) {
	if strings.HasSuffix(blockType, "thinking") || strings.HasSuffix(blockType, "tool_result") {
		r.breakText()
	}
}

// readBlock reads one block of a message: a string, or an object.
func (r *Reader) readBlock(block gjson.Result) {
	if block.Type == gjson.String {
		r.emitText(jsonscan.Text(block))
		return
	}
	if !block.IsObject() || getRare(block, "thought").Bool() {
		return
	}
	blockType := block.Get("type").Str
	if blockType == "" {
		block.ForEach(r.readUntypedMember)
	} else if !r.readTypedBlock(blockType, block.Get) {
		r.passUnknown("block", blockType, block)
	}
}

// readTypedBlock reads a text or a call whose members are looked up through get.
// It reports false for a block of any other type.
func (r *Reader) readTypedBlock(blockType string, get func(key string) gjson.Result) bool {
	switch {
	case blockType == "text" || blockType == "output_text":
		text := get("text")
		if text.IsObject() { // OpenAI's Assistants API
			text = text.Get("value")
		}
		r.emitText(jsonscan.Text(text))
	case isToolUse(blockType):
		call := ToolCall{ID: get("id").Str, Name: get("name").Str, Input: get("input").Raw}
		call.Elsewhere = runsElsewhere(blockType)
		r.emitCall(call)
	default:
		return false
	}
	return true
}

// readUntypedMember reads a member of a block in Bedrock's style, where the key is the type.
// It returns true, for gjson to go on.
func (r *Reader) readUntypedMember(key, value gjson.Result) bool {
	switch key.Str {
	case "text":
		r.emitText(jsonscan.Text(value))
	case "toolUse":
		r.emitCall(bedrockCall(value))
	case "citationsContent":
		each(value.Get("content"), func(block gjson.Result) { r.emitText(jsonscan.Text(block.Get("text"))) })
	default:
		r.passUnknown("block", key.Str, value)
	}
	return true
}

// isReasoning reports whether a message is on a channel for reasoning, as harmony's "analysis" is.
func isReasoning(message gjson.Result) bool {
	channel := getRare(message, "channel").Str
	return channel == "analysis" || channel == "thought"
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
	call := ToolCall{ID: id, Name: function.Get("name").Str, Input: jsonscan.Text(argumentsOf(function))}
	call.Elsewhere = strings.HasPrefix(getRare(function, "namespace").Str, "mcp__") // as Codex names a server's tools
	r.emitCall(call)
}

func functionOf(call gjson.Result) gjson.Result {
	if custom := call.Get("custom"); custom.IsObject() {
		return custom
	}
	if function := call.Get("function"); function.Exists() {
		return function
	}
	return call // some logs put the name and the arguments in the call itself
}

func argumentsOf(function gjson.Result) gjson.Result {
	if arguments := function.Get("arguments"); arguments.Exists() {
		return arguments
	}
	if args := function.Get("args"); args.Exists() {
		return args
	}
	return function.Get("input")
}

// readItem reads one complete item of the Responses API.
func (r *Reader) readItem(item gjson.Result) {
	id := item.Get("call_id").Str
	switch itemType := item.Get("type").Str; itemType {
	case "message":
		role := item.Get("role").Str
		if (role == "assistant" || role == "") && !isReasoning(item) {
			r.readContent(item.Get("content"))
		}
	case "function_call", "custom_tool_call":
		r.readFunction(id, item)
	case "code_interpreter_call", "program":
		r.emitCall(ToolCall{ID: id, Name: itemType, Input: item.Get("{code}").Raw, Elsewhere: true})
	case "mcp_call", "mcp_approval_request":
		input := jsonscan.Text(item.Get("arguments"))
		r.emitCall(ToolCall{ID: item.Get("id").Str, Name: item.Get("name").Str, Input: input, Elsewhere: true})
	default:
		if name, input, ok := r.Edits.BuiltInCall(item); ok {
			inContainer := strings.HasPrefix(item.Get("environment.type").Str, "container")
			r.emitCall(ToolCall{ID: id, Name: name, Input: input, Elsewhere: inContainer})
		} else {
			r.passUnknown("item", itemType, item)
		}
	}
}

// isCallOutput reports whether a type of Responses item is the result of a call.
func isCallOutput(itemType string) bool { return strings.HasSuffix(itemType, "_call_output") }

package unwrap

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// This file decides about the parts of a reply that no decoder reads.

// editFreeTypes names the blocks, items, parts, deltas and members that hold no edit for the
// user's files, whatever they quote. A leading or trailing * stands for any text.
var editFreeTypes = []string{
	// Reasoning, and summaries of the conversation so far.
	"reasoning*", "*_reasoning", "thinking*", "*_thinking", "thought*", "think", "analysis", "signature*",
	"summary_text", "compaction*", "context_compaction",
	// What a tool gave back.
	"*_result", "*_output", "toolResult", "toolResponse", "functionResponse", "function_response",
	"codeExecutionResult", "executed_tools",
	// Tools that search, draw or click, and lists of tools.
	"web_search_call", "file_search_call", "tool_search_call", "image_generation_call", "computer_call",
	"mcp_list_tools", "mcp_approval_response", "additional_tools",
	// Media and sources.
	"image*", "video*", "document", "container_upload", "inlineData", "inline_data", "fileData", "file_data",
	"citation", "citations", "citations_delta", "annotations", "reference", "context",
	// What the user's side said, and bookkeeping.
	"input_*", "guardContent", "refusal", "fallback", "cachePoint", "ghost_snapshot", "item_reference",
	"provider_specific_fields", "extra_content", "logprobs",
}

func isEditFree(name string) bool {
	return slices.ContainsFunc(editFreeTypes, func(pattern string) bool {
		if suffix, ok := strings.CutPrefix(pattern, "*"); ok {
			return strings.HasSuffix(name, suffix)
		}
		if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
			return strings.HasPrefix(name, prefix)
		}
		return name == pattern
	})
}

// Parts of the keys under which tools take a file's name, and its new text.
var (
	pathKeys = []string{"path", "filename", "file_name", "target_file"}
	textKeys = []string{"content", "text", "new", "diff", "patch", "edit", "replace"}
)

// passUnknown passes over a whole value that is not read, and refuses it if it may hold an edit.
// The noun says what it is, such as "block".
func (r *Reader) passUnknown(noun, name string, value gjson.Result) {
	if !isSet(value) || isEditFree(name) {
		return
	}
	if r.holdsEdit(value) || anyValue(value, mayBeCall) {
		r.refuseUnknown(noun, name)
	}
}

// passUnknownDelta is passUnknown for a fragment. Any text in one may be a piece of an edit.
func (r *Reader) passUnknownDelta(name string, delta gjson.Result) {
	isText := func(value gjson.Result) bool { return value.Str != "" && value.Str != name }
	if !isEditFree(name) && anyValue(delta, isText) {
		r.refuseUnknown("delta", name)
	}
}

// refuseUnknown emits one problem for a row of values with the same name.
func (r *Reader) refuseUnknown(noun, name string) {
	if what := noun + " " + name; what != r.lastUnknown {
		r.lastUnknown = what
		r.emitProblem(unknownType(noun, name))
	}
}

// holdsEdit reports whether an edit stands anywhere in value: in a string, or as a tool's arguments.
func (r *Reader) holdsEdit(value gjson.Result) bool {
	return anyValue(value, func(inner gjson.Result) bool {
		if strings.HasPrefix(inner.Str, "{") && jsonscan.Check(inner.Str, r.Limits.Depth) == nil {
			return anyValue(gjson.Parse(inner.Str), r.isEdit)
		}
		return r.isEdit(inner)
	})
}

func (r *Reader) isEdit(value gjson.Result) bool {
	if value.Type == gjson.String {
		return r.Edits.InText(value.Str)
	}
	return hasKeyLike(value, pathKeys) && hasKeyLike(value, textKeys)
}

// mayBeCall reports whether value is an object that names a file, or has the shape of a tool call.
func mayBeCall(value gjson.Result) bool {
	if !value.IsObject() {
		return false
	}
	hasArguments := has(value, "input", "arguments", "args", "parameters")
	return hasKeyLike(value, pathKeys) || hasArguments && hasKeyLike(value, []string{"name"})
}

// hasKeyLike reports whether value is an object with a key that holds one of the words.
func hasKeyLike(value gjson.Result, words []string) bool {
	if !value.IsObject() {
		return false
	}
	for key := range value.KeysRaw() {
		key = strings.ToLower(key)
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) }) {
			return true
		}
	}
	return false
}

// anyValue reports whether test holds for value, or for any value inside it.
func anyValue(value gjson.Result, test func(gjson.Result) bool) bool {
	found := test(value)
	if !found && value.Type == gjson.JSON {
		value.ForEach(func(_, member gjson.Result) bool {
			found = anyValue(member, test)
			return !found
		})
	}
	return found
}

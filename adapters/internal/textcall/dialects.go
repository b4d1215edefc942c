package textcall

import (
	"strings"
	"sync"
)

// A dialect is one way to write a call: a head that names the tool, the arguments, and an end.
// The arguments are one JSON object, or else parameters.
type dialect struct {
	head pattern
	tool string // the tool's name, if the head has no NAME
	end  pattern

	// parameter starts an argument. Its value runs to the closing tag of element, or of
	// the parameter's own name if element is "".
	parameter pattern
	element   string
	// framed says that a newline at each end of a value is not part of it.
	framed bool

	// stopsAtEnd says that end is a stop token, which servers leave out. The arguments may then be raw text.
	stopsAtEnd bool
	// weak says that the head alone shows no call, so a reply that ends in it is not cut off.
	weak bool
	// editorsOnly says that ordinary XML has such heads too, so only an edit tool's name makes a call.
	editorsOnly bool
}

var dialects = sync.OnceValue(func() []dialect {
	all := []dialect{
		// Qwen3-Coder and Seed; with JSON, Llama 3.1.
		{
			head: words(`<function= NAME >`), end: words(`</function>`),
			parameter: words(`<parameter= NAME >`), element: "parameter", framed: true,
		},
		// GLM.
		{
			head: words(`<tool_call> NAME`), end: words(`</tool_call>`),
			parameter: words(`<arg_key> NAME </arg_key> <arg_value>`), element: "arg_value",
		},
		// Harmony, with the recipient after the channel or before it, and with its special tokens stripped.
		harmony(`<|channel|> WORD to= NAME <|constrain|>? WORD? <|message|>`),
		harmony(`<|start|> assistant to= NAME <|channel|> WORD <|constrain|>? WORD? <|message|>`),
		{head: words(`=functions. NAME WORD?`), weak: true},
		// Mistral.
		{head: words(`[TOOL_CALLS] NAME [CALL_ID] WORD [ARGS]`)},
		{head: words(`[TOOL_CALLS] NAME [ARGS]?`)},
		// Kimi.
		{head: words(`<|tool_call_begin|> NAME <|tool_call_argument_begin|>`), end: words(`<|tool_call_end|>`)},
		// DeepSeek V3 and V3.1.
		{head: words("<｜tool▁call▁begin｜> function <｜tool▁sep｜> NAME ```json"), end: words("``` <｜tool▁call▁end｜>")},
		{head: words(`<｜tool▁call▁begin｜> NAME <｜tool▁sep｜>`), end: words(`<｜tool▁call▁end｜>`)},
		// Prompts that name the tool in an attribute.
		namedByAttribute("function"),
		namedByAttribute("tool"),
		namedByAttribute("tool_call"),
		namedByAttribute("tool_use"),
		// ReAct, as LangChain and CrewAI prompt for it.
		{head: words(`Action: NAME Action Input:`), weak: true},
		// Roo's tools that the format "cline" does not read.
		toolAsTag("insert_content"),
		toolAsTag("search_and_replace"),
	}
	for _, prefix := range invokePrefixes {
		all = append(all, invoke(prefix))
	}
	return all
})

// invokePrefixes stand before the names of <invoke> and its kin: none for MiniMax, and DeepSeek's DSML.
var invokePrefixes = []string{"", "antml" + ":", "｜DSML｜", "｜DSML｜ ", "｜｜DSML｜｜", "|DSML|"}

// jsonValue marks a parameter whose value is JSON, and not a string.
const jsonValue = `string="false"`

func invoke(prefix string) dialect {
	return dialect{
		head:      append(pattern{"<" + prefix + "invoke"}, words(`name= NAME >`)...),
		end:       pattern{"</" + prefix + "invoke>"},
		parameter: append(pattern{"<" + prefix + "parameter"}, words(`name= NAME string="true"? `+jsonValue+`? >`)...),
		element:   prefix + "parameter",
	}
}

func namedByAttribute(element string) dialect {
	return dialect{
		head: words("<" + element + " name= NAME >"), end: pattern{"</" + element + ">"},
		parameter: words(`<param name= NAME >`), element: "param", weak: true, editorsOnly: true,
	}
}

func harmony(head string) dialect {
	return dialect{head: words(head), end: words(`<|call|>`), stopsAtEnd: true}
}

func toolAsTag(tool string) dialect {
	return dialect{
		head: pattern{"<" + tool + ">"}, tool: tool, end: pattern{"</" + tool + ">"},
		parameter: words(`< NAME >`), framed: true,
	}
}

// A wrapper stands around calls, which are of a dialect or are JSON objects with a name. Whatever
// else it holds is refused, so a wrapper also stands for calls that are damaged or are not read.
type wrapper struct {
	open  string
	close string // "" if it has none
}

var wrappers = sync.OnceValue(func() []wrapper {
	all := []wrapper{
		{"[TOOL_CALLS]", ""},
		{"[TOOL_REQUEST]", "[END_TOOL_REQUEST]"},
		{"<|python_tag|>", ""},
		{"<|python_start|>", "<|python_end|>"},
		{"<|channel|>commentary to=", ""},
		{"<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"},
		{"<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"},
		{"<|tool_call>", "<tool_call|>"},
		{"<start_function_call>", "<end_function_call>"},
		{"<|tool_call_start|>", "<|tool_call_end|>"},
	}
	elements := []string{
		"tool_call", "seed:tool_call", "minimax:tool_call", "longcat_tool_call", "function_call", "TOOLCALL",
		"tool_use",
	}
	for _, prefix := range invokePrefixes {
		elements = append(elements, prefix+"function_calls", prefix+"tool_calls")
	}
	for _, element := range elements {
		all = append(all, wrapper{"<" + element + ">", "</" + element + ">"})
	}
	return all
})

// strayParameters start a line only within a call. Outside one, they show that its head is damaged.
var strayParameters = []string{"<parameter=", `<parameter name="`, "<arg_key>", "<｜DSML｜parameter"}

// actionInput holds the arguments in LangChain's calls. Only beside it does "action" name a tool.
const actionInput = "action_input"

// The keys of a call that is a JSON object.
var (
	nameKeys      = []string{"name", "tool", "tool_name", "function", "recipient_name"}
	argumentsKeys = []string{"arguments", "parameters", "args", "params", "input", "tool_input", actionInput}
	// oldTextKeys show an edit's arguments that have lost their call.
	oldTextKeys = []string{"old_string", "oldString", "old_text", "oldText"}
	// idleKeys say nothing about the edit.
	idleKeys = []string{"id", "type", "index", "call_id", "tool_call_id"}
	// holderKeys have a call, or a list of calls, as their value.
	holderKeys = []string{"function", "tool_call", "tool_calls", "function_call", "functionCall", "calls"}
)

func words(text string) pattern { return strings.Fields(text) }

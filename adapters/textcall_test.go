package adapters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/inlay/inlay/adapters"
)

const (
	editArguments = `{"path": "a", "old_string": " x\n", "new_string": "<b>y"}`
	editObject    = `{"name": "edit", "arguments": ` + editArguments + `}`
	editRead      = `replace a " x\n" "<b>y"`

	qwenEdit = "<function=edit>\n<parameter=path>\na\n</parameter>\n<parameter=old_string>\n x\n\n</parameter>\n" +
		"<parameter=new_string>\n<b>y\n</parameter>\n</function>"
	invokeEdit = "<invoke name=\"edit\">\n<parameter name=\"path\">a</parameter>\n" +
		"<parameter name=\"old_string\"> x\n</parameter>\n<parameter name=\"new_string\"><b>y</parameter>\n</invoke>"
)

// textCalls spell one edit in each dialect.
var textCalls = map[string]string{
	"hermes":       "<tool_call>\n" + editObject + "\n</tool_call>",
	"qwen":         "<tool_call>\n" + qwenEdit + "\n</tool_call>",
	"qwen, no tag": qwenEdit,
	"seed":         "<seed:tool_call>" + qwenEdit + "</seed:tool_call>",
	"glm": "<tool_call>edit\n<arg_key>path</arg_key>\n<arg_value>a</arg_value>\n<arg_key>old_string</arg_key>" +
		"<arg_value> x\n</arg_value><arg_key>new_string</arg_key><arg_value><b>y</arg_value></tool_call>",
	"minimax": "<minimax:tool_call>\n" + invokeEdit + "\n</minimax:tool_call>",
	"dsml": strings.NewReplacer("<b>", "<b>", "</", "</｜DSML｜", "<", "<｜DSML｜", `string">`, `string" string="true">`).
		Replace("<function_calls>\n" + invokeEdit + "\n</function_calls>"),
	"harmony":          "<|channel|>commentary to=functions.edit <|constrain|>json<|message|>" + editArguments,
	"harmony, to role": "<|start|>assistant to=functions.edit<|channel|>commentary json<|message|>" + editArguments,
	"mistral":          "[TOOL_CALLS]edit[ARGS]" + editArguments,
	"mistral, id":      "[TOOL_CALLS]edit[CALL_ID]1a2b3c4d5[ARGS]" + editArguments,
	"mistral, list":    "[TOOL_CALLS] [" + editObject + "]",
	"llama":            `<|python_tag|>{"type": "function", "name": "edit", "parameters": ` + editArguments + "}",
	"llama, tag":       "<function=edit>" + editArguments + "</function>",
	"kimi": "<|tool_calls_section_begin|><|tool_call_begin|>functions.edit:0<|tool_call_argument_begin|>" +
		editArguments + "<|tool_call_end|><|tool_calls_section_end|>",
	"deepseek": "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>edit\n```json\n" + editArguments +
		"\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
	"bare":      editObject,
	"name last": `{"arguments": ` + editArguments + `, "name": "edit"}`,
	"list":      "[" + editObject + "]",
	"openai":    `{"id": "1", "type": "function", "function": ` + editObject + "}",
	"roo": "<search_and_replace>\n<path>a</path>\n<search>\n x\n\n</search>\n<replace><b>y</replace>\n" +
		"</search_and_replace>",
}

func readAll(reply string) string { return strings.Join(describe(reply, adapters.Options{}), "; ") }

func TestTextCallsAreRead(t *testing.T) {
	for name, text := range textCalls {
		for _, reply := range []string{text, "Here:\n```\n" + text + "\n```\nDone.\n", "I will fix it." + text + "\n"} {
			if got := readAll(reply); got != editRead+"; end" {
				t.Errorf("%s: got %s from\n%s", name, got, reply)
			}
		}
		var got []string
		twice := iotest.OneByteReader(strings.NewReader(text + "\n" + text))
		for e := range adapters.Read("in", twice, adapters.Options{}) {
			if e.Change != nil {
				got = append(got, describeChange(e.Change))
			}
		}
		if !slices.Equal(got, []string{editRead, editRead}) {
			t.Errorf("%s, twice and byte by byte: got %q", name, got)
		}
	}
}

func TestCutTextCallsAreTruncated(t *testing.T) {
	for name, text := range textCalls {
		for n := strings.Index(text, "path"); n < len(text); n++ {
			if got := readAll("Here:\n" + text[:n]); !strings.Contains(got, "truncated: ") {
				t.Errorf("%s: got %s from\n%s", name, got, text[:n])
			}
		}
	}
}

// Damage to the head of a call without a wrapper can make it prose, so this starts at the arguments.
func TestDamagedTextCallsAreNotPassedOver(t *testing.T) {
	for name, text := range textCalls {
		for i := strings.Index(text, "path"); i < len(text); i++ {
			reply := "Here:\n" + text[:i] + "?" + text[i+1:] + "\n"
			if got := readAll(reply); got == "end" || strings.HasPrefix(got, "proposal") {
				t.Errorf("%s: got %s from\n%s", name, got, reply)
			}
		}
	}
}

func TestTextCallVariants(t *testing.T) {
	write := func(content string) string {
		return "<function=write>\n<parameter=path>\na\n</parameter>\n<parameter=content>\n" + content +
			"\n</parameter>\n</function>"
	}
	for _, c := range []struct{ reply, want string }{
		{write("*** Begin Patch\n*** Delete File: b\n*** End Patch"), `write a "*** Begin Patch`},
		{write(qwenEdit), `write a "<function=edit>\n<parameter=path>`},
		{write("It ends in </parameter> here."), `write a "It ends in </parameter> here."`},
		{write(`<parameter name="n"/>`), `write a "<parameter name=\"n\"/>"`},
		{write("x\n</parameter>\n<param=mode>\nappend"), "malformed"},
		{strings.Replace(qwenEdit, "</parameter>", "", 1), "malformed"},
		{strings.Replace(qwenEdit, "<function=", "<functon=", 1), "malformed"},
		{"<tool_call>\nedit(path='a', old='x', new='y')\n</tool_call>", "malformed"},
		{`<|tool_call>call:edit{path:<|"|>a<|"|>}<tool_call|>`, "malformed"},
		{`{'name': 'write', 'arguments': {'path': 'a'}}`, "malformed"},
		{`{"name": "write", "arguments": {"path": "a", "content": "x"}} y"}}`, "malformed"},
		{`{"name": "write", "arguments": {"path": "a", "content": "x"}, "line": 2}`, "malformed"},
		{`{"name": "write", "arguments": "{\"path\": \"a\", \"content\": \"x\"}"}`, `write a "x"`},
		{`{"tool": "write_file", "path": "a", "content": "x"}`, `write a "x"`},
		{"assistantcommentary to=functions.edit json" + editArguments, editRead},
		{"<tool_call>\n{\"name\": \"bash\", \"arguments\": {\"command\": \"ls\"}}\n</tool_call>", `proposal bash "ls"`},
		{"So:\n```python\n" + editObject + "\n```\n", editRead},
	} {
		got := describe(c.reply, adapters.Options{})
		if len(got) != 2 || !strings.HasPrefix(got[0], c.want) {
			t.Errorf("got %q, want %s, from\n%s", got, c.want, c.reply)
		}
	}
}

func TestACallInALabelledJSONFileIsThatFile(t *testing.T) {
	got := readAll("example.json\n```json\n" + editObject + "\n```\n")
	if !strings.HasPrefix(got, "write example.json") {
		t.Errorf("got %s", got)
	}
}

func TestMentionsOfTextCallsAreProse(t *testing.T) {
	for _, reply := range []string{
		"Qwen wraps calls in <tool_call> tags, and Mistral writes [TOOL_CALLS] first.",
		"<tool_call> is the tag that Qwen uses.\n",
		"It writes <function=edit><parameter=path> and so on.\n",
		"Use `" + editObject + "` or `[TOOL_CALLS]edit[ARGS]{}`",
		"A call such as " + editObject + " would change it.\n",
		"Within <tool_call></tool_call> tags:\n<tool_call>\n{\"name\": <name>, \"arguments\": <json>}\n</tool_call>\n",
		"Like this:\n```\n<tool_call>\n...\n</tool_call>\n```\n",
		"So:\n```python\ncalls = [\n    " + editObject + ",\n    " + editObject + ",\n]\n```\n",
		"So:\n```json\n{\"question\": \"q\", \"expected\": " + editObject + "}\n```\n",
		"So:\n" + `{"name": "write", "parameters": {"type": "object", "properties": {"path": {}, "content": {}}}}`,
		"So:\n" + `{"name": "delete", "path": "/delete"}`,
		"<think>\n" + textCalls["qwen"] + "\n</think>\n",
	} {
		if got := readAll(reply); got != "end" {
			t.Errorf("got %s from\n%s", got, reply)
		}
	}
}

func TestOnlyCallsThatRanAreReplayed(t *testing.T) {
	line := func(role, block string) string {
		return `{"type":"` + role + `","uuid":"` + role + `","sessionId":"s","cwd":"/w","message":{"role":"` + role +
			`","content":[` + block + "]}}\n"
	}
	asText := line("assistant", fmt.Sprintf(`{"type":"text","text":%q}`, textCalls["hermes"]))
	if got := readAll(asText); got != "end" {
		t.Errorf("a call written as text gives %s", got)
	}
	unknown := line("assistant", `{"type":"tool_use","id":"1","name":"mystery","input":`+editArguments+"}") +
		line("user", `{"type":"tool_result","tool_use_id":"1","content":"ok"}`)
	if got := costs(unknown); !strings.HasPrefix(got, "unreplayable ") {
		t.Errorf("a recorded call of an unknown tool gives %s", got)
	}
}

package adapters_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
)

// call returns an assistant's message that calls one tool.
func call(name, input string) string {
	const message = `{"role":"assistant","tool_calls":[{"function":{"name":%q,"arguments":%q}}]}` + "\n"
	return fmt.Sprintf(message, name, input)
}

const (
	editor  = "str_replace_editor"
	addFile = `*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\n` // escaped, for JSON and JavaScript
)

// script returns a JavaScript program that adds a file with one line.
func script(line string) string {
	return "await tools.apply_patch(`" + strings.Replace(addFile, "+x", "+"+line, 1) + "`)"
}

func TestToolCallsAreRead(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"write_file", `{"path":"a","content":"\nx"}`, `write a "\nx"`},
		{"Edit", `{"file_path":"a","old_string":"x","new_string":"y"}`, `replace a "x" "y"`},
		{"edit", `{"filePath":"a","oldString":"x","newString":"","replaceAll":true}`, `replace a "x" everywhere`},
		{"Edit", `{"file_path":"a","old_string":"","new_string":"y"}`, `write a "y"`},
		{"MultiEdit", `{"path":"a","edits":[{"oldText":"x","newText":"y"},{"path":"b","oldText":"1","newText":"2"}]}`,
			`replace a "x" "y"; replace b "1" "2"`},
		{editor, `{"command":"view","path":"a"}`, `proposal str_replace_editor "view"`},
		{editor, `{"command":"create","path":"a","file_text":"x"}`, `write a "x"`},
		{editor, `{"command":"str_replace","path":"a","old_str":"x"}`, `replace a "x"`},
		{editor, `{"command":"insert","path":"a","insert_line":2,"insert_text":"x"}`, `insert a "x" at 3`},
		{"apply_patch", strings.ReplaceAll(addFile, `\n`, "\n"), `write a "x\n"`},
		{"apply_patch", `{"input":"` + addFile + `"}`, `write a "x\n"`},
		{"apply_patch", `{"operation":{"type":"create_file","path":"a","diff":"+x\n"}}`, `write a "x\n"`},
		{"apply_patch", `{"operation":{"type":"update_file","path":"a","diff":"@@\n-x\n+y"}}`, `patch a "x\n" "y\n"`},
		{"apply_patch", `{"operation":{"type":"delete_file","path":"a"}}`, `delete a`},
		{"Write", `{"path":"a","contents":"x","explanation":"why","mode":null}`, `write a "x"`},
		{"write_file", `{"path":"a","content":"x","mode":"append"}`, `append a "x"`},
		{"write_file", `{"path":"a","content":"x","append":true,"encoding":"UTF-8"}`, `append a "x"`},
		{"writeFile", `"{\"path\":\"a\",\"content\":\"x\"}"`, `write a "x"`},
		{"create", `{"path":"a","file_text":"x"}`, `write a "x"`},
		{"create", `{"title":"a"}`, `proposal create ""`},
		{"delete_file", `{"target_file":"a"}`, `delete a`},
		{"functions.edit:0", `{"path":"a","old_str":"x","new_str":"y","replace_all":"False"}`, `replace a "x" "y"`},
		{"edit</arg_value>", `{"path":"a","edits":{"oldText":"x","newText":"y"}}`, `replace a "x" "y"`},
		{"edit", `{"path":"a","edits":"[{\"oldText\":\"x\",\"newText\":\"y\"}]"}`, `replace a "x" "y"`},
		{"edit_file", `{"path":"a","edits":[{"oldText":"x","newText":"y"}],"dryRun":true}`, `proposal edit_file ""`},
		{"apply_diff", `{"path":"a","operations":[{"search":"x","replace":"y"}]}`, `replace a "x" "y"`},
		{"mystery", `{"filepath":"a","old_string":"x","new_string":"y"}`, `replace a "x" "y"`},
		{"editor", `{"path":"a","new_text":"x"}`, `write a "x"`},
		{"editor", `{"path":"a","new_text":"x","insert_line":2.0}`, `insert a "x" at 2`},
		{"insert_content", `{"path":"a","content":"x","line":0}`, `append a "x"`},
		{"edit", `{"command":"create","path":"a","file_text":"x","old_str":null,"content":"x","start":1,"end":-1}`,
			`write a "x"`},
		{"mcp__files__write_file", `{"path":"a","content":"x"}`, `proposal mcp__files__write_file ""`},
		{"Task", `{"prompt":"` + addFile + `"}`, `proposal Task ""`},
		{"apply_patch", `{"command":["apply_patch","` + addFile + `"]}`, `write a "x\n"`},
		{"shell", `{"command":["applypatch","` + addFile + `"]}`, `write a "x\n"`},
		{"shell", `{"command":["go","test"]}`, `proposal shell "go test"`},
		{"shell", `{"cmd":"apply_patch <<'EOF'\n` + addFile + `EOF","workdir":"sub"}`, `write sub/a "x\n"`},
		{"exec", "// it's a comment\n" + script(`\t\x41\u00e9\u{1F600}\ud83d\ude00\$`), `write a "\tAé😀😀$\n"`},
	} {
		got := strings.Join(describe(call(c.tool, c.input), adapters.Options{}), "; ")
		if want := c.want + "; end"; got != want {
			t.Errorf("%s %s:\ngot  %s\nwant %s", c.tool, c.input, got, want)
		}
	}
}

func TestToolCallsAreRefused(t *testing.T) {
	for _, c := range []struct{ tool, input, why string }{
		{"Write", `{"path":"a","content":"x`, "not valid JSON"},
		{"Write", `{"path":"a","content":7}`, "content is not a string"},
		{"Write", `{"content":"x"}`, "names no file"},
		{"Write", `{"path":"a","path":"b","content":"x"}`, "path is given twice"},
		{"Write", `{"path":"a","content":"\ud83d"}`, "half of a surrogate pair"},
		{"Write", `{"a":` + strings.Repeat("[", 1001), "nested more than"},
		{"Write", `{"path":"a","file_path":"b","content":"x"}`, "path is given twice"},
		{"Write", `{"path":"a","content":"x","start_line":2}`, `its argument "start_line"`},
		{"Write", `{"path":"a","content":"eA==","encoding":"base64"}`, `"base64" is not one`},
		{"Write", `{"path":"a","content":"x","mode":"w","append":true}`, "both to append and"},
		{"Edit", `{"path":"a","old_str":"x","new_str":"y","replace_all":"yes"}`, "not true or false"},
		{"Edit", `{"path":"a","old_str":"x","new_str":"y","use_regex":true}`, `"true" is not one`},
		{"Edit", `{"path":"a","old_str":"x","new_str":"y","expected_replacements":0}`, "less than 1"},
		{"Edit", `{"path":"a","old_str":"x","new_str":"y","expected_replacements":1.5}`, "not a whole number"},
		{"Edit", `{"path":"a","old_str":"x","new_str":"y","edits":[{"old":"1","new":"2"}]}`, `argument "edits"`},
		{"MultiEdit", `{"path":"a","edits":[{"old":"1","new":"2","line":3}]}`, `its argument "line"`},
		{"MultiEdit", `{"path":"a","edits":"[{"}`, "not a list"},
		{editor, `{"command":"str_replace","path":"a","old_str":"x","with":"y"}`, `its argument "with"`},
		{editor, `{"command":"str_replace","path":"a","old_str":"x","new_str":7}`, "not a string"},
		{"editor", `{"path":"a","new_text":"x","insert_line":0}`, "not a line number"},
		{"upload", `{"path":"a","content":"x"}`, "does not know this tool"},
		{"regex_replace", `{"path":"a","search":"x.","replace":"y"}`, "does not know this tool"},
		{"batch", `{"calls":[{"tool":"write","parameters":{"path":"a","content":"x"}}]}`, "does not know this tool"},
		{"MultiEdit", `{"path":"a","edits":[]}`, "list of edits is empty"},
		{editor, `{"command":"str_replace","path":"a","old_str":""}`, "old_str is empty"},
		{editor, `{"command":"insert","path":"a","insert_line":"top","new_str":"x"}`, "not a whole number"},
		{editor, `{"command":"undo_edit","path":"a"}`, `"undo_edit" is not one`},
		{"apply_patch", `{"operation":{"type":"move_file","path":"a"}}`, `"move_file" is not one`},
		{"apply_patch", `{"operation":{"type":"delete_file","path":"a\nb"}}`, "holds a newline"},
		{"mystery", `{"target_file":"a","code_edit":"x"}`, "does not know this tool"},
		{"mystery", `{"files":[{"file":"a","text":"x"}]}`, "does not know this tool"},
		{"shell", `{"command":"git apply <<E\n--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y\nE"}`, "does not know this tool"},
		{"exec", script("${name}"), "put together by the script"},
		{"exec", script(`\ud83d`), "half of a surrogate pair"},
	} {
		got := describe(call(c.tool, c.input), adapters.Options{})
		if len(got) != 2 || !strings.Contains(got[0], c.why) {
			t.Errorf("%s %.80s: got %q, want a problem that says %q", c.tool, c.input, got, c.why)
		}
	}
}

func TestBuiltInToolsAreRead(t *testing.T) {
	const response = `{"object":"response","status":"completed","output":[
		{"type":"apply_patch_call","operation":{"type":"delete_file","path":"a"}},
		{"type":"local_shell_call","action":{"command":["ls"]}},
		{"type":"shell_call","action":{"commands":["pwd"]}}]}`
	got := strings.Join(describe(response, adapters.Options{}), "; ")
	if want := `delete a; proposal local_shell "ls"; proposal shell "pwd"; end`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

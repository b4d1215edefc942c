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
		{"Write", `{"path":"a","content":7}`, "no string content"},
		{"Write", `{"content":"x"}`, "names no file"},
		{"Write", `{"path":"a","path":"b","content":"x"}`, "path is given twice"},
		{"Write", `{"path":"a","content":"\ud83d"}`, "half of a surrogate pair"},
		{"Write", `{"a":` + strings.Repeat("[", 1001), "nested more than"},
		{"MultiEdit", `{"path":"a","edits":[]}`, "list of edits is empty"},
		{editor, `{"command":"str_replace","path":"a","old_str":""}`, "old_str is empty"},
		{editor, `{"command":"insert","path":"a","insert_line":"top","new_str":"x"}`, "not a line number"},
		{editor, `{"command":"undo_edit","path":"a"}`, `"undo_edit" is not one`},
		{"apply_patch", `{"operation":{"type":"move_file","path":"a"}}`, "its operation is not"},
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

package adapters_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse/change"
)

// costs is summary, followed by the files whose edits cannot be replayed.
func costs(input string) string {
	got := summary(input, adapters.Options{})
	for _, e := range eventsOf(input, adapters.Options{}) {
		if e.Note != nil && e.Note.Code == change.Unreplayable {
			got += "unreplayable " + e.Note.Path
		}
	}
	return got
}

func madeCall(name, input string) string {
	return claudeCall("1", name, input) + claudeResult("1", "{}")
}

func TestRecordedCommandsThatHoldADiff(t *testing.T) {
	const made, lost = `patch f "b\n" "B\n"`, "unreplayable f"
	const diff, patch = " <<'E'\n" + smallDiff + "E\n", " <<'E'\n" + addPatch + "E\n"
	inSub := strings.ReplaceAll(diff, "/f", "/sub/f")
	for command, want := range map[string]string{
		"git apply" + diff:                                   made,
		"git --no-pager apply -v --recount -" + diff:         made,
		"patch -p1 -s" + diff:                                made,
		"patch" + diff:                                       made,
		"cat <<'E' | git apply\n" + smallDiff + "E":          made,
		"git apply <<'E' && go test\n" + smallDiff + "E":     made,
		"cat > /tmp/p" + diff + "git apply /tmp/p":           made,
		"cat > p" + diff + "patch -p1 -i p":                  made,
		"cd d && git apply" + diff:                           `patch d/f "b\n" "B\n"`,
		"git -C /w/d apply" + diff:                           `patch d/f "b\n" "B\n"`,
		"git apply" + diff + "go test":                       lost,
		"git apply <<'E' || true\n" + smallDiff + "E":        lost,
		"git apply <<'E' | tail\n" + smallDiff + "E":         lost,
		"true && git apply <<'E' | tail\n" + smallDiff + "E": lost,
		"! git apply" + diff:                                 lost,
		"git apply -R" + diff:                                lost,
		"patch -p0" + diff:                                   lost,
		"git apply <<E\n" + smallDiff + " $x\nE":             lost,
		"cd sub && git apply" + inSub:                        "unreplayable sub/sub/f",
		"cd $D && git apply" + diff:                          "malformed",
		"sudo git apply" + diff:                              "malformed",
		"git am" + diff:                                      "malformed",
		"x=$(git apply" + diff + ")":                         "malformed",
		"apply_patch" + patch:                                `write f "x\n"`,

		"git apply --stat" + diff:                                             "",
		"patch --dry-run -p1" + diff:                                          "",
		"gh pr comment -b 'use git apply' -F -" + diff:                        "",
		"git commit -F - <<'E'\nRead apply_patch\n\n" + addPatch + "E":        "",
		"cat > apply_patch_test.go" + patch:                                   "",
		"python3 - <<'E'\ns = '''apply_patch\n" + addPatch + "'''\nE":         "",
		`rg 'apply_patch|\*\*\* Begin Patch|*** Begin Patch|*** Add File:' .`: "",
	} {
		if got := costs(madeCall("Bash", fmt.Sprintf(`{"command":%q}`, command))); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", command, got, want)
		}
	}
	script := fmt.Sprintf("await tools.exec_command({cmd: %q})", "cat > apply_patch_test.go"+patch)
	if got := costs(codexStart + codexCall("exec", script) + codexOutput("Script completed")); got != "" {
		t.Errorf("a script that quotes a patch gave %s", got)
	}
}

func TestRecordedCallsOfOtherTools(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"Edit", `{"file_path":"/w/f","old_string":"b","new_string":"B","line":3}`, replaced},
		{"Edit", `{"file_path":"/w/f","old_string":"b","new_string":"B","more":[{}]}`, "malformed"},
		{"NotebookEdit", `{"notebook_path":"/w/n","new_source":"x"}`, "unreplayable n"},
		{"NotebookEdit", `{"notebook_path":"/elsewhere/n","new_source":"x"}`, ""},
		{"EditNotebook", `{"target_notebook":"n","cell_idx":0,"old_string":"a","new_string":"b"}`, "unreplayable n"},
		{"CreatePlan", fmt.Sprintf(`{"name":"p","plan":%q}`, smallDiff), ""},
		{"question", fmt.Sprintf(`{"questions":[{"question":%q}]}`, editBlock), ""},
		{"ReportFindings", `{"findings":[{"file":"f","text":"wrong"}]}`, ""},
		{"batch", `{"tool_calls":[{"tool":"edit","parameters":` + openCodeArgs + `}]}`, ""},
		{"write_many", `{"files":[{"path":"f","content":"x"}]}`, "malformed"},
		{"mystery", fmt.Sprintf(`{"patch":%q}`, smallDiff), "malformed"},
	} {
		if got := costs(madeCall(c.tool, c.input)); got != c.want {
			t.Errorf("%s %s:\ngot  %s\nwant %s", c.tool, c.input, got, c.want)
		}
	}
}

func TestProseOfASessionThatEditsThroughTools(t *testing.T) {
	edit := madeCall("Edit", replaceArgs)
	says := func(text string) string {
		return fmt.Sprintf(`{"type":"assistant","sessionId":"s","message":{"content":%q}}`+"\n", text)
	}
	for _, text := range []string{editBlock, addPatch, "It reads\n*** Add File: x\n", "<think>\nhm"} {
		for _, input := range []string{says(text) + edit, edit + says(text)} {
			if got := costs(input); got != replaced {
				t.Errorf("%q: got %s", text, got)
			}
		}
	}
	if got := costs(says(addPatch)); got != `write f "x\n"` {
		t.Errorf("without tools: got %s", got)
	}
}

func TestRecordsThatRefuseNoSession(t *testing.T) {
	const ended = `{"type":"turn_ended","status":"error","error":"aborted"}`
	const empty = `{"role":"assistant","message":{"content":[{"type":"tool_use","name":"StrReplace","input":{}}]}}`
	checkAgent(t, adapters.Options{}, []agentCase{
		{"pi's last record", piSession("edit", piArgs, "") + `{"type":"agent_end","messages":[{"role":"user"}]}`, replaced},
		{"a message from a subagent", codexStart + codexLine("response_item",
			fmt.Sprintf(`{"type":"agent_message","content":[{"type":"input_text","text":%q}]}`, addPatch)), ""},
		{"a server's tool", codexStart + codexLine("response_item", `{"type":"function_call","call_id":"k",`+
			`"namespace":"mcp__github","name":"create_file","arguments":{"path":"f","content":"x"}}`) + codexOutput(""), ""},
		{"Cursor's failed turn", jsonLines(ended, empty, ended), ""},
		{"opencode's ignored mode", openCodeSession("", openCodeTool("1", "write", "completed",
			`{"filePath":"/w/f","content":"x","mode":"append"}`, "{}")), `write f "x"`},
	})
}

func TestOpenCodeRecordsTheTextsAroundATurn(t *testing.T) {
	session := func(revert, finish, diff string) string {
		return `{"info":{"id":"s","directory":"/w/d"` + revert + `},"messages":[` +
			`{"info":{"id":"u","role":"user","summary":{"diffs":[` + diff + `]}}},` +
			`{"info":{"id":"a","parentID":"u","role":"assistant","path":{"root":"/w"},"finish":"` + finish +
			`","time":{"created":1,"completed":2}},"parts":[]}]}`
	}
	patch := func(status, hunks string) string {
		return fmt.Sprintf(`{"file":"f","status":%q,"patch":%q}`, status, "Index: f\n===\n--- f\t\n+++ f\t\n"+hunks)
	}
	modified := patch("modified", "@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline at end of file\n+B\n")
	checkAgent(t, adapters.Options{FileTexts: true}, []agentCase{
		{"modified", session("", "stop", modified), `before /w/f "a\r\nb"; after /w/f "a\r\nB\n"`},
		{"added", session("", "stop", patch("added", "@@ -0,0 +1,1 @@\n+x\n")), `before /w/f missing; after /w/f "x\n"`},
		{"early", session("", "stop", `{"file":"f","before":"b","after":""}`), `before /w/f "b"`},
		{"binary", session("", "stop", `{"file":"f","status":"modified","patch":""}`), ""},
		{"in part", session("", "stop", patch("modified", "@@ -1,1 +1,1 @@\n-a\n+A\n@@ -9,1 +9,1 @@\n-b\n+B\n")), ""},
		{"still running", session("", "tool-calls", modified), ""},
		{"reverted", session(`,"revert":{"messageID":"u"}`, "stop", modified), ""},
	})
}

func TestRedactedIDsHideNoEdit(t *testing.T) {
	const id, twice = "REDACTED", replaced + "; " + replaced
	claude := func(uuid string) string {
		return `{"uuid":"` + uuid + `",` + claudeCall(id, "Edit", replaceArgs)[1:] + claudeResult(id, "{}")
	}
	part := openCodeTool(id, "edit", "completed", openCodeArgs, "{}")
	call := geminiCall(id, "replace", replaceArgs, "success", "")
	codex := strings.ReplaceAll(codexCall("apply_patch", addPatch)+codexOutput("Done"), `"k"`, `"`+id+`"`)
	checkAgent(t, adapters.Options{}, []agentCase{
		{"Claude Code, with a line repeated", claude("1") + claude("2") + claude("2"), twice},
		{"opencode", openCodeSession("", part, part), twice},
		{"Gemini CLI", geminiSession(call, call), twice},
		{"Codex", codexStart + codex + codex, `write f "x\n"; write f "x\n"`},
	})
}

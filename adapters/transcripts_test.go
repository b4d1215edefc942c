package adapters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse/change"
)

func eventsOf(input string, opts adapters.Options) []change.Event {
	return slices.Collect(adapters.Read("in", iotest.OneByteReader(strings.NewReader(input)), opts))
}

func claudeCall(id, name, input string) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":"s","cwd":"/w","timestamp":"2026-01-02T03:04:05.5+01:00",`+
		`"message":{"id":"m%s","model":"opus","content":[{"type":"tool_use","id":%[1]q,"name":%q,"input":%s}]}}`+"\n",
		id, name, input)
}

func claudeResult(id, outcome string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":%q}]},`+
		`"toolUseResult":%s}`+"\n", id, outcome)
}

func codexLine(lineType, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-01-02T03:04:05Z","type":%q,"payload":%s}`+"\n", lineType, payload)
}

var codexStart = codexLine("session_meta", `{"id":"s","cwd":"/w"}`)

func codexCall(name, input string) string {
	return codexLine("response_item",
		fmt.Sprintf(`{"type":"custom_tool_call","call_id":"k","name":%q,"input":%q}`, name, input))
}

func codexOutput(text string) string {
	return codexLine("response_item", fmt.Sprintf(`{"type":"custom_tool_call_output","call_id":"k","output":%q}`, text))
}

func codexChange(id, status, changes string) string {
	return codexLine("event_msg", fmt.Sprintf(
		`{"type":"item_completed","item":{"type":"FileChange","id":%q,"status":%q,"changes":{%s}}}`, id, status, changes))
}

const (
	addPatch  = "*** Begin Patch\n*** Add File: f\n+x\n*** End Patch\n"
	addedFile = `"/w/f":{"type":"add","content":"x\n"}`
	smallDiff = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-b\n+B\n"
)

var addScript = codexCall("exec", fmt.Sprintf("await tools.apply_patch(%q)", addPatch))

func TestFileTextsStandAroundTheirChanges(t *testing.T) {
	const read = `{"type":"text","file":{"filePath":"/w/r","content":"a\n","startLine":1,"numLines":2,"totalLines":%d}}`
	claude := claudeCall("1", "Read", `{"file_path":"/w/r"}`) + claudeResult("1", fmt.Sprintf(read, 2)) +
		claudeCall("2", "Read", `{"file_path":"/w/r"}`) + claudeResult("2", fmt.Sprintf(read, 9)) +
		claudeCall("3", "Edit", `{"file_path":"e","old_string":"a","new_string":"b"}`) +
		claudeCall("4", "Write", `{"file_path":"/other/n","content":"x"}`) +
		claudeResult("4", `{"type":"create","filePath":"/other/n","content":"x","originalFile":null}`) +
		claudeResult("3", `{"originalFile":"a\n"}`)
	codex := codexStart + addScript + codexChange("e", "completed", addedFile+`,"/w/g":{"type":"delete","content":"y"}`)
	for input, want := range map[string]string{
		claude: `read /w/r "a\n"; before /w/e "a\n"; /w e; before /other/n missing; outside /other/n; after /other/n "x"`,
		codex:  `before /w/g "y"; /w f; /w g; after /w/f "x\n"`,
	} {
		var got []string
		for _, e := range eventsOf(input, adapters.Options{FileTexts: true}) {
			switch text := e.FileText; {
			case text != nil && text.Missing:
				got = append(got, fmt.Sprintf("%s %s missing", text.Moment, text.Path))
			case text != nil:
				got = append(got, fmt.Sprintf("%s %s %q", text.Moment, text.Path, text.Text))
			case e.Change != nil && e.Change.Outside:
				got = append(got, "outside "+e.Change.Path)
			case e.Change != nil:
				got = append(got, e.Folder+" "+e.Change.Path)
			}
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if slices.ContainsFunc(eventsOf(input, adapters.Options{}), func(e change.Event) bool { return e.FileText != nil }) {
			t.Error("a text came unasked")
		}
	}
}

func TestProvenanceSurvivesTheIR(t *testing.T) {
	input := claudeCall("1", "Write", `{"file_path":"/w/f","content":"x"}`) + claudeResult("1", "{}")
	var ir strings.Builder
	for _, e := range eventsOf(input, adapters.Options{}) {
		if err := change.NewEncoder(&ir).Encode(e); err != nil {
			t.Fatal(err)
		}
	}
	when := time.Date(2026, 1, 2, 2, 4, 5, 5e8, time.UTC)
	want := change.Provenance{CallID: "1", Time: when, Model: "opus", Session: "s"}
	for _, input := range []string{input, ir.String()} {
		if got := eventsOf(input, adapters.Options{})[0].Provenance; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAnEditThatTheUserAlteredIsReadAsAltered(t *testing.T) {
	input := claudeCall("1", "Edit", `{"file_path":"/w/f","old_string":"a","new_string":"b"}`) +
		claudeResult("1", `{"filePath":"/w/f","oldString":"a","newString":"mine","userModified":true}`)
	if got := eventsOf(input, adapters.Options{})[0].Change.New; got != "mine" {
		t.Errorf("got %q", got)
	}
}

func TestClaudeCodeCurlsQuotesAsTheFileHasThem(t *testing.T) {
	input := claudeCall("1", "Edit", `{"file_path":"/w/f","old_string":"\"hi\"","new_string":"(\"it's\")"}`) +
		claudeResult("1", `{"filePath":"/w/f","oldString":"“hi”"}`)
	if c := eventsOf(input, adapters.Options{})[0].Change; c.Old != "“hi”" || c.New != "(“it's”)" {
		t.Errorf("got %q for %q", c.New, c.Old)
	}
}

func TestCodexGoesByItsRecordOfEachPatch(t *testing.T) {
	record := codexChange("e", "completed", addedFile)
	expect(t, "f", map[string]string{
		"script fails later": codexStart + addScript + record + codexOutput("Script failed"),
		"record comes late":  codexStart + addScript + codexOutput("Script running with cell ID 1") + record,
		"patch is computed":  codexStart + codexCall("exec", "tools.apply_patch(p)") + record + codexOutput(""),
		"record is repeated": codexStart + addScript + record + record + codexOutput("Script completed"),
		"first one fails":    codexStart + addScript + codexChange("d", "failed", addedFile) + record + codexOutput(""),
		"no records":         codexStart + addScript + codexOutput("Script completed"),
		"direct":             codexStart + codexCall("apply_patch", addPatch) + codexChange("k", "completed", addedFile),
	})
	spoke := codexLine("event_msg", `{"type":"item_completed","item":{"type":"UserMessage"}}`)
	gitApply := codexCall("shell", fmt.Sprintf(`{"command":%q}`, "git apply <<E\n"+smallDiff+"E"))
	expect(t, "", map[string]string{
		"caught failure":   codexStart + spoke + addScript + codexOutput("Script completed"),
		"declined":         codexStart + addScript + codexChange("e", "declined", addedFile) + codexOutput("Done"),
		"failed git apply": codexStart + gitApply + codexOutput("Exit code: 1"),
	})
	moved := `"/w/f":{"type":"update","unified_diff":"@@ -1 +1 @@\n-b\n+B\n","move_path":"/w/g"}`
	expect(t, "f f", map[string]string{"move": codexStart + addScript + codexChange("e", "completed", moved)})
}

func TestAnEarlyCodexRolloutHasBareItems(t *testing.T) {
	const start = `{"id":"s","timestamp":"2025-08-08T14:38:57Z","instructions":null}
{"record_type":"state"}
{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context>\n  <cwd>/w</cwd>"}]}
`
	arguments := fmt.Sprintf(`{"command":["apply_patch",%q]}`, strings.Replace(addPatch, ": f", ": /w/f", 1))
	call := start + fmt.Sprintf(`{"type":"function_call","name":"shell","call_id":"k","arguments":%q}`, arguments)
	const output = `{"type":"function_call_output","call_id":"k","output":%q}`
	expect(t, "f", map[string]string{"made": call + fmt.Sprintf(output, `{"metadata":{"exit_code":0}}`)})
	expect(t, "", map[string]string{"failed": call + fmt.Sprintf(output, `{"metadata":{"exit_code":1}}`), "open": call})
}

func TestAQuotedDiffRefusesNoSession(t *testing.T) {
	call := func(name, key, text string) string {
		return claudeCall("1", name, fmt.Sprintf(`{%q:%q}`, key, text)) + claudeResult("1", "{}")
	}
	expect(t, "", map[string]string{
		"subagent": call("Task", "prompt", "Review:\n"+smallDiff),
		"comment":  call("Bash", "command", "gh pr comment -F - <<E\n"+smallDiff+"E"),
		"check":    call("Bash", "command", "git apply --check <<E\n"+smallDiff+"E"),
	})
}

func TestClaudePrint(t *testing.T) {
	const (
		start  = `{"type":"system","subtype":"init","cwd":"/w","session_id":"s"}` + "\n"
		result = `{"type":"result","subtype":"success","session_id":"s","result":EDIT}` + "\n"
	)
	says := func(parent, text string) string {
		return fmt.Sprintf(`{"type":"assistant","session_id":"s","parent_tool_use_id":%s,`+
			`"message":{"id":"m","content":[{"type":"text","text":%q}]}}`+"\n", parent, text)
	}
	diff := "```diff\n" + smallDiff + "```\n"
	write := claudeCall("1", "Write", "ARGS") + claudeResult("1", "{}")
	expect(t, "f", map[string]string{
		"json":    result,
		"verbose": "[" + start + "," + says("null", editBlock) + "," + result + "]",
		"diff":    start + says("null", diff) + result,
	})
	expect(t, "n", map[string]string{
		"diff before an edit": start + says("null", diff) + write + result,
		"diff after an edit":  start + write + says("null", diff) + result,
	})
	expect(t, "", map[string]string{"subagent's diff": start + says(`"t"`, diff) + result})
	expect(t, "n truncated", map[string]string{"cut off": start + write})
	expect(t, "truncated", map[string]string{"only the start": start})
	expect(t, "f truncated", map[string]string{
		"token limit": strings.Replace(result, "{", `{"stop_reason":"max_tokens",`, 1),
	})
}

func TestClineCountsOnlyWhatRan(t *testing.T) {
	const call = "<write_to_file>\n<path>f</path>\n<content>\nx\n</content>\n</write_to_file>\n"
	const write = "**Assistant:**\n" + call + "**User:**\n"
	const saved = "[write_to_file for 'f'] Result:\nThe content was successfully saved to f.\n"
	const start = "**User:**\n# Current Working Directory (/a) Files\n"
	expect(t, "f", map[string]string{
		"interrupted": start + write + "[TASK RESUMPTION] Go on.\n" + write + saved,
		"no result":   start + write + saved + write + "Stop.\n",
		"one call a message": start + strings.Replace(write, call, call+call, 1) +
			saved + "Tool [write_to_file] was not executed because a tool has already been used in this message.\n",
		"pictured first": start + strings.Replace(write, "\n", "\n```diff\n"+smallDiff+"```\n", 1) + saved,
		"only read":      start + write + saved + write + "[read_file for 'f'] Result:\nx\n",
		"moved":          start + "**Assistant:**\nHi.\n**User:**\n# Current Working Directory (/b) Files\n" + write + saved,
	})
}

func TestAiderHistories(t *testing.T) {
	const (
		start   = "# aider chat started at 2026-01-01 10:00:00\n\n> Model: m with FORMAT edit format  \n\n#### go  \n\n"
		applied = "\n> Applied edit to f  \n"
		block   = "<<<<<<< SEARCH\nb\n=======\nB\n>>>>>>> REPLACE\n"
		failure = "\n> The LLM did not conform to the edit format.  \n> # 1 SEARCH/REPLACE block failed to match!\n\n" +
			"## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in f\n" +
			"<<<<<<< SEARCH\nb  \n\n=======\nB\n>>>>>>> REPLACE\n\nThe SEARCH section must exactly match  \n\n"
		markdown = "#### Title\n> quote\n> verse  \n"
	)
	for name, test := range map[string]struct{ format, history, want string }{
		"heading as path": {"diff", "g\n" + block + "\n#### f\n" + block + applied, `g "B\n"; recorded f "B\n"`},
		"bare error text": {"diff", editBlock + failure + editBlock + applied, `rejected f "B\n"; recorded f "B\n"`},
		"declined":        {"diff", editBlock + "\n> Skipping edits to f  \n", `rejected f "B\n"`},
		"architect":       {"architect", editBlock + "\n> Edit the files? (Y)es/(N)o [Yes]: y  \n", `rejected f "B\n"`},
		"reasoning": {"diff", "<thinking-content-1>\ng\n" + block + "</thinking-content-1>\n" + editBlock + applied,
			`recorded f "B\n"`},
		"markdown in a block": {"diff", strings.Replace(editBlock, "B\n", markdown, 1) + applied,
			fmt.Sprintf("recorded f %q", markdown)},
		"diff as a picture": {"diff", "```diff\n" + smallDiff + "```\n\n> Tokens: 1 sent.\nCost: $1  \n", ""},
		"udiff":             {"udiff", "```diff\n" + smallDiff + "```\n" + applied, `recorded f ""`},
		"whole": {"whole", "Run\n```sh\nmake\n```\n**f**\n```md\n" + markdown + "```\n" + applied,
			fmt.Sprintf("recorded f %q", markdown)},
		"whole, no name":     {"whole", "Here:\n\n```\nx\n```\n" + applied, `recorded f "x\n"`},
		"whole, other fence": {"whole", "f\n<source>md\n```\n</source>\n" + applied, "recorded f \"```\\n\""},
		"whole, not written": {"whole", "f\n```\nx\n```\n\n#### no  \n", ""},
		"whole, not found":   {"whole", "Done.\n" + applied, "malformed"},
	} {
		history := strings.Replace(start, "FORMAT", test.format, 1) + test.history
		var got []string
		for _, e := range eventsOf(history, adapters.Options{}) {
			switch c := e.Change; {
			case e.Problem != nil:
				got = append(got, string(e.Problem.Code))
			case c == nil:
			case c.Rejected:
				got = append(got, fmt.Sprintf("rejected %s %q", c.Path, c.New))
			case c.Recorded:
				got = append(got, fmt.Sprintf("recorded %s %q", c.Path, c.New+c.Content))
			default:
				got = append(got, fmt.Sprintf("%s %q", c.Path, c.New))
			}
		}
		if got := strings.Join(got, "; "); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestOnlyReads(t *testing.T) {
	for command, want := range map[string]bool{
		"rg -n x . | head": true, "sed -n 1,9p f": true, "cat a > b": false, "ls && rm f": false, "catalog": false,
	} {
		if got := adapters.OnlyReads(&change.Proposal{Kind: "Bash", Command: command, CallID: "1"}); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

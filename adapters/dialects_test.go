package adapters_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// readEveryFormat returns the events of reply, and checks that reading it byte by byte finds the same.
func readEveryFormat(t *testing.T, reply string, opts parse.Options) []change.Event {
	t.Helper()
	formats, err := adapters.Select("all")
	if err != nil {
		t.Fatal(err)
	}
	read := func(r io.Reader) (events []change.Event) {
		for e := range adapters.Read("reply", r, adapters.Options{Options: opts, Formats: formats}) {
			events = append(events, e)
		}
		return events
	}
	whole := read(strings.NewReader(reply))
	bytewise := read(iotest.OneByteReader(strings.NewReader(reply)))
	if outline(whole) != outline(bytewise) {
		t.Errorf("%q\nwhole: %s\nbyte by byte: %s", reply, outline(whole), outline(bytewise))
	}
	return whole
}

// outline words events briefly, as in `repaired; replace f "a" "b"`. Empty texts are left out.
func outline(events []change.Event) string {
	var parts []string
	for _, e := range events {
		switch {
		case e.Change != nil:
			part := fmt.Sprintf("%s %s", e.Change.Op, e.Change.Path)
			e.Change.EachText(func(text string) bool {
				if text != "" {
					part += fmt.Sprintf(" %q", text)
				}
				return true
			})
			parts = append(parts, part)
		case e.Problem != nil:
			parts = append(parts, fmt.Sprintf("refused as %s: %s", e.Problem.Code, e.Problem.Message))
		case e.Note != nil && strings.Contains(e.Note.Message, " not used"): // a code block that is prose
		case e.Note != nil && e.Note.Unplaced != nil && e.Note.Unplaced.Claim == change.ClaimsFile: // likewise
		case e.Note != nil:
			parts = append(parts, string(e.Note.Code))
		case e.Proposal != nil:
			parts = append(parts, "propose "+e.Proposal.Kind)
		case e.Meta != nil:
			parts = append(parts, "meta "+e.Meta.Summary+e.Meta.FollowUp)
		}
	}
	return strings.Join(parts, "; ")
}

const (
	gitLine    = "diff --git a/f b/f\n"
	diffNames  = "--- a/f\n+++ b/f\n"
	hunkAToB   = "@@ -1 +1 @@\n-a\n+b\n"
	blockAToB  = "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"
	propertyF  = `{"name": "filePath", "value": "f"}, `
	propertyX  = `{"name": "content", "value": "x"}`
	irWriteOfF = `"type": "change", "op": "write", "path": "f", "content": "x"`
)

func inPatch(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }

func inPayload(items string) string {
	return `{"action": "create_file", "properties": [` + items + "]}\n"
}

func inSubstring(body string) string {
	return `<proposed_file_replace_substring file_path="f">` + body + "</proposed_file_replace_substring>\n"
}

func inApplyDiff(body string) string {
	return "<apply_diff>\n<path>f</path>\n<diff>\n" + body + "</diff>\n</apply_diff>\n"
}

func inIR(fields string) string { return "{" + fields + "}\n" + `{"type": "end"}` + "\n" }

func TestWhatAFormatCannotReadIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ cause, reply string }{
		{"a binary patch", gitLine + "index 1111111..2222222 100644\nGIT binary patch\nliteral 1\nIcmZPo0\n\n"},
		{"a binary patch", gitLine + "index 1111111..2222222 100644\nBinary files a/f and b/f differ\n"},
		{"a binary patch", "Binary files old/f and new/f differ\n"},
		{"makes a symlink", gitLine + "new file mode 120000\n--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+target\n"},
		{"makes a symlink", gitLine + "index 1111111..2222222 120000\n" + diffNames + hunkAToB},
		{"makes a symlink", gitLine + "old mode 100644\nnew mode 120000\n"},
		{"a submodule", gitLine + "index 1111111..2222222 160000\n" + diffNames + hunkAToB},
		{"a submodule", gitLine + "deleted file mode 160000\n--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n"},
		{"a copy", "diff --git a/f b/g\nsimilarity index 100%\ncopy from f\ncopy to g\n"},
		{"a combined diff", diffNames + "@@@ -1 -1 +1 @@@\n- a\n++b\n"},
		{"before this line is empty", diffNames + "@@ -1 +1 @@\n" + hunkAToB},
		{"not removed", "--- a/f\n+++ /dev/null\n" + hunkAToB},
		{"this fence ends the hunk", "```diff\n" + diffNames + "@@ -1,3 +1,3 @@\n a\n```\n-b\n+c\n```\n"},

		{"outside a patch", "*** Update File: f\n"},
		{"the patch is empty", inPatch("\n")},
		{"holds no hunk", inPatch("*** Update File: f\n")},
		{"another patch begins", "*** Begin Patch\n" + inPatch("*** Delete File: f\n")},

		{"names no file", blockAToB},
		{"next SEARCH marker", "f.go\n<<<<<<< SEARCH\na\n" + blockAToB},
		{"outside any block", inApplyDiff("=======\n" + blockAToB)},
		{"no REPLACE marker", inApplyDiff("<<<<<<< SEARCH\na\n")},
		{"no SEARCH/REPLACE block", inApplyDiff("b\n")},
		{"no complete <content>", "<write_to_file>\n<path>f</path>\n</write_to_file>\n"},

		{"inside another object", `{"thinking": {"action": "change_file"}}`},
		{"but no action", `{"properties": [{"name": "operation", "value": "append"}]}`},
		{"not part of a payload", "Here: {'action': 'change_file'}"},
		{"two actions", `{"action": "create_file", "action": "chat", "properties": []}`},
		{"two different values", inPayload(`{"name": "content", "value": "x", "value": "y"}`)},
		{"has no name", inPayload(`{"value": "x"}`)},
		{"an object or a list", inPayload(propertyF + `{"name": "content", "value": ["x"]}`)},
		{"given twice", inPayload(propertyF + `{"name": "filePath", "value": "g"}`)},
		{"true or false", inPayload(propertyF + propertyX + `, {"name": "backup", "value": "yes"}`)},
		{"names no file", inPayload(propertyX)},
		{"JSON does not have", inPayload(`{"name": "content", "value": tru}`)},
		{"control character", inPayload("{\"name\": \"content\", \"value\": \"\x01\"}")},
		{"runs on", inPayload(`{"name": "filePath", "value": "f"} {"name": "content" "x"}`)},
		{"ends inside a JSON payload", `{"action": "create_file", "properties": [{"value": "\u00`},

		{"does not start with <old_str>", inSubstring("a")},
		{"no </old_str>", inSubstring("<old_str>a")},
		{"no </new_str>", inSubstring("<old_str>a</old_str><new_str>b")},
		{
			"between two pairs",
			inSubstring(strings.Repeat("<old_str>a</old_str><new_str>b</new_str>,", 2) + "</new_str>"),
		},
		{"both as an attribute", inSubstring("<file_path>g</file_path>")},
		{"not a number", `<proposed_file_insert file_path="f" line_number="end">x</proposed_file_insert>`},
		{"twice", `<dyad-write path="f" path="g">x</dyad-write>`},
		{"cannot be read", `<dyad-write path="f" !>x</dyad-write>`},
		{"which file", `<dyad-write description="d">x</dyad-write>`},
		{"a sketch", `<dyad-edit path="f">x</dyad-edit>`},
		{"opens the same tag again", "<dyad-write path=\"f\">\n<dyad-write path=\"g\">\nx</dyad-write>"},
		{"inside its reasoning", "<think>\nf.go\n" + blockAToB},

		{`"op"`, inIR(`"type": "change", "op": "chmod", "path": "f"`)},
		{`"content"`, inIR(`"type": "change", "op": "write", "path": "f"`)},
		{`"create"`, inIR(irWriteOfF + `, "create": "yes"`)},
		{`"start_line"`, inIR(irWriteOfF + `, "start_line": 1.5`)},
		{`"mode"`, inIR(irWriteOfF + `, "mode": "777"`)},
	} {
		got := outline(readEveryFormat(t, c.reply, parse.Options{}))
		if !strings.HasPrefix(got, "refused") || !strings.Contains(got, c.cause) {
			t.Errorf("%q\ngives %s\nwant a refusal with %q", c.reply, got, c.cause)
		}
	}
}

func TestTheDialectsOfEachFormat(t *testing.T) {
	const patched, replaced = `patch f "a\n" "b\n"`, `replace f.go "a\n" "b\n"`
	for _, c := range []struct{ reply, want string }{
		{"--- f\n+++ f.new\n" + hunkAToB, patched},
		{"1. Do this:\n\n  --- a/f\n  +++ b/f\n  @@ -1 +1 @@\n  -a\n  +b\n", patched},
		{diffNames + "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n", `patch f "a" "b\n"`},
		{`diff --git "a/\303\251" "b/\303\251"` + "\nold mode 100644\nnew mode 100755\n", "patch é"},
		{gitLine + "deleted file mode 120000\n--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", `delete f "a\n"`},
		{"Binary files are not covered.\n", ""},

		{inPatch("*** Update File: f\n-a\n\n+b\n"), `patch f "a\n\n" "\nb\n"`},
		{inPatch("*** Update File: f\n-a\n *** End Patch\n+b\n"), `patch f "a\n*** End Patch\n" "*** End Patch\nb\n"`},

		{"```go title=\"f.go\"\n" + blockAToB + "```\n", replaced},
		{"f.go\n<<<<< SEARCH\na\n=====\nb\n>>>>> REPLACE\n", replaced},
		{"f.go\n" + blockAToB + "Now in f.go, as in g.go, do this too:\n" + blockAToB, replaced + "; " + replaced},
		{
			inApplyDiff("<<<<<<< SEARCH\n:start_line:3\n-------\n\\=======\n=======\nb\n>>>>>>> REPLACE\n"),
			`replace f "=======\n" "b\n"`,
		},
		{"f.md\n```\n```go\nx\n```\n```\n", "write f.md \"```go\\nx\\n```\\n\""},
		{"https://example.com/f.go\n```\nx\n```\n", ""},

		{inPayload(`{"name": "fileName", "value": "f", "type": "string"}, ` + propertyX), `write f "x"`},
		{inPayload(propertyF + `{"name": "content", "value": "{"a": "b"}"}`), `repaired; write f "{\"a\": \"b\"}"`},
		{`{"action": "run", "properties": [], "sequential": {"prompt": "next"}}`, "propose run; meta next"},
		{"Send `{\"action\": \"change_file\"}` for an edit.", ""},
		{`{"prompt": "never closed ` + inPayload(propertyF+propertyX), `write f "x"`},

		{inSubstring("<old_str><![CDATA[a]]></old_str><new_str>b</new_str>"), `repaired; replace f "a" "b"`},
		{"<dyad-write path=f>x</dyad-write>", `write f "x"`},
		{"<dyad-write path=\"f\" description=\"use \">\" here\">\nx</dyad-write>", `write f "x"`},
		{"<dyad-write path=\"f\">`</dyad-write>` ends it</dyad-write>", "write f \"`</dyad-write>` ends it\""},
		{"<dyad-chat-summary>Done</dyad-chat-summary>", "meta Done"},
		{`<dyad-command type="rebuild"></dyad-command>`, "propose command"},
		{"Use <dyad-write> or <write_to_file> or <proposed_shell_command> for that.\n", ""},
	} {
		if got := outline(readEveryFormat(t, c.reply, parse.Options{})); got != c.want {
			t.Errorf("%q\ngives %s\nwant  %s", c.reply, got, c.want)
		}
	}
}

func TestARefusalThatASettingLiftsCarriesItsRemedy(t *testing.T) {
	payload := inPayload(propertyF + propertyX)
	limited := func(limits parse.Limits) parse.Options { return parse.Options{Limits: limits} }
	for _, c := range []struct {
		remedy change.Remedy
		opts   parse.Options
		reply  string
	}{
		{change.RaiseMaxBlock, limited(parse.Limits{Block: 4096}), "f.go\n```\n" + strings.Repeat("x\n", 4096)},
		{change.RaiseMaxDepth, limited(parse.Limits{Depth: 2}), payload},
		{change.RaiseMaxTotal, limited(parse.Limits{Total: 1}), payload},
		{change.RaiseMaxChanges, limited(parse.Limits{Changes: 1}), payload + payload},
		{change.RaiseMaxChanges, limited(parse.Limits{Changes: 1}), blockAToB + blockAToB},
		{change.DropStrict, parse.Options{Strict: true}, inPayload(propertyF + propertyX + ",")},
		{change.DropEach, parse.Options{Each: true}, payload + "</think>\n"},
	} {
		var last *change.Problem
		for _, e := range readEveryFormat(t, c.reply, c.opts) {
			if e.Problem != nil {
				last = e.Problem
			}
		}
		if last == nil || last.Remedy != c.remedy || strings.Contains(last.Message, "--") {
			t.Errorf("%s: the last problem is %#v", c.remedy, last)
		}
	}
}

func TestIRWithoutItsEndLineIsRefused(t *testing.T) {
	got := outline(readEveryFormat(t, "{"+irWriteOfF+"}\n", parse.Options{}))
	if !strings.HasPrefix(got, `write f "x"; refused as truncated`) {
		t.Errorf("got %s", got)
	}
}

func TestEveryKindOfEventSurvivesTheIR(t *testing.T) {
	reply := inPayload(propertyF+propertyX) + "</think>\n" + blockAToB +
		`<dyad-command type="rebuild"/><dyad-chat-summary>Done</dyad-chat-summary>`
	encode := func(input string) string {
		var lines strings.Builder
		encoder := change.NewEncoder(&lines)
		for _, e := range readEveryFormat(t, input, parse.Options{}) {
			if err := encoder.Encode(e); err != nil {
				t.Fatal(err)
			}
		}
		return lines.String()
	}
	first := encode(reply)
	for _, kind := range []string{"change", "note", "problem", "proposal", "meta", "end"} {
		if !strings.Contains(first, `"type":"`+kind+`"`) {
			t.Errorf("no %s in\n%s", kind, first)
		}
	}
	if second := encode(first); second != first {
		t.Errorf("the IR\n%s\ncomes back as\n%s", first, second)
	}
}

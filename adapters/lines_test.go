package adapters_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/inlay/inlay/parse"
)

var addN = inPatch("*** Add File: n\n+x\n")

// heredoc is a command that adds the file n.
var heredoc = "apply_patch <<'EOF'\n" + addN + "EOF\n"

func inBash(script string) string { return "Here's how:\n```bash\n" + script + "```\n" }

func withMargin(margin, text string) string {
	return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
}

// inResponse returns a Responses body with one item, whose member of the given name is value.
func inResponse(kind, name string, value any) string {
	item, _ := json.Marshal(map[string]any{"type": kind, "call_id": "k", name: value})
	return `{"object": "response", "status": "completed", "output": [` + string(item) + `]}`
}

func inShellCall(commands ...string) string {
	return inResponse("shell_call", "action", map[string][]string{"commands": commands})
}

func inArgv(words ...string) string {
	return inResponse("local_shell_call", "action", map[string][]string{"command": words})
}

func inOperation(diff string) string {
	operation := map[string]string{"type": "update_file", "path": "f", "diff": diff}
	return inResponse("apply_patch_call", "operation", operation)
}

func TestLineFormatsAgreeWithTheirOwners(t *testing.T) {
	const (
		atRoot   = `write n "x\n"`
		inSub    = `write sub/n "x\n"`
		replaced = `replace f "a\n" "b\n"`
	)
	for _, c := range []struct{ reply, want string }{
		{inBash("cd sub\n" + heredoc), inSub},
		{inBash("$ cd 'sub' && " + heredoc), inSub},
		{inBash("cd sub\n" + heredoc + heredoc + "cd ..\n" + heredoc), inSub + "; " + inSub + "; " + atRoot},
		{inBash("(cd sub && " + heredoc + ")\n" + heredoc), inSub + "; " + atRoot},
		{inBash("cd sub\n"+heredoc) + inBash(heredoc), inSub + "; " + atRoot},
		{inBash("# cd sub && ls\n" + heredoc), atRoot},
		{inBash("cd sub\ncat <<'EOF' | apply_patch\n" + addN + "EOF\n"), inSub},
		{withMargin("  ", inBash("cd sub\n"+heredoc+heredoc)), inSub + "; " + inSub},
		{"Let's go:\ncd sub\n" + heredoc, inSub},
		{"No need to cd there; I'll use apply_patch:\n" + addN, atRoot},

		{inShellCall("cd sub && ls", heredoc), atRoot},
		{inShellCall("cd sub && "+heredoc, heredoc), inSub + "; " + atRoot},
		{inShellCall("echo 'cd sub;'; " + heredoc), atRoot},
		{inShellCall("apply_patch <<'EOF'\n" + addN), atRoot},
		{inShellCall("apply_patch \"$(cat <<'EOF'\n" + addN + "EOF\n)\""), atRoot},
		{inShellCall("apply_patch $'" + strings.ReplaceAll(addN, "\n", `\n`) + "'"), atRoot},
		{inShellCall("cat > /p <<'EOF'\n" + addN + "EOF\ncd sub; apply_patch < /p"), inSub},
		{inShellCall("apply_patch <<EOF\n" + inPatch("*** Add File: n\n+$x`\n") + "EOF"), "write n \"$x`\\n\""},
		{inArgv("bash", "-lc", "cd sub && "+heredoc), inSub},
		{inArgv("apply_patch", inPatch("*** Add File: n\n+'$x\n")), `write n "'$x\n"`},

		{`<tool_call>{"name": "write_file", "arguments": {"path": "n ", "content": "x\n"}}</tool_call>`, atRoot},
		{inOperation("@@\n-a\n+b\n@@\n+c\n"), `patch f "a\n" "b\nc\n"`},
		{inPatch("*** Environment ID: local\n*** Add File: 'n'\n+x\n"), atRoot},
		{withMargin("   ", inPatch("*** Update File: f\n@@\n c\n\n-a\n+b\n")), `patch f "c\n\na\n" "c\n\nb\n"`},
		{"  *** Begin Patch\n  *** Add File: n\n+x\n  *** End Patch\n", atRoot},
		{"**Update File: n**\n", ""},

		{"`f`\n--- SEARCH\na\n===\nb\n+++ REPLACE\n", replaced},
		{"`f`\n<<<<<<<<<<<< SEARCH\na\n============\nb\n>>>>>>>>>>>> REPLACE\n", replaced},
		{"`f`\n<<<<<<< SEARCH\n=======\nb\n>>>>>>> REPLACE\n", `append f "b\n"`},
		{"`f`\n------- SEARCH\n=======\nb\n+++++++ REPLACE\n", `write f "b\n"`},
		{inApplyDiff("------- SEARCH\na\n===\nb\n+++++++ REPLACE\n"), replaced},
		{inApplyDiff("<<<<<<< SEARCH\n-------\na\n=======\nb\n>>>>>>> REPLACE\n"), replaced},
		{"`f`\n" + blockAToB + "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```\n", replaced},
		{"=== Search ===\n--- SEARCH RESULTS ---\n>>> replace\n-- REPLACE\nTitle\n=======\n", ""},

		{"--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\r\n", `write n "x\r\n"`},
		{"--- /dev/null\r\n+++ b/n\r\n@@ -0,0 +1 @@\r\n+x\r\n", atRoot},
		{diffNames + "@@ -1 +1 @@\n-a\r\n+b\r\n", `patch f "a\r\n" "b\r\n"`},
		{"--- /dev/null\n+++ \"b\\sub\\n\"\n@@ -0,0 +1 @@\n+x\n", inSub},
		{"new file mode 100644\n--- a/dev/null\n+++  `b/n` \n@@ -0,0 +1 @@\n+x\n", atRoot},
		{"rename from the menu\nif you like\n", ""},
	} {
		if got := outline(readEveryFormat(t, c.reply, parse.Options{})); got != c.want {
			t.Errorf("%q\ngives %s\nwant  %s", c.reply, got, c.want)
		}
	}
}

func TestLineFormatsFailClosed(t *testing.T) {
	for _, c := range []struct{ cause, reply string }{
		{"is not known", inBash("cd $DIR\n" + heredoc)},
		{"too long to tell", inBash("cd sub\n" + strings.Repeat("true\n", 300) + heredoc)},
		{"is not known", inShellCall("test -d a || cd b; " + heredoc)},
		{"may not run once", inShellCall("if false; then " + heredoc + "fi")},
		{"does not expand", inShellCall(`apply_patch "` + inPatch("*** Add File: n\n+$x\n") + `"`)},
		{"plainly give", inShellCall("ssh box " + heredoc)},
		{"plainly give", inShellCall("cat > notes <<'E'\n" + heredoc + "E\n")},
		{"outside a patch", inArgv("apply_patch", addN+"*** Delete File: f\n")},
		{"another file", inOperation("@@\n-a\n*** Delete File: g\n")},

		{"this directive", inPatch("*** Add File: n\n+x\n*** Copy File: g\n")},
		{"next file's header", inPatch("*** Add File: n\n+x\n+** Add File: g\n+y\n")},
		{"next file's header", inPatch("*** Add File: n\n+x*** Delete File: g\n")},
		{"indented less", "  *** Begin Patch\n  *** Add File: n\n  +x\n+y\n  *** End Patch\n"},
		{"misspelt", "** begin patch\n** delete file: f\n** end patch\n"},

		{"misspelt", "f.go\n<<<<<<< FIND\na\n=======\nb\n>>>>>>> END\n"},
		{"misspelt", "f.go\n<< SEARCH\na\n==\nb\n>> REPLACE\n"},
		{"misspelt", inApplyDiff(blockAToB + "<<<<<<< search\na\n====>\nb\n>>>>>>> replace\n")},
		{"outside any block", "f.go\n" + blockAToB + "```\na\n=======\nb\n```\n"},
		{"speaks of Build", "f.go\n" + blockAToB + "\nBuild\n```\n" + blockAToB + "```\n"},
		{"<mode>", "<write_to_file><path>f</path><mode>append</mode><content>x</content></write_to_file>"},

		{"changes line endings", diffNames + "@@ -1 +1 @@\n-a\r\n+a\n"},
		{"changes line endings", diffNames + "@@ -1,2 +1,2 @@\n-a\n-b\n+a\r\n+c\r\n"},
		{"damaged", diffNames + "@ -1 +1 @@\n-a\n+b\n"},
		{"damaged", diffNames + hunkAToB + "@ -5 +5 @@\n-c\n+d\n"},
		{"no --- line", diffNames + hunkAToB + "+-- /dev/null\n+++ b/g\n@@ -0,0 +1 @@\n+x\n"},
		{`"diff --git"`, "dif --git a/f b/g\nrename from f\nrename to g\n"},
		{`"diff --git"`, "dif --git a/f b/f\nold mode 100644\nnew mode 100755\n"},
		{"context diff", "*** f\n--- f\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n"},
	} {
		got := outline(readEveryFormat(t, c.reply, parse.Options{}))
		if !strings.Contains(got, "refused as malformed") || !strings.Contains(got, c.cause) {
			t.Errorf("%q\ngives %s\nwant a refusal with %q", c.reply, got, c.cause)
		}
	}
}

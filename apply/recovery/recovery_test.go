package recovery_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/recovery"
)

const a, b = "/app/a.go", "/app/b.go"

func TestOneFile(t *testing.T) {
	one := write(1, a, "one\ntwo\n")
	all := object{"file_path": a, "old_string": "o", "new_string": "$&", "replace_all": true}
	several := object{"file_path": a, "edits": []object{replacing(a, "one", "1"), replacing(a, "1\ntwo", "2")}}
	notebook := object{"notebook_path": a, "new_source": "x"}
	file := object{"filePath": a, "content": "x", "startLine": 1, "numLines": 1, "totalLines": 1}
	attached := object{"type": "text", "file": file}
	changed := object{"type": "edited_text_file", "filename": a}
	saved := object{"notebook_path": a, "updated_file": "{}"}
	update := object{"type": "update", "filePath": a, "content": "x\n", "originalFile": "a\r\n"}
	hunk := object{"filePath": a, "structuredPatch": []object{{"newStart": 2, "lines": []string{"-one", "+1"}}}}
	for name, c := range map[string]struct{ log, want string }{
		"an edit after a write":      {one + edit(2, "two", "2"), "one\n2\n"},
		"a recorded text resets":     {one + editOf(2, "x y", "y", "z"), "x z"},
		"an edit with no base":       {edit(2, "two", "2"), incomplete},
		"a later text mends":         {edit(2, "two", "2") + read(3, "x\n"), "x\n"},
		"a misfit":                   {one + edit(2, "three", "3") + edit(3, "one", "1"), incomplete},
		"a tolerant fit is a misfit": {write(1, a, "a \nb\n") + edit(2, "a\nb", "c"), incomplete},
		"a patch that disagrees":     {one + call(2, "Edit", replacing(a, "one", "1"), hunk), incomplete},
		"an empty file":              {write(1, a, ""), ""},
		"every occurrence":           {one + call(2, "Edit", all, nil), "$&ne\ntw$&\n"},
		"several edits":              {one + call(2, "MultiEdit", several, nil), "2\n"},
		"a deleted line":             {one + edit(2, "one", ""), "two\n"},
		"a failed call":              {one + failed(2, "Edit", replacing(a, "one", "1")), "one\ntwo\n"},
		"a call that never ran":      {one + request(2, "Edit", replacing(a, "one", "1")), "one\ntwo\n"},
		"CRLF":                       {write(1, a, "a\r\nb\r\n") + edit(2, "a\nb", "c\nd"), "c\r\nd\r\n"},
		"CRLF recorded as LF":        {write(1, a, "a\r\nb\r\n") + editOf(2, "a\nb\n", "a", "c\nd"), "c\r\nd\r\nb\r\n"},
		"CRLF that Write keeps":      {call(1, "Write", object{"file_path": a, "content": "x\n"}, update), "x\r\n"},
		"a mark":                     {editOf(1, "\uFEFFa\n", "a", "b"), "\uFEFFb\n"},
		"a mark that Read drops":     {write(1, a, "\uFEFFa\n") + read(2, "a\n"), "\uFEFFa\n"},
		"a part of a file":           {readLines(1, "one", 1, 3) + edit(2, "one", "1"), incomplete},
		"a line that Read cut":       {read(1, strings.Repeat("x", 2000)+"\ny") + edit(2, "y", "z"), incomplete},
		"a read that is not UTF-8":   {read(1, "caf\uFFFD x") + edit(2, "x", "y"), incomplete},
		"a part that agrees":         {one + readLines(2, "two", 2, 3), "one\ntwo\n"},
		"a part that disagrees":      {one + readLines(2, "2", 2, 3), incomplete},
		"a length that disagrees":    {one + readLines(2, "two", 2, 9), incomplete},
		"a notebook":                 {call(1, "NotebookEdit", notebook, saved), "{}"},
		"a notebook with no text":    {one + call(2, "NotebookEdit", notebook, nil), incomplete},
		"a patch":                    {one + patch(2, "*** Update File: a.go\n@@\n-one\n+1\n"), "1\ntwo\n"},
		"a patch ends the last line": {write(1, a, "a\nb") + patch(2, "*** Update File: a.go\n@@\n-b\n+c\n"), "a\nc\n"},
		"a delete":                   {one + patch(2, "*** Delete File: a.go\n"), deleted},
		"an MCP server's edit":       {one + call(2, "mcp__files__edit", replacing(a, "one", "1"), nil), incomplete},
		"a subagent's read":          {shown(1, object{"file_path": a}, "1\tx\n2\t\ty\n3\t") + edit(2, "x", "z"), "z\n\ty\n"},
		"its read of a part":         {shown(1, object{"file_path": a, "limit": 1}, "1\tx") + edit(2, "x", "z"), incomplete},
		"its read with a notice":     {shown(1, object{"file_path": a}, "1\tx\n\n[cut]") + edit(2, "x", "z"), incomplete},
		"an attached file":           {attach(1, object{"type": "file", "content": attached}) + edit(2, "x", "z"), "z"},
		"the user's change":          {one + attach(2, changed) + edit(3, "one", "1"), incomplete},

		"a harmless command":       {one + bash(2, "go test ./... > /dev/null; cat a.go") + edit(3, "one", "1"), "1\ntwo\n"},
		"a formatter between":      {one + bash(2, "gofmt -w .") + edit(3, "one", "1"), incomplete},
		"another language's":       {one + bash(2, "cargo fmt") + edit(3, "one", "1"), "1\ntwo\n"},
		"a formatter elsewhere":    {one + bash(2, "cd sub && npm run format") + edit(3, "one", "1"), "1\ntwo\n"},
		"a formatter, then a text": {one + bash(2, "make fmt") + editOf(3, "one", "one", "1"), "1"},
		"sed":                      {one + bash(2, "sed -i '' s/o/0/ a.go"), incomplete},
		"sed on a pattern":         {one + bash(2, "sed -i s/o/0/ *.go"), incomplete},
		"sed in a failed command":  {one + failed(2, "Bash", object{"command": "sed -i s/o/0/ a.go && false"}), incomplete},
		"sed on another file":      {one + bash(2, "sed -i s/o/0/ b.go"), "one\ntwo\n"},
		"appending":                {one + bash(2, "echo x >> a.go"), incomplete},
		"a copy over it":           {one + bash(2, "cp /tmp/a.go ."), incomplete},
		"a script that writes":     {one + bash(2, "python3 - <<E\np='a.go'\nopen(p,'w').write('')\nE"), incomplete},
		"a here-document":          {bash(1, "cat > a.go <<'E'\n$x\nE"), "$x\n"},
		"one that expands":         {one + bash(2, "cat > a.go <<E\n$x\nE"), incomplete},
		"lost to rm":               {one + bash(2, "rm -rf /app"), "one\ntwo\n"},

		"a damaged call":           {cut(one+edit(2, "one", "1"), 2) + edit(3, "two", "2"), incomplete},
		"a damaged result":         {cut(one+edit(2, "one", "1"), 3) + bash(3, "ls"), incomplete},
		"a cut at the end":         {cut(one+edit(2, "one", "1"), 3), incomplete},
		"damage to something else": {cut(one+bash(2, "ls"), 3) + "junk\n" + edit(3, "two", "2"), "one\n2\n"},
		"a write's result is left": {cut(bash(0, "ls")+one, 2), "one\ntwo\n"},
		"a damaged first line":     {cut(bash(0, "ls")+one, 0), "one\ntwo\n"},
		"junk for a first line":    {"\x01junk\n" + one, "one\ntwo\n"},
	} {
		result := rebuild(t, recovery.Options{}, c.log)
		if got := outcomesOf(result); !maps.Equal(got, outcomes{a: c.want}) {
			t.Errorf("%s: got %q, want %q\n%+v", name, got, c.want, result)
		}
	}
}

func TestSeveralInputsInAnyOrder(t *testing.T) {
	one := write(1, a, "x\n")
	grow := edit(2, "x", "xy")
	move := "*** Update File: a.go\n*** Move to: b.go\n@@\n-x\n+y\n"
	var many strings.Builder
	for i := range 200 {
		many.WriteString(edit(2+i, "x", "xy"))
	}
	restamped := strings.ReplaceAll(one+grow, "2026-", "2027-")
	for name, c := range map[string]struct {
		logs []string
		want outcomes
	}{
		"a subagent":                {[]string{one + edit(3, "y", "z"), grow}, outcomes{a: "xz\n"}},
		"a resumed session":         {[]string{one + grow, one + grow + edit(3, "y", "z")}, outcomes{a: "xz\n"}},
		"a forked session":          {[]string{one + grow + edit(3, "y", "z"), restamped}, outcomes{a: "xz\n"}},
		"a damaged copy":            {[]string{one + grow, cut(one+grow, 3)}, outcomes{a: "xy\n"}},
		"a copy that lost the call": {[]string{one + grow, cut(one+grow, 2)}, outcomes{a: "xy\n"}},
		"a copy with the text":      {[]string{grow, editOf(2, "x1", "x", "xy")}, outcomes{a: "xy1"}},
		"many edits":                {[]string{one, many.String()}, outcomes{a: "x" + strings.Repeat("y", 200) + "\n"}},
		"a rename":                  {[]string{one, patch(2, move)}, outcomes{a: deleted, b: "y\n"}},
		"a name used again":         {[]string{one + write(3, a, "new"), patch(2, move)}, outcomes{a: "new", b: "y\n"}},
		"a name used again, and often": {
			[]string{one + write(3, a, "x\n3\n") + write(5, a, "new"), patch(4, move), write(2, a, "x\n2\n")},
			outcomes{a: "new", b: "y\n3\n"},
		},
		"git mv":         {[]string{one, bash(2, "git mv a.go b.go; mv c.go d.go")}, outcomes{a: deleted, b: "x\n"}},
		"there and back": {[]string{one, bash(2, "mv a.go b.go; mv b.go a.go")}, outcomes{a: "x\n"}},
		"a bare reply":   {[]string{one, "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-x\n+y\n"}, outcomes{a: "x\n"}},
		"no time": {
			[]string{one, strings.ReplaceAll(write(2, a, "y"), `"timestamp"`, `"other"`)}, outcomes{a: incomplete},
		},
	} {
		for range 2 {
			if got := outcomesOf(rebuild(t, recovery.Options{}, c.logs...)); !maps.Equal(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
			slices.Reverse(c.logs)
		}
	}
}

func TestALaterCommandIsNoted(t *testing.T) {
	file := rebuild(t, recovery.Options{}, write(1, a, "x")+bash(2, "git reset --hard")).Files[0]
	if !strings.Contains(file.Note, "`git reset --hard`") || !file.Time.Equal(at(1)) {
		t.Errorf("got %+v", file)
	}
}

func TestUntil(t *testing.T) {
	log := write(1, a, "x") + edit(2, "x", "y") + patch(3, "*** Delete File: a.go\n")
	for second, want := range []string{"", "x", "y", deleted} {
		if got := outcomesOf(rebuild(t, recovery.Options{Until: at(second)}, log))[a]; got != want {
			t.Errorf("at %d: got %q, want %q", second, got, want)
		}
	}
}

func TestPathsAndNames(t *testing.T) {
	log := write(1, a, "") + write(2, "/app/web/[id].ts", "") + write(3, `C:\Src\c.go`, "") + write(4, `c:\src\C.go`, "")
	for pattern, want := range map[string]string{
		"*.go": "[a.go C/src/C.go]", "web": "[web/[id].ts]", "/app/*.go": "[a.go]", "/app/**/*.ts": "[web/[id].ts]",
		"web/[id].ts": "[web/[id].ts]", `C:\SRC`: "[C/src/C.go]", "/web": "[]", "pp": "[]",
	} {
		var names []string
		for _, f := range rebuild(t, recovery.Options{Paths: []string{pattern}, StripPrefix: "/app/"}, log).Files {
			names = append(names, f.Name)
		}
		if fmt.Sprint(names) != want {
			t.Errorf("%s: got %v, want %s", pattern, names, want)
		}
	}
}

func TestThePatchFollowsARename(t *testing.T) {
	log := read(1, "x\n") + bash(2, "mv a.go b.go")
	log += call(3, "Edit", replacing(b, "x", "y"), object{"originalFile": "x\n"})
	var got string
	for _, f := range rebuild(t, recovery.Options{StripPrefix: "/app"}, log).Files {
		patch, _ := f.Patch()
		got += patch
	}
	for _, want := range []string{"--- a/a.go\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n", "+++ b/b.go\n@@ -0,0 +1 @@\n+y\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("the patch lacks %q:\n%s", want, got)
		}
	}
}

func TestARenamedSecretStaysOne(t *testing.T) {
	files := rebuild(t, recovery.Options{}, write(1, "/app/.env", "K=1")+bash(2, "mv .env notes.txt")).Files
	if len(files) != 2 || !files[1].Secret || files[1].Text != "K=1" {
		t.Errorf("got %+v", files)
	}
}

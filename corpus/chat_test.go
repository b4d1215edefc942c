package corpus_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/change"
)

const (
	chatTop    = "import sys\n\n\ndef load(name):\n    return open(name).read()\n\n\n"
	chatTotal  = "def total(items):\n    count = len(items)\n    return count + 1\n"
	chatFixed  = "def total(items):\n    count = len(items)\n    return count\n"
	chatBottom = "\n\ndef main():\n    print(total(load(sys.argv[1])))\n\n\nmain()\n"
	chatBefore = chatTop + chatTotal + chatBottom
	chatAfter  = chatTop + chatFixed + chatBottom
)

var chatTree = fstest.MapFS{
	"m.py":          {Data: []byte(chatBefore)},
	"src/lib/a.ts":  {Data: []byte("// src/lib/a.ts\nexport const a = 1;\nexport const b = 2;\nexport const c = 3;\n")},
	".gitignore":    {Data: []byte("*.log\n")},
	"settings.conf": {Data: []byte("on\noff\n")},
}

// In a reply, ´ stands for a backtick.
func py(text string) string { return "\n\n´´´python\n" + text + "´´´\n\n" }
func sh(text string) string { return "\n\n´´´bash\n" + text + "´´´\n\n" }

type written = map[string]string

var (
	newFile   = "### ´n.py´" + py("x = 1\n")
	mendTotal = "In ´m.py´, replace:" + py(chatTotal) + "with:" + py(chatFixed)
	otherWay  = py("import sys\n") + "with:" + py("import os\n")
	madeNew   = written{"n.py": "x = 1\n"}
	mended    = written{"m.py": chatAfter}
)

// Each answer either writes just these files, or is refused with the code, or is empty.
var chatAnswers = []struct {
	reply   string
	files   written
	refusal change.Code
}{
	// Edits that are left to the reader.
	{reply: "In ´m.py´, don't replace this:" + py(chatTotal) + "with this:" + py(chatFixed)},
	{reply: mendTotal + "Alternatively, in ´m.py´, replace:" + otherWay, refusal: change.Malformed},
	{reply: "### Option 1\n\n" + mendTotal + "### Option 2\n\nIn ´m.py´, replace:" + otherWay},
	{reply: "Don't forget this. " + mendTotal, files: mended},
	{reply: mendTotal + "Also add ´import os´ at the top.\n", refusal: change.Snippet},
	{reply: mendTotal + "Also add ´import sys´ at the top.\n", files: mended},

	// A folder that is named apart.
	{reply: "Add these to ´src/´.\n\n" + newFile, refusal: change.Missing},
	{reply: "Both files go in the ´lib´ folder.\n\n" + newFile, refusal: change.Missing},
	{reply: "Add this to ´src/´.\n\n### src/n.py" + py("x = 1\n"), files: written{"src/n.py": "x = 1\n"}},
	{reply: "The build writes to ´dist/´.\n\n" + newFile, files: madeNew},
	{reply: newFile + "Then verify:" + py("assert x\n"), files: madeNew},

	// Labels.
	{reply: "## 2. The helper (´n.py´)\n\nThis is imported by ´m.py´." + py("x = 1\n"), files: madeNew},
	{reply: "### 📄 n.py – holds the constant" + py("x = 1\n"), files: madeNew},
	{reply: "That is the cause. Create a new file called ´n.py´ with this:" + py("x = 1\n"), files: madeNew},
	{reply: "**File: ´n.py´**\n\nPython\nCopy code" + py("x = 1\n"), files: madeNew},
	{reply: "Here's the code for ´n.py´:" + py("x = 1\n"), files: madeNew},
	{reply: "1. Add ´n.py´:\n\n   ´´´python\n   x = 1\n   ´´´\n", files: madeNew},
	{reply: "So:" + py("# filepath: n.py\n\nx = 1\n"), files: madeNew},
	{reply: "**n.py**" + py("# lib/n.py\nx = 1\n"), files: written{"lib/n.py": "x = 1\n"}},
	{reply: "**´.env´**" + sh("KEY=1\n"), files: written{".env": "KEY=1\n"}},
	{reply: "**Dockerfile**\n´´´dockerfile\nFROM a\n´´´\n", files: written{"Dockerfile": "FROM a\n"}},
	{reply: "**Makefile**\n´´´\nall:\n\ttrue\n´´´\n", files: written{"Makefile": "all:\n\ttrue\n"}},
	{reply: "´r.txt´:\n´´´text\nflask\n´´´\n", files: written{"r.txt": "flask\n"}},
	{reply: "´go.sh´" + sh("#!/bin/sh\nls\n") + "Run ´go.sh´:" + sh("./go.sh\n"),
		files: written{"go.sh": "#!/bin/sh\nls\n"}},
	{reply: "´app/[id]/page.tsx´\n´´´tsx\nx\n´´´\n", files: written{"app/[id]/page.tsx": "x\n"}},
	{reply: "´R.md´\n´´´markdown\n# R\n\nRun:\n\n´´´\nmake\n´´´\n\nDone.\n´´´\n",
		files: written{"R.md": "# R\n\nRun:\n\n```\nmake\n```\n\nDone.\n"}},
	{reply: "´rules/r.mdc´\n´´´markdown\n# R\n\nRun:\n\n´´´\nmake\n´´´\n\nDone.\n´´´\n",
		files: written{"rules/r.mdc": "# R\n\nRun:\n\n```\nmake\n```\n\nDone.\n"}},
	{reply: "´docs/rules.prompt´\n´´´markdown\nRun:\n\n´´´\nmake\n´´´\n\nDone.\n´´´\n",
		files: written{"docs/rules.prompt": "Run:\n\n```\nmake\n```\n\nDone.\n"}},
	{reply: "´´´ts\n// src/lib/a.ts\nexport const a = 1;\nexport const b = 5;\nexport const c = 3;\n´´´\n",
		files: written{"src/lib/a.ts": "// src/lib/a.ts\nexport const a = 1;\nexport const b = 5;\nexport const c = 3;\n"}},
	{reply: "### Next.js\n´´´js\nx\n´´´\n"},
	{reply: "**n.py**" + py("# o.py\nx = 1\n"), refusal: change.Malformed},
	{reply: py("# n.py\nx = 1\n\n# o.py\ny = 1\n"), refusal: change.Malformed},
	{reply: "**n.py**\n´´´python\nx = 1\n", refusal: change.Truncated},

	// New files that may not be.
	{reply: "### Tests for ´n.py´" + py("x = 1\n"), refusal: change.Missing},
	{reply: "Create ´n.py´ in the ´lib´ folder:" + py("x = 1\n"), refusal: change.Missing},
	{reply: "Add this to ´n.py´:" + py("x = 1\n"), refusal: change.Missing},
	{reply: "´´´\napp/\n├── lib/\n│   └── n.py\n´´´\n" + newFile, refusal: change.Missing},
	{reply: "**shop/src/lib/a.ts**\n´´´ts\nx\n´´´\n", refusal: change.Missing},
	{reply: "**n.py**" + py("    return 1\n"), refusal: change.Snippet},
	{reply: newFile + "And further down:" + py("y = 2\n"), refusal: change.Snippet},

	// Whole files, parts and quotations.
	{reply: "Update ´m.py´:" + py(chatAfter), files: mended},
	{reply: "Change the function to:" + py(chatFixed) + "Here is all of ´m.py´:" + py(chatAfter), files: mended},
	{reply: "**m.py**" + py(chatAfter) + "The key change is:" + py("    return count\n"), files: mended},
	{reply: "Replace the entire contents of ´settings.conf´ with:\n´´´\na\nb\n´´´\n",
		files: written{"settings.conf": "a\nb\n"}},
	{reply: "**m.py**" + py(chatTotal)},
	{reply: "**m.py**" + py(chatTop+chatBottom+"\n"), files: written{"m.py": chatTop + chatBottom + "\n"}},
	{reply: "**m.py**" + py(chatTop+"# total goes on as it is\n"+chatBottom), refusal: change.Snippet},
	{reply: "**m.py**" + py(strings.TrimSuffix(chatAfter, "main()\n")), refusal: change.Snippet},
	{reply: newFile + "Add this to the top of ´m.py´:" + py("import n\n"), refusal: change.Snippet},
	{reply: newFile + "Remove this from ´m.py´:" + py(chatTotal), refusal: change.Snippet},
	{reply: newFile + "Add it to ´.gitignore´:\n´´´\nn.py\n´´´\n", refusal: change.Snippet},
	{reply: newFile + "## Wire it up\n\nThen register it in your router:" + py("add(n)\n"), refusal: change.Snippet},
	{reply: newFile + "Then use it in ´m.py´:" + py("print(n.x)\n"), refusal: change.Snippet},
	{reply: newFile + "Example usage:" + py("print(n.x)\n") + "Output:\n´´´\n1\n´´´\n", files: madeNew},
	{reply: newFile + "Install it:" + sh("pip install .\n") + "You should see:\n´´´text\nok\n´´´\n", files: madeNew},

	// What may be a further edit is never passed over.
	{reply: newFile + "## Tests" + py("test()\n"), refusal: change.Snippet},
	{reply: newFile + "## More\n\nTo fix the output, change the loop to:" + py("loop()\n"), refusal: change.Snippet},
	{reply: newFile + "In ´m.py´, before the call, so you can see it:" + py("n.x\n"), refusal: change.Snippet},
	{reply: newFile + "> ´´´python\n> y = 1\n> ´´´\n", refusal: change.Snippet},
	{reply: newFile + "Finally, delete ´m.py´.\n", refusal: change.Malformed},
	{reply: newFile + "Then add ´*.tmp´ to ´.gitignore´.\n", refusal: change.Malformed},
	{reply: newFile + "Make sure to add ´*.log´ to ´.gitignore´.\n", files: madeNew},
	{reply: newFile + sh("echo '*.tmp' >> .gitignore\n"), refusal: change.Snippet},
	{reply: newFile + sh("echo '*.log' >> .gitignore\n"), files: madeNew},
	{reply: "´n.py´ (run this first)" + py("x = 1\n"), files: madeNew},
	{reply: newFile + "### Running ´n.py´\n´´´\nhello\n´´´\n", files: madeNew},
	{reply: "In ´m.py´, find:" + py(chatTotal) + "And after that:" + py("y = 1\n"), refusal: change.Snippet},

	// Pairs and diffs.
	{reply: "In ´m.py´, replace this:" + py(chatTotal) + "with this:" + py(chatFixed), files: mended},
	{reply: "### m.py\n\n**Before:**" + py("return count + 1\n") + "**After:**" + py("return count\n"), files: mended},
	{reply: "The bug is in ´m.py´:" + py(chatTotal) + "Change it to:" + py(chatFixed) +
		"The full ´m.py´:" + py(chatAfter), files: mended},
	{reply: "In ´m.py´, replace:" + py("    return count + 1\n") + "with:" + py(chatFixed), refusal: change.Snippet},
	{reply: newFile + "## Also\n\nReplace:" + py("a\n") + "with:" + py("b\n"), refusal: change.Malformed},
	{reply: "In ´m.py´:\n´´´diff\n-     return count + 1\n+     return count\n´´´\n", files: mended},
	{reply: "**m.py**" + py(chatAfter) + "In short:\n´´´diff\n-    return count + 1\n+    return count\n´´´\n",
		files: mended},
	{reply: "´´´diff\n-a\n+b\n´´´\n", refusal: change.Malformed},

	// Scripts.
	{reply: sh("cat <<'EOF' | tee n.py >/dev/null\nx = 1\nEOF\nrm m.py\n"), files: madeNew},
	{reply: sh("cat > n.py <<EOF\nx = 1\nEOF\nsudo tee /etc/x <<'EOF'\ny\nEOF\n"), files: madeNew},
	{reply: sh("cd $D\ncat > n.py <<'EOF'\nx\nEOF\n"), refusal: change.Malformed},
	{reply: sh("cd lib\n") + sh("cat > n.py <<'EOF'\nx\nEOF\n"), refusal: change.Malformed},
	{reply: sh("cp a b\ncat >> b <<'EOF'\nx\nEOF\n"), refusal: change.Malformed},
	{reply: sh("cat > n.py <<'EOF'\nx\n"), refusal: change.Malformed},
	{reply: sh("git mv m.py o.py\n") + newFile, refusal: change.Malformed},
	{reply: sh("sed -Ei 's/a/b/' m.py\n") + newFile, refusal: change.Snippet},
	{reply: sh("sed --in-place 's/a/b/' m.py\n") + newFile, refusal: change.Snippet},
	{reply: sh("perl -pi -e 's/a/b/' m.py\n") + newFile, refusal: change.Snippet},
	{reply: sh("cat head.py - <<'EOF' | tee n.py\nx = 1\nEOF\n"), refusal: change.Malformed},
	{reply: sh("rm -rf build gone.py\n") + newFile, files: madeNew},
}

func TestChatAnswers(t *testing.T) {
	for _, answer := range chatAnswers {
		reply := strings.ReplaceAll(answer.reply, "´", "`")
		for way, input := range waysToSend(t, reply) {
			inputs := []apply.Input{{Name: "-", Reader: iotest.OneByteReader(strings.NewReader(input))}}
			for read := range apply.Read(t.Context(), inputs, adapters.Options{}) {
				p, err := apply.NewPlan(read, apply.Options{Tree: chatTree})
				must(t, err)
				files := written{}
				for _, step := range p.Steps() {
					files[step.Path] = step.After.Text
				}
				report := p.Report()
				var refusal change.Code
				for _, problem := range report.Problems {
					refusal = cmp.Or(refusal, problem.Code)
				}
				wantsEmpty := answer.files == nil && answer.refusal == ""
				if !maps.Equal(files, answer.files) || refusal != answer.refusal || wantsEmpty != (report.Status == apply.Empty) {
					t.Errorf("%q %s\ngives %s %q %v", reply, way, report.Status, files, report.Problems)
				}
			}
		}
	}
}

// waysToSend returns inputs that must all mean what reply does.
func waysToSend(t *testing.T, reply string) map[string]string {
	t.Helper()
	var lines bytes.Buffer
	encoder := change.NewEncoder(&lines)
	for e := range adapters.Read("-", strings.NewReader(reply), adapters.Options{}) {
		must(t, encoder.Encode(e))
	}
	text, err := json.Marshal(reply)
	must(t, err)
	return map[string]string{
		"as text":   reply,
		"with CRLF": strings.ReplaceAll(reply, "\n", "\r\n"),
		"as IR":     lines.String(),
		"in a stream": `data: {"choices":[{"index":0,"delta":{"content":` + string(text) +
			`},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n",
	}
}

func TestCodeBlocksAreCommentaryBesideTools(t *testing.T) {
	text, err := json.Marshal(strings.ReplaceAll(newFile+sh("cat > o <<'EOF'\nx\nEOF\n"), "´", "`"))
	must(t, err)
	log := `[{"role":"user","content":"go"},{"role":"assistant","content":` + string(text) + `},
		{"role":"user","content":"go on"},
		{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":
			{"name":"write_file","arguments":"{\"path\":\"real\",\"content\":\"x\"}"}}]},
		{"role":"tool","tool_call_id":"1","content":"ok"}]`
	var paths []string
	for e := range adapters.Read("-", strings.NewReader(log), adapters.Options{}) {
		if e.Change != nil {
			paths = append(paths, e.Change.Path)
		}
	}
	if len(paths) != 1 || paths[0] != "real" {
		t.Errorf("the log changes %q", paths)
	}
}

package plan_test

import (
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

const (
	program  = "def total(xs):\n    n = 0\n    return n\n"
	unified  = "--- a/a.py\n+++ b/a.py\n@@ -2 +2 @@\n-    n = 0\n+    n = 1\n"
	searched = "<<<<<<< SEARCH\n    n = 0\n=======\n    n = 1\n>>>>>>> REPLACE\n"
	wrapped  = "s = 'far aw\x1b[2D\x1b[K\naway'\n"
	nested   = "a\n<dyad-write path=\"b.txt\">\nb\n</dyad-write>"
)

// A textCase is a change to a file, which is missing if before is empty.
type textCase struct {
	path, before string
	change       change.Change
}

func (c textCase) verdict(t *testing.T, opts plan.Options) plan.Verdict {
	files := tree{}
	if c.before != "" {
		files[c.path] = c.before
	}
	_, verdict := fit(t, files, opts, in(c.path, c.change))
	return verdict
}

// damaged lists changes by a part of the message that refuses them.
var damaged = map[string][]textCase{
	"--nowordwrap": {
		{"a.py", "", write(wrapped)},
		{"a.md", "a\n", write("\x1b[?25lb\n")},
		{"a.py", program, appendTo(wrapped)},
		{"a.py", program, prepend(wrapped)},
		{"a.py", program, insert(2, wrapped)},
		{"a.py", program, replace("def total(xs):\n", wrapped)},
		{"a.py", program, every("n = 0", wrapped)},
		{"a.py", program, patch(change.Hunk{Old: "    n = 0\n", New: wrapped})},
		{"a.py", program, patch(change.Hunk{New: wrapped, AtEnd: true})},
		{"a.sh", "echo '\x1b[1m'\n", appendTo(wrapped)},
	},
	"edit block": {
		{"a.py", program, write(strings.Repeat("s = '''\n"+searched+"'''\n", 100) + searched)},
		{"a.sh", "", write("cat <<EOF\n" + searched + "EOF\n" + unified)},
		{"a.py", program, write(unified)},
		{"a.py", program, write(strings.ReplaceAll(unified, "\n", "\r\n"))},
		{"a.py", "", write("```diff\n" + unified + "```\n")},
		{"a.txt", "a\n", write(unified)},
		{"a.md", "a\n", write(searched)},
		{"Makefile", "a:\n", write("*** Begin Patch\n*** Update File: Makefile\n")},
		{"a.py", program, write("def total(xs):\n" + searched + "    return n\n")},
		{"a.py", program, onLines("    n = 0\n", ":start_line:2\n-------\n    n = 1\n")},
		{"a.py", program, onLines("    n = 0\n", "-    n = 0\n+    n = 1\n")},
	},
	"CDATA":      {{"a.py", program, write("<![CDATA[\n" + program + "]]>\n")}},
	"code fence": {{"a.py", "", write("```python\n" + program + "```\n")}},
	"another edit": {
		{"a.py", "", write("s = '''\n" + nested + "\n'''\n" + nested)},
		{"a.txt", "", write("<boltAction>\n</boltAction>\n" + nested)},
		{"a.txt", "", write(nested)},
		{"a.ts", "", write("f()\n<boltAction type=\"file\" filePath=\"b.ts\">\ng()\n")},
	},
	"closing tag": {
		{"a.md", "", write("# Plan\n</content>\n</invoke>\n")},
		{"a.md", "", write("# Plan</content>\n<parameter name=\"i\">Write it")},
		{"a.xml", "", write("<content>a</content>\n</content>\n")},
		{"a.py", program, replace("n = 0", "n = 1</parameter>")},
		{"a.py", program, appendTo("f()\n</｜DSML｜parameter>\n")},
		{"a.xml", "", write(strings.Repeat("<parameter>a</parameter>\n", 100) + "</invoke>\n")},
		{"a.py", "", write("f()<|im_end|>")},
	},
	`literal \n`: {
		{"a.py", program, write(`def total(xs):\n    n = 1\n    return n\n`)},
		{"a.py", "", write(`import os\nprint(\"a\")`)},
		{"a.md", "", write(`# Title\n\nIt's here.\n`)},
		{"a.json", "", write(`{\n  "a": 1\n}`)},
		{"a.py", program, onLines("    n = 0\n", `    n = 0\n    m = 1`+"\n")},
		{"a.py", program, appendTo(`def f():\n    pass\n`)},
	},
	"line number": {
		{"a.py", "", write("1#VK|import os\n2#ZP|f()\n")},
		{"a.py", program, write("1 | def total(xs):\n2 |     n = 1\n3 |     return n\n")},
		{"a.py", "", write("     1\timport os\n     2\t\n     3\tf()\n")},
		{"a.txt", "", write("     1→a\n     2→b\n")},
		{"a.txt", "a\nb\n", write("1: a\n2: B\n")},
		{"a.go", "", write("00001| package a\n00002|\n00003| var b int\n")},
		{"a.py", program, onLines("    n = 0\n", "2 |     n = 1\n")},
	},
	"entity": {
		{"a.js", "", write("s = `\na =&gt; b\n`\nf(a =&gt; b)\n")},
		{"a.jsx", "", write("const a = () =&gt; <p/>\n")},
		{"a.go", "f()\n", appendTo("if a &amp;&amp; b {\n}\n")},
		{"a.ts", "if (a < b) f()\n", onLines("if (a < b) f()\n", "if (a &lt; c) f()\n")},
		{"a.java", "", write("List&lt;String&gt; names;\n")},
		{"a.html", "", write("&lt;p&gt;a&lt;/p&gt;\n")},
		{"a.html", "", write("<script>\nf(() =&gt; 1)\n</script>\n")},
		{"a.yml", "run: a && b\n", write("run: a &amp;&amp; c\n")},
	},
	"mask": {
		{"a.env", "TOKEN=made-up\nPORT=1\n", write("TOKEN=***\nPORT=2\n")},
		{"a.env", "TOKEN=\"made-up\"\n", write("TOKEN=[REDACTED]\n")},
		{"a.json", "{\n \"key\": \"made-up\"\n}\n", write("{\n \"key\": \"***REDACTED***\"\n}\n")},
		{"a.yml", "key: sk-made-up-for-a-test\n", write("key: sk-mad...test\n")},
		{"a.yml", "url: db://me:made-up@host\n", write("url: db://me:***@host\n")},
		{"a.py", "KEY = 'made-up'\n", replace("KEY = 'made-up'", "KEY = '<redacted>'")},
		{"a.py", "KEY = 'made-up'\n", replace("'made-up'", "'********'")},
	},
	"stands in for": {
		{"a.md", "a\nb\n", write("[original content here]\nc\n")},
		{"a.py", program, write("def total(xs):\n    [rest of code remains the same]\n")},
		{"a.md", "a\nb\n", write("a\n*(Rest of the document unchanged)*\n")},
	},
}

func TestDamagedTextIsRefused(t *testing.T) {
	for words, cases := range damaged {
		for _, c := range cases {
			problems := c.verdict(t, plan.Options{}).Problems
			if len(problems) != 1 || !strings.Contains(problems[0].Message, words) {
				t.Errorf("%s, %+v: got %v, want %q", c.path, c.change, problems, words)
				continue
			}
			remedy := problems[0].Remedy
			allowed := plan.Options{
				AllowArtifact:    remedy == change.AllowArtifact,
				AllowPlaceholder: remedy == change.AllowPlaceholder,
			}
			if got := c.verdict(t, allowed).Problems; len(got) > 0 {
				t.Errorf("%s, with %s: %v", c.path, remedy, got)
			}
			c.change.Recorded = true
			if got := c.verdict(t, plan.Options{}).Problems; len(got) > 0 {
				t.Errorf("%s, recorded: %v", c.path, got)
			}
		}
	}
}

func TestRealTextPasses(t *testing.T) {
	for _, c := range []textCase{
		{"a.sh", "", write("echo '\x1b[31mred'\n")},
		{"a.sh", "echo '\x1b[2J'\n", appendTo("echo '\x1b[H'\n")},
		{"a.patch", "a\n", write(unified)},
		{"testdata/a", "", write(searched)},
		{"a.md", "a\n", write("Write:\n\n" + searched)},
		{"a.md", "", write("Write:\n" + nested)},
		{"a.py", "", write("PROMPT = '''\n" + searched + "'''\n")},
		{"a_test.go", "", write("const patch = `\n" + unified + "`\n")},
		{"a.sh", "", write("patch <<'EOF'\n" + unified + "EOF\n")},
		{"a.py", "A = '''\n" + searched + "'''\n", insert(2, searched)},
		{"a.xml", "", write("<content>\na\n</content>\n")},
		{"a.xml", "<content>\na\n", appendTo("</content>\n")},
		{"a.md", "", write("It ends with </invoke>\n```\n</content>\n```\n")},
		{"a.py", program, write(`print("a\nb\n")` + "\n")},
		{"a.json", "{\n}\n", write(`{"a": "b\n  c\n"}`)},
		{"a.txt", "", write(`C:\new\name`)},
		{"a.js", "f()\n", appendTo(`s.split(/\n\t/)` + "\n")},
		{"a.py", "s = 'a'\n", replace("a", `a\n  b\n`)},
		{"a.txt", "", write("1 | one\n2 | two\n")},
		{"a.txt", "1 | one\n", write("1 | one\n2 | two\n")},
		{"a.tsv", "a\nb\n", write("1\ta\n2\tb\n")},
		{"a.py", "m = {\n}\n", insert(2, "    1: 'a',\n    2: 'b',\n")},
		{"a.js", "", write("const escaped = '&amp;&amp;' // for =&gt;\n")},
		{"a.jsx", "", write("const a = <p>a &amp;&amp; b &gt; c</p>\n")},
		{"a.html", "", write("<p>() =&gt; a &amp;&amp; b</p>\n")},
		{"a.js", "f(() => a && b)\n", replace("() =&gt; a &amp;&amp; b", "() =&gt; a &amp;&amp; c")},
		{"a.env", "TOKEN=\n", write("TOKEN=***\n")},
		{"a.env", "TOKEN=***\nPORT=1\n", write("TOKEN=***\nPORT=2\n")},
		{"a.env.example", "TOKEN=made-up\n", write("TOKEN=***\n")},
		{"a.py", "shown = user.password\n", write("shown = '***'\n")},
		{"a.md", "Note: this\n", write("Note: ***this***\n")},
		{"a.js", "say('Loading everything')\n", write("say('Loading...')\n")},
		{"a.md", "a\n", write("```js\nf()\n// ...\n```\n")},
		{"a.js", "", write("m = {\n0: 1,\n1: 2,\n2: 4,\n}\n")},
		{"a.md", "a\n", write("[the rest of the file](b.md)\n")},
	} {
		if problems := c.verdict(t, plan.Options{}).Problems; len(problems) > 0 {
			t.Errorf("%s, %+v: %v", c.path, c.change, problems)
		}
	}
}

func TestWriteAndDelete(t *testing.T) {
	check(t, plan.Options{}, []rule{
		{"in one turn", "a\n", do{write("b\n"), remove("f")}, "", "conflict"},
		{"in two", "a\n", do{write("b\n"), nextTurn, remove("f")}, "", ""},
		{"the delete first", "a\n", do{remove("f"), write("b\n")}, "b\n", ""},
		{"which hides no loss", "a\n", do{remove("f"), write("// ... existing code ...\n")}, "", "placeholder"},
	})
}

func TestSyntax(t *testing.T) {
	const valid = "{\n \"a\": 1\n}\n"
	breaks := replace("1", "[1")
	recorded := with(breaks, func(c *change.Change) { c.Recorded = true })
	for _, c := range []struct {
		name, path, before string
		changes            do
		codes              string
	}{
		{"broken", "a.json", valid, do{breaks}, "syntax"},
		{"a notebook", "a.ipynb", valid, do{appendTo("}")}, "syntax"},
		{"with a mark and CRLF", "a.JSON", "\uFEFF{\r\n\"a\": 1}\r\n", do{breaks}, "syntax"},
		{"deleted and written", "a.json", valid, do{remove(""), write("{")}, "syntax"},
		{"renamed", "a.json", valid, do{breaks, rename("", "b.json")}, "syntax"},
		{"mended in a later turn", "a.json", valid, do{breaks, nextTurn, replace("[1", "[1]")}, ""},
		{"it had comments", "a.json", "// why\n" + valid, do{breaks}, ""},
		{"it may have comments", "tsconfig.json", valid, do{replace("1", "\"//\", /* a */ // b")}, ""},
		{"but no open bracket", ".vscode/a.json", "// why\n" + valid, do{breaks}, "syntax"},
		{"a stream for a test", "testdata/a.json", "{}\n", do{appendTo("{}\n")}, ""},
		{"a second value", "a.json", "{}\n", do{appendTo("{}\n")}, "syntax"},
		{"another kind of file", "a.txt", valid, do{breaks}, ""},
		{"recorded", "a.json", valid, do{recorded}, ""},
	} {
		for i := range c.changes {
			c.changes[i].Path = c.path
		}
		files := tree{c.path: c.before}
		if _, verdict := fit(t, files, plan.Options{}, c.changes...); codes(verdict) != c.codes {
			t.Errorf("%s: got %v, want %q", c.name, verdict.Problems, c.codes)
		}
		if _, verdict := fit(t, files, plan.Options{AllowSyntax: true}, c.changes...); codes(verdict) != "" {
			t.Errorf("%s, allowed: got %v", c.name, verdict.Problems)
		}
	}
}

func TestSyntaxWaitsForTheLastPart(t *testing.T) {
	first, second := in("a.json", write("[1,\n")), in("a.json", appendTo("2,\n"))
	planner := plan.New(tree{"a.json": "[]\n"}, plan.Options{})
	for _, step := range []struct {
		event change.Event
		codes string
	}{
		{change.Event{Turn: 1, Change: &first}, "syntax"},
		{change.Event{Turn: 1, Meta: &change.Meta{FollowUp: "Send the rest"}}, ""},
		{change.Event{Turn: 2, Change: &second}, "syntax"},
		{change.Event{Turn: 2, Meta: &change.Meta{More: true}}, ""},
	} {
		if _, err := planner.Add(step.event); err != nil {
			t.Fatal(err)
		}
		if _, verdict, err := planner.Steps(false); err != nil || codes(verdict) != step.codes {
			t.Errorf("after %+v: got %q, %v; want %q", step.event, codes(verdict), err, step.codes)
		}
	}
}

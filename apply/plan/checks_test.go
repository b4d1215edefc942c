package plan_test

import (
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func recorded(c change.Change) change.Change {
	c.Recorded = true
	return c
}

func TestBlockIsWholeLines(t *testing.T) {
	const nested = "if a:\n    b()\n    c()\nz\n"
	check(t, plan.Options{}, []rule{
		{"inside a name", "rate_limit = 100\n", do{block("limit = 1\n", "limit = 2\n")}, "", "no_match"},
		{"start of a line", "import os.path\n", do{block("import os\n", "")}, "", "no_match"},
		{"end of a line", "x = a\nb\n", do{block("a\nb\n", "c\n")}, "", "no_match"},
		{"part of a line, tolerantly", "x = f('a');\n", do{block("f(‘a’)\n", "g\n")}, "", "no_match"},
		{"a part is no second place", "ab\nb\n", do{block("b\n", "c\n")}, "ab\nc\n", ""},
		{"first line lost its indentation", nested, do{block("b()\n    c()\n", "x()\n")}, "if a:\n    x()\nz\n", ""},
		{"and all goes", nested, do{block("b()\n    c()\n", "")}, "if a:\nz\n", ""},
		{"and it goes", nested, do{block("b()\n    c()\n", "    c()\n")}, "if a:\n    c()\nz\n", ""},
		{"but the new one has it", nested, do{block("b()\n    c()\n", "    b()\n    d()\n")}, "", "no_match"},
		{"one line goes", nested, do{block("b()\n", "")}, "if a:\n    c()\nz\n", ""},
		{"all lost it", "\tb()\n", do{block("b()\n", "b()\nx()\n")}, "\tb()\n\tx()\n", "(tolerant)"},
		{"the further lines may have it", nested, do{block("b()\n", "b()\n    x()\n")}, "", "no_match"},
	})
}

func TestInlineSearchSplitsNoWord(t *testing.T) {
	check(t, plan.Options{}, []rule{
		{"at its start", "max_retries = 3\n", do{replace("retries = 3", "retries = 5")}, "", "no_match"},
		{"at its end", "retries = 30\n", do{replace("retries = 3", "retries = 5")}, "", "no_match"},
		{"at a decimal point", "x = 3.5\n", do{replace("x = 3", "x = 5")}, "", "no_match"},
		{"at a full stop", "x is 3. And", do{replace("is 3", "is 5")}, "x is 5. And", ""},
		{"tolerantly", "max_name = 'a'\n", do{replace("name = ‘a’", "name = ‘b’")}, "", "no_match"},
		{"with entities", "a < 10\n", do{replace("a &lt; 1", "a &lt; 2")}, "", "no_match"},
		{"one bare word", "sorted\n", do{replace("sort", "count")}, "counted\n", ""},
		{"after an escape", `"a\nb c"`, do{replace("b c", "d")}, `"a\nd"`, ""},
		{"up to an escape", `"a\nb"`, do{replace(`a\n`, "c ")}, `"c b"`, ""},
		{"not ASCII", "設定を保存。\n", do{replace("保存。", "削除。")}, "設定を削除。\n", ""},
		{"recorded", "x = 30\n", do{recorded(replace("x = 3", "x = 5"))}, "x = 50\n", ""},
		{"every occurrence", "x = 30\n", do{every("x = 3", "x = 5")}, "x = 50\n", ""},
	})
}

func TestResentEditLandsOnNoSecondCopy(t *testing.T) {
	const copies = "\tif x {\n\t\ta()\n\t}\n\t\tif x {\n\t\t\ta()\n\t\t}\n"
	const old, text = "\tif x {\n\t\ta()\n", "\tif x {\n\t\tb()\n"
	const drifted = "\tif x { \n\t\ta() \n"
	check(t, plan.Options{}, []rule{
		{"lines", copies, do{onLines(old, text), nextTurn, onLines(old, text)}, "", "no_match"},
		{"block", copies, do{block(old, text), nextTurn, block(old, text)}, "", "no_match"},
		{"inline", copies, do{replace(old, text), nextTurn, replace(old, text)}, "", "no_match"},
		{"hunk", text + "\t\tif x {\n\t\t\ta()\n", do{patch(change.Hunk{Old: old, New: text})}, "", "no_match"},
		{
			"first made tolerantly", text + "\t\tif x {\n\t\t\ta()\n",
			do{onLines(drifted, "\tif x { \n\t\tb() \n")}, "", "no_match",
		},
		{"indented again", "    a\n", do{onLines("  a\n", "    a\n")}, "", "no_match"},
		{"the new text is part of the old", "a\n\ta\n\tb\n", do{onLines("a\nb\n", "a\n")}, "a\n\ta\n", "(tolerant)"},
		{"an exact match", "a\nb\n", do{onLines("a\n", "b\n")}, "b\nb\n", ""},
	})
}

func TestInlineLinesThatLostTheirIndentation(t *testing.T) {
	const braces = "func f() {\n\ta()\n\tb()\n}\n"
	const python = "def f():\n    if x:\n        a()\n    b()\n\nz = 1\n"
	check(t, plan.Options{}, []rule{
		{"before a deeper line", braces, do{replace("a()", "a()\nx()")}, "", "no_match"},
		{"before the block's end", braces, do{replace("b()", "b()\nx()")}, "", "no_match"},
		{"in their own brackets", braces, do{replace("b()", "if x {\n\tb()\n}")}, "", "no_match"},
		{"the old line among them", python, do{replace("b()", "c()\nb()")}, "", "no_match"},
		{"at the top of a block", python, do{replace("if x:", "if x:\n    c()")}, "", "no_match"},
	})
	for _, c := range []struct{ file, old, text string }{
		{braces, "a()", "a()\n\tx()"},
		{braces, "b()", "if x {\n\t\tb()\n\t}"},
		{braces, "b()", "b()\n}\n\nfunc g() {\n\tc()"},
		{braces, "a()", "a(`\nraw\n`)"},
		{braces, "a()", "a()\nagain:"},
		{braces, "a()", "a()\n#endif"},
		{python, "b()", "b()\n\ndef g():\n    pass"},
		{python, "b()", "b()\n\ny = 2"},
		{python, "a()", "a()\n    else:\n        c()"},
		{python, "a()", "a()\n    c()"},
		{python, "if x:", "if y:\n        c()\n    elif x:"},
	} {
		check(t, plan.Options{}, []rule{literally(c.file, c.old, c.text)})
	}
}

package plan_test

import (
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

const tolerated = "(tolerant)"

// onlyEdit is the rule for one SEARCH/REPLACE block that a tolerant tier places.
func onlyEdit(name, file, old, text, after string) rule {
	return rule{name, file, do{onLines(old, text)}, after, tolerated}
}

// refusedEdit is the rule for one that is a no_match.
func refusedEdit(name, file, old, text string) rule {
	return rule{name, file, do{onLines(old, text)}, "", "no_match"}
}

func TestLineNumberPrefixes(t *testing.T) {
	const file = "a\n\tb\n\nc\n"
	check(t, plan.Options{}, []rule{
		onlyEdit("bars", file, "2 | \tb\n3 |\n4 | c\n", "2 | \tx\n3 |\n4 | y\n5 | c\n", "a\n\tx\n\ny\nc\n"),
		onlyEdit("cat -n", file, "     2\t\tb\n     3\n     4\tc\n", "     2\t\tx\n", "a\n\tx\n"),
		onlyEdit("grep -n", "  a\n  b\n", "1:  a\n2:  b\n", "1:  a\n2:z\n", "  a\nz\n"),
		onlyEdit("only the search", file, "1: a\n2: \tb\n", "x\n  y\n", "x\n  y\n\nc\n"),
		onlyEdit("only the kept lines", file, "1→a\n2→\tb\n", "1→a\n\tx\n2→\tb\n", "a\n\tx\n\tb\n\nc\n"),
		onlyEdit("numbers that are out of date", file, "40 | c\n", "40 | d\n", "a\n\tb\n\nd\n"),
		{"inline", file, do{replace("     1→a\n     2→\tb", "     1→x")}, "x\n\nc\n", tolerated},
		{"inline, in a line", "max = 1\n", do{replace("1 | x = 1", "1 | x = 2")}, "", "no_match"},
		{"two places", "a\nb\na\n", do{onLines("3 | a\n", "3 | c\n")}, "", "ambiguous"},
		{"numbers of the file's own", "1: a\n2: b\n", do{onLines("2: b\n", "2: c\n")}, "1: a\n2: c\n", ""},
		refusedEdit("an entry of a map", "x\ny\n\"a\",\n", "7: \"a\",\n", "7: \"b\",\n"),
		refusedEdit("code that looks numbered", "  1 => a\n", "40 |   1 => a\n", "  1 | 2 => a\n"),
		refusedEdit("not in order", file, "1 | a\n5 | \tb\n", "x\n"),
		refusedEdit("a line padded to the gutter", file, "1 | a\n", "1 | a\n    x\n"),
		refusedEdit("a line marked as added", file, "1 | a\n", "1 | a\n+ | x\n"),
	})
}

func TestBlankLines(t *testing.T) {
	const file = "a\n\n\nb\nc\n"
	check(t, plan.Options{}, []rule{
		onlyEdit("too few", file, "a\n\nb\n", "a\n\nx\n", "a\n\n\nx\nc\n"),
		onlyEdit("none", file, "a\nb\nc\n", "a\nb\nx\nc\n", "a\n\n\nb\nx\nc\n"),
		onlyEdit("invented", file, "b\n\nc\n", "b\n\nx\n", "a\n\n\nb\nx\n"),
		onlyEdit("at the ends", file, "\nc\n\n\n", "\nx\n\n\n", "a\n\n\nb\nx\n"),
		onlyEdit("a gap that the edit closes", file, "a\n\nb\n", "a\nb\n", "a\nb\nc\n"),
		onlyEdit("a new paragraph", file, "a\n\nb\n", "a\n\nx\n\nb\n", "a\n\n\nx\n\nb\nc\n"),
		onlyEdit("all removed", file, "a\nb\n", "", "c\n"),
		onlyEdit("with white space", "a\n \t\nb\n", "a\nb\n", "x\nb\n", "x\n \t\nb\n"),
		onlyEdit("and indentation", "\ta\r\n\r\n\tb\r\n", "a\nb\n", "a\nb\nc\n", "\ta\r\n\r\n\tb\r\n\tc\r\n"),
		{"inline", "x a\n\nb y\n", do{replace("a\nb", "a\nc")}, "x a\n\nc y\n", tolerated},
		{"no split word", "xa = 1\n\nb\n", do{replace("a = 1\nb", "a = 2\nb")}, "", "no_match"},
		{"two places", "a\n\nb\na\n\n\nb\n", do{onLines("a\nb\n", "c\n")}, "", "ambiguous"},
		refusedEdit("either side of a gap", file, "a\nb\n", "a\nx\nb\n"),
		refusedEdit("lines added before", "\ta\n\tx\n\nb\n", "a\n\n", "a\nx\n\n"),
		refusedEdit("lines are not joined", "ab\n", "a\nb\n", "c\n"),
	})
}

func TestSpacesInsideLines(t *testing.T) {
	check(t, plan.Options{}, []rule{
		onlyEdit("aligned", "a   = 1\nbcd = 2\n", "a = 1\nbcd = 2\n", "a = 1\nbcd = 3\n", "a   = 1\nbcd = 3\n"),
		onlyEdit("between strings", "\"a b\",  'c'\nd\n", "\"a b\", 'c'\nd\n", "\"a b\", 'c'\n", "\"a b\",  'c'\n"),
		onlyEdit("after an escape", "\"\\\"\"  a\n", "\"\\\"\" a\n", "b\n", "b\n"),
		{"inline", "f(a,  b);\n", do{replace("a, b", "c")}, "f(c);\n", tolerated},
		{"inline, in a string", "f(\"x a  b\")\n", do{replace("a b", "c")}, "", "no_match"},
		{"two places", "a  b\na   b\n", do{onLines("a b\n", "c\n")}, "", "ambiguous"},
		refusedEdit("in a string", "f('a  b')\n", "f('a b')\n", "c\n"),
		refusedEdit("in a long string", "s = \"\"\"\na  b\n\"\"\"\n", "a b\n", "c\n"),
		refusedEdit("in a raw string", "s := `\na  b\n`\n", "s := `\na b\n", "c\n"),
		refusedEdit("a space is not nothing", "a b\n", "ab\n", "c\n"),
		refusedEdit("a tab is not a space", "a\tb\n", "a b\n", "a c\n"),
	})
}

func TestUnevenIndentation(t *testing.T) {
	const file = "a {\n\tb {\n\t\tc\n\t\td\n\t}\n}\n"
	check(t, plan.Options{}, []rule{
		onlyEdit("one for one", file, "b {\nc\nd\n", "x {\ny\nd\n", "a {\n\tx {\n\t\ty\n\t\td\n\t}\n}\n"),
		onlyEdit("removed", file, "b {\nc\nd\n", "b {\nd\n", "a {\n\tb {\n\t\td\n\t}\n}\n"),
		onlyEdit("between neighbours that agree", file, "a {\nb {\n\tc\n\td\n", "a {\nb {\n\tif x\n\t\tc\n\td\n",
			"a {\n\tb {\n\t\tif x\n\t\t\tc\n\t\td\n\t}\n}\n"),
		onlyEdit("after the left edge", file, "\td\n}\n}\n", "\td\n}\n}\ne {\n\tf\n}\n", file+"e {\n\tf\n}\n"),
		onlyEdit("and blank lines", "a\n\n  b\n", "a\nb\n", "a\nc\n", "a\n\n  c\n"),
		{"inline", file, do{replace("b {\nc", "x {\ny")}, "a {\n\tx {\n\t\ty\n\t\td\n\t}\n}\n", tolerated},
		{"two places", "a\n b\na\n  b\n", do{onLines("a\nb\n", "a\nc\n")}, "", "ambiguous"},
		refusedEdit("between neighbours that differ", file, "a {\nb {\n\tc\n", "a {\nx\nb {\n\tc\n"),
		refusedEdit("either of two lines", file, "d\n}\n}\n", "d\n}\n"),
		refusedEdit("above the first line", file, "\tb {\n\tc\n", "\tx\n\tb {\n\tc\n"),
		refusedEdit("below the last line", file, "\tb {\n\tc\n", "\tb {\n\tc\n\tx\n"),
		refusedEdit("moved to another depth", file, "b {\nc\n", "b {\n\tx\n"),
		refusedEdit("levels of another width", "a\n    b\n    c\n", "a\n  b\n  c\n", "a\n  b\n    x\n  c\n"),
	})
}

func TestNormalForms(t *testing.T) {
	const composed, apart = "caf\u00E9", "cafe\u0301"
	check(t, plan.Options{}, []rule{
		onlyEdit("new lines take the file's", apart+"\n", composed+"\n", composed+"s\n", apart+"s\n"),
		onlyEdit("the other way", composed+"\n", apart+"\n", apart+"s\n", composed+"s\n"),
		onlyEdit("both in one file", apart+"\n"+composed+"!\na\n", composed+"\n"+composed+"!\na\n",
			composed+"\n"+composed+"!\nb\n", apart+"\n"+composed+"!\nb\n"),
		onlyEdit("Hangul", "\u1112\u1161\u11AB\na\n", "\uD55C\na\n", "\uD55C\nb\n", "\u1112\u1161\u11AB\nb\n"),
		{"inline", "x " + apart + "!\n", do{replace(composed, "bar")}, "x bar!\n", tolerated},
		{"part of a syllable", "x \uD55C\n", do{replace("x \uD558", "y")}, "", "no_match"},
		refusedEdit("an accent counts", composed+"\n", "cafe\n", "a\n"),
		refusedEdit("another accent", composed+"\n", "caf\u00E8\n", "a\n"),
	})
}

func TestDotsInBothHalves(t *testing.T) {
	const file = "a\nb\nc\nd\ne\n"
	check(t, plan.Options{}, []rule{
		onlyEdit("twice", file, "a\n...\nc\n  ...\ne\n", "A\n...\nc\nC\n  ...\n", "A\nb\nc\nC\nd\n"),
		onlyEdit("at the ends", file, "...\nc\n...\n", "...\nC\n...\n", "a\nb\nC\nd\ne\n"),
		onlyEdit("the order decides", "x\na\nb\nx\n", "a\n...\nx\n", "a\n...\ny\n", "x\na\nb\ny\n"),
		onlyEdit("no final newline", "a\nb", "a\n...\nb\n", "A\n...\n", "A"),
		{"inline", file, do{replace("a\n...\ne", "A\n...\nE")}, "A\nb\nc\nd\nE\n", tolerated},
		{"lines between keep their numbers", file, do{onLines("a\n...\ne\n", "A\nA\n...\nE\n"), deleteLines(3, 3)},
			"A\nA\nb\nd\nE\n", tolerated},
		{"dots of the file's own", "a\n...\nb\n", do{onLines("a\n...\nb\n", "c\n...\n")}, "c\n...\n", ""},
		{"two ends", "a\nx\nb\nx\n", do{onLines("a\n...\nx\n", "a\n...\ny\n")}, "", "ambiguous"},
		{"two starts", "a\na\nx\n", do{onLines("a\n...\nx\n", "b\n...\nx\n")}, "", "ambiguous"},
		refusedEdit("in one half", file, "a\n...\ne\n", "A\nE\n"),
		refusedEdit("out of order", file, "e\n...\na\n", "E\n...\nA\n"),
		refusedEdit("indented anew", file, "a\n...\ne\n", "a\n\t...\ne\n"),
		refusedEdit("new lines without a place", file, "a\n...\n", "a\n...\nz\n"),
	})
}

// Whatever the tier, a strict run and a recorded edit forgive nothing new, a resent
// edit does not land on a second copy, and a secret is not quoted.
func TestRulesHoldInEveryTier(t *testing.T) {
	for name, c := range map[string]struct{ copy, old, text string }{
		"normal forms": {"cafe\u0301 = 1\n", "caf\u00E9 = 1\n", "caf\u00E9 = 2\n"},
		"spaces":       {"a  = 1\n", "a = 1\n", "a = 2\n"},
		"blank lines":  {"a\n\nb = 1\n", "a\nb = 1\n", "a\nb = 2\n"},
		"uneven":       {"a\n  b = 1\n", "a\nb = 1\n", "a\nb = 2\n"},
		"line numbers": {"\ta = 1\n", "1 | a = 1\n", "1 | a = 2\n"},
		"dots":         {"a\nhunter2\nb = 1\n", "a\n...\nb = 1\n", "a\n...\nb = 2\n"},
	} {
		edit := onLines(c.old, c.text)
		recorded := with(edit, func(c *change.Change) { c.Recorded = true })
		check(t, plan.Options{Strict: true}, []rule{{name + ", strict", c.copy, do{edit}, "", "tolerant"}})
		check(t, plan.Options{}, []rule{{name + ", recorded", c.copy, do{recorded}, "", "no_match"}})
		if name != "dots" { // whose pieces match exactly, so that a second copy is ambiguous from the start
			made := strings.TrimPrefix(c.text, "1 | ")
			check(t, plan.Options{}, []rule{{name + ", resent", made + c.copy, do{edit}, "", "no_match"}})
		}
		_, verdict := fit(t, tree{"a.env": c.copy + "hunter2\n" + c.copy}, plan.Options{}, in("a.env", edit))
		if codes(verdict) != "ambiguous" || strings.Contains(verdict.Problems[0].Message, "\n") {
			t.Errorf("%s, in a secret: got %v", name, verdict.Problems)
		}
	}
}

package plan_test

import (
	"testing"

	"github.com/inlay/inlay/apply/plan"
)

func TestTiers(t *testing.T) {
	const ok = "(tolerant)"
	check(t, plan.Options{}, []rule{
		{"exact wins", "a \na\n", do{onLines("a\n", "b\n")}, "a \nb\n", ""},
		{"the first tier wins", "\ta\na \n", do{onLines("a\n", "b\n")}, "\ta\nb\n", ok},
		{"two places end the search", "a \na\t\n\ta\n", do{onLines("a\n", "b\n")}, "", "ambiguous"},
		{"kept lines keep their space", "a  \nb\n", do{onLines("a\nb\n", "a\nc\n")}, "a  \nc\n", ok},
		{"space after every line", "a\nb\n", do{onLines("a \nb \n", "a \nc \n")}, "a\nc\n", ok},
		{"space after a moved line", "a\nb\n", do{onLines("a \nb\n", "b\n\ta \n")}, "b\n\ta\n", ok},
		{"space after the only line left", "a\nb\n", do{replace("a\nb ", "b ")}, "b\n", ok},
		{"lost space stays on its line", "a \nb \n", do{replace("a\nb", "a\nb\nc")}, "a \nb \nc\n", ok},
		{"never by similarity", "one\ntwo\nthree\n", do{onLines("one\ntwa\nthree\n", "")}, "", "no_match"},
		{"invented marks", "say(\"a\")\n", do{onLines("say(“a”)\n", "say(“b”, ‘c’) — d\n")}, "say(\"b\", 'c') — d\n",
			ok},
		{"real marks stay", "“a” – b\nc\n", do{onLines("\"a\" - b\nc\n", "\"a\" - b\n“d”\n")}, "“a” – b\n“d”\n", ok},
		{"marks both real and invented", "f(\"a\")\n“b”\n", do{onLines("f(“a”)\n“b”\n", "f(“c”)\n“b”\n")}, "",
			"no_match"},
		{"marks that the file uses elsewhere", "“b”\nf(\"a\")\n", do{onLines("f(“a”)\n", "f(“c”)\n")}, "", "no_match"},
		{"marks within a line", "x = f(“a”) + 1\n", do{replace("f(\"a\")", "g()")}, "x = g() + 1\n", ok},
		{"entities", "a < b\n", do{replace("a &lt; b", "a &gt; b &amp;&amp; c")}, "a > b && c\n", ok},
		{"entities that are there", "a &lt; b\n", do{replace("&lt;", "&gt;")}, "a &gt; b\n", ""},
		{"entities and indentation", "\ta < b\n", do{onLines("a &lt; b\n", "c\nd\n")}, "\tc\n\td\n", ok},
	})
	check(t, plan.Options{Strict: true}, []rule{{"strict", "a \n", do{onLines("a\n", "b\n")}, "", "tolerant"}})
}

func TestReindentation(t *testing.T) {
	const ok = "(tolerant)"
	check(t, plan.Options{}, []rule{
		{"dropped", "    if a:\n        b\n", do{onLines("if a:\n    b\n", "if a:\n\n    if c:\n        b\n")},
			"    if a:\n\n        if c:\n            b\n", ok},
		{"added", "a\n  b\n", do{onLines("  a\n    b\n", "  a\n      c\n")}, "a\n    c\n", ok},
		{"a new line that is not off", "\t\ta,\n\t}\n", do{onLines("\ta,\n}\n", "\ta,\n\t\tb,\n}\n")}, "", "no_match"},
		{"left of the margin", "a\n", do{onLines("    a\n", "  b\n")}, "", "no_match"},
		{"uneven", "a\n  b\n", do{onLines("a\nb\n", "c\n")}, "", "no_match"},
		{"spaces for tabs", "\ta\n\t\tb\n", do{onLines("    a\n        b\n", "    a\n            c\n")},
			"\ta\n\t\t\tc\n", ok},
		{"tabs for spaces", "  a\n    b\n", do{onLines("\ta\n\t\tb\n", "\ta\n\t\t\tc\n")}, "  a\n      c\n", ok},
		{"dropped, with spaces for tabs", "\t\ta\n\t\t\tb\n", do{onLines("a\n  b\n", "a\n  b\n    c\n")},
			"\t\ta\n\t\t\tb\n\t\t\t\tc\n", ok},
		{"a depth reached in two ways", "\ta\n    b\n", do{onLines("    a\n    b\n", "    a\n    c\n    b\n")}, "",
			"no_match"},
		{"a space before a tab", " \ta\n", do{onLines("     a\n", "         b\n")}, "", "no_match"},
		{"no depth to go by", "a\nb\n  c\n", do{onLines("\ta\n", "\ta\n\t\tx\n")}, "", "no_match"},
		{"from the first word", "\ta \n\tb\n", do{replace("a\n\tb", "c\n\td")}, "\tc\n\td\n", ok},
		{"a block of one line", "\ta\n", do{block("a\n", "b\nc\n")}, "\tb\n\tc\n", ok},
		{"in a CRLF file", "\ta\r\n", do{onLines("a\n", "b\nc\n")}, "\tb\r\n\tc\r\n", ok},
		{"after other edits", "\ta\n\tb\n", do{onLines("a\n", "c\nd\n"), onLines("d\nb\n", "e\n")}, "\tc\n\te\n",
			ok + " " + ok},
	})
}

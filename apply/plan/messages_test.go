package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

const twins = `func a() error {
	if err != nil {
		return err
	}
	log("a")
}

func b() error {
	if err != nil {
		return err
	}
	log("b")
}
`

func TestMessages(t *testing.T) {
	const (
		missed  = "the search text is not in the file; copy it from the file exactly"
		nearest = "\nthe nearest block is this (· is a space, → a tab):"
		nameOne = "; include enough of the text around it to name one"
	)
	long := strings.Repeat("x", 300)
	for _, c := range []struct {
		name, file string
		change     change.Change
		want       string
	}{
		{"a wrong line", twins, onLines("func b() error {\n\tif err != nil {\n    return fail(err) \n", ""),
			missed + nearest + `
     8 | func b() error {
     9 | →if err != nil {
    10 | →→return err
 reply | ····return fail(err)·`},
		{"indentation set aside", twins, onLines("if err != nil {\nreturn err\n}\nlog(\"a\", 1)\n", ""),
			missed + nearest + `
     2 | →if err != nil {
     3 | →→return err
     4 | →}
     5 | →log("a")
 reply | log("a", 1)`},
		{"an invented line", twins, onLines("func b() error {\n\tcheck()\n\tif err != nil {\n\t\treturn err\n", ""),
			missed + nearest + `
     8 | func b() error {
 reply | →check()  (not in the file)
     9 | →if err != nil {
    10 | →→return err`},
		{"a line left out", twins, onLines("func b() error {\n\t\treturn err\n\t}\n\tlog(\"b\")\n", ""),
			missed + nearest + `
     8 | func b() error {
     9 | →if err != nil {  (not in the reply)
    10 | →→return err
    11 | →}
    12 | →log("b")`},
		{"a character without a look", "one two\n", replace("one\u200B two", ""), missed + nearest + `
     1 | one two
 reply | one<U+200B> two`},
		{"far along a line", long + "a\n", replace(long+"b", ""), missed + nearest + `
     1 | …` + long[:50] + `a
 reply | …` + long[:50] + "b"},
		{"nothing near", twins, replace("zzz", ""), missed},
		{"made before", twins, replace("zzz", `log("b")`),
			"the search text is not in the file; the new text is already there, at line 12, so this edit may " +
				"have been made before; copy it from the file exactly"},
		{"empty file", "", replace("a", "b"),
			"the search text is not in the file, which is empty; write the file whole"},
		{"hunks out of order", "a\nb\n",
			patch(change.Hunk{Old: "b\n", New: "c\n"}, change.Hunk{Old: "a\n", Place: change.First}),
			"hunk 2 of 2 is not in the file after line 2, but at line 1; give a file's hunks from top to bottom, " +
				"each under the right anchor line"},
		{"cannot be adjusted", "a\n", onLines("    a\n", "  b\n"),
			"the search text matches at line 1 with its indentation adjusted, but the new text cannot be " +
				"adjusted likewise for certain; give both halves with the file's own white space and marks"},
		{"told apart above", twins, onLines("if err != nil {\n", ""),
			"the search text fits in 2 places with its indentation adjusted, at lines 2, 9" + nameOne + `
line 2 is told apart by the line above it:
     1 | func a() error {
     2 | →if err != nil {
line 9 is told apart by the line above it:
     8 | func b() error {
     9 | →if err != nil {`},
		{"told apart on both sides", "a\nx\nb\na\nx\nc\nd\nx\nb\n", replace("x", ""),
			"the search text fits in 3 places, at lines 2, 5, 8" + nameOne + `
line 2 is told apart by the line above it and the line below:
     1 | a
     2 | x
     3 | b
line 5 is told apart by the line below it:
     5 | x
     6 | c
line 8 is told apart by the line above it:
     7 | d
     8 | x`},
		{"twice on a line", "f(a, a)\n", replace("a", ""), "the search text fits in 2 places, on line 1" + nameOne + `
line 1 is told apart by the rest of its line:
     1 | f(a, a)`},
		{"everywhere", strings.Repeat("a\n", 500), replace("a", ""),
			"the search text fits in 100 or more places, at lines 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, …" + nameOne},
		{"placeholder", "work()\n", write("# ... existing code ...\n"),
			"the line `# ... existing code ...` stands in for code that this change would remove; give that code " +
				"in full"},
		{"out of range", "a\n", insert(5, "b"),
			"there is no line 5 to insert at: the file has 1 line; give a line from 1 to 2"},
		{"not UTF-8", "\xe9", appendTo("é"),
			"the file is not valid UTF-8, so only ASCII edits are safe; convert the file, or name its encoding " +
				"in the change"},
		{"secret miss", "KEY=one\n", in("a.env", replace("KEY=two", "")), missed},
		{"secret twice", "A=one\nB=two\n", in("a.env", replace("=", "")),
			"the search text fits in 2 places, at lines 1, 2" + nameOne},
		{"secret placeholder", "A=one\n", in("a.env", write("# ... existing settings ...\n")),
			"a line of the new text stands in for code that this change would remove; give that code in full"},
	} {
		_, verdict := fit(t, tree{"f": c.file, "a.env": c.file}, plan.Options{}, c.change)
		if len(verdict.Problems) != 1 {
			t.Errorf("%s: got %v", c.name, verdict.Problems)
		} else if got := verdict.Problems[0].Message; got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestProblemHasItsPlaces(t *testing.T) {
	_, verdict := fit(t, tree{"f": twins}, plan.Options{}, prepend("package p\n"), in("./f", replace("return err", "")))
	if p := verdict.Problems[0]; p.Path != "f" || p.Line != 2 || !slices.Equal(p.Candidates, []int{4, 11}) {
		t.Errorf("got %+v", *p)
	}
}

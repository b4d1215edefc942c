package plan_test

import (
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func TestChangedFileTakesOnlySearches(t *testing.T) {
	const text = "a\nb\na\n"
	quoted := change.Change{Op: change.Delete, Old: text}
	numberedCopy := with(onLines("a\n", "A\n"), func(c *change.Change) { c.Start = 3 })
	check(t, plan.Options{Changed: func(path string) bool { return path == "f" }}, []rule{
		{"deleted lines", text, do{deleteLines(2, 2)}, "", "stale"},
		{"insert", text, do{insert(2, "x\n")}, "", "stale"},
		{"write", text, do{write("x\n")}, "", "stale"},
		{"delete", text, do{remove("f")}, "", "stale"},
		{"numbered copy", text, do{numberedCopy}, "", "stale"},
		{"numbered hunk", text, do{patch(change.Hunk{Old: "a\n", New: "A\n", Line: 3})}, "", "stale"},
		{"hunk without old lines", text, do{patch(change.Hunk{New: "x\n", Line: 2})}, "", "stale"},
		{"first copy", text, do{patch(change.Hunk{Old: "a\n", New: "A\n", Place: change.First})}, "", "stale"},
		{"moved first", text, do{rename("f", "g"), in("g", insert(2, "x\n"))}, "", "stale conflict"},

		{"search", text, do{replace("b", "B")}, "a\nB\na\n", ""},
		{"hunk with one place", text, do{patch(change.Hunk{Old: "b\n", New: "B\n", Line: 1})}, "a\nB\na\n", ""},
		{"anchored hunk", text, do{patch(change.Hunk{New: "x\n", Anchors: []string{"b"}})}, "a\nb\nx\na\n", ""},
		{"both ends", text, do{appendTo("z\n"), prepend("y\n")}, "y\n" + text + "z\n", ""},
		{"write of the same text", text, do{write(text), insert(1, "x\n")}, "x\n" + text, ""},
		{"delete that quotes the text", text, do{quoted}, "", ""},
		{"another file", text, do{in("g", write("1\n")), in("g", insert(1, "0\n"))}, text, ""},
	})
}

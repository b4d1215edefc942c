package plan_test

import (
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func TestCount(t *testing.T) {
	counted := func(count int, c change.Change) do {
		c.Count = count
		return do{c}
	}
	check(t, plan.Options{}, []rule{
		{"right", "a a\n", counted(2, replace("a", "b")), "b b\n", "(info)"},
		{"more in the file", "a a a\n", counted(2, replace("a", "b")), "", "ambiguous"},
		{"fewer in the file", "a\n", counted(2, every("a", "b")), "", "no_match"},
		{"one tolerant match is not two", "a \n", counted(2, onLines("a\n", "b\n")), "", "no_match"},
		{"one", "a \n", counted(1, onLines("a\n", "b\n")), "b\n", "(tolerant)"},
		{"one overrides every", "a a\n", counted(1, every("a", "b")), "", "ambiguous"},
		{
			"another count is no repeat", "a a\n",
			append(counted(2, replace("a", "b")), counted(3, replace("a", "b"))...), "", "no_match (info)",
		},
	})
	check(t, plan.Options{Unique: true}, []rule{{"unique", "a a\n", counted(2, replace("a", "b")), "", "ambiguous"}})
}

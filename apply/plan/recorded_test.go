package plan_test

import (
	"testing"
	"testing/fstest"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func TestARecordedChangeFollowsItsToolsRules(t *testing.T) {
	for name, test := range map[string]struct {
		before string
		change change.Change
		want   string
	}{
		"LF over CRLF":  {"\ufeffa\r\n", change.Change{Op: change.Write, Content: "a\n", Verbatim: true}, "a\n"},
		"CRLF over LF":  {"a\n", change.Change{Op: change.Write, Content: "a\r\nb\n", Verbatim: true}, "a\r\nb\n"},
		"takes newline": {"a\r\nb\r\nc", change.Change{Op: change.Replace, Old: "b", TakesNewline: true}, "a\r\nc"},
		"none to take":  {"a b c\n", change.Change{Op: change.Replace, Old: "b", TakesNewline: true}, "a  c\n"},
		"final newline": {"a\nb", change.Change{Op: change.Replace, Old: "a", New: "A", FinalNewline: true}, "A\nb\n"},
	} {
		test.change.Path = "f"
		test.change.Recorded = true
		planner := plan.New(plan.FS(fstest.MapFS{"f": {Data: []byte(test.before)}}), plan.Options{})
		verdict, _ := planner.Add(change.Event{Change: &test.change})
		steps, _, err := planner.Steps(false)
		if err != nil || len(steps) != 1 || steps[0].After.Text != test.want {
			t.Errorf("%s: got %+v, %v, %v", name, steps, verdict.Problems, err)
		}
	}
}

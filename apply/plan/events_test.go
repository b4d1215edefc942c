package plan_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func changeEvent(turn int, c change.Change) change.Event { return change.Event{Turn: turn, Change: &c} }

func voidEvent(turn, since int) change.Event {
	return change.Event{Turn: turn, Note: &change.Note{Code: change.Void, Since: since}}
}

// planEvents returns the steps and the standing verdict of a run.
func planEvents(t *testing.T, files plan.Tree, events ...change.Event) ([]plan.Step, plan.Verdict) {
	t.Helper()
	p := plan.New(files, plan.Options{})
	for _, e := range events {
		if _, err := p.Add(e); err != nil {
			t.Fatal(err)
		}
	}
	steps, _, err := p.Steps(false)
	if err != nil {
		t.Fatal(err)
	}
	return steps, p.Verdict()
}

func TestEventsThatAreNoChanges(t *testing.T) {
	p := plan.New(tree{}, plan.Options{})
	for _, e := range []change.Event{
		{}, {End: true}, {Proposal: &change.Proposal{}}, {Meta: &change.Meta{}},
		{Note: &change.Note{Code: change.Info}}, {Problem: &change.Problem{Code: change.Malformed}},
	} {
		if diff, verdict, err := p.Preview(e); diff != "" || codes(verdict) != "" || err != nil {
			t.Errorf("%+v gave %q, %v, %v", e, diff, verdict, err)
		}
	}
	if got := codes(p.Verdict()); got != "malformed (info)" {
		t.Errorf("the standing verdict is %q", got)
	}
}

func TestInputProblemLeavesItsFileOut(t *testing.T) {
	unread := change.Event{Problem: &change.Problem{Code: change.Malformed, Path: "./a"}}
	steps, _ := planEvents(t, tree{}, changeEvent(1, in("a", write("1"))), unread, changeEvent(1, in("b", write("2"))))
	if got := (tree{}).after(steps); !maps.Equal(got, tree{"b": "2"}) {
		t.Errorf("got %v", got)
	}
}

func TestVoidedEditsLeaveNoTrace(t *testing.T) {
	files := tree{"a": "x\r\ny\nz\n", "b": "x\n"}
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		name := func() string { return oneOf(r, "a", "a", "b", "c", "c/d") }
		var all, kept []change.Event
		for turn := 1; turn < 12; turn++ {
			c := oneOf(r, write("x\n"), appendTo("w\n"), insert(2, "v\n"), onLines("x \n", "u\nx\n"),
				remove(""), rename("", name()))
			events := []change.Event{changeEvent(turn, in(name(), c))}
			if r.IntN(2) == 0 {
				events = append(events, voidEvent(turn, turn-oneOf(r, 0, 0, 0, 1, 3)))
			}
			for _, e := range events {
				all = append(all, e)
				kept = change.Keep(kept, e)
			}
		}
		var standing []change.Event
		for _, e := range kept {
			if e.Change != nil {
				standing = append(standing, e)
			}
		}
		got, gotVerdict := planEvents(t, files, all...)
		want, wantVerdict := planEvents(t, files, standing...)
		sameProblems := fmt.Sprint(gotVerdict.Problems) == fmt.Sprint(wantVerdict.Problems)
		if !reflect.DeepEqual(got, want) || !sameProblems {
			t.Fatalf("seed %d:\ngot  %v %v\nwant %v %v", seed, got, gotVerdict.Problems, want, wantVerdict.Problems)
		}
	}
}

// Allocations stand for work here, since they do not depend on the machine's load.
func TestManyVoidsCostLinearWork(t *testing.T) {
	work := func(count int) float64 {
		var events []change.Event
		for i := range count {
			turn := 2*i + 1
			events = append(events,
				changeEvent(turn, in("f", replace(fmt.Sprint(i, ";"), fmt.Sprint(i+1, ";")))),
				changeEvent(turn+1, in("f", write("draft"))),
				voidEvent(turn+1, turn+1))
		}
		return testing.AllocsPerRun(1, func() {
			steps, _ := planEvents(t, tree{"f": "0;"}, events...)
			if len(steps) != 1 || steps[0].After.Text != fmt.Sprint(count, ";") {
				t.Fatalf("got %v", steps)
			}
		})
	}
	if few, many := work(200), work(2000); many > 12*few {
		t.Errorf("200 voids took %.0f allocations, and 2000 took %.0f", few, many)
	}
}

func TestProblemsCarryRemedies(t *testing.T) {
	for _, c := range []struct {
		opts    plan.Options
		changes do
		want    change.Remedy
	}{
		{plan.Options{}, do{write("# ... existing code ...\n")}, change.AllowPlaceholder},
		{plan.Options{}, do{appendTo("b\n"), appendTo("b\n")}, change.AllowRepeat},
		{plan.Options{}, do{remove("absent")}, change.NameRoot},
		{plan.Options{MaxFile: 8}, do{appendTo("more\n")}, change.RaiseMaxBlock},
		{plan.Options{MaxTotal: 2}, do{appendTo("more\n")}, change.RaiseMaxTotal},
	} {
		_, verdict := fit(t, tree{"f": "work()\n"}, c.opts, c.changes...)
		if len(verdict.Problems) != 1 || verdict.Problems[0].Remedy != c.want {
			t.Errorf("want one problem with the remedy %s, got %v", c.want, verdict.Problems)
		}
	}
}

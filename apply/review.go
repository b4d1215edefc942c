package apply

import (
	"slices"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

// A Preview is one change, as it would land after those accepted so far.
type Preview struct {
	Event         change.Event
	Number, Total int
	Diff          string
	// Verdict has problems if the change does not fit. To accept it then refuses the run.
	Verdict plan.Verdict
}

// A Decision answers a [Preview].
type Decision int

// The decisions.
const (
	Quit      Decision = iota // nothing of this run is applied, not even what was accepted, and no run follows
	Skip                      // this change is left out
	Accept                    // this change is kept
	AcceptAll                 // this change and all after it are kept
)

// review takes the changes that are not wanted out of the run, and fits the rest as a whole.
func (r *run) review() {
	if r.changes == 0 || r.unreadable && !r.Partial {
		return
	}
	all, preview, decision := r.events, Preview{Total: r.changes}, Accept
	skippedIn := map[string]int{} // the first turn that lost a change, by file
	r.events, r.fitting = nil, fitting{}
	for _, e := range all {
		if e.Change == nil || !r.ready() {
			r.events = append(r.events, e)
			continue
		}
		target, _ := r.target(e.Change) // the verdict has the error
		if preview.Diff, preview.Verdict, r.failure = r.planner.Preview(e); r.failure != nil {
			return
		}
		kept := e
		if turn, lost := skippedIn[target.Path]; lost && turn < e.Turn && countsLines(e.Change) {
			problem := change.Problemf(change.Conflict, "the line number counts on a change of an earlier turn that was skipped; skip this one too, or accept that one")
			problem.Pos, problem.Path = e.Pos, target.Path
			preview.Diff, preview.Verdict.Problems = "", []*change.Problem{problem}
			kept.Change, kept.Problem = nil, problem
		}
		if preview.Event, preview.Number = e, preview.Number+1; decision != AcceptAll {
			decision = r.Review(preview)
		}
		switch decision {
		case Accept, AcceptAll:
			r.events = append(r.events, kept)
		case Skip:
			if _, lost := skippedIn[target.Path]; !lost {
				skippedIn[target.Path] = e.Turn
			}
			e.Change, e.Note = nil, &change.Note{Code: change.Skipped, Path: e.Change.Path, Pos: e.Pos, Message: "left out this change, as asked"}
			r.skipped = true
			r.events = append(r.events, e)
			r.refit()
		default:
			r.quit = true
			e.Change, e.Problem = nil, &change.Problem{Code: change.Skipped, Pos: e.Pos, Message: "the review was ended here, so nothing is applied"}
			r.events = append(slices.DeleteFunc(r.events, func(e change.Event) bool { return e.Change != nil }), e)
			r.refit()
			return
		}
	}
	r.refit()
}

func countsLines(c *change.Change) bool { return c.Op == change.Insert || c.Op == change.DeleteLines }

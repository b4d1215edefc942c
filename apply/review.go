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

// A review asks [Options.Review] about each change of a reply.
type review struct {
	w *workspace
	// events are those so far, with a note in place of each skipped change. The draft has taken their changes.
	events []change.Event
	draft  *draft
	// skippedIn has, for each file, the first turn in which a change to it was skipped.
	skippedIn map[string]int
	acceptAll bool
	quit      bool
}

func newReview(w *workspace) *review {
	return &review{w: w, draft: w.newDraft(), skippedIn: map[string]int{}}
}

func (r *review) skipped() bool { return len(r.skippedIn) > 0 }

// plan reviews reply, and returns the plan of the changes that are wanted.
func (r *review) plan(reply *Reply) (*Plan, error) {
	preview := Preview{}
	for _, e := range reply.Events {
		if e.Change != nil {
			preview.Total++
		}
	}
	for _, e := range reply.Events {
		if e.Change == nil {
			r.events = append(r.events, e)
			continue
		}
		preview.Event = e
		preview.Number++
		if err := r.ask(preview); err != nil {
			return r.draft.finish(reply)
		}
		if r.quit {
			break
		}
	}
	return r.w.plan(reply.with(r.events))
}

// ask completes the preview of one change, and acts on the answer to it.
func (r *review) ask(preview Preview) error {
	e := preview.Event
	preview.Diff, preview.Verdict, r.draft.err = r.draft.planner.Preview(e)
	if r.draft.err != nil {
		return r.draft.err
	}
	path := r.w.target(e.Change).Path
	accepted := e
	if problem := r.lineConflict(e, path); problem != nil {
		preview.Diff = ""
		preview.Verdict.Problems = []*change.Problem{problem}
		accepted.Change = nil
		accepted.Problem = problem
	}
	decision := AcceptAll
	if !r.acceptAll {
		decision = r.w.opts.Review(preview)
	}
	switch decision {
	case Accept, AcceptAll:
		r.acceptAll = decision == AcceptAll
		r.events = append(r.events, accepted)
	case Skip:
		r.skip(e, path)
	default:
		r.stop(e)
	}
	return r.draft.err
}

// lineConflict returns a problem if e numbers the lines of a file that an earlier,
// skipped change would have moved.
func (r *review) lineConflict(e change.Event, path string) *change.Problem {
	turn, hasSkipped := r.skippedIn[path]
	countsLines := e.Change.Op == change.Insert || e.Change.Op == change.DeleteLines
	if !hasSkipped || turn >= e.Turn || !countsLines {
		return nil
	}
	problem := change.Problemf(change.Conflict,
		"the line number counts on a change of an earlier turn that was skipped; skip this one too, or accept that one")
	problem.Pos = e.Pos
	problem.CallID = e.CallID
	problem.Path = path
	return problem
}

// skip leaves out the change of e. The draft has taken it for its preview, and so starts over.
func (r *review) skip(e change.Event, path string) {
	if _, known := r.skippedIn[path]; !known {
		r.skippedIn[path] = e.Turn
	}
	e.Note = &change.Note{Code: change.Skipped, Path: e.Change.Path, Pos: e.Pos, Message: "left out this change, as asked"}
	e.Note.CallID = e.CallID
	e.Change = nil
	r.events = append(r.events, e)
	r.draft = r.w.newDraft()
	for _, e := range r.events {
		r.draft.add(e)
	}
}

// stop ends the review at e, and leaves out every change.
func (r *review) stop(e change.Event) {
	r.quit = true
	e.Change = nil
	e.Problem = &change.Problem{
		Code: change.Skipped, Pos: e.Pos, Message: "the review was ended here, so nothing is applied",
	}
	r.events = append(slices.DeleteFunc(r.events, isChange), e)
}

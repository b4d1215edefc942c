package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A run gathers the events of one transaction, and fits them as they come.
type run struct {
	*Options
	ctx     context.Context
	source  string
	folder  string // under Out
	wrapped bool   // it came in a stream or transcript

	events        []change.Event
	forRetry      []change.Event // the events before any review, less those that a partial run wrote
	skipped, quit bool           // in the review
	ended         bool           // its End has been read
	remarks       int            // bytes of proposals and notes
	surplus       int            // how many of them were left out
	guard         *guard.Guard
	saves         *saves
	failure       error
	fitting
}

// A fitting is the run's events, held against the tree as it was at one time.
type fitting struct {
	tree    plan.Tree
	planner *plan.Planner
	plan.Verdict
	changes    int
	unreadable bool // some problem lies in the input itself
}

func (r *run) take(e change.Event) {
	if e.End {
		r.ended = true
		return
	}
	if r.isSurplus(e) {
		r.surplus++
		return
	}
	var verdict plan.Verdict
	if r.events = change.Keep(r.events, e); e.Note != nil && e.Note.Code == change.Void {
		r.refit()
	} else {
		verdict = r.fit(e)
	}
	if r.OnEvent != nil {
		r.OnEvent(e, verdict)
	}
}

// maxRemarks bounds the bytes of a run's proposals and notes, which no limit of the input's does.
const maxRemarks = 16 << 20

func (r *run) isSurplus(e change.Event) bool {
	const overhead = 400
	switch {
	case e.Proposal != nil:
		r.remarks += overhead + len(e.Proposal.Command)
		for _, a := range e.Proposal.Attributes {
			r.remarks += len(a.Name) + len(a.Value)
		}
	case e.Meta != nil:
		r.remarks += overhead + len(e.Meta.Summary) + len(e.Meta.FollowUp)
	case e.Note != nil && e.Note.Code != change.Void:
		r.remarks += overhead + len(e.Note.Message)
	default:
		return false
	}
	return r.remarks > maxRemarks
}

// cutShort reports whether reading stopped before the run's end, so that any file may lack changes.
func (r *run) cutShort() bool { return !r.ended || slices.ContainsFunc(r.Problems, overflows) }

func overflows(p *change.Problem) bool { return p.Code == change.TooLarge && p.Path == "" }

func (r *run) doomed() bool { return len(r.Problems) > 0 || r.failure != nil }

func (r *run) fit(e change.Event) (verdict plan.Verdict) {
	switch {
	case e.Note != nil:
		r.Notes = append(r.Notes, e.Note)
	case e.Problem != nil:
		if r.Problems, r.unreadable = append(r.Problems, e.Problem), true; r.Partial && r.ready() {
			r.planner.Refuse(e.Problem.Path)
		}
	case e.Change != nil && r.ready():
		r.changes++
		verdict, r.failure = r.planner.Add(e)
		r.Problems, r.Notes = append(r.Problems, verdict.Problems...), append(r.Notes, verdict.Notes...)
	}
	return verdict
}

// refit starts over, on the tree as it is now.
func (r *run) refit() {
	r.fitting = fitting{}
	for _, e := range r.events {
		r.fit(e)
	}
}

// ready makes sure of a planner, and reports false once the run has failed.
func (r *run) ready() bool {
	if r.Tree == nil && r.guard == nil && r.failure == nil {
		if r.guard, r.failure = guard.Open(r.Options.guard()); r.failure == nil && !r.independent() {
			r.failure = r.guard.Recover(r.ctx)
		}
	}
	if r.planner == nil && r.failure == nil {
		if r.Tree != nil {
			r.tree = plan.FS(r.Tree)
		} else {
			r.tree = guardedTree{r.guard, map[string]guard.File{}, r.saves}
		}
		opts := r.plan()
		opts.Changed = r.saves.has
		r.planner = plan.New(r.tree, opts)
	}
	return r.failure == nil
}

// finish decides the run, and carries that out.
func (r *run) finish() *Report {
	if r.forRetry = r.events; r.Review != nil && r.failure == nil && r.ctx.Err() == nil && !r.cutShort() {
		r.review()
	}
	report := &Report{Source: r.source, Files: []File{}, Proposals: []*change.Proposal{}, noFeedback: r.quit, noLines: r.wrapped}
	if r.failure = cmp.Or(r.ctx.Err(), r.failure); r.failure == nil {
		(&landing{run: r, report: report}).land()
	}
	for _, e := range r.events {
		if e.Proposal != nil {
			report.Proposals = append(report.Proposals, e.Proposal)
		} else if e.Meta != nil {
			report.FollowUp = cmp.Or(e.Meta.FollowUp, report.FollowUp)
		}
	}
	if r.failure != nil {
		if r.failure == r.ctx.Err() { //nolint:errorlint // a wrapped one says for itself what is left to do
			r.Problems, r.failure = nil, fmt.Errorf("the run was interrupted, and changed nothing: %w", r.failure)
		}
		report.Status, report.Error, report.failure = Failed, r.failure.Error(), r.failure
	}
	if r.surplus > 0 {
		r.inform("", "%d more proposals and notes are left out of this report; inlay parse prints them all", r.surplus)
	}
	report.Problems, report.Notes = append([]*change.Problem{}, r.Problems...), append([]*change.Note{}, r.Notes...)
	if r.guard != nil {
		_ = r.guard.Close() // it only holds a folder open
	}
	return report
}

func (r *run) inform(path, format string, args ...any) {
	r.Notes = append(r.Notes, &change.Note{Code: change.Info, Path: path, Message: fmt.Sprintf(format, args...)})
}

// comment prefers what the reply says of itself to what its first change does.
func (r *run) comment() string {
	var reply, first string
	for _, e := range r.events {
		if e.Meta != nil {
			reply = cmp.Or(reply, e.Meta.Summary)
		} else if e.Change != nil {
			first = cmp.Or(first, e.Change.Summary)
		}
	}
	return cmp.Or(r.Message, reply, first, "apply a model's edits")
}

package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A Plan is what a reply would do to the tree as it was when the plan was made.
// It holds no lock and no open file, so it may be kept, or simply dropped. It is
// not safe for concurrent use.
type Plan struct {
	reply   *Reply
	opts    *Options
	outside *outsideChanges
	// seen has the files that planning read, to tell later whether the plan is outdated.
	seen map[string]guard.File

	steps    []plan.Step
	problems []*change.Problem
	notes    []*change.Note
	// files returns the steps as a report lists them. Counting their lines takes a while.
	files func() []File
	// key identifies the reply's changes, so that a later run can tell that they
	// are in place. It is "" if the plan does not make them all.
	key string
}

// NewPlan is the second stage: it fits a reply to the tree, and changes nothing.
// A reply that does not fit still has a plan, whose report lists the problems.
// An error means that opts are wrong, or that the tree cannot be read.
//
// The options that belong to a batch or a live stream are not used: FailFast,
// KeepGoing, KeepRefused, Tee, Review and OnEvent.
func NewPlan(reply *Reply, opts Options) (*Plan, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	began := reply.began
	if began.IsZero() {
		began = time.Now()
	}
	w, err := openWorkspace(&opts, newOutsideChanges(began))
	if err != nil {
		return nil, err
	}
	defer w.close()
	p, err := w.plan(reply.with(slices.Clone(reply.Events)))
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Steps returns each file that the plan names, with its bytes before and after.
// A plan that is refused has none.
func (p *Plan) Steps() []plan.Step {
	if p.isRefused() {
		return nil
	}
	return slices.Clone(p.steps)
}

// Report describes the plan as it was made, in the form of a dry run's report: its
// files, its diff, and its problems, those with the repository included.
func (p *Plan) Report() *Report {
	w, err := openWorkspace(p.opts, p.outside)
	if err != nil {
		return p.failed(err)
	}
	defer w.close()
	return w.dryRun(p)
}

// Commit is the third stage: it writes the plan, all of it or none. If a file has
// changed since the plan was made, the reply is fitted again under the lock, and
// a change that counted on the old file is refused as stale. The report is never
// nil, and the error is its [Report.Err].
//
// With DryRun or Tree it writes nothing, and with Out it writes to a new folder.
func (p *Plan) Commit(ctx context.Context) (*Report, error) {
	w, err := openWorkspace(p.opts, p.outside)
	if err != nil {
		return p.failed(err), err
	}
	defer w.close()
	if err := w.recover(ctx); err != nil {
		return p.failed(err), err
	}
	report := w.execute(ctx, p, outFolders{}.next(p.opts.Out, p.reply.Source))
	return report, report.Err()
}

// setSteps gives p its steps.
func (p *Plan) setSteps(steps []plan.Step) {
	p.steps = steps
	p.files = sync.OnceValue(func() []File { return filesOf(steps) })
}

// writes reports whether some file would change.
func (p *Plan) writes() bool { return len(p.changedPaths()) > 0 }

func (p *Plan) changedPaths() []string {
	var paths []string
	for _, s := range p.steps {
		if s.Action != plan.Unchanged {
			paths = append(paths, s.Path)
		}
	}
	return paths
}

// isEmpty reports whether the reply holds no change, or only quotations.
func (p *Plan) isEmpty() bool {
	onlyQuotes := len(p.steps) == 0 && len(p.problems) == 0 && !p.reply.hasCertainChange()
	return onlyQuotes || !p.reply.hasChange()
}

// isRefused reports whether problems keep all of the plan from being written.
func (p *Plan) isRefused() bool {
	if len(p.problems) == 0 {
		return false
	}
	return !p.opts.Partial || !p.writes()
}

// refusedFor returns a copy of p that has more problems, and no steps.
func (p *Plan) refusedFor(problems ...*change.Problem) *Plan {
	refused := *p
	refused.problems = slices.Concat(p.problems, problems)
	refused.setSteps(nil)
	return &refused
}

// problemsIn returns the guard's refusals in err, each with the place of its
// file's first change. It returns nil for any other error.
func (p *Plan) problemsIn(err error) []*change.Problem {
	refusals, _ := errors.AsType[guard.Refusals](err)
	if len(refusals) == 0 {
		return nil
	}
	places := map[string]change.Pos{}
	callIDs := map[string]string{}
	for _, s := range p.steps {
		places[s.Path] = s.Pos
		callIDs[s.Path] = s.CallID
	}
	problems := make([]*change.Problem, len(refusals))
	for i, refusal := range refusals {
		problems[i] = problemOf(refusal)
		problems[i].Pos = places[refusal.Path]
		problems[i].CallID = callIDs[refusal.Path]
		problems[i].ForUser = true // the paths were admitted in planning, so this is about the repository
	}
	return problems
}

// edits returns the steps as the guard takes them.
func (p *Plan) edits() []guard.Edit {
	edits := make([]guard.Edit, len(p.steps))
	for i, s := range p.steps {
		edits[i] = guard.Edit{
			Path:    s.Path,
			Before:  guard.File(s.Before),
			After:   guard.File(s.After),
			From:    s.From,
			Private: s.Secret || s.Backup,
		}
	}
	return edits
}

func infof(path, format string, args ...any) *change.Note {
	return &change.Note{Code: change.Info, Path: path, Message: fmt.Sprintf(format, args...)}
}

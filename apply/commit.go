package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// execute is the third stage, in the form that the options ask for. The folder is for an export.
func (w *workspace) execute(ctx context.Context, p *Plan, folder string) *Report {
	if err := ctx.Err(); err != nil {
		return p.failed(err)
	}
	if p.isEmpty() || p.reply.isCutShort() {
		return p.report()
	}
	// A run that will not take the lock must check here that its plan is still current.
	if w.opts.keepsRootUnchanged() || !p.writes() || len(p.problems) > 0 {
		var err error
		p, err = w.refresh(p)
		if err != nil {
			return p.failed(err)
		}
	}
	switch {
	case w.opts.isDryRun():
		return w.dryRun(p)
	case w.opts.Out != "":
		return w.export(p, folder)
	case len(p.problems) > 0 && !w.opts.Partial:
		return w.refuse(p)
	}
	return w.commit(ctx, p)
}

// refuse reports a plan that has problems, along with any that the guard would add.
func (w *workspace) refuse(p *Plan) *Report {
	p, _, err := w.checkWithGuard(p)
	if err != nil {
		return p.failed(err)
	}
	return p.report()
}

// commit writes p to the root, and runs the user's check on the result.
func (w *workspace) commit(ctx context.Context, p *Plan) *Report {
	p, outcome, err := w.write(ctx, p)
	if err != nil {
		return p.failed(err)
	}
	report := p.report()
	report.addNotices(outcome.Notices)
	if outcome.Session != nil {
		report.Session = outcome.Session
		report.Undo = w.guard.Command("undo", outcome.Session.ID)
	}
	if report.Status == Partial {
		report.inPlace = someInPlace
	}
	if w.opts.Check != nil && report.Status != Refused {
		w.check(ctx, p.reply, report)
	}
	return report
}

// write takes the lock and writes p. If a file has changed since p was made, it
// plans again and writes that, with the lock still held, so that no other run can
// outdate the plan twice. It returns the plan that was written or refused.
func (w *workspace) write(ctx context.Context, p *Plan) (*Plan, guard.Outcome, error) {
	var outcome guard.Outcome
	if !p.writes() {
		return p, outcome, nil
	}
	lock, err := w.guard.Lock(ctx)
	if problems := p.problemsIn(err); problems != nil {
		return p.refusedFor(problems...), outcome, nil
	}
	if err != nil {
		return p, outcome, err
	}
	defer lock.Unlock()

	writeLocked := func(p *Plan) (err error) {
		if p.isRefused() {
			return nil
		}
		go p.files() // the lines are counted while the disk is waited for
		outcome, err = lock.Write(ctx, w.guardBatch(p))
		return err
	}
	final, err := w.submit(p, writeLocked)
	if err != nil || !final.isRefused() || !w.isOutdated(p) {
		return final, outcome, err
	}
	fresh, err := w.plan(p.reply)
	if err != nil {
		return fresh, outcome, err
	}
	final, err = w.submit(fresh, writeLocked)
	return final, outcome, err
}

func (w *workspace) guardBatch(p *Plan) guard.Batch {
	comment := cmp.Or(w.opts.Message, p.reply.summary(), describeSteps(p.steps))
	return guard.Batch{Policy: w.opts.policy(), Edits: p.edits(), Comment: comment, Run: p.key}
}

// describeSteps names a session after its files, as in "edit a.go, b.go, c.go and 2 more".
func describeSteps(steps []plan.Step) string {
	const named = 3
	verbs := map[plan.Action]string{plan.Created: "create", plan.Deleted: "delete", plan.Renamed: "rename to"}
	var paths []string
	verb := ""
	for _, s := range steps {
		if s.Action == plan.Unchanged || s.Folded || s.Backup {
			continue
		}
		if paths != nil && verb != verbs[s.Action] {
			verb = ""
		} else {
			verb = verbs[s.Action]
		}
		paths = append(paths, s.Path)
	}
	text := cmp.Or(verb, "edit") + " " + strings.Join(paths[:min(len(paths), named)], ", ")
	if more := len(paths) - named; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// checkWithGuard makes the guard's checks of p without a write. It returns the plan with
// their problems, and what a write would tell.
func (w *workspace) checkWithGuard(p *Plan) (*Plan, []guard.Notice, error) {
	var notices []guard.Notice
	checked, err := w.submit(p, func(p *Plan) (err error) {
		notices, err = w.guard.Check(w.opts.policy(), p.changedPaths())
		return err
	})
	return checked, notices, err
}

// submit calls toGuard, which hands a plan to the guard, and returns the plan with
// the guard's refusals as problems. A partial run can do without the files that
// have staged changes, so then the rest is submitted again.
func (w *workspace) submit(p *Plan, toGuard func(*Plan) error) (*Plan, error) {
	for {
		err := toGuard(p)
		problems := p.problemsIn(err)
		if problems == nil {
			return p, err
		}
		isOther := func(problem *change.Problem) bool { return problem.Code != change.Staged }
		if !w.opts.Partial || slices.ContainsFunc(problems, isOther) {
			return p.refusedFor(problems...), nil
		}
		events := slices.Clone(p.reply.Events)
		for _, problem := range problems {
			events = append(events, change.Event{Problem: problem})
		}
		rest, err := w.plan(p.reply.with(events))
		if err != nil {
			return rest, err
		}
		if len(rest.steps) >= len(p.steps) {
			return p.refusedFor(problems...), nil
		}
		p = rest
	}
}

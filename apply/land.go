package apply

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A landing takes a run that has been read to its status.
type landing struct {
	*run
	report *Report
	steps  []plan.Step
	files  func() []File // of the steps as they were last decided
	// key identifies the run's changes; it is "" if an earlier run of them does not count.
	key string
}

func (l *landing) land() {
	if l.changes == 0 || l.overflowed() && !l.Partial {
		if l.report.Status = Empty; l.doomed() {
			l.report.Status = Refused
		} else if slices.ContainsFunc(l.Notes, func(n *change.Note) bool { return n.Message == skippedInReview }) {
			l.report.Status = Unchanged
		}
		return
	}
	if l.guard != nil && l.Out == "" && !l.AllowRepeat && !l.unreadable {
		l.key = l.identity()
	}
	l.decide()
	// The guard looks again only at a run that it is to write.
	if tree, ok := l.tree.(guardedTree); ok && l.failure == nil && (!l.writes() || l.doomed() || l.independent()) && tree.changed() {
		l.refit()
		l.decide()
	}
	switch {
	case l.failure != nil:
	case l.Tree != nil:
		l.preview("")
	case l.DryRun:
		_, prefix := l.guard.Repository()
		if l.askGuard(); l.guard.Interrupted() {
			l.inform("", "another run is writing here, or died while it was; a real run would first wait for it, or roll it back")
		}
		go l.files()
		l.preview(prefix)
	case l.Out != "":
		l.export()
	case l.doomed() && !l.Partial:
		l.askGuard()
	default:
		l.write()
	}
	l.conclude()
}

// identity is equal for two runs that ask for the same edits to the same paths.
func (l *landing) identity() string {
	sum := sha256.New()
	_, _ = fmt.Fprint(sum, l.Read.ByteExact)
	for _, e := range l.events {
		if e.Change != nil {
			id := e.Change.ID()
			sum.Write(append(id[:], e.Change.Path+"\x00"...))
		}
	}
	return string(sum.Sum(nil))
}

// decide turns the fitting into steps.
func (l *landing) decide() {
	defer func() {
		steps := l.steps
		l.files = sync.OnceValue(func() []File { return filesOf(steps) })
	}()
	if l.steps = nil; l.failure != nil || l.inPlace() {
		return
	}
	partial := l.Partial && l.doomed()
	steps, verdict, err := l.planner.Steps(partial)
	if l.Partial && !partial && len(verdict.Problems) > 0 && err == nil {
		steps, verdict, err = l.planner.Steps(true)
	}
	l.steps, l.Problems, l.failure = steps, append(l.Problems, verdict.Problems...), err
}

// inPlace makes the run a no-op if an earlier one made the same changes, and they still stand.
func (l *landing) inPlace() bool {
	if l.key == "" {
		return false
	}
	id, paths := l.guard.InPlace(l.key)
	if id == "" {
		return false
	}
	l.Verdict = plan.Verdict{}
	l.inform("", "session %s made these very changes, and they are still in place; --allow repeat makes them again", id)
	for _, path := range paths {
		l.steps = append(l.steps, plan.Step{Target: plan.Target{Path: path}, Action: plan.Unchanged})
	}
	return true
}

func (l *landing) writes() bool {
	return slices.ContainsFunc(l.steps, func(s plan.Step) bool { return s.Action != plan.Unchanged })
}

func (l *landing) refusedWhole() bool { return l.doomed() && (!l.Partial || !l.writes()) }

func (l *landing) edits() []guard.Edit {
	edits := make([]guard.Edit, len(l.steps))
	for i, s := range l.steps {
		edits[i] = guard.Edit{Path: s.Path, Before: guard.File(s.Before), After: guard.File(s.After), From: s.From, Private: s.Secret || s.Backup}
	}
	return edits
}

func (l *landing) policy() guard.Policy {
	return guard.Policy{Commit: l.Commit, AllowStaged: l.AllowStaged}
}

// askGuard gets the guard's verdict without a write, so that every problem is reported at once.
func (l *landing) askGuard() {
	var changed []string
	for _, s := range l.steps {
		if s.Action != plan.Unchanged {
			changed = append(changed, s.Path)
		}
	}
	notices, err := l.guard.Check(l.policy(), changed)
	if l.spare(err) {
		l.askGuard()
	} else if l.hear(err); !l.refusedWhole() {
		l.tell(notices)
	}
}

// spare takes the files that the guard refused out of a partial run, and reports
// whether the rest is worth another try.
func (l *landing) spare(err error) bool {
	refusals, _ := errors.AsType[guard.Refusals](err)
	if !l.Partial || len(refusals) == 0 || slices.ContainsFunc(refusals, func(r guard.Refusal) bool { return r.Code != guard.Staged }) {
		return false
	}
	before := len(l.steps)
	for _, p := range l.located(refusals) {
		l.events = append(l.events, change.Event{Problem: p})
	}
	l.key = ""
	l.refit()
	l.decide()
	return l.failure == nil && len(l.steps) < before
}

// hear takes an error of the guard's as problems, or else as the run's failure.
func (l *landing) hear(err error) {
	if refusals, ok := errors.AsType[guard.Refusals](err); ok {
		l.Problems, l.steps = append(l.Problems, l.located(refusals)...), nil
	} else {
		l.failure = cmp.Or(l.failure, err)
	}
}

// located gives each refusal the place of its file's first change.
func (l *landing) located(refusals guard.Refusals) []*change.Problem {
	places := map[string]change.Pos{}
	for _, s := range l.steps {
		places[s.Path] = s.Pos
	}
	problems := make([]*change.Problem, len(refusals))
	for i, refusal := range refusals {
		problems[i] = problemOf(refusal)
		problems[i].Pos = places[refusal.Path]
	}
	return problems
}

func (l *landing) tell(notices []guard.Notice) {
	for _, n := range notices {
		l.inform(n.Path, "%s", n.Message)
	}
}

func (l *landing) preview(prefix string) {
	if l.refusedWhole() {
		return
	}
	var diff strings.Builder
	for i := range l.steps {
		diff.WriteString(l.steps[i].Patch(prefix))
	}
	l.report.Diff = diff.String()
}

func (l *landing) export() {
	if l.refusedWhole() {
		return
	}
	if l.hear(guard.Export(l.folder, l.edits())); l.steps != nil {
		l.report.Folder = l.folder
	}
}

func (l *landing) write() {
	batch := guard.Batch{Policy: l.policy(), Edits: l.edits(), Comment: l.comment(), Run: l.key}
	if l.Partial && l.doomed() {
		batch.Run = ""
	}
	batch.Refit = func() ([]guard.Edit, error) {
		l.refit()
		// A batch that was whole keeps its key, so it must not land in part.
		if l.decide(); l.doomed() && (!l.Partial || batch.Run != "") {
			l.steps = nil
		}
		return l.edits(), l.failure
	}
	go l.files() // lines are counted while the disk is waited for
	outcome, err := l.guard.Write(l.ctx, batch)
	if l.spare(err) {
		l.write()
		return
	}
	l.hear(err)
	l.tell(outcome.Notices)
	if l.report.Session = outcome.Session; outcome.Session != nil {
		l.report.Undo = l.guard.Command("undo", outcome.Session.ID)
	}
	if l.Check != nil && l.failure == nil && !l.refusedWhole() {
		l.check()
	}
}

func (l *landing) check() {
	output, err := l.Check(l.ctx)
	if err == nil {
		return
	}
	if !slices.ContainsFunc(l.steps, func(s plan.Step) bool { return s.Secret }) {
		l.report.CheckOutput = output
	}
	problem := change.Problemf(change.CheckFailed, "the check failed (%v); mend what it reports", err)
	if session := l.report.Session; session != nil {
		undone, err := l.guard.Undo(context.WithoutCancel(l.ctx), session.ID, true)
		if err != nil {
			l.failure = fmt.Errorf("the check failed, and the edits are still in place: %w; take them back with %s --force", err, l.report.Undo)
			return
		}
		l.report.Session, l.report.Undo = undone.Session, ""
		problem.Message += "; the edits were undone, and " + l.guard.Command("redo", session.ID) + " brings them back"
		if undone.Saved != "" {
			l.inform("", "the check had changed files of the run; session %s holds its versions", undone.Saved)
		}
	}
	l.Problems, l.steps = append(l.Problems, problem), nil
}

func (l *landing) conclude() {
	switch {
	case l.failure != nil:
		return
	case l.refusedWhole():
		l.report.Status = Refused
		return
	case l.doomed():
		l.report.Status = Partial
	case l.DryRun || l.Tree != nil:
		l.report.Status = Planned
	case l.writes():
		l.report.Status = Applied
	default:
		l.report.Status = Unchanged
	}
	l.report.Files = l.files()
}

func filesOf(steps []plan.Step) []File {
	files := []File{}
	for i := range steps {
		if s := &steps[i]; !s.Folded {
			f := File{Path: s.Path, Action: s.Action}
			if f.Added, f.Removed = s.Count(); s.Action == plan.Renamed {
				f.From = s.From
			}
			files = append(files, f)
		}
	}
	return files
}

package apply

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/inlay/inlay/apply/plan"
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
	if l.changes == 0 || l.cutShort() {
		if l.report.Status = Empty; l.doomed() {
			l.report.Status = Refused
		} else if l.skipped {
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
	if tree, ok := l.tree.(guardedTree); ok { // a link may lead elsewhere by now
		_, _ = fmt.Fprintf(sum, "%v %q", l.Read.ByteExact, slices.Sorted(maps.Keys(tree.seen)))
	}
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

func (l *landing) conclude() {
	switch {
	case l.failure != nil:
		return
	case l.refusedWhole():
		l.report.Status = Refused
		return
	case l.doomed():
		l.report.Status, l.report.someInPlace = Partial, !l.independent()
		l.dropWrittenFromRetry()
	case l.DryRun || l.Tree != nil:
		l.report.Status = Planned
	case l.writes():
		l.report.Status = Applied
	default:
		l.report.Status = Unchanged
	}
	l.report.Files = l.files()
}

func (l *landing) dropWrittenFromRetry() {
	done := map[string]bool{}
	for _, s := range l.steps {
		done[s.Path] = true
	}
	accepted := map[*change.Change]bool{} // a change skipped in the review was not written
	for _, e := range l.events {
		accepted[e.Change] = e.Change != nil
	}
	l.forRetry = slices.DeleteFunc(slices.Clone(l.forRetry), func(e change.Event) bool {
		if !accepted[e.Change] {
			return false
		}
		target, err := l.target(e.Change)
		return err == nil && done[target.Path]
	})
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

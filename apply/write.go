package apply

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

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
	go l.files() // lines are counted while the diff is made
	var diff strings.Builder
	for i := range l.steps {
		start := diff.Len()
		diff.WriteString(l.steps[i].Patch(prefix))
		if l.steps[i].Secret && diff.Len() > start {
			l.report.secrets = append(l.report.secrets, secretPatch{l.steps[i].Path, start, diff.Len()})
		}
	}
	l.report.Diff = diff.String()
}

func (l *landing) export() {
	if l.refusedWhole() {
		return
	}
	if l.hear(l.guard.Export(l.folder, l.edits())); l.steps != nil {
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

package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

// check runs the user's check, and takes the run back if that fails.
func (l *landing) check() {
	output, err := l.Check(l.ctx)
	if err == nil {
		l.amend()
		return
	}
	problem := change.Problemf(change.CheckFailed, "the check failed (%v); mend what it reports", err)
	if output != "" && (l.namesSecret() || l.guard.QuotesSecret(output)) {
		l.inform("", "the check's output is left out of the report and the feedback, since it may quote a secret file")
	} else {
		l.report.CheckOutput = output
	}
	if session := l.report.Session; session == nil {
		problem.Message += "; the files were as the reply wants them before this run, so nothing was undone"
		l.report.allInPlace = true
	} else if undone, err := l.guard.UndoAnyway(context.WithoutCancel(l.ctx), session.ID); err != nil {
		l.failure = fmt.Errorf("the check failed, and the edits cannot be undone (%v); deal with that, and then run %s", err, l.report.Undo) //nolint:errorlint // this is no mere refusal
		return
	} else {
		l.report.Session, l.report.Undo = undone.Session, ""
		problem.Message += "; the edits were undone, and " + l.guard.Command("redo", session.ID) + " brings them back"
		l.tell(undone.Notices)
		if undone.Saved != "" {
			l.inform("", "what was overwritten is saved: %s brings it back, along with the edits", l.guard.Command("undo", undone.Saved))
		}
	}
	l.Problems, l.steps, l.failure = append(l.Problems, problem), nil, l.ctx.Err()
}

// amend adds to the session what a passing check has done to its files.
func (l *landing) amend() {
	if l.report.Session == nil {
		return
	}
	amended, err := l.guard.Amend(context.WithoutCancel(l.ctx), l.report.Session.ID)
	if err != nil {
		l.inform("", "what the check did to the run's files could not join the session, so an undo may need --force: %v", err)
		return
	}
	l.report.Session = amended.Session
	for _, path := range amended.Files {
		l.inform(path, "the file changed during the check; that is now part of the session")
	}
}

// namesSecret reports whether the reply names a secret file.
func (l *landing) namesSecret() bool {
	return slices.ContainsFunc(l.events, func(e change.Event) bool {
		if e.Change == nil {
			return false
		}
		target, _ := l.target(e.Change) // a refused path is no secret
		return target.Secret
	})
}

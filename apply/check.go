package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

// check runs the user's check on a reply that is in place, and brings its report up to date.
func (w *workspace) check(ctx context.Context, reply *Reply, report *Report) {
	output, err := w.opts.Check(ctx)
	// From here on the session has to be settled, even if the run is cancelled.
	settling := context.WithoutCancel(ctx)
	if err == nil {
		w.amend(settling, report)
		return
	}
	if output != "" && (w.namesSecret(reply) || w.guard.QuotesSecret(output)) {
		report.inform("", "the check's output is left out of the report and the feedback, since it may quote a secret file")
	} else {
		report.CheckOutput = output
	}
	if err := w.takeBack(settling, report); err != nil {
		report.fail(err)
		return
	}
	problem := change.Problemf(change.CheckFailed, "the check failed (%v); mend what it reports", err)
	report.Status = Refused
	report.Files = []File{}
	report.Problems = append(report.Problems, problem)
	if err := ctx.Err(); err != nil {
		report.fail(err)
	}
}

// takeBack undoes the report's session after a failed check, and says what became of the edits.
func (w *workspace) takeBack(ctx context.Context, report *Report) error {
	if report.Session == nil {
		report.inPlace = allInPlace
		report.inform("", "the files were as the reply wants them before this run, so nothing was undone")
		return nil
	}
	undone, err := w.guard.UndoAnyway(ctx, report.Session.ID)
	if err != nil {
		//nolint:errorlint // the edits are in place, so this must not pass for a refusal
		return fmt.Errorf("the check failed, and the edits cannot be undone (%v); deal with that, and then run %s",
			err, report.Undo)
	}
	report.Session = undone.Session
	report.Undo = ""
	report.inPlace = w.opts.inPlaceAfterRefusal()
	report.inform("", "the edits were undone, and %s brings them back", w.guard.Command("redo", undone.Session.ID))
	report.addNotices(undone.Notices)
	if undone.Saved != "" {
		report.inform("", "what was overwritten is saved: %s brings it back, along with the edits",
			w.guard.Command("undo", undone.Saved))
	}
	return nil
}

// amend adds to the session what a passing check has done to its files.
func (w *workspace) amend(ctx context.Context, report *Report) {
	if report.Session == nil {
		return
	}
	amended, err := w.guard.Amend(ctx, report.Session.ID)
	if err != nil {
		report.inform("", "what the check did to the run's files could not join the session, "+
			"so an undo may have to be forced: %v", err)
		return
	}
	report.Session = amended.Session
	for _, path := range amended.Files {
		report.inform(path, "the file changed during the check; that is now part of the session")
	}
}

// namesSecret reports whether the reply names a secret file.
func (w *workspace) namesSecret(reply *Reply) bool {
	return slices.ContainsFunc(reply.Events, func(e change.Event) bool {
		return e.Change != nil && w.target(e.Change).Secret
	})
}

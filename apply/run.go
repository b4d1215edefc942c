package apply

import (
	"context"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

// A run takes one reply through the three stages. The first two overlap: each
// event goes into the reply and into the draft of its plan as soon as it is read.
type run struct {
	opts   *Options
	reply  *Reply
	folder string // for an export

	// w and draft are set by open. If that fails, err says why.
	w     *workspace
	draft *draft
	err   error
}

// A result is how a run ended.
type result struct {
	report *Report
	// unapplied are the events that a retry of the run would need.
	unapplied []change.Event
	// skipped and quit are answers that a review was given.
	skipped, quit bool
}

// open makes the run ready to plan. A real run first rolls back any that was
// interrupted, so that it does not plan against a tree that is half written.
func (r *run) open(ctx context.Context) {
	r.w, r.err = openWorkspace(r.opts, newOutsideChanges(r.reply.began))
	if r.err != nil {
		return
	}
	r.draft = r.w.newDraft()
	r.err = r.w.recover(ctx)
}

func (r *run) close() {
	if r.w != nil {
		r.w.close()
	}
}

// fit adds an event of the reply to the draft, and tells the caller's OnEvent.
func (r *run) fit(e change.Event) {
	if r.draft == nil || r.err != nil {
		return
	}
	verdict := r.draft.add(e)
	if r.opts.OnEvent != nil {
		r.opts.OnEvent(e, verdict)
	}
}

// hasProblem reports whether the run can no longer succeed as a whole.
func (r *run) hasProblem() bool { return r.err != nil || r.draft != nil && r.draft.hasProblem() }

// finish completes the plan of a reply that has been read, has it reviewed, and carries it out.
func (r *run) finish(ctx context.Context) result {
	res := result{unapplied: r.reply.Events}
	if r.err != nil {
		res.report = failedReport(r.reply.Source, r.err)
		return res
	}
	p, err := r.draft.finish(r.reply)
	if err == nil && r.wantsReview() && ctx.Err() == nil {
		rev := newReview(r.w)
		p, err = rev.plan(r.reply)
		res.skipped = rev.skipped()
		res.quit = rev.quit
	}
	if err != nil {
		res.report = p.failed(err)
		return res
	}
	res.report = r.w.execute(ctx, p, r.folder)
	if res.report.Status == Empty && res.skipped {
		res.report.Status = Unchanged
	}
	if res.report.Status == Partial {
		res.unapplied = r.withoutWritten(p.reply, res.report.Files)
	}
	return res
}

// wantsReview reports whether there is a reviewer, and anything that they could let through.
func (r *run) wantsReview() bool {
	if r.opts.Review == nil || !r.reply.hasChange() || r.reply.isCutShort() {
		return false
	}
	return r.opts.Partial || !r.reply.hasProblem()
}

// withoutWritten returns the reply's events, less the changes that a partial run
// wrote: those that the review accepted, to the files that are done.
func (r *run) withoutWritten(reviewed *Reply, files []File) []change.Event {
	done := map[string]bool{}
	for _, f := range files {
		done[f.Path] = true
	}
	written := map[*change.Change]bool{}
	for _, e := range reviewed.Events {
		if e.Change != nil {
			written[e.Change] = done[r.w.target(e.Change).Path]
		}
	}
	return slices.DeleteFunc(slices.Clone(r.reply.Events), func(e change.Event) bool { return written[e.Change] })
}

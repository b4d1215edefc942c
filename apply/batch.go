package apply

import (
	"context"
	"iter"
)

// A batch applies the runs of some inputs.
type batch struct {
	opts    *Options
	inputs  []Input
	reader  reader
	folders outFolders
	// over says that no more runs are to be applied. Any that are still read are not planned.
	over bool
}

func newBatch(opts *Options, inputs []Input) *batch {
	r := reader{opts: opts.Read, tee: opts.Tee, toApply: true, clock: newClock()}
	return &batch{opts: opts, inputs: inputs, reader: r, folders: outFolders{}}
}

// apply yields the report of each run, until the batch is over.
func (b *batch) apply(ctx context.Context, yield func(*Report) bool) {
	if b.isParallel() {
		for report := range b.applyInParallel(ctx) {
			if !yield(report) || ctx.Err() != nil {
				return
			}
		}
		return
	}
	for r := range b.runs(ctx) {
		if !yield(b.finish(ctx, r).report) || b.over {
			return
		}
	}
}

// isParallel reports whether the runs can be planned in any order, and there may be many.
func (b *batch) isParallel() bool {
	isWatched := b.opts.Review != nil || b.opts.OnEvent != nil
	return b.opts.keepsRootUnchanged() && len(b.inputs) > 1 && !isWatched && !b.opts.FailFast
}

// runs yields each run once its reply has been read and fitted, for the caller to
// finish. With FailFast that is at its first problem, and the rest of it is passed over.
func (b *batch) runs(ctx context.Context) iter.Seq[*run] {
	return func(yield func(*run) bool) {
		var r *run
		passingOver := false
		for e := range b.reader.events(ctx, b.inputs) {
			if passingOver {
				passingOver = !e.End
				continue
			}
			if r == nil {
				r = b.newRun(newReply(e, b.reader.clock.began()))
				if !b.over {
					r.open(ctx)
				}
			}
			if r.reply.add(e.Event) {
				r.fit(e.Event)
			}
			passingOver = !e.End && b.opts.FailFast && r.hasProblem()
			if !e.End && !passingOver {
				continue
			}
			wantsMore := yield(r)
			r.close()
			r = nil
			if !wantsMore {
				return
			}
		}
	}
}

func (b *batch) newRun(reply *Reply) *run {
	return &run{opts: b.opts, reply: reply, folder: b.folders.next(b.opts.Out, reply.Source)}
}

// finish finishes a run, and decides whether the batch is over.
func (b *batch) finish(ctx context.Context, r *run) result {
	res := r.finish(ctx)
	b.reader.clock.endRun()
	isStopped := res.quit || ctx.Err() != nil
	b.over = isStopped || res.report.Err() != nil && !b.goesOnAfterError()
	return res
}

func (b *batch) goesOnAfterError() bool {
	switch {
	case b.opts.KeepGoing:
		return true
	case b.opts.FailFast:
		return false
	}
	// On one open stream, the model answers a refusal with its next turn.
	isOpenStream := b.opts.Read.Each && len(b.inputs) == 1
	return isOpenStream || b.opts.keepsRootUnchanged()
}

// applyInParallel takes each reply through its last two stages on a core of its own.
func (b *batch) applyInParallel(ctx context.Context) iter.Seq[*Report] {
	runs := func(yield func(*run) bool) {
		for reply := range b.reader.replies(ctx, b.inputs) {
			if !yield(b.newRun(reply)) {
				return
			}
		}
	}
	return inOrder(runs, func(r *run, emit func(*Report) bool) {
		r.open(ctx)
		defer r.close()
		for _, e := range r.reply.Events {
			r.fit(e)
		}
		emit(r.finish(ctx).report)
	})
}

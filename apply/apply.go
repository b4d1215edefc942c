// Package apply lands the edits in a model's reply: in the right place or not at
// all, and always undoably. It wires packages adapters, plan and guard together,
// and never prints.
//
// [Stream] applies one input, [NewWriter] does the same for a program that pushes
// its bytes, and [Runs] takes a batch. [Events] only reads.
//
// A run is one reply, applied as one transaction. It has three stages, which a
// program may also take one at a time:
//
//	read    input        -> Reply    [Read]
//	plan    Reply, tree  -> Plan     [NewPlan]
//	commit  Plan         -> Report   [Plan.Commit]
//
// Only the last has effects, though a whole run first rolls back any that was killed.
// A run whose context is cancelled before the write changes nothing; one that has
// begun to write is finished or rolled back.
package apply

import (
	"context"
	"io"
	"iter"
)

// Stream applies the reply that r holds. Each change is fitted to the tree as
// soon as it has been read, and nothing is written before the reply ends. The
// report is never nil, and the error is its [Report.Err].
//
// If r holds several runs, they apply in order up to the first that has an
// error, and those before it stay applied. The report is that of the last run
// that was not empty. [Runs] gives them all.
func Stream(ctx context.Context, r io.Reader, opts Options) (*Report, error) {
	var last *Report
	for report := range Runs(ctx, []Input{{Name: "-", Reader: r}}, opts) {
		if last == nil || report.Status != Empty {
			last = report
		}
		if err := last.Err(); err != nil {
			return last, err
		}
	}
	return last, nil
}

// Runs applies inputs in order, and returns a report for each run as it ends.
// A run that is refused or fails is the last, unless it is a turn of one open
// stream (Each), the runs are independent (DryRun, Out), or KeepGoing is set.
func Runs(ctx context.Context, inputs []Input, opts Options) iter.Seq[*Report] {
	return func(yield func(*Report) bool) {
		if err := opts.Validate(); err != nil {
			yield(failedReport("-", err))
			return
		}
		readOnce := len(inputs) == 1 && inputs[0].Reader != nil
		if opts.KeepRefused && readOnce && !opts.keepsRootUnchanged() {
			k := &keeper{opts: &opts}
			k.apply(ctx, inputs[0], yield)
			return
		}
		newBatch(&opts, inputs).apply(ctx, yield)
	}
}

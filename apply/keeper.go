package apply

import (
	"bufio"
	"context"
	"io"
	"slices"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A keeper applies an input that cannot be read twice, such as a pipe, and stores
// what does not land, so that a refusal does not cost the reply.
//
// It stores the input word for word where it can, so that a retry may read it with
// other options. Once some run has landed, it stores the events of the others.
type keeper struct {
	opts *Options
	// retried is the stored reply, if the input is that.
	retried  []byte
	recorder recorder

	// unapplied are the events of the runs that have not landed, each run with its End.
	unapplied []change.Event
	// mustStoreEvents says that the input must not be applied again as it is, since a part of it may have landed.
	mustStoreEvents bool
	// someLeftOut says that changes were left out on purpose, and may be wanted later.
	someLeftOut bool
}

// apply is [batch.apply] for one input.
func (k *keeper) apply(ctx context.Context, in Input, yield func(*Report) bool) {
	k.recorder.source = in.Reader
	in.Reader = &k.recorder
	b := newBatch(k.opts, []Input{in})
	if k.keepsLatestTurn() {
		k.applyTurns(ctx, b, yield)
	} else {
		k.applyWhole(ctx, b, yield)
	}
}

// applyTurns brings the stored reply up to date after each turn.
func (k *keeper) applyTurns(ctx context.Context, b *batch, yield func(*Report) bool) {
	k.mustStoreEvents = true
	for r := range b.runs(ctx) {
		k.unapplied = nil
		report := k.finish(ctx, b, r)
		k.store(ctx, report)
		if !yield(report) || b.over {
			return
		}
	}
}

// applyWhole stores once, when the input has ended. Once there is anything to store,
// each report is held back until the next run begins, so that the last can say so.
func (k *keeper) applyWhole(ctx context.Context, b *batch, yield func(*Report) bool) {
	var held *Report
	isWanted := true // the consumer still takes reports
	for r := range b.runs(ctx) {
		if held != nil && !b.over {
			isWanted = yield(held)
			b.over = !isWanted
		}
		if b.over { // the runs after the last that was tried are kept too
			k.addUnapplied(r.reply, r.reply.Events)
			continue
		}
		report := k.finish(ctx, b, r)
		if k.unapplied == nil && k.retried == nil {
			if !yield(report) || b.over {
				return
			}
			continue
		}
		held = report
		mustStopReading := k.opts.FailFast || ctx.Err() != nil
		if b.over && mustStopReading {
			break
		}
	}
	if held == nil {
		return
	}
	k.store(ctx, held)
	if isWanted {
		yield(held)
	}
}

// keepsLatestTurn reports whether the input is an open stream. There the model
// answers a refusal with a new turn, so only the latest is worth keeping.
func (k *keeper) keepsLatestTurn() bool { return k.opts.Read.Each && k.retried == nil }

func (k *keeper) choosesTurns() bool { return k.opts.Read.Turns != adapters.Turns{} }

// finish finishes a run, and notes what is left of it.
func (k *keeper) finish(ctx context.Context, b *batch, r *run) *Report {
	res := b.finish(ctx, r)
	status := res.report.Status
	if res.skipped || status == Empty || k.choosesTurns() {
		k.someLeftOut = true
	}
	if status == Applied || status == Partial {
		k.mustStoreEvents = true
	}
	// A note on an empty run may tell of edits that another option would find.
	hasHint := status == Empty && len(res.report.Notes) > 0
	if res.report.Err() != nil || hasHint && !k.mustStoreEvents && k.retried == nil {
		k.addUnapplied(r.reply, res.unapplied)
	}
	return res.report
}

func (k *keeper) addUnapplied(reply *Reply, events []change.Event) {
	if slices.ContainsFunc(events, hitsLimit) {
		// No retry could use a part of the run's changes, and they may be a gigabyte.
		events = slices.DeleteFunc(slices.Clone(events), isChange)
	}
	k.unapplied = append(k.unapplied, events...)
	if !reply.unfinished {
		k.unapplied = append(k.unapplied, change.Event{Source: reply.Source, Turn: 1, End: true})
	}
}

// store brings the stored reply up to date, and says so in the report.
func (k *keeper) store(ctx context.Context, report *Report) {
	var err error
	switch {
	case k.leavesStoredReply():
		report.Kept = k.unapplied != nil
	case k.unapplied != nil:
		report.Kept, err = k.keepUnapplied(ctx)
	case k.retried != nil:
		err = withGuard(k.opts, func(g *guard.Guard) error { return g.DropReply(ctx, k.retried) })
	}
	if err != nil {
		report.inform("", "the reply that is kept for a retry could not be brought up to date: %v", err)
	}
}

// leavesStoredReply reports whether the input is the stored reply, and that should stay as it is.
func (k *keeper) leavesStoredReply() bool {
	if k.retried == nil {
		return false
	}
	if k.someLeftOut {
		return true
	}
	// FailFast leaves the rest of the reply unread, so the events could not stand in for it.
	return k.unapplied != nil && (!k.mustStoreEvents || k.opts.FailFast)
}

// keepUnapplied stores what has not landed, and reports whether it could.
func (k *keeper) keepUnapplied(ctx context.Context) (kept bool, err error) {
	if k.recorder.size == 0 {
		return false, nil // as when the model never started; an earlier reply is worth more
	}
	// Chosen turns are kept as events, so that a retry cannot bring in the others.
	wantsRecording := !k.mustStoreEvents && !k.choosesTurns()
	if wantsRecording && !k.recorder.ended && !k.opts.FailFast && ctx.Err() == nil {
		k.recorder.readRest(k.opts.Tee) // a limit has ended the reading
	}
	write := k.writeEvents
	if wantsRecording && k.recorder.isComplete() {
		write = k.recorder.writeTo
	}
	if ctx.Err() != nil {
		if !k.recorder.ended {
			return false, nil // a part of a reply is of no use
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), maxDelay)
		defer cancel()
	}
	err = withGuard(k.opts, func(g *guard.Guard) (err error) {
		kept, err = g.KeepReply(ctx, write)
		return err
	})
	return kept, err
}

// writeEvents writes the unapplied events as IR.
func (k *keeper) writeEvents(w io.Writer) error {
	out := bufio.NewWriter(w)
	encoder := change.NewEncoder(out)
	for _, e := range k.unapplied {
		_ = encoder.Encode(e) // Flush returns the error
	}
	return out.Flush()
}

package apply

import (
	"context"
	"io"
	"iter"
	"os"
	"slices"
	"syscall"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// Events returns the events of the inputs, in order, and touches no tree. Several
// inputs are read on all cores. One that cannot be read is a run with a problem.
func Events(ctx context.Context, inputs []Input, opts adapters.Options) iter.Seq[change.Event] {
	return func(yield func(change.Event) bool) {
		r := reader{opts: opts}
		for e := range r.events(ctx, inputs) {
			if !yield(e.Event) {
				return
			}
		}
	}
}

// A reader turns inputs into events.
type reader struct {
	opts adapters.Options
	// tee, if set, gets every byte that is read.
	tee io.Writer
	// toApply refuses an input whose edits can be listed, but not safely applied.
	toApply bool
	// clock, if set, is told of each read.
	clock *clock
}

// An inputEvent is an event with what is known of its input.
type inputEvent struct {
	change.Event
	wrapped bool // the input is a stream or a transcript
}

func (r reader) events(ctx context.Context, inputs []Input) iter.Seq[inputEvent] {
	if r.opts.Formats == nil {
		r.opts.Formats, _ = adapters.Select() // once for all inputs; it fails only on a name
	}
	isLive := func(in Input) bool { return in.Reader != nil }
	isCopied := r.opts.Text != nil || r.tee != nil
	if len(inputs) > 1 && !isCopied && !slices.ContainsFunc(inputs, isLive) {
		return r.eventsInParallel(ctx, inputs)
	}
	return func(yield func(inputEvent) bool) {
		for _, in := range inputs {
			if !r.readInput(ctx, in, yield) {
				return
			}
		}
	}
}

// eventsInParallel reads on all cores, and keeps the order.
func (r reader) eventsInParallel(ctx context.Context, inputs []Input) iter.Seq[inputEvent] {
	return func(yield func(inputEvent) bool) {
		work := func(in Input, emit func([]inputEvent) bool) { r.readInBundles(ctx, in, emit) }
		for bundle := range inOrder(slices.Values(inputs), work) {
			for _, e := range bundle {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// readInBundles hands events over many at a time, since a channel costs more than a small event.
func (r reader) readInBundles(ctx context.Context, in Input, emit func([]inputEvent) bool) {
	const bundleBytes, eventBytes = 64 << 10, 256
	bundle := make([]inputEvent, 0, 16)
	size := 0
	r.readInput(ctx, in, func(e inputEvent) bool {
		bundle = append(bundle, e)
		size += eventBytes
		if e.Change != nil {
			size += e.Change.Size()
		}
		if e.FileText != nil {
			size += len(e.FileText.Text)
		}
		if size < bundleBytes {
			return true
		}
		full := bundle
		bundle = nil
		size = 0
		return emit(full)
	})
	emit(bundle)
}

// readInput yields the events of one input, and reports whether yield wants more.
func (r reader) readInput(ctx context.Context, in Input, yield func(inputEvent) bool) bool {
	if in.err != nil {
		return refuseInput(in, unreadable(in.err), yield)
	}
	if in.Reader != nil {
		return r.readOpened(ctx, in, yield)
	}
	file, err := os.OpenFile(in.Name, openFlags(in), 0)
	if err != nil {
		return refuseInput(in, unreadable(err), yield)
	}
	defer func() { _ = file.Close() }()
	mustFinishTee := r.tee != nil && in.Size() > 0 // a named pipe may never end
	in.Reader = file
	wantsMore := r.readOpened(ctx, in, yield)
	if mustFinishTee {
		_, _ = io.Copy(r.tee, file) // a limit may have ended the reading, and the copy is to be whole
	}
	return wantsMore
}

// openFlags opens a file found in a folder as non-blocking. That means nothing for a regular
// file, and saves the four system calls with which package os would set the flag and clear it again.
func openFlags(in Input) int {
	if in.inFolder {
		return os.O_RDONLY | syscall.O_NONBLOCK
	}
	return os.O_RDONLY
}

func (r reader) readOpened(ctx context.Context, in Input, yield func(inputEvent) bool) bool {
	var kind envelope.Kind
	opts := r.opts
	opts.SkipBinary = opts.SkipBinary || in.inFolder
	opts.OnKind = func(found envelope.Kind) {
		kind = found
		if r.opts.OnKind != nil {
			r.opts.OnKind(kind)
		}
	}
	watched := &watchedReader{ctx: ctx, in: in, tee: r.tee, clock: r.clock}
	for e := range adapters.Read(in.Name, watched, opts) {
		if kind == envelope.Binary && in.inFolder {
			return true
		}
		if kind == envelope.Aider && r.toApply && opts.Turns == (adapters.Turns{}) {
			problem := change.Problemf(change.Ambiguous,
				"an aider history does not say which edits were undone, so the turns to apply must be named")
			return refuseInput(in, problem.With(change.ChooseTurns), yield)
		}
		isBare := kind == envelope.Plain || kind == envelope.IR || kind == envelope.Binary
		if r.toApply {
			e = plan.SkipListed(e)
		}
		if !yield(inputEvent{Event: e, wrapped: !isBare}) {
			return false
		}
	}
	return true
}

func unreadable(err error) *change.Problem {
	return change.Problemf(change.Missing, "the input cannot be read (%v); check its name and permissions", err)
}

// refuseInput yields a run that holds nothing but a problem.
func refuseInput(in Input, problem *change.Problem, yield func(inputEvent) bool) bool {
	problem.Pos = change.Pos{Line: 1, Column: 1}
	problem.ForUser = true
	refusal := change.Event{Source: in.Name, Turn: 1, Pos: problem.Pos, Problem: problem}
	end := change.Event{Source: in.Name, Turn: 1, Pos: problem.Pos, End: true}
	return yield(inputEvent{Event: refusal}) && yield(inputEvent{Event: end})
}

// A watchedReader tells others what it reads, and ends when its context does.
type watchedReader struct {
	ctx   context.Context
	in    Input
	tee   io.Writer
	clock *clock
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.in.Reader.Read(p)
	if w.tee != nil && n > 0 {
		_, _ = w.tee.Write(p[:n]) // the run goes on even if nobody reads the copy any more
	}
	if w.clock != nil && n > 0 {
		w.clock.read()
	}
	if w.in.OnRead != nil {
		w.in.OnRead(n)
	}
	return n, err
}

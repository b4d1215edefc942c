package apply

import (
	"context"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// bundleBytes is about how much a worker gathers before it hands events over.
const bundleBytes = 64 << 10

// Events returns the events of the inputs, in order, and touches no tree. Several
// inputs are read on all cores. One that cannot be read is a run with a problem.
func Events(ctx context.Context, inputs []Input, opts adapters.Options) iter.Seq[change.Event] {
	return reading{ctx: ctx, opts: opts}.all(inputs)
}

type reading struct {
	ctx     context.Context
	opts    adapters.Options
	tee     io.Writer
	toApply bool
	onRead  func()
}

func (r reading) all(inputs []Input) iter.Seq[change.Event] {
	if r.opts.Formats == nil {
		r.opts.Formats, _ = adapters.Select() // once for all inputs; it fails only on a name
	}
	live := func(in Input) bool { return in.Reader != nil }
	return func(yield func(change.Event) bool) {
		if len(inputs) == 1 || r.opts.Text != nil || r.tee != nil || slices.ContainsFunc(inputs, live) {
			for _, in := range inputs {
				if !r.one(in, yield) {
					return
				}
			}
			return
		}
		bundles := inOrder(slices.Values(inputs), func(in Input, emit func([]change.Event) bool) {
			bundle, size := make([]change.Event, 0, 16), 0
			r.one(in, func(e change.Event) bool {
				if bundle, size = append(bundle, e), size+256; e.Change != nil {
					size += e.Change.Size()
				}
				if size < bundleBytes {
					return true
				}
				full := bundle
				bundle, size = nil, 0
				return emit(full)
			})
			emit(bundle)
		})
		for bundle := range bundles {
			for _, e := range bundle {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// one reports whether yield wants more.
func (r reading) one(in Input, yield func(change.Event) bool) bool {
	refuse := func(p *change.Problem) bool {
		p.Pos = change.Pos{Line: 1, Column: 1}
		return yield(change.Event{Source: in.Name, Turn: 1, Pos: p.Pos, Problem: p}) &&
			yield(change.Event{Source: in.Name, Turn: 1, Pos: p.Pos, End: true})
	}
	if in.Reader == nil && in.err == nil {
		var file *os.File
		if file, in.err = os.Open(in.Name); in.err == nil {
			defer func() { _ = file.Close() }()
			if r.tee != nil && in.Size() > 0 { // not a pipe, which may never end
				defer func() { _, _ = io.Copy(r.tee, file) }() // a limit may end the reading early
			}
			in.Reader = file
		}
	}
	if in.err != nil {
		return refuse(change.Problemf(change.Missing, "the input cannot be read (%v); check its name and permissions", in.err))
	}
	var kind envelope.Kind
	opts := r.opts
	opts.SkipBinary = opts.SkipBinary || in.inFolder
	opts.OnKind = func(found envelope.Kind) {
		if kind = found; r.opts.OnKind != nil {
			r.opts.OnKind(kind)
		}
	}
	for e := range adapters.Read(in.Name, &watchedReader{r, in}, opts) {
		if kind == envelope.Binary && in.inFolder {
			return true
		}
		if kind == envelope.Aider && r.toApply && opts.Turns == (adapters.Turns{}) {
			return refuse(change.Problemf(change.Ambiguous,
				"an aider history does not say which edits were undone; choose the turns to apply with --turns, such as --turns last"))
		}
		if !yield(e) {
			return false
		}
	}
	return true
}

// A watchedReader tells others what it reads, and ends when its context does.
type watchedReader struct {
	reading
	in Input
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.in.Reader.Read(p)
	if w.tee != nil && n > 0 {
		_, _ = w.tee.Write(p[:n]) // a reader of the copy who has left does not end the run
	}
	if w.onRead != nil && n > 0 {
		w.onRead()
	}
	if w.in.OnRead != nil {
		w.in.OnRead(n)
	}
	return n, err
}

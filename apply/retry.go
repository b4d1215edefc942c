package apply

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// Retry applies the reply that [Options.KeepRefused] stored for the root. What
// does not land stays stored.
func Retry(ctx context.Context, opts Options) iter.Seq[*Report] {
	return func(yield func(*Report) bool) {
		k := &keeper{Options: &opts, ctx: ctx}
		if err := k.withGuard(func(g *guard.Guard) (err error) {
			k.stored, err = g.Reply()
			return err
		}); err != nil {
			r := &run{Options: &opts, ctx: ctx, source: "-"}
			if problem, ok := errors.AsType[*change.Problem](asProblem(err)); ok {
				r.Problems, err = []*change.Problem{problem}, nil
			}
			r.failure = err
			yield(r.finish())
			return
		}
		newBatch(ctx, &opts, k).runs([]Input{{Name: "-", Reader: bytes.NewReader(k.stored)}}, yield)
	}
}

const (
	// maxRaw is how much of a reply is held word for word. Of a longer one the
	// events are kept, since prose must cost no memory.
	maxRaw   = 8 << 20
	rawChunk = 64 << 10
)

// A keeper sees to it that a refusal does not cost a reply which cannot be read twice.
type keeper struct {
	*Options
	ctx    context.Context
	stored []byte // the reply, if this is a retry

	r      io.Reader
	chunks [][]byte
	size   int
	whole  bool // r has ended

	left   []change.Event // of the runs that have not landed
	landed bool           // some run has, so the reply must not be read again as it is
	chosen bool           // changes were left out on purpose, and may be wanted later
}

func (k *keeper) Read(p []byte) (int, error) {
	n, err := k.r.Read(p)
	if k.size += n; k.size > maxRaw {
		k.chunks = nil
		return n, err
	}
	if last := len(k.chunks) - 1; last >= 0 && len(k.chunks[last]) < rawChunk {
		k.chunks[last] = append(k.chunks[last], p[:n]...)
	} else {
		k.chunks = append(k.chunks, slices.Clone(p[:n]))
	}
	k.whole = err == io.EOF
	return n, err
}

// perTurn reports whether the reply is an open stream, of which only the latest turn is kept.
func (k *keeper) perTurn() bool { return k.Options.Read.Each && k.stored == nil }

// note takes in how a run ended.
func (k *keeper) note(r *run, report *Report) {
	if k.perTurn() {
		k.left, k.landed = nil, true // on an open stream, the model answers a refusal with a new turn
	}
	k.chosen = k.chosen || r.skipped || report.Status == Empty || k.Options.Read.Turns != adapters.Turns{}
	k.landed = k.landed || report.Status == Applied || report.Status == Partial
	// A note on an empty run names a flag that would find its edits.
	if report.Err() == nil && (report.Status != Empty || len(report.Notes) == 0 || k.landed || k.stored != nil) {
		return
	}
	if k.left = append(k.left, r.forRetry...); r.ended {
		k.left = append(k.left, change.Event{Source: r.source, Turn: 1, End: true})
	}
}

// store is called once no more runs will be applied, and with Each after every turn.
func (k *keeper) store(report *Report) {
	var err error
	switch {
	case k.stored != nil && (k.chosen || k.left != nil && (!k.landed || k.FailFast)):
		report.Kept = k.left != nil
	case k.stored != nil && k.left == nil:
		err = k.withGuard(func(g *guard.Guard) error { return g.DropReply(k.ctx, k.stored) })
	case k.left != nil:
		err = k.write(report)
	}
	if err != nil {
		report.Notes = append(report.Notes, &change.Note{Code: change.Info, Message: "the reply for --retry could not be brought up to date: " + err.Error()})
	}
}

func (k *keeper) write(report *Report) error {
	// Chosen turns are kept as events, so that a retry cannot bring in the others.
	verbatim := !k.landed && k.Options.Read.Turns == adapters.Turns{}
	if verbatim && !k.whole && !k.FailFast && k.ctx.Err() == nil { // a limit has ended the reading
		k.readRest()
	}
	verbatim = verbatim && k.whole && k.size <= maxRaw
	ctx := k.ctx
	if ctx.Err() != nil {
		if !k.whole {
			return nil
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
	}
	if slices.ContainsFunc(k.left, func(e change.Event) bool { return e.Problem != nil && overflows(e.Problem) }) {
		// No retry could use a part of the changes, and they may be a gigabyte.
		k.left = slices.DeleteFunc(k.left, func(e change.Event) bool { return e.Change != nil })
	}
	return k.withGuard(func(g *guard.Guard) (err error) {
		report.Kept, err = g.KeepReply(ctx, func(w io.Writer) error {
			if verbatim {
				_, err := w.Write(slices.Concat(k.chunks...))
				return err
			}
			return encode(w, k.left)
		})
		return err
	})
}

// patience is about how long keeping a reply may delay a run that is over.
const patience = time.Second

// readRest takes in the rest of the reply, if there is not much of it.
func (k *keeper) readRest() {
	rest, buffer := io.Reader(k), make([]byte, rawChunk)
	if k.Tee != nil {
		rest = io.TeeReader(k, k.Tee)
	}
	var err error
	for start := time.Now(); err == nil && k.size <= maxRaw && time.Since(start) < patience; {
		_, err = rest.Read(buffer)
	}
}

func encode(w io.Writer, events []change.Event) error {
	out := bufio.NewWriter(w)
	encoder := change.NewEncoder(out)
	for _, e := range events {
		_ = encoder.Encode(e) // Flush returns the error
	}
	return out.Flush()
}

func (k *keeper) withGuard(do func(*guard.Guard) error) error {
	g, err := guard.Open(k.guard())
	if err != nil {
		return err
	}
	return errors.Join(do(g), g.Close())
}

package apply

import (
	"bytes"
	"context"
	"errors"
	"iter"

	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// Retry applies the reply that [Options.KeepRefused] stored for the root. What
// does not land stays stored.
func Retry(ctx context.Context, opts Options) iter.Seq[*Report] {
	return func(yield func(*Report) bool) {
		stored, err := storedReply(&opts)
		if problem, ok := errors.AsType[*change.Problem](asProblem(err)); ok {
			report := newReport("-")
			report.Status = Refused
			report.NeedsUser = true
			problem.ForUser = true
			report.Problems = append(report.Problems, problem)
			yield(report)
			return
		}
		if err != nil {
			yield(failedReport("-", err))
			return
		}
		in := Input{Name: "-", Reader: bytes.NewReader(stored)}
		if opts.keepsRootUnchanged() {
			newBatch(&opts, []Input{in}).apply(ctx, yield)
			return
		}
		k := &keeper{opts: &opts, retried: stored}
		k.apply(ctx, in, yield)
	}
}

func storedReply(opts *Options) (reply []byte, err error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	err = withGuard(opts, func(g *guard.Guard) (err error) {
		reply, err = g.Reply()
		return err
	})
	return reply, err
}

func withGuard(opts *Options, do func(*guard.Guard) error) error {
	g, err := guard.Open(opts.forGuard())
	if err != nil {
		return err
	}
	return errors.Join(do(g), g.Close())
}

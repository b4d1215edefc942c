package main

import (
	"bufio"
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/change"
)

func parseCommand(c *console, flags *pflag.FlagSet) action {
	var opts adapters.Options
	onlyStats := flags.Bool("stats", false, "print counts by format, operation and problem code, in place of the lines")
	flags.Bool("json", true, "")
	flags.Bool("keep-going", true, "")
	flags.VisitAll(func(f *pflag.Flag) { f.Hidden = f.Usage == "" }) // parse always does both
	readFlags(flags, &opts)
	return func(ctx context.Context, args []string) (int, error) {
		if err := opts.Validate(); err != nil {
			return 0, err
		}
		inputs := c.findInputs(ctx, args)
		live := c.out.terminal || slices.ContainsFunc(inputs, func(in apply.Input) bool { return in.Reader != nil || len(inputs) == 1 && in.Size() == 0 })
		out := bufio.NewWriterSize(c.out.data(), 64<<10)
		encoder, counts, stopProgress := change.NewEncoder(out), change.NewStats(), c.err.showProgress(inputs)
		for e := range apply.Events(ctx, inputs, opts) {
			if counts.Add(e); *onlyStats {
				continue
			}
			if _ = encoder.Encode(advisedEvent(e)); live { // the stream keeps its own error
				_ = out.Flush()
			}
			if c.out.err != nil {
				break
			}
		}
		_ = out.Flush()
		stopProgress()
		if *onlyStats {
			printJSON(c.out, counts)
		}
		if len(inputs) != 1 || counts.Runs != 1 {
			c.err.linef("%s in %s: %s, %s, %s", plural(counts.Runs, "run"), plural(len(inputs), "file"),
				plural(counts.Changes, "change"), plural(counts.Proposals, "proposal"), plural(counts.Problems, "problem"))
		}
		if counts.Problems > 0 {
			return exitRefused, nil
		}
		return exitOK, nil
	}
}

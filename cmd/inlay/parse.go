package main

import (
	"bufio"
	"context"
	"iter"
	"slices"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/change"
)

func parseCommand(c *console, flags *pflag.FlagSet) action {
	var opts adapters.Options
	onlyStats := flags.Bool("stats", false, "print counts by format, operation and problem code, in place of the lines")
	// These two are accepted as in apply, and hidden: parse always does both.
	flags.Bool("json", true, "")
	flags.Bool("keep-going", true, "")
	flags.VisitAll(func(f *pflag.Flag) { f.Hidden = f.Usage == "" })
	readFlags(flags, &opts)
	return func(ctx context.Context, args []string) (int, error) {
		if err := opts.Validate(); err != nil {
			return 0, err
		}
		inputs := c.findInputs(ctx, args)
		stopProgress := c.err.showProgress(inputs)
		events := apply.Events(ctx, inputs, opts)
		counts := change.NewStats()
		if *onlyStats {
			for e := range events {
				counts.Add(e)
			}
		} else {
			c.printEvents(events, counts, c.out.terminal || isLive(inputs))
		}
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

// isLive reports whether some input may still be being written, as a pipe is.
func isLive(inputs []apply.Input) bool {
	if len(inputs) == 1 && inputs[0].Size() == 0 {
		return true
	}
	return slices.ContainsFunc(inputs, func(in apply.Input) bool { return in.Reader != nil })
}

// printEvents prints events as IR, and counts them. With atOnce, no line waits in a buffer.
func (c *console) printEvents(events iter.Seq[change.Event], counts *change.Stats, atOnce bool) {
	// Errors are dropped here, since the stream keeps its own.
	out := bufio.NewWriterSize(c.out.data(), 64<<10)
	defer func() { _ = out.Flush() }()
	encoder := change.NewEncoder(out)
	for e := range events {
		counts.Add(e)
		_ = encoder.Encode(advisedEvent(e))
		if atOnce {
			_ = out.Flush()
		}
		if c.out.err != nil {
			return
		}
	}
}

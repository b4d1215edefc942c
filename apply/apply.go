// Package apply lands the edits in a model's reply: in the right place or not at
// all, and always undoably. It wires packages adapters, plan and guard together,
// and never prints.
//
// [Stream] applies one input, [NewWriter] does the same for a program that pushes
// its bytes, and [Runs] takes a batch. [Events] only reads.
//
// Each change is fitted to the tree as soon as it has been read, and nothing is
// written before its run ends. A run whose context is cancelled before the write
// changes nothing; one that has begun to write is finished or rolled back.
package apply

import (
	"context"
	"io"
	"io/fs"
	"iter"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// Options say how a reply is applied. The zero value applies it to the current
// folder, with every check on.
type Options struct {
	// Root is the folder that paths are relative to and confined to.
	Root string
	// IgnoreFile is the exclusion file; see [guard.Options].
	IgnoreFile string
	// Read says how inputs are read. Its Strict, ByteExact and Limits also hold for fitting.
	Read adapters.Options

	Unique           bool // every search text must occur exactly once
	AllowPlaceholder bool // "... rest unchanged" is taken literally
	AllowRepeat      bool // a repeated change, or run, applies again
	AllowStaged      bool // a target may have staged changes, unless Commit is set

	Partial   bool // the files whose changes all fit are written, whatever else is refused
	FailFast  bool // reading stops at the first problem, and then nothing is written
	KeepGoing bool // a refused run does not end a batch

	// DryRun checks everything, fills [Report.Diff], and writes nothing.
	DryRun bool
	// Tree, if set, takes the place of Root in a dry run.
	Tree fs.FS
	// Out, if set, leaves Root alone: each run's files go to a new folder under Out.
	Out string

	// Commit also puts the session's snapshots on the current branch.
	Commit bool
	// Message is the session's comment; by default the reply's own summary.
	Message string
	// KeepRefused stores a refused reply that came from a Reader, for [Retry].
	KeepRefused bool

	// Tee, if set, gets every byte of the inputs as it is read. Its errors are ignored.
	Tee io.Writer
	// Review, if set, is asked about each change once the run has been read.
	Review func(Preview) Decision
	// Check, if set, is called when the run is in place and the lock is free. If it
	// fails, the run is undone, and its output becomes [Report.CheckOutput]. If it
	// passes, what it did to the run's files joins the session.
	Check func(context.Context) (output string, err error)
	// OnEvent, if set, is told of each event as it is read, with the verdict on a
	// change. In a batch of dry runs, or with Out, calls may be concurrent.
	OnEvent func(change.Event, plan.Verdict)
	// Announce, if set, is told that the lock is waited for, or that an interrupted run was rolled back.
	Announce func(message string)
}

// independent reports whether every run sees the tree as it is now.
func (o *Options) independent() bool { return o.DryRun || o.Tree != nil || o.Out != "" }

func (o *Options) guard() guard.Options {
	return guard.Options{Root: o.Root, IgnoreFile: o.IgnoreFile, MaxFile: o.Read.Limits.Block, Announce: o.Announce}
}

func (o *Options) plan() plan.Options {
	return plan.Options{
		Strict: o.Read.Strict, ByteExact: o.Read.ByteExact, MaxFile: o.Read.Limits.Block,
		MaxTotal: int64(o.Read.Limits.Total),
		Unique:   o.Unique, AllowPlaceholder: o.AllowPlaceholder, AllowRepeat: o.AllowRepeat,
	}
}

// Stream applies the reply that r holds. The report is never nil, and the error
// is its [Report.Err].
//
// If r holds several runs, they apply in order up to the first that has an
// error, and those before it stay applied. The report is that of the last run
// that was not empty. [Runs] gives them all.
func Stream(ctx context.Context, r io.Reader, opts Options) (report *Report, err error) {
	for latest := range Runs(ctx, []Input{{Name: "-", Reader: r}}, opts) {
		if report == nil || latest.Status != Empty {
			report = latest
		}
		if err = report.Err(); err != nil {
			break
		}
	}
	return report, err
}

// Runs applies inputs in order, and returns a report for each run as it ends.
// A run that is refused or fails is the last, unless it is a turn of one open
// stream (Each), the runs are independent (DryRun, Out), or KeepGoing is set.
func Runs(ctx context.Context, inputs []Input, opts Options) iter.Seq[*Report] {
	return func(yield func(*Report) bool) {
		var k *keeper
		if opts.KeepRefused && len(inputs) == 1 && inputs[0].Reader != nil {
			k = &keeper{Options: &opts, ctx: ctx}
		}
		newBatch(ctx, &opts, k).runs(inputs, yield)
	}
}

package apply

import (
	"context"
	"io"
	"io/fs"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// Options say how a reply is applied. The zero value applies it to the current
// folder, with every check on. Options that cannot work together fail the run
// before anything is read; see [Options.Validate].
type Options struct {
	// Root is the folder that paths are relative to and confined to.
	Root string
	// IgnoreFile is the exclusion file; see [guard.Options].
	IgnoreFile string
	// Read says how inputs are read. Its Strict, ByteExact and Limits also hold for fitting.
	Read adapters.Options

	Unique           bool // every search text must occur exactly once
	AllowPlaceholder bool // "... rest unchanged" is taken literally
	AllowSnippet     bool // a labelled code block is the whole file, even without evidence
	AllowArtifact    bool // new text may hold terminal codes, markup, line numbers and the like
	AllowSyntax      bool // a JSON file may stop parsing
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
	// OnEvent, if set, is told of each event as it is read, with the verdict on a change.
	OnEvent func(change.Event, plan.Verdict)
	// Announce, if set, is told that the lock is waited for, or that an interrupted run was rolled back.
	Announce func(message string)
}

// Validate returns an error if o cannot be used. Where options are at fault,
// and not the disk, it is an [*adapters.OptionError].
func (o *Options) Validate() error {
	const rootLeftAlone = "the files go to a new folder and the root is left alone, so there is nothing to "
	conflicts := []struct {
		holds  bool
		fields []string
		reason string
	}{
		{o.Out != "" && o.Commit, []string{"Out", "Commit"}, rootLeftAlone + "commit"},
		{o.Out != "" && o.Check != nil, []string{"Out", "Check"}, rootLeftAlone + "check"},
		{o.Out != "" && o.Tree != nil, []string{"Out", "Tree"}, "a run on a Tree is a dry run, and writes nothing"},
	}
	for _, c := range conflicts {
		if c.holds {
			return &adapters.OptionError{Fields: c.fields, Reason: c.reason}
		}
	}
	if err := o.Read.Validate(); err != nil {
		return err
	}
	if o.Tree != nil {
		return nil
	}
	return o.forGuard().Validate()
}

// isDryRun reports whether a run stops at its plan.
func (o *Options) isDryRun() bool { return o.DryRun || o.Tree != nil }

// keepsRootUnchanged reports whether the root stays as it is, so that the runs of a batch
// do not depend on one another.
func (o *Options) keepsRootUnchanged() bool { return o.isDryRun() || o.Out != "" }

func (o *Options) forGuard() guard.Options {
	return guard.Options{Root: o.Root, IgnoreFile: o.IgnoreFile, MaxFile: o.Read.Limits.Block, Announce: o.Announce}
}

func (o *Options) policy() guard.Policy {
	return guard.Policy{Commit: o.Commit, AllowStaged: o.AllowStaged}
}

func (o *Options) forPlanner() plan.Options {
	return plan.Options{
		Strict:           o.Read.Strict,
		ByteExact:        o.Read.ByteExact,
		MaxFile:          o.Read.Limits.Block,
		MaxTotal:         int64(o.Read.Limits.Total),
		Unique:           o.Unique,
		AllowPlaceholder: o.AllowPlaceholder,
		AllowSnippet:     o.AllowSnippet,
		AllowArtifact:    o.AllowArtifact,
		AllowSyntax:      o.AllowSyntax,
		AllowRepeat:      o.AllowRepeat,
	}
}

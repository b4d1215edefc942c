package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/inlay/inlay/apply"
)

const (
	teeRaw  = "raw"
	teeText = "text"
)

// An applier is `inlay apply`, with its flags.
type applier struct {
	*console
	opts                               apply.Options
	tee, reportName, checkCommand      string
	json, feedback, retry, interactive bool
	allowEmpty                         bool

	reportFile *os.File
	reportErr  error
}

func applyCommand(c *console, flags *pflag.FlagSet) action {
	a := &applier{console: c}
	o := &a.opts
	rootFlags(flags, &o.Root, &o.IgnoreFile)
	flags.BoolVarP(&o.DryRun, "dry-run", "n", false, "check everything, print a diff for git apply, and write nothing")
	flags.StringVar(&a.tee, "tee", "", "copy the input to standard output as it arrives: `raw`, or the model's text")
	flags.Lookup("tee").NoOptDefVal = teeRaw
	flags.BoolVarP(&a.interactive, "interactive", "i", false, "show each change as a diff and ask, on the terminal")
	flags.BoolVar(&a.json, "json", false, "print one JSON report for each run")
	flags.StringVar(&a.reportName, "report", "", "write the JSON reports to `FILE`")
	flags.BoolVar(&a.feedback, "feedback", false, "on a refusal, print a message to send back to the model")
	flags.BoolVar(&o.FailFast, "fail-fast", false, "stop reading at the first problem")
	flags.BoolVar(&o.Partial, "partial", false, "apply the files whose changes all fit, and report the rest")
	flags.BoolVar(&a.retry, "retry", false, "take as input the last piped reply that was refused here")
	flags.BoolVar(&o.KeepGoing, "keep-going", false, "with several inputs, go on after a refused one")
	flags.StringVar(&o.Out, "out", "", "leave the root alone, and write each run's files to a folder under `DIR`")
	flags.BoolVar(&o.Unique, "unique", false, "every search text must occur exactly once")
	flags.Func("allow",
		"lift this `LIST` of refusals: artifact, empty, placeholder, repeat, snippet, staged, syntax", a.allow)
	flags.BoolVar(&o.Commit, "commit", false, "also put the PRE and POST snapshots on the current branch")
	flags.StringVarP(&o.Message, "message", "m", "", "the session's comment, in place of the reply's own summary `TEXT`")
	flags.StringVar(&a.checkCommand, "check", "", "run `CMD` in the root afterwards, and undo the run if it fails")
	readFlags(flags, &o.Read)
	return a.run
}

func (a *applier) allow(list string) error {
	for _, name := range splitList(list) {
		switch name {
		case "empty":
			a.allowEmpty = true
		case "placeholder":
			a.opts.AllowPlaceholder = true
		case "snippet":
			a.opts.AllowSnippet = true
		case "artifact":
			a.opts.AllowArtifact = true
		case "syntax":
			a.opts.AllowSyntax = true
		case "repeat":
			a.opts.AllowRepeat = true
		case "staged":
			a.opts.AllowStaged = true
		default:
			return errors.New("what can be allowed is artifact, empty, placeholder, repeat, snippet, staged and syntax")
		}
	}
	return nil
}

func (a *applier) checkUsage(args []string) error {
	o := &a.opts
	switch {
	case a.tee != "" && a.tee != teeRaw && a.tee != teeText:
		return errors.New("--tee is raw or text")
	case a.tee != "" && a.json:
		return errors.New("--tee and --json both want standard output; use --report FILE in place of --json")
	case a.retry && len(args) > 0:
		return errors.New("--retry is the input, so name no other")
	}
	for _, name := range args {
		if _, err := os.Stat(name); name != "-" && err != nil {
			return fmt.Errorf("the input cannot be read: %w", err)
		}
	}
	return o.Validate()
}

func (a *applier) run(ctx context.Context, args []string) (code int, err error) {
	o := &a.opts
	o.KeepRefused = true
	o.Announce = a.announce
	if a.checkCommand != "" {
		o.Check = a.check
	}
	if err := a.checkUsage(args); err != nil {
		return 0, err
	}
	ctx = interruptible(ctx)
	if a.interactive {
		o.Review, err = a.reviewer(ctx)
		if err != nil {
			return 0, err
		}
	}
	var inputs []apply.Input
	if !a.retry {
		inputs = a.findInputs(ctx, args)
	}
	return a.applyAll(ctx, inputs)
}

func (a *applier) applyAll(ctx context.Context, inputs []apply.Input) (int, error) {
	if err := a.openReport(inputs); err != nil {
		return 0, err
	}
	switch a.tee {
	case teeRaw:
		a.opts.Tee = a.out.data()
	case teeText:
		a.opts.Read.Text = a.out.data()
	}
	stopProgress := a.watch(inputs)
	reports := apply.Runs(ctx, inputs, a.opts)
	if a.retry {
		reports = apply.Retry(ctx, a.opts)
	}
	total := tally{byStatus: map[apply.Status]int{}}
	for report := range reports {
		total.add(report)
		isPartOfInput := len(inputs) == 1 && report.Source != inputs[0].Name
		a.emit(report, len(inputs) > 1 || total.runs > 1 || isPartOfInput)
	}
	stopProgress()
	if total.runs != 1 || len(inputs) > 1 {
		a.showTally(total, inputs)
	}
	a.finishTee(inputs)
	if err := a.closeReport(); err != nil {
		return a.reportError(fmt.Errorf("the report is not complete: %w", err), false), nil
	}
	code := total.exitCode(a.allowEmpty)
	finishedAnyway := code == exitOK && len(inputs) <= 1
	if ctx.Err() != nil && !finishedAnyway {
		return exitInterrupted, nil
	}
	return code, nil
}

// watch shows a person how reading goes: verdicts for a live input, and a progress bar for files.
func (a *applier) watch(inputs []apply.Input) (stop func()) {
	switch {
	case len(inputs) == 1 && isLive(inputs) && a.err.terminal:
		a.opts.OnEvent = a.showVerdict
	case !a.interactive && a.checkCommand == "":
		return a.err.showProgress(inputs)
	}
	return func() {}
}

// finishTee copies what is left of standard input. A limit may end a run early, and the copy is to be whole.
func (a *applier) finishTee(inputs []apply.Input) {
	readsStdin := len(inputs) == 1 && inputs[0].Reader != nil
	if !readsStdin || a.tee != teeRaw || a.opts.FailFast || term.IsTerminal(int(os.Stdin.Fd())) {
		return
	}
	_, _ = io.Copy(a.opts.Tee, inputs[0].Reader) // the run has reported any read error
}

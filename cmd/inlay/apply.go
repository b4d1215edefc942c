package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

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
	from                               string
	events, allowEmpty                 bool

	log *eventLog // of --events

	reportFile *os.File
	reportErr  error
}

func applyCommand(c *console, flags *pflag.FlagSet) action {
	a := &applier{console: c}
	o := &a.opts
	flags.BoolVarP(&o.DryRun, "dry-run", "n", false, "check everything, print a diff for git apply, and write nothing")
	flags.BoolVarP(&a.interactive, "interactive", "i", false, "show each change as a diff and ask, on the terminal")
	flags.StringVar(&a.tee, "tee", "",
		"copy the input to standard output as it arrives; `WHAT` is raw, or the model's text")
	flags.Lookup("tee").NoOptDefVal = teeRaw
	flags.StringVar(&a.from, "from", "", "run `CMD` and read its output; if it fails, nothing is applied")
	flags.StringVar(&a.checkCommand, "check", "", "run `CMD` in the root afterwards, and undo the run if it fails")
	flags.BoolVar(&o.Commit, "commit", false, "also commit the files before and after, on the current branch")
	flags.StringVarP(&o.Message, "message", "m", "", "the session's comment, as `TEXT` in place of the reply's summary")
	rootFlag(flags, &o.Root)
	groupAs(flags, "Everyday flags")

	flags.BoolVar(&a.feedback, "feedback", false, "print a message to send back to the model")
	flags.BoolVar(&a.retry, "retry", false, "take as input the last piped reply that was refused here")
	flags.BoolVar(&o.Partial, "partial", false, "apply the files whose changes all fit, and report the rest")
	flags.Func("allow", "lift this `LIST` of refusals: "+strings.Join(allowanceNames(), ", "), a.allow)
	groupAs(flags, "After a refusal")

	flags.BoolVar(&a.json, "json", false, "print one JSON report for each run")
	flags.BoolVar(&a.events, "events", false, "print JSON Lines as things happen: text, changes, problems, reports")
	flags.StringVar(&a.reportName, "report", "", "write the JSON reports to `FILE`")
	flags.BoolVar(&o.FailFast, "fail-fast", false, "stop reading at the first problem")
	flags.BoolVar(&o.KeepGoing, "keep-going", false, "with several inputs, go on after a refused one")
	flags.StringVar(&o.Out, "out", "", "leave the root alone, and write each run's files to a folder under `DIR`")
	groupAs(flags, "For programs and batches")

	flags.BoolVar(&o.Unique, "unique", false, "every search text must occur exactly once")
	ignoreFileFlag(flags, &o.IgnoreFile)
	readFlags(flags, &o.Read)
	groupAs(flags, "Reading, matching and limits")
	return a.run
}

// allowances are the refusals that --allow can lift, each with its setting.
var allowances = map[string]func(*applier) *bool{
	"artifact":    func(a *applier) *bool { return &a.opts.AllowArtifact },
	"empty":       func(a *applier) *bool { return &a.allowEmpty },
	"placeholder": func(a *applier) *bool { return &a.opts.AllowPlaceholder },
	"repeat":      func(a *applier) *bool { return &a.opts.AllowRepeat },
	"staged":      func(a *applier) *bool { return &a.opts.AllowStaged },
	"snippet":     func(a *applier) *bool { return &a.opts.AllowSnippet },
	"syntax":      func(a *applier) *bool { return &a.opts.AllowSyntax },
}

func allowanceNames() []string { return slices.Sorted(maps.Keys(allowances)) }

func (a *applier) allow(list string) error {
	for _, name := range splitList(list) {
		setting, known := allowances[name]
		if !known {
			return errors.New("what can be allowed is " + strings.Join(allowanceNames(), ", "))
		}
		*setting(a) = true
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
	case a.events && (a.tee != "" || a.json):
		return errors.New("--events takes standard output, and holds the text and the report; drop --tee and --json")
	case a.from != "" && (a.retry || len(args) > 0):
		return errors.New("--from is the input, so name no other")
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
	if !a.retry && a.from == "" {
		inputs = a.findInputs(ctx, args)
	}
	if err := a.openReport(inputs); err != nil {
		return 0, err
	}
	if a.from != "" {
		output, err := startSource(ctx, a.from)
		if err != nil {
			return a.reportError(err, false), nil
		}
		defer output.stop()
		inputs = []apply.Input{{Name: "-", Reader: output}}
	}
	return a.applyAll(ctx, inputs)
}

func (a *applier) applyAll(ctx context.Context, inputs []apply.Input) (int, error) {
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

// watch shows how reading goes: events if asked for, else verdicts for a live input, or a progress bar.
func (a *applier) watch(inputs []apply.Input) (stop func()) {
	switch {
	case a.events:
		a.log = newEventLog(a.out)
		a.opts.Read.Text = a.log
		a.opts.OnEvent = a.log.event
	case len(inputs) == 1 && isLive(inputs) && a.err.terminal:
		a.opts.OnEvent = a.showVerdict
	case !a.interactive && a.checkCommand == "":
		return a.err.showProgress(inputs)
	}
	return func() {}
}

// finishTee copies what is left of a piped input. A limit may end a run early, and the copy is to be whole.
func (a *applier) finishTee(inputs []apply.Input) {
	isPiped := len(inputs) == 1 && inputs[0].Reader != nil
	isTyped := a.from == "" && term.IsTerminal(int(os.Stdin.Fd()))
	if !isPiped || isTyped || a.tee != teeRaw || a.opts.FailFast {
		return
	}
	_, _ = io.Copy(a.opts.Tee, inputs[0].Reader) // the run has reported any read error
}

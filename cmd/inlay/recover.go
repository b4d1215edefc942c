package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/apply/recovery"
	"github.com/inlay/inlay/parse/change"
)

// maxSkippedShown is how many inputs that are no transcripts are named. An agent's folder has many.
const maxSkippedShown = 3

// A recoverer is one use of inlay recover.
type recoverer struct {
	*console
	opts       recovery.Options
	folder     string
	diff, json bool
}

// A recoveredLine is a file as --json prints it.
type recoveredLine struct {
	*recovery.File
	Complete bool   `json:"complete"`
	Written  bool   `json:"written,omitempty"`
	Error    string `json:"error,omitempty"` // why it was left out of the folder or the patch
	Diff     string `json:"diff,omitempty"`
}

func recoverCommand(c *console, flags *pflag.FlagSet) action {
	r := &recoverer{console: c}
	flags.StringVar(&r.folder, "out", "", "write each complete file to its recorded path below `DIR`")
	flags.StringVar(&r.opts.StripPrefix, "strip-prefix", "", "leave `DIR` out of the paths below it, in --out and --diff")
	flags.BoolVar(&r.diff, "diff", false, "print the net change as a patch")
	flags.StringArrayVar(&r.opts.Paths, "path", nil, "only the files that match `GLOB`; may be repeated")
	flags.Func("until", "the files as they were at `TIME`, such as 2026-03-01T14:30:00Z", func(text string) (err error) {
		r.opts.Until, err = parseMoment(text)
		return err
	})
	flags.BoolVar(&r.json, "json", false, "print a line of JSON for each file")
	flags.Func("max-block", "the largest JSON record, as a `SIZE` (default 64M)", limit(&r.opts.Limits.Block))
	flags.Func("max-total", "the `SIZE` of all the edits of a transcript (default 1G)", limit(&r.opts.Limits.Total))
	flags.Func("max-changes", "at most `N` edits in a transcript (default 100000)", limit(&r.opts.Limits.Changes))
	flags.Func("max-depth", "JSON nested at most `N` deep (default 1000)", limit(&r.opts.Limits.Depth))
	return r.run
}

// parseMoment returns the last instant that a time stands for, so that a time as it is listed,
// without its fraction, takes in that call. One with no zone is local.
func parseMoment(text string) (time.Time, error) {
	if day, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return day.AddDate(0, 0, 1).Add(-time.Nanosecond), nil
	}
	clocks := map[string]time.Duration{"15:04:05": time.Second, "15:04": time.Minute}
	for clock, unit := range clocks {
		for _, layout := range []string{"T" + clock + "Z07:00", " " + clock + "Z07:00", "T" + clock, " " + clock} {
			moment, err := time.ParseInLocation(time.DateOnly+layout, text, time.Local)
			if err != nil {
				continue
			}
			if hasFraction := strings.ContainsAny(text, ".,"); hasFraction {
				return moment, nil
			}
			return moment.Add(unit - time.Nanosecond), nil
		}
	}
	return time.Time{}, errors.New("give a time such as 2026-03-01T14:30:00Z, \"2026-03-01 14:30\" or 2026-03-01")
}

func (r *recoverer) run(ctx context.Context, args []string) (int, error) {
	if slices.Contains(r.opts.Paths, "") {
		return 0, errors.New("--path is empty")
	}
	inputs := r.findInputs(ctx, args)
	stopProgress := r.err.showProgress(inputs)
	result, err := recovery.Rebuild(ctx, inputs, r.opts)
	stopProgress()
	if err != nil {
		return 0, err
	}
	r.showProblems(result)
	var refused map[string]error
	if r.folder != "" {
		refused, err = result.Save(interruptible(ctx), r.folder)
	}
	if errors.Is(err, context.Canceled) {
		r.err.linef("inlay recover: interrupted; run it again to write the rest")
		return exitInterrupted, nil
	}
	if err != nil {
		r.err.linef("inlay recover: %v; mend that, and run it again to write the rest", err)
		return exitFailed, nil
	}
	return r.report(result, refused), nil
}

func (r *recoverer) showProblems(result *recovery.Result) {
	show := func(what string, p *recovery.Problem) {
		problem := &p.Problem
		if problem.Remedy != change.NameInput { // recover has no --input, since it reads many kinds at once
			problem = advisedEvent(change.Event{Problem: problem}).Problem
		}
		r.err.linef("%s:%d: %s: %s", p.Source, p.Line, what, problem.Message)
	}
	for i := range result.Problems {
		show(string(result.Problems[i].Code), &result.Problems[i])
	}
	for i := range min(len(result.Skipped), maxSkippedShown) {
		show("skipped", &result.Skipped[i])
	}
	if more := len(result.Skipped) - maxSkippedShown; more > 0 {
		r.err.linef("skipped %s that inlay cannot read", plural(more, "more input"))
	}
}

// report prints each file and a summary, and returns the exit code.
func (r *recoverer) report(result *recovery.Result, refused map[string]error) int {
	counts := map[recovery.Status]int{}
	leftOut := 0
	for i := range result.Files {
		line := r.lineOf(&result.Files[i], refused[result.Files[i].Path])
		r.print(line)
		counts[line.Status]++
		if line.Error != "" {
			leftOut++
		}
	}
	summary := fmt.Sprintf("%s: %d complete, %d incomplete, %d deleted", plural(len(result.Files), "file"),
		counts[recovery.Complete], counts[recovery.Incomplete], counts[recovery.Deleted])
	if r.folder != "" {
		summary += fmt.Sprintf("; %d in %s", counts[recovery.Complete]-len(refused), r.folder)
	}
	r.err.linef("%s", summary)
	switch {
	case counts[recovery.Incomplete] > 0, leftOut > 0, len(result.Problems) > 0:
		return exitRefused
	case len(result.Files) > 0:
		return exitOK
	case len(result.Skipped) > 0:
		return exitRefused
	}
	return exitEmpty
}

func (r *recoverer) lineOf(f *recovery.File, refusal error) recoveredLine {
	line := recoveredLine{File: f, Complete: f.Status == recovery.Complete}
	line.Written = r.folder != "" && line.Complete && refusal == nil
	if refusal != nil {
		line.Error = "not written: " + refusal.Error()
	}
	if !r.diff {
		return line
	}
	patch, ok := f.Patch()
	switch {
	case !ok && f.Status != recovery.Incomplete:
		line.Error = cmp.Or(line.Error, "not in the patch: no transcript holds its text before its first edit")
	case patch != "" && f.Secret && len(r.opts.Paths) == 0:
		line.Error = cmp.Or(line.Error, "not in the patch, since it is secret; choose it with --path, or use --out")
	default:
		line.Diff = patch
	}
	return line
}

func (r *recoverer) print(line recoveredLine) {
	if r.json {
		printJSON(r.out, line)
		return
	}
	if !r.diff {
		_, _ = io.WriteString(r.out, listingOf(r.out, line))
		return
	}
	r.out.diff(line.Diff)
	if line.Error != "" || line.Edited && (line.Status == recovery.Incomplete || line.Note != "") {
		r.err.print(listingOf(r.err, line))
	}
}

var statusStyles = map[recovery.Status]style{recovery.Complete: green, recovery.Incomplete: red, recovery.Deleted: dim}

// listingOf returns a file's line of the listing, and below it one for each remark.
func listingOf(to *stream, line recoveredLine) string {
	when := "no time"
	if !line.Time.IsZero() {
		when = line.Time.Format(time.RFC3339)
	}
	text := fmt.Sprintf("%s  %-20s  %s  %s\n", to.paint(statusStyles[line.Status], fmt.Sprintf("%-10s", line.Status)),
		when, to.paint("", line.Path), to.paint(dim, fmt.Sprintf("%s:%d", line.Source, line.Line)))
	for _, remark := range []string{line.Reason, line.Note, line.Error} {
		if remark != "" {
			text += "    " + to.paint("", remark) + "\n"
		}
	}
	return text
}

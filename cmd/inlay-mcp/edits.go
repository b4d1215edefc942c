package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/change"
)

type applyArgs struct {
	Reply string `json:"reply" jsonschema:"the edits, in any format that inlay reads"`
}

func (t *tools) apply(ctx context.Context, args applyArgs) (string, error) {
	report, _ := apply.Stream(ctx, strings.NewReader(args.Reply), t.opts) // the report holds the error
	return answer(report)
}

type editArgs struct {
	Path       string `json:"file_path" jsonschema:"the file to change"`
	Old        string `json:"old_string" jsonschema:"the text to replace, exactly as it stands in the file"`
	New        string `json:"new_string" jsonschema:"the text to put in its place"`
	ReplaceAll bool   `json:"replace_all,omitempty" jsonschema:"replace every occurrence"`
}

func (t *tools) edit(ctx context.Context, args editArgs) (string, error) {
	if args.Old == "" {
		return "", errors.New("old_string is empty; quote the text to replace, or call write for a whole file")
	}
	c := change.Change{Op: change.Replace, Path: args.Path, Old: args.Old, New: args.New}
	if args.ReplaceAll {
		c.Place = change.Every
	}
	return t.commit(ctx, c)
}

type writeArgs struct {
	Path    string `json:"file_path" jsonschema:"the file to write"`
	Content string `json:"content" jsonschema:"all of the file's text"`
}

func (t *tools) write(ctx context.Context, args writeArgs) (string, error) {
	return t.commit(ctx, change.Change{Op: change.Write, Path: args.Path, Content: args.Content, Create: true})
}

// commit plans and commits a reply of one change.
func (t *tools) commit(ctx context.Context, c change.Change) (string, error) {
	plan, err := apply.NewPlan(&apply.Reply{Source: "-", Events: []change.Event{{Turn: 1, Change: &c}}}, t.opts)
	if err != nil {
		return "", err
	}
	report, _ := plan.Commit(ctx) // the report holds the error
	return answer(report)
}

// answer words a report for the model. A run that did not land is an error that carries the feedback.
func answer(report *apply.Report) (string, error) {
	feedback := report.Feedback()
	if report.NeedsUser {
		return "", fmt.Errorf("%sOnly the user can mend this, so tell them:\n%w", feedback, report.Err())
	}
	if feedback != "" {
		return "", errors.New(feedback)
	}
	var out strings.Builder
	for _, f := range report.Files {
		fmt.Fprintf(&out, "%s %s (+%d -%d)\n", f.Action, f.Path, f.Added, f.Removed)
	}
	for _, n := range report.Notes {
		fmt.Fprintf(&out, "note: %s\n", strings.TrimPrefix(n.Path+": "+n.Message, ": "))
	}
	for _, p := range report.Proposals {
		fmt.Fprintf(&out, "not run: %s\n", strings.TrimSpace(p.Kind+" "+p.Command))
	}
	if report.Session != nil {
		fmt.Fprintf(&out, "session %s\n", report.Session.ID)
	}
	return out.String(), nil
}

package main

import (
	"context"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/guard"
)

func showCommand(c *console, flags *pflag.FlagSet) action {
	stat := flags.Bool("stat", false, "list the files and how many lines changed, in place of the diff")
	g := newOnSession(c, flags)
	return g.onSession(func(ctx context.Context) error {
		session, edits, err := g.Show(ctx, g.session)
		if err != nil {
			return err
		}
		if !g.json {
			g.err.linef("session %s (%s): %s", session.ID, stateWord(session.Status), session.Comment)
		}
		if *stat {
			g.printStat(session, apply.Stat(edits))
			return nil
		}
		return g.printDiff(sessionDiff{Session: session, Diff: apply.Diff(edits)})
	})
}

// A sessionDiff is what show prints, and a dry run of undo or redo.
type sessionDiff struct {
	Status  apply.Status   `json:"status,omitempty"`
	Session *guard.Session `json:"session"`
	Diff    string         `json:"diff"`
	Notices []guard.Notice `json:"notes,omitempty"`
}

func (g *guarded) printDiff(d sessionDiff) error {
	if !g.json {
		g.out.diff(d.Diff)
		return nil
	}
	if !utf8.ValidString(d.Diff) {
		return guard.Refusals{{Code: guard.NotText, Message: notUTF8}}
	}
	printJSON(g.out, d)
	return nil
}

func (g *guarded) printStat(session *guard.Session, files []apply.File) {
	if g.json {
		printJSON(g.out, struct {
			Session *guard.Session `json:"session"`
			Files   []apply.File   `json:"files"`
		}{session, files})
		return
	}
	for _, f := range files {
		g.out.print(g.out.fileLine(f))
	}
	g.out.print(plural(len(files), "file") + " changed\n")
}

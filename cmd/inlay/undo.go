package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

func rootFlags(flags *pflag.FlagSet, root, ignoreFile *string) {
	flags.StringVarP(root, "root", "C", "", "the `DIR` that paths are relative to and confined to (default: the current one)")
	flags.StringVar(ignoreFile, "ignore-file", "", "the exclusion `FILE` (default: guarded-edit.ignore at the top of the repository)")
}

// A guarded is what the commands on sessions have in common.
type guarded struct {
	*console
	*guard.Guard
	opts    guard.Options
	json    bool
	session string
}

func newGuarded(c *console, flags *pflag.FlagSet) *guarded {
	g := &guarded{console: c, opts: guard.Options{Announce: c.announce}}
	rootFlags(flags, &g.opts.Root, &g.opts.IgnoreFile)
	flags.StringVar(&g.session, "session", "", "the `ID` of the session")
	flags.BoolVar(&g.json, "json", false, "print the result as JSON")
	return g
}

// do calls work with the guard open, and turns its error into an exit code.
func (g *guarded) do(ctx context.Context, work func(context.Context) error) (code int, err error) {
	if err := g.opts.Validate(); err != nil {
		return 0, err
	}
	if g.Guard, err = guard.Open(g.opts); err == nil {
		err = errors.Join(work(interruptible(ctx)), g.Close())
	}
	if err != nil {
		return g.trouble(err, g.json), nil
	}
	return exitOK, nil
}

// onSession is the action of a command whose one argument may name a session.
func (g *guarded) onSession(work func(context.Context) error) action {
	return func(ctx context.Context, args []string) (int, error) {
		if len(args) > 1 || len(args) == 1 && g.session != "" {
			return 0, errors.New("name one session at most")
		} else if len(args) == 1 {
			g.session = args[0]
		}
		return g.do(ctx, work)
	}
}

// trouble reports an error of the guard's, and returns its exit code.
func (c *console) trouble(err error, asJSON bool) int {
	result := struct {
		Status   string         `json:"status"`
		Problems guard.Refusals `json:"problems,omitempty"`
		Error    string         `json:"error,omitempty"`
	}{Status: "refused"}
	code := exitRefused
	switch {
	case errors.As(err, &result.Problems):
		for i := range result.Problems {
			r := &result.Problems[i]
			r.Message = advise(r.Message, change.Remedy(r.Remedy))
			c.err.print(c.err.message(red, "", change.Pos{}, change.Code(r.Code), r.Path, r.Message))
		}
	case errors.Is(err, guard.ErrRecovered):
		result.Status, code = "recovered", exitOK
		c.announce(err.Error() + "; run the command again to go further back")
	case errors.Is(err, context.Canceled):
		result.Status, result.Error, code = "failed", "interrupted", exitInterrupted
		c.announce("interrupted; nothing changed")
	default:
		result.Status, result.Error, code = "failed", err.Error(), exitFailed
		c.announce("failed: " + err.Error())
	}
	if asJSON {
		printJSON(c.out, result)
	}
	return code
}

// An outcome is the JSON of a command that changed a session.
type outcome struct {
	Status string `json:"status"`
	guard.Outcome
}

func undoCommand(c *console, flags *pflag.FlagSet) action {
	return restoreCommand(newGuarded(c, flags), flags, (*guard.Guard).Undo, "undone", "redo")
}

func redoCommand(c *console, flags *pflag.FlagSet) action {
	return restoreCommand(newGuarded(c, flags), flags, (*guard.Guard).Redo, "redone", "undo")
}

type restoring func(g *guard.Guard, ctx context.Context, id string, force bool) (guard.Outcome, error)

func restoreCommand(g *guarded, flags *pflag.FlagSet, restore restoring, done, opposite string) action {
	force := flags.Bool("force", false, "discard later changes to the files, after saving them in a session")
	return g.onSession(func(ctx context.Context) error {
		o, err := restore(g.Guard, ctx, g.session, *force)
		if err != nil {
			return err
		}
		if g.json {
			printJSON(g.out, outcome{done, o})
		}
		s := g.err
		var out strings.Builder
		out.WriteString(s.notices(o.Notices))
		for _, path := range o.Files {
			out.WriteString("  restored  " + escapeLine(path) + "\n")
		}
		fmt.Fprintf(&out, "%s session %s, %s\n", s.paint(green, done+":"), o.Session.ID, escapeLine(o.Session.Comment))
		if o.Commit.ID != "" {
			out.WriteString("commit: " + escapeLine(o.Commit.ID+" "+o.Commit.Subject) + "\n")
		}
		if o.Saved != "" {
			out.WriteString("what was overwritten is saved: " + s.paint(bold, g.Command("undo", o.Saved)) + " brings it back\n")
		}
		s.print(out.String() + opposite + ": " + s.paint(bold, g.Command(opposite, o.Session.ID)) + "\n")
		return nil
	})
}

func (s *stream) notices(notices []guard.Notice) string {
	var out strings.Builder
	for _, n := range notices {
		out.WriteString(s.message(yellow, "", change.Pos{}, change.Info, n.Path, n.Message))
	}
	return out.String()
}

func showCommand(c *console, flags *pflag.FlagSet) action {
	g := newGuarded(c, flags)
	return g.onSession(func(ctx context.Context) error {
		session, edits, err := g.Show(ctx, g.session)
		if err != nil {
			return err
		}
		patch := apply.Diff(edits)
		if g.json && !utf8.ValidString(patch) {
			return guard.Refusals{{Code: guard.NotText, Message: notUTF8}}
		} else if g.json {
			printJSON(g.out, struct {
				Session *guard.Session `json:"session"`
				Diff    string         `json:"diff"`
			}{session, patch})
			return nil
		}
		g.err.linef("session %s (%s): %s", session.ID, session.Status, session.Comment)
		g.out.diff(patch)
		return nil
	})
}

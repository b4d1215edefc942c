package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

func undoCommand(c *console, flags *pflag.FlagSet) action {
	return restoreCommand(newGuarded(c, flags), flags, (*guard.Guard).Undo, "undone", "redo")
}

func redoCommand(c *console, flags *pflag.FlagSet) action {
	return restoreCommand(newGuarded(c, flags), flags, (*guard.Guard).Redo, "redone", "undo")
}

// A restoreFunc is Guard.Undo or Guard.Redo.
type restoreFunc func(g *guard.Guard, ctx context.Context, id string, force bool) (guard.Outcome, error)

func restoreCommand(g *guarded, flags *pflag.FlagSet, restore restoreFunc, done, opposite string) action {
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
			bringBack := s.paint(bold, g.Command("undo", o.Saved))
			out.WriteString("what was overwritten is saved: " + bringBack + " brings it back\n")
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

package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A restorer is inlay undo or inlay redo.
type restorer struct {
	restore func(g *guard.Guard, ctx context.Context, id string, force bool) (guard.Outcome, error)
	preview func(g *guard.Guard, ctx context.Context, id string, force bool) (guard.Preview, error)
	// done is the session's state afterwards, and opposite the command that takes that back.
	done, opposite string
}

func undoCommand(c *console, flags *pflag.FlagSet) action {
	return restorer{(*guard.Guard).Undo, (*guard.Guard).PreviewUndo, "undone", "redo"}.setUp(c, flags)
}

func redoCommand(c *console, flags *pflag.FlagSet) action {
	return restorer{(*guard.Guard).Redo, (*guard.Guard).PreviewRedo, "redone", "undo"}.setUp(c, flags)
}

func (r restorer) setUp(c *console, flags *pflag.FlagSet) action {
	dryRun := flags.BoolP("dry-run", "n", false, "print the diff, and change nothing")
	force := flags.Bool("force", false, "discard later changes to the files, after saving them in a session")
	g := newOnSession(c, flags)
	return g.onSession(func(ctx context.Context) error {
		if *dryRun {
			return r.dryRun(ctx, g, *force)
		}
		return r.run(ctx, g, *force)
	})
}

func (r restorer) dryRun(ctx context.Context, g *guarded, force bool) error {
	p, err := r.preview(g.Guard, ctx, g.session, force)
	if err != nil {
		return err
	}
	if err := g.printDiff(sessionDiff{apply.Planned, p.Session, apply.Diff(p.Edits), p.Notices}); err != nil {
		return err
	}
	g.err.print(g.err.notices(p.Notices))
	g.err.linef("planned: session %s would be %s, changing %s; nothing was written",
		p.Session.ID, r.done, plural(len(p.Edits), "file"))
	return nil
}

func (r restorer) run(ctx context.Context, g *guarded, force bool) error {
	o, err := r.restore(g.Guard, ctx, g.session, force)
	if err != nil {
		return err
	}
	if g.json {
		printJSON(g.out, outcome{r.done, o})
	}
	s := g.err
	var out strings.Builder
	out.WriteString(s.notices(o.Notices))
	out.WriteString(filesText(o, "restored"))
	fmt.Fprintf(&out, "%s session %s, %s\n", s.paint(green, r.done+":"), o.Session.ID, escapeLine(o.Session.Comment))
	if o.Commit.ID != "" {
		out.WriteString("commit: " + escapeLine(o.Commit.ID+" "+o.Commit.Subject) + "\n")
	}
	if o.Saved != "" {
		bringBack := s.paint(bold, g.Command("undo", o.Saved))
		out.WriteString("what was overwritten is saved: " + bringBack + " brings it back\n")
	}
	s.print(out.String() + r.opposite + ": " + s.paint(bold, g.Command(r.opposite, o.Session.ID)) + "\n")
	return nil
}

// filesText lists an outcome's files. Those that are still there get the verb.
func filesText(o guard.Outcome, verb string) string {
	verbs := map[string]string{}
	for _, path := range o.Removed {
		verbs[path] = "removed"
	}
	var out strings.Builder
	for _, path := range o.Files {
		fmt.Fprintf(&out, "  %-9s %s\n", cmp.Or(verbs[path], verb), escapeLine(path))
	}
	return out.String()
}

func (s *stream) notices(notices []guard.Notice) string {
	var out strings.Builder
	for _, n := range notices {
		out.WriteString(s.message(yellow, "", change.Pos{}, change.Info, n.Path, n.Message))
	}
	return out.String()
}

package main

import (
	"context"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/guard"
)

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
		}
		if g.json {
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

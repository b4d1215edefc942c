package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/guard"
)

type sessionArgs struct {
	Session string `json:"session,omitempty" jsonschema:"a session's id; by default the newest"`
}

func (t *tools) openGuard() (*guard.Guard, error) {
	return guard.Open(guard.Options{Root: t.opts.Root, IgnoreFile: t.opts.IgnoreFile})
}

// forModel rewords a refusal that sends a person to the inlay command, which the model may not have.
func forModel(err error) error {
	refusals, _ := errors.AsType[guard.Refusals](err)
	if len(refusals) != 1 {
		return err
	}
	fact, advice, _ := strings.Cut(refusals[0].Message, "; ")
	if !strings.Contains(advice, "inlay ") {
		return err
	}
	return errors.New(fact + "; a call that changes files answers with its session's id")
}

// show leaves out the files that the model may not see: secret ones, and those outside the root.
func (t *tools) show(ctx context.Context, args sessionArgs) (string, error) {
	g, err := t.openGuard()
	if err != nil {
		return "", err
	}
	defer func() { _ = g.Close() }()
	session, edits, err := g.Show(ctx, args.Session)
	if err != nil {
		return "", forModel(err)
	}
	_, prefix := g.Repository()
	var visible []guard.Edit
	for _, e := range edits {
		path, inRoot := strings.CutPrefix(e.Path, prefix)
		target, err := g.Resolve(path, false)
		if inRoot && err == nil && !e.Private && !target.Secret {
			e.Path = path
			visible = append(visible, e)
		}
	}
	if len(visible) == 0 {
		return fmt.Sprintf("session %s has no change that may be shown here\n", session.ID), nil
	}
	text := fmt.Sprintf("session %s (%s): %s\n", session.ID, session.Status, session.Comment)
	if hidden := len(edits) - len(visible); hidden > 0 {
		text += fmt.Sprintf("files left out, as secret, ignored or outside the root: %d\n", hidden)
	}
	return text + apply.Diff(visible), nil
}

// undo never uses force, and refuses a session that reaches beyond the root.
func (t *tools) undo(ctx context.Context, args sessionArgs) (string, error) {
	g, err := t.openGuard()
	if err != nil {
		return "", err
	}
	defer func() { _ = g.Close() }()
	if err := g.Recover(ctx); err != nil {
		return "", err
	}
	preview, err := g.PreviewUndo(ctx, args.Session, false)
	if err != nil {
		return "", forModel(err)
	}
	id := preview.Session.ID
	isOutside := func(path string) bool { return path == ".." || strings.HasPrefix(path, "../") }
	if slices.ContainsFunc(preview.Session.Paths, isOutside) {
		return "", fmt.Errorf("session %s has files outside the root, so only the user can undo it", id)
	}
	outcome, err := g.Undo(ctx, id, false)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("undid session %s: %s\n", id, strings.Join(outcome.Files, ", ")), nil
}

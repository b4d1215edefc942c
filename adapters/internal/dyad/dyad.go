// Package dyad reads Dyad's tags. Four of them edit files; the others are proposals.
package dyad

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/adapters/internal/tag"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

const prefix = "dyad-"

var edits = []string{"dyad-write", "dyad-search-replace", "dyad-rename", "dyad-delete", "dyad-edit"}

// Format returns the format "dyad".
func Format() parse.Format {
	return tag.Family{Prefixes: []string{prefix}, Edits: edits, Read: read}.Format("dyad", prompt)
}

func read(c *parse.Cursor, t *tag.Tag) {
	isEdit := slices.Contains(edits, t.Name)
	if isEdit && t.Bare() { // without attributes it names no file, so it is only mentioned
		return
	}
	if !t.Opens() {
		return
	}
	t.Path = t.Value("path")
	body, ok := t.Body()
	if !ok {
		return
	}
	c.Skip(body.Len)
	switch kind := strings.TrimPrefix(t.Name, prefix); {
	case kind == "chat-summary":
		c.Meta(t.Pos, change.Meta{Summary: strings.TrimSpace(body.Text)})
	case !isEdit:
		command := strings.TrimSpace(body.Text)
		c.Propose(t.Pos, change.Proposal{Kind: kind, Command: command, Attributes: t.Attributes})
	case kind == "rename":
		rename(c, t)
	case !t.NeedPath("path"):
	case kind == "write":
		t.EmitWrite(body.Text, t.Value("description"))
	case kind == "delete":
		c.Emit(t.Pos, change.Change{Op: change.Delete, Path: t.Path})
	case kind == "search-replace":
		if t.IsUnmodified() {
			searchreplace.EmitBlocks(c, t.Pos, t.Unframe(body.Text), t.Path)
		}
	default:
		t.Malformed("<%s> is a sketch that needs a second model to merge it; "+
			"use <dyad-write> or <dyad-search-replace>", t.Name)
	}
}

func rename(c *parse.Cursor, t *tag.Tag) {
	if !t.NeedPath("to") {
		return
	}
	to := t.Path
	if t.NeedPath("from") {
		c.Emit(t.Pos, change.Change{Op: change.Rename, Path: t.Path, To: to})
	}
}

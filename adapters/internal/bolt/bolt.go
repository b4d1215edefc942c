// Package bolt reads the artifacts of bolt.new and bolt.diy. File actions and
// migrations are edits; the others are proposals.
package bolt

import (
	"cmp"
	_ "embed"
	"strings"

	"github.com/inlay/inlay/adapters/internal/tag"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

const artifactTag, actionTag = "boltArtifact", "boltAction"

// Format returns the format "bolt".
func Format() parse.Format {
	closed := func(c *parse.Cursor, name string) {
		if name == artifactTag {
			c.Leave()
		}
	}
	family := tag.Family{Prefixes: []string{"boltA"}, Edits: []string{actionTag}, Read: read, Closed: closed}
	return family.Format("bolt", prompt)
}

func read(c *parse.Cursor, t *tag.Tag) {
	switch {
	case t.Name == artifactTag && t.Opens():
		c.Skip(t.Len)
		c.Enter(t.Pos, "<"+artifactTag+">, before its closing tag")
		c.Meta(t.Pos, change.Meta{Summary: t.Value("title")})
	case t.Name == actionTag && !t.Bare():
		t.Path = t.Value("filePath")
		body, ok := t.Body()
		if !ok {
			return
		}
		c.Skip(body.Len)
		report(c, t, body.Text)
	}
}

func report(c *parse.Cursor, t *tag.Tag, body string) {
	kind := cmp.Or(t.Value("type"), "file")
	isMigration := kind == "supabase" && t.Value("operation") == "migration" // bolt.diy writes it as a file
	switch {
	case kind == "file" || isMigration:
		if t.NeedPath("filePath") {
			t.EmitWrite(body, "")
		}
	case t.Path != "" && kind != "supabase":
		t.Malformed(`<%s> names a file, but its type is %q; give the whole file, with type="file"`, t.Name, kind)
	default:
		c.Propose(t.Pos, change.Proposal{Kind: kind, Command: strings.TrimSpace(body), Attributes: t.Attributes})
	}
}

// Package replit reads the proposed_* tags of Replit's assistant. Three of them
// edit files; the others are proposals.
package replit

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay/inlay/adapters/internal/tag"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

const (
	prefix       = "proposed_"
	writeTag     = "proposed_file_replace"
	substringTag = "proposed_file_replace_substring"
	insertTag    = "proposed_file_insert"
)

// Format returns the format "replit".
func Format() parse.Format {
	return tag.Family{Prefixes: []string{prefix}, Edits: []string{writeTag, substringTag, insertTag}, Read: read}.Format("replit", prompt)
}

func read(c *parse.Cursor, t *tag.Tag) {
	switch t.Name {
	case writeTag, substringTag, insertTag:
		readEdit(c, t)
	case "proposed_actions":
		if t.Opens() {
			c.Skip(t.Len)
			c.Meta(t.Pos, change.Meta{Summary: t.Value("summary")})
			c.EndTurn()
		}
	default:
		readProposal(c, t)
	}
}

// These say everything in attributes, and models often leave them unclosed.
var bodiless = []string{"package_install", "deployment_configuration", "workspace_tool_nudge"}

func readProposal(c *parse.Cursor, t *tag.Tag) {
	if !t.Opens() {
		return
	}
	kind := strings.TrimPrefix(t.Name, prefix)
	body, ok := tag.Body{Len: t.Len}, true
	if !slices.Contains(bodiless, kind) {
		body, ok = t.Body()
	}
	if ok {
		c.Skip(body.Len)
		c.Propose(t.Pos, change.Proposal{Kind: kind, Command: strings.TrimSpace(body.Text),
			Dangerous: strings.EqualFold(t.Value("is_dangerous"), "true"), Attributes: t.Attributes})
	}
}

var attributeNames = []string{"file_path", "line_number", "change_summary"}

func readEdit(c *parse.Cursor, t *tag.Tag) {
	if t.Bare() && !startsWithChild(c, t) {
		return
	}
	t.Path = t.Value("file_path")
	body, ok := t.Body()
	if !ok {
		return
	}
	end := c.Offset() + int64(body.Len)
	defer func() { c.Skip(int(end - c.Offset())) }()

	text, ok := adoptChildren(t, body.Text)
	if !ok || !t.Need("file_path") {
		return
	}
	adopted := len(body.Text) - len(text)
	body.Text, body.Outline = text, body.Outline[adopted:]
	if t.Name == substringTag {
		readPairs(c, t, body, t.Len+adopted)
		return
	}
	if text, ok = t.FileText(text); !ok {
		return
	}
	edit := change.Change{Op: change.Write, Path: t.Path, Content: text, Create: true, Summary: t.Value("change_summary")}
	if t.Name == insertTag && !placeInsert(t, &edit) {
		return
	}
	c.Emit(t.Pos, edit)
}

func placeInsert(t *tag.Tag, edit *change.Change) bool {
	number := strings.TrimSpace(t.Value("line_number"))
	if number == "" {
		edit.Op = change.Append
		return true
	}
	line, err := strconv.Atoi(number)
	if err != nil {
		t.Malformed("line_number is %q, which is not a number; give the line that the text goes before, or leave it out to append", number)
	}
	edit.Op, edit.Start, edit.Anywhere = change.Insert, line, true
	return err == nil
}

// startsWithChild tells a bare tag that opens a block from one that is mentioned.
func startsWithChild(c *parse.Cursor, t *tag.Tag) bool {
	first := c.Past(t.Len, tag.Space)
	return slices.ContainsFunc(attributeNames, func(name string) bool { return c.Has(first, "<"+name+">") }) ||
		first > t.Len && t.StartsLine() && c.At(first) != parse.EOF && c.Has(first, "<old_str>")
}

// adoptChildren takes attributes that were written as child elements off the
// front of the body.
func adoptChildren(t *tag.Tag, body string) (string, bool) {
	var adopted []string
	for i := 0; i < len(attributeNames); i++ {
		name := attributeNames[i]
		value, rest, ok := tag.Child(body, name)
		if !ok || slices.Contains(adopted, name) {
			continue
		}
		if given, twice := t.Get(name); twice && given != value && name != "change_summary" {
			t.Malformed("%s is given both as an attribute and as an element, with different values; keep one", name)
			return "", false
		}
		t.Attributes = append(t.Attributes, change.Attribute{Name: name, Value: value})
		body, adopted, i = rest, append(adopted, name), -1
	}
	if len(adopted) > 0 {
		t.Path = t.Value("file_path")
		t.Repaired("read " + strings.Join(adopted, " and ") + " from child elements, in place of attributes")
	}
	return body, true
}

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
	edits := []string{writeTag, substringTag, insertTag}
	return tag.Family{Prefixes: []string{prefix}, Edits: edits, Read: read}.Format("replit", prompt)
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
	body := tag.Body{Len: t.Len}
	if !slices.Contains(bodiless, kind) {
		var ok bool
		body, ok = t.Body()
		if !ok {
			return
		}
	}
	c.Skip(body.Len)
	_, rated := t.Get("is_dangerous")
	c.Propose(t.Pos, change.Proposal{Kind: kind, Command: strings.TrimSpace(body.Text), Rated: rated,
		Dangerous: strings.EqualFold(t.Value("is_dangerous"), "true"), Attributes: t.Attributes})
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
	reportEdit(c, t, body)
	c.Skip(int(end - c.Offset())) // readPairs may have skipped a part
}

func reportEdit(c *parse.Cursor, t *tag.Tag, body tag.Body) {
	text, ok := adoptChildren(t, body.Text)
	if !ok || !t.NeedPath("file_path") || !t.IsUnmodified() {
		return
	}
	if t.Name == writeTag && !t.IsPlainWrite() {
		return
	}
	if t.Name == substringTag {
		adopted := len(body.Text) - len(text)
		readPairs(c, t, tag.Body{Text: text, Outline: body.Outline[adopted:]}, t.Len+adopted)
		return
	}
	content, ok := t.FileText(text)
	if !ok {
		return
	}
	edit := change.Change{
		Op: change.Write, Path: t.Path, Content: content, Create: true, Summary: t.Value("change_summary"),
	}
	if t.Name == insertTag && !placeInsert(t, &edit) {
		return
	}
	c.Emit(t.Pos, edit)
}

// placeInsert makes edit an insert at t's line number, or reports that the number is wrong.
func placeInsert(t *tag.Tag, edit *change.Change) bool {
	number := strings.TrimSpace(t.Value("line_number"))
	if number == "" {
		edit.Op = change.Append
		return true
	}
	line, err := strconv.Atoi(number)
	if err != nil {
		t.Malformed("line_number is %q, which is not a number; "+
			"give the line that the text goes before, or leave it out to append", number)
		return false
	}
	edit.Op = change.Insert
	edit.Start = line
	edit.Anywhere = true
	return true
}

// startsWithChild tells a bare tag that opens a block from one that is mentioned.
func startsWithChild(c *parse.Cursor, t *tag.Tag) bool {
	first := c.Past(t.Len, tag.Space)
	for _, name := range attributeNames {
		if c.Has(first, "<"+name+">") {
			return true
		}
	}
	return first > t.Len && t.StartsLine() && c.Has(first, oldOpen)
}

// adoptChildren takes attributes that were written as child elements, in any order,
// off the front of the body.
func adoptChildren(t *tag.Tag, body string) (string, bool) {
	var adopted []string
	for {
		child, rest, ok := leadingChild(body)
		if !ok || slices.Contains(adopted, child.Name) {
			break
		}
		given, twice := t.Get(child.Name)
		if twice && given != child.Value && child.Name != "change_summary" {
			t.Malformed("%s is given both as an attribute and as an element, with different values; keep one",
				child.Name)
			return "", false
		}
		t.Attributes = append(t.Attributes, child)
		adopted = append(adopted, child.Name)
		body = rest
	}
	if len(adopted) > 0 {
		t.Path = t.Value("file_path")
		t.Repaired("read " + strings.Join(adopted, " and ") + " from child elements, in place of attributes")
	}
	return body, true
}

// leadingChild reads an element that starts body and has an attribute's name.
func leadingChild(body string) (child change.Attribute, rest string, ok bool) {
	for _, name := range attributeNames {
		if value, rest, ok := tag.Child(body, name); ok {
			return change.Attribute{Name: name, Value: value}, rest, true
		}
	}
	return change.Attribute{}, "", false
}

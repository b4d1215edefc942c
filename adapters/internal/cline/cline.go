// Package cline reads the file tools that Cline and Roo call through XML tags.
package cline

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/adapters/internal/tag"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse"
)

//go:embed prompt.txt
var prompt string

const writeTag = "write_to_file"

var tools = []string{writeTag, "replace_in_file", "apply_diff"}

// Format returns the format "cline".
func Format() parse.Format {
	return tag.Family{Prefixes: tools, Edits: tools, Read: read}.Format("cline", prompt)
}

func read(c *parse.Cursor, t *tag.Tag) {
	first := c.Past(t.Len, tag.Space)
	childFollows := c.At(first) == '<' && c.At(first+1) != '/'
	cutOff := c.At(first) == parse.EOF && t.StartsLine()
	isMention := t.Bare() && !childFollows && !cutOff
	if isMention || !slices.Contains(tools, t.Name) {
		return
	}
	if c.Has(first, "<path>") { // read early, so that a cut-off block can name its file
		if end := c.IndexByte(first+1, '<'); end > 0 {
			t.Path = strings.TrimSpace(c.Text(first+len("<path>"), end))
		}
	}
	body, ok := t.Body()
	if !ok {
		return
	}
	c.Skip(body.Len)
	child := "diff"
	if t.Name == writeTag {
		child = "content"
	}
	opener := "<" + child + ">"
	start := strings.Index(body.Outline, opener)
	end := strings.LastIndex(body.Outline, "</"+child+">")
	if start < 0 || end < start {
		t.Malformed("<%s> has no complete <%s>; give it <path> and then <%[2]s>", t.Name, child)
		return
	}
	around := body.Text[:start] + body.Text[end:]
	t.Path, _, _ = tag.Child(around[max(0, strings.Index(around, "<path>")):], "path")
	t.Path = pathline.Unwrap(t.Path)
	if strings.Contains(t.Path, "<") { // its own closing tag is broken
		t.Path = ""
	}
	if t.Path == "" || strings.Contains(around, "<args>") || namesAnother(body.Outline[start:end], child) {
		t.Malformed("<%s> must name one file; give it <path> and then <%s>", t.Name, child)
		return
	}
	if name := unknownChild(around, t.Name); name != "" {
		t.Malformed("<%s> holds <%s>, which inlay does not understand; give it only <path> and <%s>",
			t.Name, name, child)
		return
	}
	text := body.Text[start+len(opener) : end]
	if t.Name == writeTag {
		write(c, t, text, around)
	} else if t.IsUnmodified() {
		searchreplace.EmitBlocks(c, t.Pos, t.Unframe(text), t.Path)
	}
}

// write reports text as t's file, unless a <line_count> among the other children shows it to be only a part.
func write(c *parse.Cursor, t *tag.Tag, text, others string) {
	count, _, _ := tag.Child(others[max(0, strings.Index(others, "<line_count>")):], "line_count")
	if why := toolcall.CheckLineCount(text, count); why != nil && !c.Recorded {
		t.Malformed("<%s> cannot be written: %v; give the whole file", t.Name, why)
		return
	}
	t.EmitWrite(text, "")
}

// harmless are the children that do not alter an edit: they count its lines, or explain it.
var harmless = []string{"line_count", "task_progress", "requires_approval", "description", "explanation"}

// lineHints are harmless beside a search text. In a write they would mean a part of the file.
var lineHints = []string{"start_line", "end_line"}

// unknownChild returns the name of a child in text that is neither harmless nor the one path, or "".
func unknownChild(text, tool string) string {
	sawPath := false
	for {
		_, rest, _ := strings.Cut(text, "<")
		name, rest, isTag := strings.Cut(rest, ">")
		switch {
		case !isTag:
			return ""
		case strings.HasPrefix(name, "/"):
			text = rest
			continue
		case name == "path" && !sawPath:
			sawPath = true
		case tool != writeTag && slices.Contains(lineHints, name):
		case !slices.Contains(harmless, name):
			return name
		}
		_, text, _ = strings.Cut(rest, "</"+name+">")
	}
}

// namesAnother reports whether text runs on into a second file, as in "</diff><path>b</path><diff>".
func namesAnother(text, child string) bool {
	_, rest, _ := strings.Cut(text, "</"+child+">")
	_, rest, named := tag.Child(rest, "path")
	return named && strings.HasPrefix(strings.TrimLeft(rest, tag.Space), "<"+child+">")
}

package tag

import (
	"bytes"
	"strings"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/parse"
)

// marginAt returns what Markdown puts before each line of a block at the origin: the marks
// of a quote, or the indentation of a code fence or a list item. The prose since the last
// block may not show a list item; then that block's margin, given as last, still holds.
func marginAt(c *parse.Cursor, last string) string {
	before := c.Before()
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	prefix := string(before[lineStart:])
	indent, startsLine := c.Indent()
	isQuote := strings.Contains(prefix, ">") && strings.Trim(prefix, "> \t") == ""
	switch {
	case isQuote:
		return prefix
	case c.InFence():
		return c.FenceIndent()
	case prefix != "" && listMarker(prefix) == len(prefix):
		return strings.Repeat(" ", len(prefix))
	case !startsLine || indent == "":
		return ""
	}
	for above := before[:lineStart]; len(above) > 0; {
		start := bytes.LastIndexByte(above[:len(above)-1], '\n') + 1
		line := string(above[start:])
		above = above[:start]
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, indent) {
			continue
		}
		if listMarker(line) > 0 {
			return indent
		}
		return ""
	}
	return last
}

// listMarker returns the length of the "- " or "1. " that starts line, with its indentation, or 0.
func listMarker(line string) int {
	item := strings.TrimLeft(line, " \t")
	afterNumber := strings.TrimLeft(item, "0123456789")
	marks := "-*+"
	if afterNumber != item {
		marks = ".)"
	}
	if len(afterNumber) < 2 || !strings.Contains(marks, afterNumber[:1]) || afterNumber[1] != ' ' {
		return 0
	}
	return len(line) - len(afterNumber) + len("- ")
}

// withoutMargin returns text without margin before each line but the first, which is the
// rest of the opening tag's. It reports false if a line with any text lacks the margin.
func withoutMargin(text, margin string) (string, bool) {
	second := strings.IndexByte(text, '\n') + 1
	if second == 0 {
		return text, true
	}
	rest, ok := markdown.WithoutMargin(text[second:], margin)
	if !ok {
		return "", false
	}
	return text[:second] + rest, true
}

// dropMargin takes t's margin off body. Indentation that only some lines have is the text's own.
// A quote that only some have has no safe reading, so that block is refused and skipped.
func (t *Tag) dropMargin(body Body) (Body, bool) {
	if t.margin == "" || !strings.Contains(body.Text, "\n") {
		return body, true
	}
	const closer = "</>" // stands for the closing tag, whose line needs the margin too
	text, ok := withoutMargin(body.Text+closer, t.margin)
	if !ok && strings.Contains(t.margin, ">") {
		t.Malformed("<%s> stands in a block quote, but some of its lines do not; write it outside the quote", t.Name)
		t.c.Skip(body.Len)
		return Body{}, false
	}
	if !ok {
		return body, true
	}
	t.Repaired("dropped the margin of the list or quote that the block stands in")
	body.Text = strings.TrimSuffix(text, closer)
	outline, _ := withoutMargin(body.Outline+closer, t.margin)
	body.Outline = strings.TrimSuffix(outline, closer)
	return body, true
}

// Package fenced reads a code fence that is labelled with a path as that file's
// whole text. A snippet looks just the same, so the format is off unless asked for.
package fenced

import (
	"bytes"
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/hunk"
	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

const maxFenceLine = 512

// Format returns the format "fenced".
func Format() parse.Format {
	return parse.Format{
		Name: "fenced", Prompt: prompt,
		Openers:   []parse.Opener{{Text: "```", LineStart: true}, {Text: "~~~", LineStart: true}},
		NewReader: func() parse.BlockReader { return read },
		WhenOff:   hint,
	}
}

func hint(c *parse.Cursor) {
	if path, _, _ := opening(c); path != "" {
		c.Hint(c.Pos(), change.Note{Path: path, Remedy: change.ReadFenced,
			Message: "this code fence is labelled with a path, but may hold only a part of the file"})
	}
}

// opening reads a fence at the origin, and returns no path unless it opens a labelled block.
func opening(c *parse.Cursor) (path, marks string, size int) {
	if c.InFence() {
		return "", "", 0
	}
	line := c.Head(0, maxFenceLine)
	marks, info := parse.FenceLine(line)
	if marks == "" {
		return "", "", 0
	}
	above := 1
	if bytes.HasSuffix(c.Before(), []byte("\n\n")) { // a heading is set off by an empty line
		above = 2
	}
	path = cmp.Or(pathline.InInfo(info), pathline.FileAbove(c.Before(), above))
	return path, marks, len(line)
}

// These start another format's block, which must not become a file's text.
var otherFormats = []string{
	"<<<<<<< SEARCH", "------- SEARCH", "diff --git ", "--- a/", "--- /dev/null", "@@ -", "@@ ...", "@@ @@",
	"*** Begin Patch", "<proposed_file_",
}

func read(c *parse.Cursor) {
	path, marks, start := opening(c)
	if path == "" {
		return
	}
	pos := c.Pos()
	isPatchFile := strings.HasSuffix(path, ".diff") || strings.HasSuffix(path, ".patch")
	startsBody := func(opener string) bool { return c.Has(start, opener) }
	if !isPatchFile && slices.ContainsFunc(otherFormats, startsBody) {
		return
	}
	text, end, closed := body(c, start, marks)
	if !closed {
		c.CutOff(pos, path, "a code fence")
		return
	}
	c.Skip(end)
	if !isPatchFile && isHunk(text) {
		c.Refuse(pos, path, change.Problemf(change.Malformed,
			"the fence holds a hunk, not the whole file; give the whole file, or a complete diff"))
		return
	}
	content, _ := parse.Detach(text, 0)
	c.Emit(pos, change.Change{Op: change.Write, Path: path, Content: content, Create: true})
}

// body returns the lines from index start up to the closing fence, and the index after that fence.
func body(c *parse.Cursor, start int, marks string) (text []byte, end int, closed bool) {
	indent, _ := c.Indent()
	// Models nest fences of one length. An inner one is known by its language, as in ```go.
	nested := 0
	for end = start; ; {
		whole := c.Line(end)
		if len(whole) == 0 {
			return nil, 0, false
		}
		end += len(whole)
		line := bytes.TrimPrefix(whole, []byte(indent))
		if inner, info := parse.FenceLine(line); strings.HasPrefix(inner, marks) && line[0] == marks[0] {
			switch {
			case info != "":
				nested++
			case nested > 0:
				nested--
			default:
				return text, end, true
			}
		}
		text = parse.Append(text, line)
	}
}

func isHunk(text []byte) bool {
	_, rest, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(text, []byte("@@")) && hunk.HasMark(rest)
}

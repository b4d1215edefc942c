// Package fenced reads a code fence that is labelled with a path as that file's
// whole text. A snippet looks just the same, so the format is off unless asked for.
package fenced

import (
	"bytes"
	"cmp"
	_ "embed"
	"strings"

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
	return cmp.Or(pathline.InInfo(info), pathline.Above(c.Before(), above, true)), marks, len(line)
}

// These start another format's block, which must not become a file's text.
var otherFormats = []string{"<<<<<<< SEARCH", "------- SEARCH", "diff --git ", "--- a/", "--- /dev/null", "@@ -", "@@ ...", "@@ @@", "*** Begin Patch", "<proposed_file_"}

func read(c *parse.Cursor) {
	path, marks, start := opening(c)
	if path == "" {
		return
	}
	pos, isPatch := c.Pos(), strings.HasSuffix(path, ".diff") || strings.HasSuffix(path, ".patch")
	if !isPatch {
		for _, opener := range otherFormats {
			if c.Has(start, opener) {
				return
			}
		}
	}
	indent, _ := c.Indent()
	var text []byte
	for at, depth := start, 0; ; {
		whole := c.Line(at)
		if len(whole) == 0 {
			c.CutOff(pos, path, "a code fence")
			return
		}
		at += len(whole)
		line := bytes.TrimPrefix(whole, []byte(indent))
		// Models nest fences of one length, the inner one opened with a language.
		if inner, info := parse.FenceLine(line); strings.HasPrefix(inner, marks) && line[0] == marks[0] {
			if info != "" {
				depth++
			} else if depth--; depth < 0 {
				c.Skip(at)
				if !isPatch && isHunk(text) {
					c.Refuse(pos, path, change.Problemf(change.Malformed, "the fence holds a hunk, not the whole file; give the whole file, or a complete diff"))
				} else {
					content, _ := parse.Detach(text, 0)
					c.Emit(pos, change.Change{Op: change.Write, Path: path, Content: content, Create: true})
				}
				return
			}
		}
		text = parse.Append(text, line)
	}
}

func isHunk(text []byte) bool {
	_, body, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(text, []byte("@@")) && len(body) > 0 && strings.IndexByte(" +-", body[0]) >= 0
}

// Package unidiff reads unified diffs and git diffs, fenced or bare. The body of
// a hunk decides what it says; its numbers are hints.
package unidiff

import (
	"bytes"
	"cmp"
	_ "embed"
	"strings"

	"github.com/inlay/inlay/adapters/internal/hunk"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// Name is the format's name.
const Name = "diff"

const maxHeader = 4096 // bytes of a header line

// Format returns the format "diff".
func Format() parse.Format {
	format := parse.Format{Name: Name, Prompt: prompt, NewReader: func() parse.BlockReader { return new(reader).read }}
	for _, text := range []string{"diff --git ", "--- ", "@@ ", "@@\n", "@@\r", "@@@ -", "Binary files "} {
		format.Openers = append(format.Openers, parse.Opener{Text: text, LineStart: true})
	}
	return format
}

// A reader takes one file's diff at a time.
type reader struct {
	*parse.Cursor
	lines  hunk.Builder
	indent string // of a diff inside a list item
	at     int    // the next line
	path   string // of the latest diff
}

// line returns the line at index i without the diff's indentation, and its full length.
func (r *reader) line(i int) ([]byte, int) {
	whole := r.Line(i)
	return bytes.TrimPrefix(whole, []byte(r.indent)), len(whole)
}

func (r *reader) read(c *parse.Cursor) {
	r.Cursor, r.at = c, 0
	r.indent, _ = c.Indent()
	pos := c.Pos()
	var f file
	var problem *change.Problem
	switch first := c.Head(0, maxHeader); {
	case first[0] == '@':
		if n := len(first); bytes.Contains(first[2:], []byte("@@")) && bytes.ContainsAny(first[:min(n, 5)], "-.") || r.marked(n) {
			c.Skip(n)
			c.Refuse(pos, r.path, malformed("this hunk has no file header right above it, or above the hunks before it"))
		}
		return
	case first[0] == 'B':
		if bytes.HasSuffix(bytes.TrimSpace(first), []byte(" differ")) && bytes.Contains(first, []byte(" and ")) {
			c.Skip(len(first))
			c.Refuse(pos, "", unsupported("a binary patch"))
		}
		return
	case first[0] == 'd':
		r.gitHeader(&f)
	case !r.startsFile(0, true):
		if r.endsInHeader() {
			c.CutOff(pos, "", "the header of a diff")
		}
		return
	}
	if r.has(r.at, "--- ") && (r.startsFile(r.at, true) || r.endsInHeader()) {
		r.names(&f)
	}
	f.resolve()
	r.path = cmp.Or(f.from, f.to)
	wrongAt := 0
	for problem == nil && r.hunkFollows() {
		if problem = r.hunk(&f); problem != nil && problem.Code == change.Malformed {
			wrongAt = r.at
		}
	}
	edits, wrong := f.changes()
	if problem == nil && r.isCut(&f, edits) {
		problem = parse.CutOff("the header of a diff")
		r.at = len(c.Buffered())
	}
	if problem = cmp.Or(f.refusal, problem, wrong); problem != nil {
		c.Skip(wrongAt)
		if wrongAt > 0 {
			pos = c.Pos()
		}
		c.Skip(r.at - wrongAt)
		c.Refuse(pos, r.path, problem)
		return
	}
	c.Skip(r.at)
	for _, edit := range edits {
		c.Emit(pos, edit)
	}
}

// has reports whether the line at index i starts with text.
func (r *reader) has(i int, text string) bool {
	if i > 0 && r.indent != "" && r.Has(i, r.indent) {
		i += len(r.indent)
	}
	return r.Has(i, text)
}

// startsFile reports whether a ---, a +++ and an @@ line stand at index i. With
// loosely, a line with a mark will do for the last.
func (r *reader) startsFile(i int, loosely bool) bool {
	loosely = loosely && (r.InFence() || r.has(i, "--- a/") || r.has(i, "--- /dev/null"))
	for _, start := range [...]string{"--- ", "+++ "} {
		if !r.has(i, start) {
			return false
		}
		i += len(r.Head(i, maxHeader))
	}
	return r.has(i, "@@") || loosely && (r.marked(i) || r.has(r.pastBlanks(i), "@@"))
}

// endsInHeader reports whether the input ends in the --- and +++ lines at r.at.
func (r *reader) endsInHeader() bool {
	first := r.Head(r.at, maxHeader)
	sure := r.at > 0 || bytes.HasPrefix(first, []byte("--- a/")) || bytes.HasPrefix(first, []byte("--- /dev/null"))
	i := r.at + len(first)
	if sure = sure || r.has(i, "+++ "); sure && r.has(i, "+") {
		i += len(r.Head(i, maxHeader))
	}
	return sure && r.At(r.Past(i, "@")) == parse.EOF
}

func malformed(what string) *change.Problem {
	return change.Problemf(change.Malformed, "%s; give a unified diff, with --- and +++ lines, @@ before each hunk, and a space, - or + before each line", what)
}

func unsupported(what string) *change.Problem {
	return change.Problemf(change.Malformed, "this is %s, which inlay does not apply; make that change by hand, or with git apply", what)
}

// changes turns one file's diff into IR.
func (f *file) changes() ([]change.Change, *change.Problem) {
	var before, after string
	if f.created || f.deleted {
		before, after = hunk.Join(f.hunks)
	}
	switch {
	case f.from == "" && f.to == "":
		return nil, malformed("the diff names no file")
	case f.expectsHunks && len(f.hunks) == 0:
		return nil, malformed("the diff has no hunk")
	case f.created && strings.Trim(before, "\r\n") != "": // an empty line has only lost its mark
		return nil, malformed("the diff makes a new file, but has lines that are not added")
	case f.created:
		write := change.Change{Op: change.Write, Path: f.to, Content: after, Create: true, Exclusive: true, Mode: f.mode}
		return []change.Change{write}, nil
	case f.deleted && strings.Trim(after, "\r\n") != "":
		return nil, malformed("the diff deletes a file, but has lines that are not removed")
	case f.deleted:
		return []change.Change{{Op: change.Delete, Path: f.from, Old: before}}, nil
	}
	var edits []change.Change
	if len(f.hunks) > 0 || f.mode != "" {
		create := len(f.hunks) == 1 && f.hunks[0].Old == "" && f.hunks[0].Line == 1
		edits = append(edits, change.Change{Op: change.Patch, Path: f.from, Hunks: f.hunks, Mode: f.mode, Create: create})
	}
	if f.from != f.to {
		edits = append(edits, change.Change{Op: change.Rename, Path: f.from, To: f.to})
	}
	if len(edits) == 0 {
		return nil, malformed("the diff has no hunk")
	}
	return edits, nil
}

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
	newReader := func() parse.BlockReader { return new(reader).read }
	format := parse.Format{Name: Name, Prompt: prompt, NewReader: newReader}
	starts := []string{"diff --git ", "--- ", "@@ ", "@@-", "@@\n", "@@\r", "@@@ -", "Binary files "}
	for _, text := range append(starts, strayStarts...) {
		format.Openers = append(format.Openers, parse.Opener{Text: text, LineStart: true})
	}
	return format
}

// A reader takes one file's diff at a time.
type reader struct {
	*parse.Cursor
	lines   hunk.Builder
	indent  string // of a diff inside a list item
	at      int    // the index of the next line to read
	path    string // of the latest diff
	keepsCR bool   // the hunk's @@ line ended in a bare LF
}

// line returns the line at index i without the diff's indentation, and its full length.
func (r *reader) line(i int) ([]byte, int) {
	whole := r.Line(i)
	return bytes.TrimPrefix(whole, []byte(r.indent)), len(whole)
}

func (r *reader) read(c *parse.Cursor) {
	r.Cursor = c
	r.at = 0
	r.indent, _ = c.Indent()
	var f file
	switch first := c.Head(0, maxHeader); {
	case bytes.HasPrefix(first, []byte("@@")):
		r.refuseStrayHunk(first)
	case bytes.HasPrefix(first, []byte("Binary")):
		r.refuseBinary(first)
	case bytes.HasPrefix(first, []byte("diff")):
		r.gitHeader(&f)
		r.readFile(&f)
	case first[0] != '-':
		r.refuseStray()
	case r.startsFile(0, true):
		r.readFile(&f)
	case r.endsInHeader():
		c.CutOff(c.Pos(), "", "the header of a diff")
	case r.hasBrokenHunk():
		c.Refuse(c.Pos(), "", malformed("the @@ line of this diff is damaged"))
		c.Skip(len(c.Line(0)))
	}
}

// refuseStrayHunk refuses an @@ line that belongs to no file, unless it is prose.
func (r *reader) refuseStrayHunk(line []byte) {
	size := len(line)
	start := line[:min(size, len("@@@ -"))]
	isHunkHeader := bytes.ContainsAny(start, "-.") && bytes.Contains(line[2:], []byte("@@")) // or "@@ ... @@"
	if isHunkHeader || r.marked(size) {
		r.Refuse(r.Pos(), r.path,
			malformed("this hunk has no file header right above it, or above the hunks before it"))
		r.Skip(size)
	}
}

// refuseBinary refuses the line "Binary files x and y differ".
func (r *reader) refuseBinary(line []byte) {
	if bytes.HasSuffix(bytes.TrimSpace(line), []byte(" differ")) && bytes.Contains(line, []byte(" and ")) {
		r.Refuse(r.Pos(), "", unsupported("a binary patch"))
		r.Skip(len(line))
	}
}

// readFile reads the rest of one file's diff, after any git header, and reports it.
func (r *reader) readFile(f *file) {
	if r.has(r.at, "--- ") && (r.startsFile(r.at, true) || r.endsInHeader()) {
		r.names(f)
	}
	f.resolve()
	r.path = cmp.Or(f.from, f.to)
	var problem *change.Problem
	for problem == nil && r.hunkFollows() {
		problem = r.hunk(f)
	}
	wrongAt := 0 // a malformed hunk is reported at its line, all else at the diff's start
	if problem != nil && problem.Code == change.Malformed {
		wrongAt = r.at
	}
	edits, wrong := f.changes()
	if problem == nil && r.isCut(f, edits) {
		problem = parse.CutOff("the header of a diff")
		r.at = len(r.Buffered())
	}
	r.Skip(wrongAt)
	pos := r.Pos()
	r.Skip(r.at - wrongAt)
	if refusal := cmp.Or(f.refusal, problem, wrong); refusal != nil {
		r.Refuse(pos, r.path, refusal)
		return
	}
	for _, edit := range edits {
		r.Emit(pos, edit)
	}
}

// has reports whether the line at index i starts with text.
func (r *reader) has(i int, text string) bool {
	if i > 0 && r.indent != "" && r.Has(i, r.indent) {
		i += len(r.indent)
	}
	return r.Has(i, text)
}

// isGitName reports whether the line at index i is a --- line as git writes it, which prose hardly is.
func (r *reader) isGitName(i int) bool { return r.has(i, "--- a/") || r.has(i, "--- /dev/null") }

// startsFile reports whether a ---, a +++ and an @@ line stand at index i. With loosely,
// the @@ line may be missing or come late, if a fence or git's names show that this is a diff.
func (r *reader) startsFile(i int, loosely bool) bool {
	loosely = loosely && (r.InFence() || r.isGitName(i))
	for _, start := range [...]string{"--- ", "+++ "} {
		if !r.has(i, start) {
			return false
		}
		i += len(r.Head(i, maxHeader))
	}
	if r.has(i, "@@") {
		return true
	}
	return loosely && (r.marked(i) || r.has(r.pastBlanks(i), "@@"))
}

// endsInHeader reports whether the input ends in the --- and +++ lines at r.at.
func (r *reader) endsInHeader() bool {
	i := r.at + len(r.Head(r.at, maxHeader))
	isDiff := r.at > 0 || r.isGitName(0) || r.has(i, "+++ ")
	if !isDiff {
		return false
	}
	if r.has(i, "+") {
		i += len(r.Head(i, maxHeader))
	}
	return r.At(r.Past(i, "@")) == parse.EOF
}

func malformed(what string) *change.Problem {
	return change.Problemf(change.Malformed, "%s; give a unified diff, "+
		"with --- and +++ lines, @@ before each hunk, and a space, - or + before each line", what)
}

func unsupported(what string) *change.Problem {
	return change.Problemf(change.Malformed,
		"this is %s, which inlay does not apply; leave that change to the user, or to git apply", what)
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
		return []change.Change{
			{Op: change.Write, Path: f.to, Content: after, Create: true, Exclusive: true, Mode: f.mode},
		}, nil
	case f.deleted && strings.Trim(after, "\r\n") != "":
		return nil, malformed("the diff deletes a file, but has lines that are not removed")
	case f.deleted:
		return []change.Change{{Op: change.Delete, Path: f.from, Old: before}}, nil
	}
	if problem := f.checkEndings(); problem != nil {
		return nil, problem
	}
	var edits []change.Change
	if len(f.hunks) > 0 || f.mode != "" {
		create := len(f.hunks) == 1 && f.hunks[0].Old == "" && f.hunks[0].Line == 1
		patch := change.Change{Op: change.Patch, Path: f.from, Hunks: f.hunks, Mode: f.mode, Create: create}
		edits = append(edits, patch)
	}
	if f.from != f.to {
		edits = append(edits, change.Change{Op: change.Rename, Path: f.from, To: f.to})
	}
	if len(edits) == 0 {
		return nil, malformed("the diff has no hunk")
	}
	return edits, nil
}

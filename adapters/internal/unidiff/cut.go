package unidiff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A bare diff has no closing mark, so only its last bytes can show that raw text
// was cut off inside it. A message that its provider ended is never judged so.

// hunkIsCut reports whether the hunk that the input ends with may lack something.
func (r *reader) hunkIsCut(f *file, n counts) bool {
	b := &r.lines
	switch {
	case r.InFence():
		return true
	case n.known && !n.metBy(b):
		return true
	case !n.known && b.Empty():
		return true
	case r.EndedProperly():
		return false
	}
	last := r.lastLine()
	counted := n.known && b.OldLines == n.old && b.NewLines == n.new
	if !bytes.HasSuffix(last, []byte("\n")) {
		// Context that is cut short changes no text, but "+x = 30" may have been "+x = 3000".
		return !counted || bytes.IndexAny(last, "+-") == 0
	}
	// With no counts to go by, the lines that replace the removed ones may be missing.
	// A deleted file is safe, since all of its text must match.
	return !counted && b.EndsInRemoval() && !f.deleted
}

// lastLine returns the line before r.at, without the diff's indentation.
func (r *reader) lastLine() []byte {
	read := r.Buffered()[:r.at]
	start := bytes.LastIndexByte(read[:len(read)-1], '\n') + 1
	return bytes.TrimPrefix(read[start:], []byte(r.indent))
}

// isCut reports whether the input ends in f's header, or in the line after f's diff,
// so that edits may not be all of it.
func (r *reader) isCut(f *file, edits []change.Change) bool {
	switch {
	case r.nextLineIsCut():
		return true
	case len(f.hunks) > 0 || r.At(r.at) != parse.EOF:
		return false
	case len(edits) == 0 || f.expectsHunks || r.InFence():
		return true
	case r.EndedProperly():
		return false
	case f.dissimilar:
		return true
	case f.created && !f.indexed: // only the index line says that a new file is empty
		return true
	case f.from != f.to && !f.renamed:
		return true
	}
	return !f.isWholeLine(string(r.lastLine()))
}

// isWholeLine reports whether a line of a git header has its newline, or cannot go on.
func (f *file) isWholeLine(line string) bool {
	if name, ok := strings.CutPrefix(line, "rename to "); ok && f.gitTo == "b/"+unquote(name) {
		return true
	}
	return strings.HasSuffix(line, "\n") || line == "new mode 100644" || line == "new mode 100755"
}

// nextHeaderIsCut reports whether the input ends in the next file's --- and +++ lines,
// which would pass for a removed line and an added one.
func (r *reader) nextHeaderIsCut() bool {
	if !r.has(r.at, "--- ") || !r.endsInHeader() {
		return false
	}
	return !r.EndedProperly() || r.isGitName(r.at)
}

// lineStarts are how a diff goes on after a hunk or a line of its header.
var lineStarts = func() []string {
	starts := []string{"@@", "--- ", "diff --git "}
	for _, header := range extendedHeaders {
		starts = append(starts, header.start)
	}
	return starts
}()

// nextLineIsCut reports whether the input ends in the first bytes of another line of the diff.
func (r *reader) nextLineIsCut() bool {
	i := r.pastBlanks(r.at)
	if r.indent != "" && r.Has(i, r.indent) {
		i += len(r.indent)
	}
	endsIn := func(start string) bool {
		n := r.CommonPrefix(i, start)
		return 0 < n && n < len(start) && r.At(i+n) == parse.EOF
	}
	return slices.ContainsFunc(lineStarts, endsIn) && !r.EndedProperly()
}

func (r *reader) cutInHunk() *change.Problem {
	problem := parse.CutOff("a hunk of a diff, or before its closing fence")
	if !r.InFence() && !r.EndedProperly() {
		problem.Message += "; if the diff is whole, end its last line with a newline, or put it in a code fence"
	}
	return problem
}

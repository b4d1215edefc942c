package unidiff

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/inlay/inlay/adapters/internal/hunk"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

const (
	maxBlankGap    = 8   // empty lines between two hunks of one file
	uncountedLines = 8   // how many lines a hunk without counts is taken to lack
	maxSearched    = 100 // lines that are searched for the rest of a hunk
)

// mailSignature is the line with which git format-patch ends a diff.
const mailSignature = "-- \n"

// counts are the numbers of an @@ line.
type counts struct {
	known           bool
	start, old, new int
}

// readCounts reads a line such as "@@ -10,3 +10,4 @@".
func readCounts(line []byte) counts {
	fields := strings.SplitN(string(line), " ", 4)
	if len(fields) < 3 || !strings.HasPrefix(fields[1], "-") || !strings.HasPrefix(fields[2], "+") {
		return counts{}
	}
	start, oldLines, oldOK := readRange(fields[1][1:])
	_, newLines, newOK := readRange(fields[2][1:])
	return counts{known: oldOK && newOK, start: start, old: oldLines, new: newLines}
}

// readRange reads "10,3", or "10" for one line.
func readRange(text string) (start, count int, ok bool) {
	first, second, hasCount := strings.Cut(text, ",")
	if !hasCount {
		second = "1"
	}
	start, startErr := strconv.Atoi(strings.TrimSpace(first))
	count, countErr := strconv.Atoi(strings.TrimSpace(second))
	return start, count, startErr == nil && countErr == nil && min(start, count) >= 0
}

// leave reports whether b, with its trailing blank lines, is this many lines short on each side.
func (n counts) leave(lines int, b *hunk.Builder) bool {
	return n.known && n.old-b.OldLines-b.Blanks == lines && n.new-b.NewLines-b.Blanks == lines
}

// metBy reports whether b has all the lines that n announces.
func (n counts) metBy(b *hunk.Builder) bool {
	return n.known && b.OldLines >= n.old && b.NewLines >= n.new
}

// pastBlanks returns the first line at or after index i that is not empty.
func (r *reader) pastBlanks(i int) int {
	for range maxBlankGap {
		if !r.Is(i, "\r\n") {
			break
		}
		i++
	}
	return i
}

// hunkFollows moves to the file's next @@ line, if there is one.
func (r *reader) hunkFollows() bool {
	i := r.pastBlanks(r.at)
	if !r.has(i, "@@") {
		return false
	}
	r.at = i
	return true
}

// hunk reads from the @@ line at r.at to the end of its body.
func (r *reader) hunk(f *file) *change.Problem {
	line, size := r.line(r.at)
	if bytes.HasPrefix(line, []byte("@@@")) {
		r.at += size
		return unsupported("a combined diff")
	}
	n := readCounts(line)
	r.at += size
	r.keepsCR = !r.WasCRLF(r.at - 1)
	problem := r.body(f, n)
	empty := r.lines.Empty()
	h := r.lines.Take()
	if problem == nil && empty {
		problem = malformed("the hunk before this line is empty")
	}
	if n.known {
		h.Line = max(n.start, 1)
		if h.Old == "" && n.old == 0 {
			h.Line = n.start + 1 // an empty range names the line before it
		}
	}
	f.hunks = append(f.hunks, h)
	return problem
}

// body collects a hunk's lines, and leaves r.at on the line after them.
func (r *reader) body(f *file, n counts) *change.Problem {
	b := &r.lines
	for {
		if n.leave(0, b) {
			b.KeepBlanks()
		}
		if ends, problem := r.endsBefore(f, n); ends {
			return problem
		}
		line, size := r.line(r.at)
		switch {
		case b.Add(r.withCR(f, line, r.at+size)):
		case bytes.HasPrefix(line, []byte(`\`)): // "\ No newline at end of file"
			b.NoNewline()
		default:
			return r.checkUnmarked(line, size, n)
		}
		r.at += size
	}
}

// endsBefore reports whether the hunk ends before the line at r.at, and if so whether that
// is a problem. It looks only at how lines start, since prose after a bare diff may be endless.
func (r *reader) endsBefore(f *file, n counts) (bool, *change.Problem) {
	met := n.metBy(&r.lines)
	mayEnd := met || !n.known
	switch {
	case r.At(r.at) == parse.EOF:
		if r.hunkIsCut(f, n) {
			return true, r.cutInHunk()
		}
		return true, nil
	case r.has(r.at, "@@") && !n.leave(0, &r.lines) && bytes.HasPrefix(r.lastLine(), []byte("+++ ")):
		return true, malformed("the +++ line above seems to name the next file, but has no --- line before it")
	case r.has(r.at, "@@") || r.nextFileStarts(n, mayEnd):
		return true, nil
	case mayEnd && r.nextHeaderIsCut():
		r.at = len(r.Buffered())
		return true, parse.CutOff("the header of a diff")
	case r.has(r.at, "+@") && r.looksLikeHunk(r.at) && !r.has(r.at, "+@@"):
		return true, malformed("this @@ line is damaged")
	case met && r.strayBlank():
		return true, nil
	case r.InFence() || r.has(r.at, `\`):
		return false, nil
	case met && (!r.marked(r.at) || r.has(r.at, mailSignature)):
		return true, r.checkNothingLeft(r.pastBlanks(r.at), 1)
	case !r.marked(r.at) && !r.Is(r.at, "\r\n"):
		return true, r.checkShort(n)
	}
	return false, nil
}

// nextFileStarts reports whether the lines at r.at are the next file's header.
func (r *reader) nextFileStarts(n counts, mayEnd bool) bool {
	if !r.has(r.at, "--- ") {
		return false
	}
	if n.leave(1, &r.lines) { // then "--- x" and "+++ y" are the hunk's last two lines
		return false
	}
	return r.startsFile(r.at, mayEnd || r.has(r.at, "--- a/"))
}

// checkUnmarked judges the line at r.at, which has no mark and so cannot be part of the hunk.
func (r *reader) checkUnmarked(line []byte, size int, n counts) *change.Problem {
	met := n.metBy(&r.lines)
	switch {
	case r.InFence() && !met && r.ClosesFence(line):
		if n.known && r.isChange(r.at+size) {
			return malformed("this fence ends the hunk, but more of it seems to follow")
		}
		return nil
	case endsHunk(line) && (met || !isFence(line)):
		return nil
	}
	return malformed("this line of a hunk has no mark")
}

// strayBlank reports whether only white space is left of the input, which would pass for context.
func (r *reader) strayBlank() bool {
	return !r.InFence() && r.At(r.at) == ' ' && r.At(r.Past(r.at, " \t\r\n")) == parse.EOF
}

// marked reports whether the line at index i starts with a space, a plus or a minus.
func (r *reader) marked(i int) bool { return r.has(i, " ") || r.has(i, "+") || r.has(i, "-") }

// isChange reports whether the line at index i adds or removes a line. A header such as
// "--- x" does not, nor does a list item such as "- x".
func (r *reader) isChange(i int) bool {
	for _, mark := range [...]string{"+", "-"} {
		if !r.has(i, mark) || r.has(i, mark+mark) {
			continue
		}
		isListItem := r.has(i, mark+" ") && !r.has(i, mark+"  ")
		if !isListItem {
			return true
		}
	}
	return false
}

// checkShort judges an unfenced hunk that a line without a mark ends before its counts do.
func (r *reader) checkShort(n counts) *change.Problem {
	b := &r.lines
	oldLeft := n.old - b.OldLines
	newLeft := n.new - b.NewLines
	if n.known && newLeft > max(oldLeft, 0) && b.EndsInRemoval() {
		return malformed("the hunk stops short of its counts here, before the lines that it was to add")
	}
	lines := max(oldLeft, 0) + max(newLeft, 0)
	if !n.known {
		lines = uncountedLines
	}
	next := r.at + len(r.Head(r.at, maxHeader))
	return r.checkNothingLeft(next, min(1+lines, maxSearched))
}

// checkNothingLeft refuses an unfenced hunk that has ended at r.at, if one of the given number
// of lines from index i looks like more of it. Applying its first part alone would be half an edit.
func (r *reader) checkNothingLeft(i, lines int) *change.Problem {
	if line, _ := r.line(r.at); endsHunk(line) || r.has(r.at, mailSignature) {
		return nil
	}
	if next := r.pastBlanks(r.at); r.looksLikeHunk(next) && !r.has(next, "@@") {
		return malformed("the @@ line of the next hunk is damaged")
	}
	for ; !r.isChange(i); lines-- {
		if lines == 1 {
			return nil
		}
		line := r.Head(i, maxHeader)
		if len(line) == 0 || endsHunk(line) || mayStartBlock(line) {
			return nil
		}
		i += len(line)
	}
	return malformed("the hunk ends at this line, but more of it seems to follow (put the diff in a code fence)")
}

// mayStartBlock reports whether line may open another edit: a tag, JSON, a patch or a diff.
func mayStartBlock(line []byte) bool {
	return bytes.ContainsAny(line[:1], "<{*") || bytes.HasPrefix(line, []byte("--- "))
}

func isFence(line []byte) bool {
	return bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~"))
}

// endsHunk reports whether line is a fence, or what a diff program prints between files.
func endsHunk(line []byte) bool {
	for _, start := range [...]string{"diff -", "Index: ", "Only in ", "Binary files "} {
		if bytes.HasPrefix(line, []byte(start)) {
			return true
		}
	}
	return isFence(line)
}

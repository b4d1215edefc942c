package unidiff

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/inlay/inlay/adapters/internal/hunk"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

const maxBlankGap = 8 // empty lines between two hunks of one file

// counts are the numbers of an @@ line.
type counts struct {
	known           bool
	start, old, new int
}

func readCounts(line []byte) (n counts) {
	fields := strings.SplitN(string(line), " ", 4)
	if len(fields) < 3 || !strings.HasPrefix(fields[1], "-") || !strings.HasPrefix(fields[2], "+") {
		return counts{}
	}
	n.known = true
	number := func(text string) int {
		value, err := strconv.Atoi(strings.TrimSpace(text))
		n.known = n.known && err == nil && value >= 0
		return value
	}
	side := func(text string) (start, count int) {
		first, second, two := strings.Cut(text[1:], ",")
		if !two {
			second = "1"
		}
		return number(first), number(second)
	}
	n.start, n.old = side(fields[1])
	_, n.new = side(fields[2])
	return n
}

func (n counts) metBy(b *hunk.Builder) bool {
	return n.known && b.OldLines >= n.old && b.NewLines >= n.new
}

// pastBlanks returns the first line at or after index i that is not empty.
func (r *reader) pastBlanks(i int) int {
	for range maxBlankGap {
		if r.At(i) != '\n' && r.At(i) != '\r' {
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
	problem := r.body(f, n)
	empty, h := r.lines.Empty(), r.lines.Take()
	if problem == nil && empty {
		problem = malformed("the hunk before this line is empty")
	}
	if n.known {
		if h.Line = max(n.start, 1); h.Old == "" && n.old == 0 {
			h.Line = n.start + 1 // an empty range names the line before it
		}
	}
	f.hunks = append(f.hunks, h)
	return problem
}

func (r *reader) body(f *file, n counts) *change.Problem {
	b, fenced := &r.lines, r.InFence()
	for {
		if n.known && b.OldLines+b.Blanks == n.old && b.NewLines+b.Blanks == n.new {
			b.KeepBlanks()
		}
		met := n.metBy(b)
		if r.At(r.at) == parse.EOF {
			if r.hunkIsCut(f, n) {
				return r.cutInHunk()
			}
			return nil
		}
		// One line short on each side, "--- x" and "+++ y" are the hunk's last two.
		lastPair := n.known && n.old-b.OldLines-b.Blanks == 1 && n.new-b.NewLines-b.Blanks == 1
		if r.has(r.at, "@@") || !lastPair && r.startsFile(r.at, met || !n.known || r.has(r.at, "--- a/")) {
			return nil
		}
		if (met || !n.known) && r.nextHeaderIsCut() {
			r.at = len(r.Buffered())
			return parse.CutOff("the header of a diff")
		}
		if met && r.strayBlank() {
			return nil
		}
		if !fenced && met && !r.has(r.at, "\\") && (!r.marked(r.at) || r.has(r.at, "-- \n")) {
			return r.checkNothingLeft(r.pastBlanks(r.at), 1)
		}
		if !fenced && !r.marked(r.at) && r.At(r.at) != '\n' && r.At(r.at) != '\r' && !r.has(r.at, "\\") {
			return r.checkShort(n)
		}
		line, size := r.line(r.at)
		switch {
		case b.Add(line):
		case bytes.HasPrefix(line, []byte("\\")):
			b.NoNewline()
		case fenced && !met && r.ClosesFence(line):
			if n.known && r.changes(r.at+size) {
				return malformed("this fence ends the hunk, but more of it seems to follow")
			}
			return nil
		case endsHunk(line) && (met || !isFence(line)):
			return nil
		default:
			return malformed("this line of a hunk has no mark")
		}
		r.at += size
	}
}

// strayBlank reports whether only white space is left of the input, which would pass for context.
func (r *reader) strayBlank() bool {
	return !r.InFence() && r.At(r.at) == ' ' && r.At(r.Past(r.at, " \t\r\n")) == parse.EOF
}

func (r *reader) marked(i int) bool { return r.has(i, " ") || r.has(i, "+") || r.has(i, "-") }

// changes reports whether the line at index i adds or removes one, and is no item of a list.
func (r *reader) changes(i int) bool {
	for _, mark := range [...]string{"+", "-"} {
		if r.has(i, mark) && !r.has(i, mark+mark) && (!r.has(i, mark+" ") || r.has(i, mark+"  ")) {
			return true
		}
	}
	return false
}

// maxLeft bounds the lines that are searched for the rest of a hunk.
const maxLeft = 100

// checkShort judges an unfenced hunk that a line without a mark ends before its counts do.
func (r *reader) checkShort(n counts) *change.Problem {
	b := &r.lines
	oldLeft, newLeft := n.old-b.OldLines, n.new-b.NewLines
	if n.known && newLeft > max(oldLeft, 0) && b.EndsInRemoval() {
		return malformed("the hunk stops short of its counts here, before the lines that it was to add")
	}
	lines := max(oldLeft, 0) + max(newLeft, 0)
	if !n.known {
		lines = 8
	}
	return r.checkNothingLeft(r.at+len(r.Head(r.at, maxHeader)), min(1+lines, maxLeft))
}

// checkNothingLeft refuses an unfenced hunk that seems to go on in some lines from
// index i, past the one that ended it. Applying its first part alone would be half an edit.
func (r *reader) checkNothingLeft(i, lines int) *change.Problem {
	if line, _ := r.line(r.at); endsHunk(line) || r.has(r.at, "-- \n") {
		return nil
	}
	for ; !r.changes(i); lines-- {
		if lines == 1 {
			return nil
		}
		line := r.Head(i, maxHeader)
		if len(line) == 0 || endsHunk(line) || bytes.ContainsAny(line[:1], "<{*") || bytes.HasPrefix(line, []byte("--- ")) { // another block may start
			return nil
		}
		i += len(line)
	}
	return malformed("the hunk ends at this line, but more of it seems to follow (put the diff in a code fence)")
}

func isFence(line []byte) bool {
	return bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~"))
}

func endsHunk(line []byte) bool {
	for _, start := range [...]string{"diff -", "Index: ", "Only in ", "Binary files "} {
		if bytes.HasPrefix(line, []byte(start)) {
			return true
		}
	}
	return isFence(line)
}

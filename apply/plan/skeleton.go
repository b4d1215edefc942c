package plan

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/apply/plan/internal/rope"
)

// skeletonOf returns text without what the tolerant tiers forgive, so that one exact
// search finds every place where they might match. Each line has its marks folded, no
// white space at either end, and a newline on both sides: "  a \n\t“b”" gives "\na\n\"b\"\n".
// Line n of the text is therefore line n+1 of its skeleton.
//
// A mark folds to one character. So from the first word of a line on, the text
// and its skeleton count characters alike, which leads from one to the other.
func skeletonOf(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 2)
	out.WriteByte('\n')
	marked := mayHaveMarks(text)
	for line := range strings.SplitSeq(text, "\n") {
		if marked {
			line = foldMarks(line)
		}
		out.WriteString(trimBlanks(line))
		out.WriteByte('\n')
	}
	return out.String()
}

// skeletonRope returns the skeleton of the document.
func (d *document) skeletonRope() *rope.Rope {
	if d.skeleton == nil {
		d.skeleton = rope.New(skeletonOf(d.String()))
	}
	if d.marks == nil {
		d.marks = marksIn(d.String())
	}
	return d.skeleton
}

// spliceSkeleton brings the skeleton in step with a splice that is about to be made.
// It redoes only the part between the nearest visible characters on either side,
// since the rest of a line may be megabytes long.
func (d *document) spliceSkeleton(from, to int, text string) {
	// Any byte beyond ASCII may be part of a typographic space.
	mayBeSpace := func(b byte) bool { return b != '\n' && (b <= ' ' || b >= utf8.RuneSelf) }
	s := d.skeleton

	left := d.skipBack(from, mayBeSpace)
	start := s.LineStart(d.LineOf(left) + 1)
	if !d.startsLine(left) {
		left--
		start = d.skeletonOffset(left)
	}
	right := d.skip(to, mayBeSpace)
	end := s.LineStart(d.LineOf(right)+2) - 1
	if !d.endsLine(right) {
		end = d.skeletonOffset(right) + 1
		right++
	}
	part := skeletonOf(d.Slice(left, from) + text + d.Slice(to, right))
	s.Splice(start, end, part[1:len(part)-1])
}

// skeletonOffset returns where the visible ASCII character at an offset is in the skeleton.
func (d *document) skeletonOffset(at int) int {
	line := d.LineOf(at)
	column := d.Chars(d.firstWord(d.LineStart(line)), at)
	return d.skeleton.Advance(d.skeleton.LineStart(line+1), column)
}

// firstWord returns the first offset from at on that is not white space, plain or typographic.
func (d *document) firstWord(at int) int {
	for {
		at = d.skip(at, isBlank)
		r, size := utf8.DecodeRuneInString(d.Slice(at, at+utf8.UTFMax))
		if plainMark(r) != ' ' {
			return at
		}
		at += size
	}
}

// pastFolded returns the end of the text that starts at from and folds to size bytes.
func (d *document) pastFolded(from, size int) int {
	text := d.Slice(from, from+size*utf8.UTFMax)
	at := 0
	for range size {
		if r, width := utf8.DecodeRuneInString(text[at:]); plainMark(r) != 0 {
			at += width
		} else {
			at++
		}
	}
	return from + at
}

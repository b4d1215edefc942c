// Package diff compares two texts by lines, at a cost that follows their size.
//
// Equal stretches are passed at the speed of a byte comparison. After a
// difference it reads on until the texts agree again, and only that gap is
// compared exactly. A gap too large for that is matched up greedily, so the
// result is always correct, and nearly always the shortest.
package diff

import (
	"strings"

	gitdiff "github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	agreement = 200     // bytes that must be equal for the texts to be in step again
	maxExact  = 1 << 18 // lines times lines of a gap that is compared exactly
	// Of a gap, so many lines are remembered, and after them one in each stretch of
	// sampleBytes. The texts are then found to agree a few lines late.
	maxSeen     = 1 << 16
	sampleBytes = 1 << 10
)

// An Edit replaces the whole lines a[AStart:AEnd] with b[BStart:BEnd].
type Edit struct{ AStart, AEnd, BStart, BEnd int }

// advance moves the start of e by i bytes in a, and j bytes in b.
func (e *Edit) advance(i, j int) {
	e.AStart += i
	e.BStart += j
}

// Lines returns the edits that turn a into b, in order.
func Lines(a, b string) []Edit {
	var edits []Edit
	compare(a, b, func(e Edit) { edits = append(edits, e) })
	return edits
}

// compare calls emit with each edit that turns a into b, in order.
func compare(a, b string, emit func(Edit)) {
	d := differ{a: a, b: b, emit: emit}
	d.walk(Edit{0, len(a), 0, len(b)}, agreement)
	d.flush()
}

// Count returns how many lines were added and removed between a and b.
func Count(a, b string) (added, removed int) {
	compare(a, b, func(e Edit) {
		added += lineCount(b[e.BStart:e.BEnd])
		removed += lineCount(a[e.AStart:e.AEnd])
	})
	return added, removed
}

// Kept returns, for each line of b, the index of the line of a that it is, or -1.
func Kept(a, b string) []int {
	kept := make([]int, 0, lineCount(b))
	line, at := 0, 0
	for _, e := range append(Lines(a, b), Edit{len(a), len(a), len(b), len(b)}) {
		for range lineCount(a[at:e.AStart]) {
			kept = append(kept, line)
			line++
		}
		for range lineCount(b[e.BStart:e.BEnd]) {
			kept = append(kept, -1)
		}
		line += lineCount(a[e.AStart:e.AEnd])
		at = e.AEnd
	}
	return kept
}

func lineCount(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text[:len(text)-1], "\n") + 1
}

type differ struct {
	a, b string
	emit func(Edit)
	last Edit // held back, since the next may adjoin it
	// The lines passed on each side since the texts fell out of step.
	seenA, seenB map[string]int
}

func (d *differ) add(e Edit) {
	if d.last.AEnd == e.AStart && d.last.BEnd == e.BStart {
		d.last.AEnd, d.last.BEnd = e.AEnd, e.BEnd
		return
	}
	d.flush()
	d.last = e
}

func (d *differ) flush() {
	if e := d.last; e.AStart < e.AEnd || e.BStart < e.BEnd {
		d.emit(e)
	}
}

// walk compares the region r. The texts count as in step once they share need bytes.
func (d *differ) walk(r Edit, need int) {
	for {
		same := sharedLines(d.a[r.AStart:r.AEnd], d.b[r.BStart:r.BEnd])
		r.advance(same, same)
		if r.AStart == r.AEnd || r.BStart == r.BEnd {
			d.add(r)
			return
		}
		i, j := d.resync(d.a[r.AStart:r.AEnd], d.b[r.BStart:r.BEnd], need)
		gap := Edit{r.AStart, r.AStart + i, r.BStart, r.BStart + j}
		r.advance(i, j)
		work := lineCount(d.a[gap.AStart:gap.AEnd]) * lineCount(d.b[gap.BStart:gap.BEnd])
		switch {
		case work <= 1 || need == 0:
			d.add(gap)
		case work <= maxExact:
			d.exact(d.emitObvious(gap))
		default:
			d.walk(gap, 0) // greedily: any one equal line brings the texts in step
		}
	}
}

// sharedLines returns the length of the whole lines that a and b start with.
func sharedLines(a, b string) int {
	n := SharedStart(a, b)
	if n == len(a) && n == len(b) {
		return n
	}
	return strings.LastIndexByte(a[:n], '\n') + 1
}

// forget empties seenA and seenB. Large maps are replaced, since clearing one costs its full size.
func (d *differ) forget() {
	if d.seenA == nil || len(d.seenA) > 64 {
		d.seenA, d.seenB = map[string]int{}, map[string]int{}
	}
	clear(d.seenA)
	clear(d.seenB)
}

// resync returns the nearest line starts from which a and b agree again.
func (d *differ) resync(a, b string, need int) (i, j int) {
	d.forget()
	// step notes the line of text at offset at, and looks it up on the other side.
	step := func(text string, at int, own, other map[string]int) (found, next int) {
		next = len(text)
		if end := strings.IndexByte(text[at:], '\n'); end >= 0 {
			next = at + end + 1
		}
		key := text[at:max(next, min(len(text), at+need))]
		if found, ok := other[key]; ok {
			return found, at
		}
		if len(own) < maxSeen || at/sampleBytes != next/sampleBytes {
			if _, ok := own[key]; !ok {
				own[key] = at
			}
		}
		return -1, next
	}
	for i < len(a) || j < len(b) {
		var found int
		if i < len(a) {
			found, i = step(a, i, d.seenA, d.seenB)
			if found >= 0 {
				return i, found
			}
		}
		if j < len(b) {
			found, j = step(b, j, d.seenB, d.seenA)
			if found >= 0 {
				return found, j
			}
		}
	}
	return i, j
}

// emitObvious emits the edits of a gap that need no search, and returns the rest.
// A line that only one side has is an edit in any case. So as long as the shared
// lines come in the same order on both sides, pairing them is the shortest diff.
func (d *differ) emitObvious(gap Edit) Edit {
	d.forget()
	for line := range strings.Lines(d.a[gap.AStart:gap.AEnd]) {
		d.seenA[line] = 1
	}
	for line := range strings.Lines(d.b[gap.BStart:gap.BEnd]) {
		d.seenB[line] = 1
	}
	for {
		i, inA := firstShared(d.a[gap.AStart:gap.AEnd], d.seenB)
		j, inB := firstShared(d.b[gap.BStart:gap.BEnd], d.seenA)
		d.add(Edit{gap.AStart, gap.AStart + i, gap.BStart, gap.BStart + j})
		gap.advance(i, j)
		if inA != inB || inA == "" {
			return gap
		}
		gap.advance(len(inA), len(inB))
	}
}

// firstShared returns the first line of text that other has, and where it starts; or else the end.
func firstShared(text string, other map[string]int) (at int, line string) {
	for line := range strings.Lines(text) {
		if other[line] > 0 {
			return at, line
		}
		at += len(line)
	}
	return at, ""
}

// exact emits the shortest diff of a gap.
func (d *differ) exact(gap Edit) {
	if gap.AStart == gap.AEnd || gap.BStart == gap.BEnd {
		d.add(gap)
		return
	}
	i, j := gap.AStart, gap.BStart
	for _, part := range gitdiff.Do(d.a[i:gap.AEnd], d.b[j:gap.BEnd]) {
		switch n := len(part.Text); part.Type {
		case diffmatchpatch.DiffDelete:
			d.add(Edit{i, i + n, j, j})
			i += n
		case diffmatchpatch.DiffInsert:
			d.add(Edit{i, i, j, j + n})
			j += n
		case diffmatchpatch.DiffEqual:
			i, j = i+n, j+n
		}
	}
}

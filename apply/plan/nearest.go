package plan

import (
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/parse/change"
)

// A row is a line of the file beside a line of the search text. Either may be absent.
type row struct{ file, reply int }

const (
	absent = -1
	// maxSkipped is how many lines in a row one side may lack, and still be lined up.
	maxSkipped = 8
)

// lineUp returns the rows from pivot to one end of want, going down if step is 1
// and up if it is -1.
func lineUp(have, want []string, pivot row, step int) (rows []row) {
	inside := func(lines []string, i int) bool { return i >= 0 && i < len(lines) }
	agree := func(i, j int) bool { return inside(have, i) && inside(want, j) && have[i] == want[j] }
	// rowAt pairs the two lines, unless the sides agree again once one of them skips a few.
	rowAt := func(i, j int) row {
		if !inside(have, i) {
			return row{absent, j}
		}
		if agree(i, j) || agree(i+step, j+step) {
			return row{i, j}
		}
		for n := 1; n <= maxSkipped; n++ {
			if agree(i, j+n*step) {
				return row{absent, j}
			}
			if agree(i+n*step, j) {
				return row{i, absent}
			}
		}
		return row{i, j}
	}
	i, j := pivot.file+step, pivot.reply+step
	for inside(want, j) {
		next := rowAt(i, j)
		rows = append(rows, next)
		if next.file != absent {
			i += step
		}
		if next.reply != absent {
			j += step
		}
	}
	return rows
}

const (
	// voteReach is how far off a start may be for its votes to count too: an
	// invented or missing line shifts all the lines after it.
	voteReach = 3
	maxWeight = 200 // of one vote
)

// nearest returns a line of the file and a line of want that stand side by side
// where the two come closest. It reads the file once, and takes a vote: if line 40 of
// the file is line 3 of want, that is a vote for a block that starts at line 37.
// Longer lines weigh more. A line that is much like want's longest votes too.
func nearest(file string, want []string) (pivot row, ok bool) {
	const votesPerLine = 4
	indexes := map[string][]int{} // where each line stands in want
	var longest string
	var longestAt int
	for i, line := range want {
		line = bareLine(line)
		if line != "" && len(indexes[line]) < votesPerLine {
			indexes[line] = append(indexes[line], i)
		}
		if len(line) > len(longest) {
			longest = line
			longestAt = i
		}
	}
	votes := newTally(len(want))
	for line := range strings.Lines(foldMarks(file)) {
		line = trimBlanks(strings.TrimSuffix(line, "\n"))
		for _, i := range indexes[line] {
			votes.add(i, len(line)+1)
		}
		if line != longest {
			shared := diff.SharedStart(line, longest) + diff.SharedEnd(line, longest)
			if 3*shared > len(longest) {
				votes.add(longestAt, min(shared, len(longest)))
			}
		}
		votes.nextLine()
	}
	return votes.best, votes.bestScore > 0
}

// A tally counts the votes for each start. A line only votes for starts near itself,
// so the tally holds two windows of them, and slides down the file a window at a time.
type tally struct {
	votes     []int32
	wantLines int
	line      int // of the file, now voting
	base      int // the line at which the tally last slid
	best      row // the vote that gave bestScore
	bestScore int32
}

func newTally(wantLines int) *tally {
	window := wantLines + 2*voteReach + 1
	return &tally{votes: make([]int32, 2*window), wantLines: wantLines}
}

// add counts a vote that the current line of the file is line i of the search text.
func (t *tally) add(i, weight int) {
	lowest := t.line - t.base + t.wantLines - i
	near := t.votes[lowest : lowest+2*voteReach+1]
	near[voteReach] += int32(min(weight, maxWeight))
	score := near[voteReach] / 8 // a bonus, so that the start itself beats its neighbours
	for _, v := range near {
		score += v
	}
	if score > t.bestScore {
		t.bestScore = score
		t.best = row{file: t.line, reply: i}
	}
}

func (t *tally) nextLine() {
	t.line++
	if window := len(t.votes) / 2; t.line-t.base == window {
		copy(t.votes, t.votes[window:])
		clear(t.votes[window:])
		t.base = t.line
	}
}

// isLoneBlank reports whether r is an empty line that only one side has.
func (r row) isLoneBlank(have, want []string) bool {
	if r.file == absent {
		return want[r.reply] == ""
	}
	return r.reply == absent && have[r.file] == ""
}

// differs reports whether r's line of the file, in have, is unlike its line of the search text, in want.
func (r row) differs(have, want []string, span change.Span) bool {
	if r.file == absent || r.reply == absent {
		return true
	}
	isOuterLine := r.reply == 0 || r.reply == len(want)-1
	if span == change.Substring && isOuterLine { // it may be part of a line
		return !strings.Contains(have[r.file], want[r.reply])
	}
	return have[r.file] != want[r.reply]
}

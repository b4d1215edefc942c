package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/parse/change"
)

// explainMiss returns the problem that a search text fits nowhere.
func (e *editor) explainMiss(q query) *change.Problem {
	d := e.file.doc
	if q.from > 0 || q.atEnd {
		if line, ok := d.firstLineWith(q.old, q.span); ok {
			where := fmt.Sprintf("after line %d", d.LineOf(max(q.from, 1)-1)+1)
			if q.atEnd {
				where = "at its end"
			}
			return change.Problemf(change.NoMatch, "%s is not in the file %s, but at line %d; "+
				"give a file's hunks from top to bottom, each under the right anchor line", q.what, where, line)
		}
	}
	var message strings.Builder
	message.WriteString(q.what + " is not in the file")
	if added := strings.TrimSpace(q.new); len(added) > 3 && !strings.Contains(q.old, added) {
		if line, ok := d.firstLineWith(q.new, q.span); ok {
			fmt.Fprintf(&message,
				"; the new text is already there, at line %d, so this edit may have been made before", line)
		}
	}
	if d.Len() == 0 {
		return change.Problemf(change.NoMatch, "%s, which is empty; write the file whole", message.String())
	}
	message.WriteString("; copy it from the file exactly")
	if e.planner.mayExplain(e.file, d.Len()) {
		showNearest(&message, d, q)
	}
	return change.Problemf(change.NoMatch, "%s", message.String())
}

// firstLineWith returns the line, counted from 1, where text first occurs exactly.
func (d *document) firstLineWith(text string, span change.Span) (int, bool) {
	found := d.findExact(query{old: text, span: span}, 1)
	if len(found) == 0 {
		return 0, false
	}
	return d.LineOf(found[0].start) + 1, true
}

// A row is a line of the file beside a line of the search text. Either may be absent.
type row struct{ file, reply int }

const (
	absent = -1
	// maxSkipped is how many lines in a row one side may lack, and still be lined up.
	maxSkipped = 8
)

// showNearest adds to a message the block of the file that is most like the search
// text, with the reply's line under each line that differs.
func showNearest(out *strings.Builder, d *document, q query) {
	if strings.Count(q.old, "\n") > maxCompared {
		return
	}
	want := strings.Split(strings.Trim(q.old, "\n"), "\n")
	pivot, ok := nearest(d.String(), want)
	if !ok {
		return
	}
	first := max(0, pivot.file-pivot.reply-maxSkipped)
	last := min(pivot.file+len(want)+maxSkipped, d.lineCount()-1)
	have := strings.Split(d.Slice(d.LineStart(first), d.lineEnd(last)), "\n")
	pivot.file -= first

	haveBare, wantBare := mapLines(have, bareLine), mapLines(want, bareLine)
	above := lineUp(haveBare, wantBare, pivot, -1)
	slices.Reverse(above)
	rows := slices.Concat(above, []row{pivot}, lineUp(haveBare, wantBare, pivot, +1))

	start, differs := greatestDifference(rows, have, want, q.span)
	const linesBefore = 3
	start = max(0, min(start-linesBefore, len(rows)-shownLines))
	out.WriteString("\nthe nearest block is this (· is a space, → a tab):")
	for _, r := range rows[start:min(len(rows), start+shownLines)] {
		number := strconv.Itoa(first + r.file + 1)
		switch {
		case r.file == absent:
			showLine(out, "reply", visible(want[r.reply], 0)+"  (not in the file)")
		case r.reply == absent:
			showLine(out, number, visible(have[r.file], 0)+"  (not in the reply)")
		case differs(r):
			fileLine, replyLine := have[r.file], want[r.reply]
			same := diff.SharedStart(unindented(fileLine), unindented(replyLine))
			showLine(out, number, visible(fileLine, len(indentOf(fileLine))+same))
			showLine(out, "reply", visible(replyLine, len(indentOf(replyLine))+same))
		default:
			showLine(out, number, visible(have[r.file], 0))
		}
	}
}

// greatestDifference returns the first row that differs in its words, and a test for the others
// that do. Only if there is none does the white space inside lines count, and then that around them.
func greatestDifference(rows []row, have, want []string, span change.Span) (first int, differs func(row) bool) {
	for _, view := range []func(string) string{wordsOf, bareLine} {
		haveSeen, wantSeen := mapLines(have, view), mapLines(want, view)
		differs = func(r row) bool { return !r.isLoneBlank(haveSeen, wantSeen) && r.differs(haveSeen, wantSeen, span) }
		if first = slices.IndexFunc(rows, differs); first >= 0 {
			return first, differs
		}
	}
	differs = func(r row) bool { return r.differs(have, want, span) }
	return slices.IndexFunc(rows, differs), differs
}

// bareLine returns a line with its marks folded, and no white space at either end.
func bareLine(line string) string { return trimBlanks(foldMarks(line)) }

func mapLines(lines []string, view func(string) string) []string {
	seen := make([]string, len(lines))
	for i, line := range lines {
		seen[i] = view(line)
	}
	return seen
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

const (
	// voteReach is how far off a start may be for its votes to count too: an
	// invented or missing line shifts all the lines after it.
	voteReach = 3
	maxWeight = 200 // of one vote
)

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

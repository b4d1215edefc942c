package plan

import (
	"fmt"
	"slices"
	"strings"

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

func showNearest(out *strings.Builder, d *document, q query) {
	if strings.Count(q.old, "\n") > maxCompared {
		return
	}
	want := strings.Split(strings.Trim(q.old, "\n"), "\n")
	anchor, ok := nearest(d.skeletonRope().String()[1:], want)
	if !ok {
		return
	}
	first := max(0, anchor.file-anchor.reply-maxSkipped)
	have := strings.Split(d.Slice(d.LineStart(first), d.lineEnd(min(anchor.file+len(want)+maxSkipped, d.lineCount()-1))), "\n")
	anchor.file -= first
	skeletons := func(lines []string) []string {
		return strings.Split(skeletonOf(strings.Join(lines, "\n"))[1:], "\n")[:len(lines)]
	}
	haveBare, wantBare := skeletons(have), skeletons(want)
	rows := lineUp(haveBare, wantBare, anchor, -1)
	slices.Reverse(rows)
	rows = slices.Concat(rows, []row{anchor}, lineUp(haveBare, wantBare, anchor, +1))

	differs := func(r row, have, want []string) bool {
		switch {
		case r.file == absent || r.reply == absent:
			return true
		case q.span == change.Substring && (r.reply == 0 || r.reply == len(want)-1): // it may be part of a line
			return !strings.Contains(have[r.file], want[r.reply])
		}
		return have[r.file] != want[r.reply]
	}
	// Start at the first difference in words, if there is one, or else in white space.
	start := slices.IndexFunc(rows, func(r row) bool { return differs(r, haveBare, wantBare) })
	if start < 0 {
		start = slices.IndexFunc(rows, func(r row) bool { return differs(r, have, want) })
	}
	start = max(0, min(start-3, len(rows)-shownLines))
	out.WriteString("\nthe nearest block is this (· is a space, → a tab):")
	for _, r := range rows[start:min(len(rows), start+shownLines)] {
		switch {
		case r.file == absent:
			showLine(out, "reply", visible(want[r.reply], 0)+"  (not in the file)")
		case r.reply == absent:
			showLine(out, first+r.file+1, visible(have[r.file], 0)+"  (not in the reply)")
		case differs(r, have, want):
			focus := sharedStart(have[r.file], want[r.reply])
			showLine(out, first+r.file+1, visible(have[r.file], focus))
			showLine(out, "reply", visible(want[r.reply], focus))
		default:
			showLine(out, first+r.file+1, visible(have[r.file], 0))
		}
	}
}

// lineUp returns the rows from anchor to one end of want, going down if step is 1
// and up if it is -1.
func lineUp(have, want []string, anchor row, step int) (rows []row) {
	inside := func(lines []string, i int) bool { return i >= 0 && i < len(lines) }
	agree := func(i, j int) bool { return inside(have, i) && inside(want, j) && have[i] == want[j] }
	for i, j := anchor.file+step, anchor.reply+step; inside(want, j); {
		next := row{i, j}
		for n := 1; n <= maxSkipped && !agree(i, j) && !agree(i+step, j+step) && next == (row{i, j}); n++ {
			if agree(i, j+n*step) {
				next.file = absent
			} else if agree(i+n*step, j) {
				next.reply = absent
			}
		}
		if !inside(have, i) {
			next = row{absent, j}
		}
		if rows = append(rows, next); next.file != absent {
			i += step
		}
		if next.reply != absent {
			j += step
		}
	}
	return rows
}

// nearest returns a line of the skeleton and a line of want that stand side by side
// where the two come closest. It reads the file once: each line that want also has votes for a start.
func nearest(skeleton string, want []string) (anchor row, ok bool) {
	const votesPerLine = 4
	indexes, longest, longestAt := map[string][]int{}, "", 0
	for i, line := range want {
		line = skeletonOf(line)[1:]
		if len(line) > 1 && len(indexes[line]) < votesPerLine {
			indexes[line] = append(indexes[line], i)
		}
		if len(line) > len(longest) {
			longest, longestAt = line, i
		}
	}
	// Votes for starts close by count too: an invented or missing line shifts all after it.
	const reach = 3
	// A line votes only within a window of starts, so votes slides along: it begins at line base.
	window := len(want) + 2*reach + 1
	votes := make([]int32, 2*window)
	best, n, base := int32(0), 0, 0
	vote := func(i, weight int) {
		near := votes[n-base-i+len(want):][:2*reach+1]
		near[reach] += int32(min(weight, 200))
		score := near[reach] / 8
		for _, v := range near {
			score += v
		}
		if score > best {
			best, anchor = score, row{file: n, reply: i}
		}
	}
	for line := range strings.Lines(skeleton) {
		for _, i := range indexes[line] {
			vote(i, len(line))
		}
		if line != longest {
			if shared := sharedStart(line, longest) + sharedEnd(line, longest) - 1; 3*shared >= len(longest) {
				vote(longestAt, min(shared, len(longest)-1))
			}
		}
		n++
		if n-base == window {
			copy(votes, votes[window:])
			clear(votes[window:])
			base = n
		}
	}
	return anchor, best > 0
}

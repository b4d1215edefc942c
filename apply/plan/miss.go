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
		first = slices.IndexFunc(rows, differs)
		if first >= 0 {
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

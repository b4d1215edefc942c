package toolcall

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// followOutcome makes a recorded edit agree with the text that it is known to have left. A tool may
// match loosely, mend the arguments, run a formatter or let its user alter the edit. Where the
// arguments do not explain the text, the change is taken from the texts before and after.
func (r *reading) followOutcome() {
	if r.After == nil || r.path == "" || len(r.Changes) > 1 {
		return
	}
	before, after := string(r.Before), string(r.After)
	if r.Problem == nil && len(r.Changes) == 1 && explains(&r.Changes[0], before, after) {
		return
	}
	r.Result = Result{}
	if before == "" || before == after {
		r.writeFile(r.path, after, true)
		return
	}
	removed, added := differingLines(before, after)
	r.add(change.Change{Op: change.Replace, Path: r.path, Old: removed, New: added})
}

// explains reports whether an edit, taken literally, turns before into after. Line endings do not count.
func explains(edit *change.Change, before, after string) bool {
	if edit.Op == change.Write {
		return toLF(edit.Content) == toLF(after)
	}
	if edit.Op != change.Replace {
		return false
	}
	before, old := toLF(before), toLF(edit.Old)
	countFits := edit.Place == change.Every || strings.Count(before, old) == max(edit.Count, 1)
	return countFits && strings.ReplaceAll(before, old, toLF(edit.New)) == toLF(after)
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// differingLines returns the lines of before that differ from after, and what stands in their place.
// It adds the lines around them until they occur only once in before, which must not be empty.
func differingLines(before, after string) (removed, added string) {
	oldLines, newLines := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	shorter := min(len(oldLines), len(newLines))
	head := 0 // how many lines are the same at the top
	for head < shorter && oldLines[head] == newLines[head] {
		head++
	}
	tail := 0 // and at the bottom
	for head+tail < shorter && oldLines[len(oldLines)-1-tail] == newLines[len(newLines)-1-tail] {
		tail++
	}
	for context := 1; ; context *= 2 {
		top, bottom := max(head-context, 0), max(tail-context, 0)
		removed = strings.Join(oldLines[top:len(oldLines)-bottom], "")
		if strings.Index(before, removed) == strings.LastIndex(before, removed) {
			return removed, strings.Join(newLines[top:len(newLines)-bottom], "")
		}
	}
}

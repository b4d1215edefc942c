package fenced

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inlay/inlay/adapters/internal/hunk"
	"github.com/inlay/inlay/parse/change"
)

// looksLikeDiff reports whether a block that is not marked as a diff starts as one.
func looksLikeDiff(head []string) bool {
	if len(head) < 2 {
		return false
	}
	if strings.HasPrefix(head[0], "@@") {
		return hunk.HasMark([]byte(head[1]))
	}
	someLineStarts := func(mark string) bool {
		return slices.ContainsFunc(head, func(line string) bool { return strings.HasPrefix(line, mark) })
	}
	allMarked := !slices.ContainsFunc(head, func(line string) bool { return !hunk.HasMark([]byte(line)) })
	isTable := someLineStarts("+--")
	return allMarked && someLineStarts("-") && someLineStarts("+") && !isTable
}

// readDiff reads a diff that has no file headers, and reports whether b is one.
func (r *reader) readDiff(b *block) bool {
	r.takeCommentLabel(b)
	history := r.History()
	followsDiff := history.Op == change.Patch && b.reachesBack && !slices.ContainsFunc(b.lines, changesSubject)
	if b.path == "" && followsDiff {
		b.path = history.Path
	}
	start := b.peek(r.Window).text
	if strings.Contains(start, "\n+++ ") || strings.Contains(start, "\ndiff --git ") {
		return false
	}
	if b.path == "" && history.Path == "" && strings.HasPrefix(start, "@@") {
		return false // the format "diff" refuses it
	}
	body := b.body(r.Window, false)
	if !r.consume(b, body) {
		return true
	}
	hunks, problem := readHunks(withoutComment(body.text, b.comment))
	edit := change.Change{Op: change.Patch, Path: b.path, Hunks: hunks, Claim: change.ClaimsEdit}
	switch {
	case problem != nil:
		r.Refuse(b.pos, b.path, problem)
	case len(hunks) == 0:
		r.Unused(b.pos)
	case b.path == "":
		r.Unplaced(b.pos, edit, "this diff names no file; give it --- and +++ lines, or put the path on the line above")
	default:
		onlyAdds := len(hunks) == 1 && hunks[0].Old == ""
		edit.Create = onlyAdds && b.mayCreate && b.cues.has(cueCreate)
		r.emitEdit(b, edit)
	}
	return true
}

// readHunks returns the hunks of a diff that change something.
func readHunks(text string) ([]change.Hunk, *change.Problem) {
	var hunks []change.Hunk
	var lines hunk.Builder
	start := 0 // the line number in the latest @@ line
	finish := func() {
		h := lines.Take()
		h.Line = start
		if h.Old == "" && start > 0 { // the number is that of the line above
			h.Line++
		}
		if h.Old != h.New {
			hunks = append(hunks, h)
		}
	}
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(line, "@@") || trimmed == "..." && line[0] == '.':
			finish()
			start = firstNumber(line)
		case strings.HasPrefix(line, `\ No newline`):
			lines.NoNewline()
		case trimmed == "" && lines.Empty():
		case !lines.Add([]byte(line)):
			return nil, change.Problemf(change.Malformed, "a line of this diff has no space, - or + before it; "+
				"give a unified diff, or a SEARCH/REPLACE block")
		}
	}
	finish()
	return withoutPadding(hunks, text), nil
}

// firstNumber returns the 12 of "@@ -12,3 +12,4 @@", or 0.
func firstNumber(header string) int {
	rest := strings.TrimPrefix(header, "@@ -")
	number, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	return number
}

// withoutPadding removes the space after the marks of a diff that is written as "- old" and "+ new".
// Indentation comes in even numbers of spaces or in tabs, so an odd space before an added line is padding.
func withoutPadding(hunks []change.Hunk, text string) []change.Hunk {
	for line := range strings.Lines(text) {
		if !hunk.HasMark([]byte(line[:1])) || strings.TrimSpace(line[1:]) == "" {
			continue
		}
		code := strings.TrimLeft(line[1:], " ")
		if spaces := len(line) - 1 - len(code); spaces%2 == 0 || code[0] == '*' { // as inside a /* comment */
			return hunks
		}
	}
	for i := range hunks {
		hunks[i].Old = dedent(hunks[i].Old, " ")
		hunks[i].New = dedent(hunks[i].New, " ")
	}
	return hunks
}

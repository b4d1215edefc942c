package plan

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	shownLines = 12
	shownWidth = 200
)

// linesPhrase returns "1 line", "2 lines" and so on.
func linesPhrase(n int) string {
	if n == 1 {
		return "1 line"
	}
	return strconv.Itoa(n) + " lines"
}

// visible shows the white space at the ends of a line, and characters that have
// no look of their own. Of a long line it shows the part around offset focus.
func visible(line string, focus int) string {
	runeStart := func(at int) int {
		for at > 0 && !utf8.RuneStart(line[at]) {
			at--
		}
		return at
	}
	focus = min(focus, len(line))
	if focus > shownWidth*3/4 {
		line = "…" + line[runeStart(focus-shownWidth/4):]
	}
	if len(line) > shownWidth {
		line = line[:runeStart(shownWidth)] + "…"
	}
	var out strings.Builder
	start, end := len(indentOf(line)), len(trimEnd(line))
	for i, r := range line {
		switch {
		case r == '\t':
			out.WriteString("→")
		case r == ' ' && (i < start || i >= end):
			out.WriteString("·")
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "<%U>", r)
		}
	}
	return out.String()
}

// showLine adds a line of text to a message, with a number or a word as its label.
func showLine(out *strings.Builder, label, text string) {
	out.WriteString(trimEnd(fmt.Sprintf("\n%6s | %s", label, text)))
}

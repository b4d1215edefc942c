package artifact

import (
	"strconv"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/marker"
)

// maxPreamble is how many lines, such as a file's name, may stand above the numbered ones.
const maxPreamble = 3

// A numberedLine is a line as a tool shows it, such as "  12 | return n".
type numberedLine struct {
	whole  string
	number int
	gutter string
	text   string
}

// follows reports whether n comes just after previous, but for a few empty lines.
func (n numberedLine) follows(previous numberedLine) bool {
	const maxStep = 3
	return n.number > previous.number && n.number <= previous.number+maxStep
}

// Gutter finds line numbers that were copied along with the lines.
func Gutter(e Edit) (line string, found bool) {
	numbered := numberedLines(e.New)
	if len(numbered) == 0 || e.MidLine || len(numberedLines(e.Old)) > 0 {
		return "", false
	}
	k := kindOf(e.Path)
	if k == table || k == sample {
		return "", false
	}
	first := numbered[0]
	// Code has such lines too, but indented: the entries of a map, or the cases of a match.
	mayBeCode := !e.Whole && startsWithAny(first.whole, " ") && first.gutter != "→" && first.gutter != "\t"
	isEntry := mayBeCode || strings.HasSuffix(first.whole, ",")
	if isEntry && strings.HasPrefix(first.gutter, ":") {
		return "", false
	}
	isSource := k.isProgram() || k == markup && e.Whole
	fromTheTop := strings.HasPrefix(strings.TrimLeft(e.New, "\r\n"), first.whole) // unlike a table in a program
	hasArrows := first.gutter == "→" && len(numbered) > 1
	if isSource && fromTheTop && !mayBeCode || hasArrows {
		return first.whole, true
	}
	old := lineSet(e.Old)
	for _, n := range numbered {
		if old[strings.TrimSpace(n.text)] {
			return first.whole, true
		}
	}
	return "", false
}

// numberedLines returns the lines of text that have a number, if most have one and most
// of those count up.
func numberedLines(text string) []numberedLine {
	var numbered []numberedLine
	plain, inSequence := 0, 0
	for _, line := range lines(text) {
		if strings.TrimLeft(line, " "+digits) == "" { // an empty line's tab has been trimmed away
			continue
		}
		n, ok := readNumberedLine(line)
		if !ok {
			plain++
			if plain > len(numbered)+maxPreamble {
				return nil
			}
			continue
		}
		if len(numbered) == 0 || n.follows(numbered[len(numbered)-1]) {
			inSequence++
		}
		numbered = append(numbered, n)
	}
	if plain >= len(numbered) || 2*inSequence <= len(numbered) {
		return nil
	}
	return numbered
}

func readNumberedLine(line string) (n numberedLine, ok bool) {
	number, rest, ok := CutLineNumber(line)
	if !ok {
		return n, false
	}
	if hash, hasHash := strings.CutPrefix(rest, "#"); hasHash { // of the line, as in "12#VK|"
		rest = strings.TrimLeft(hash, wordChars)
	}
	gutter := prefixOf(rest, marker.Gutters)
	n = numberedLine{whole: line, number: number, gutter: gutter, text: rest[len(gutter):]}
	return n, gutter != ""
}

// CutLineNumber splits a line such as "  12 | a" or "L12: a" into its number and all that follows.
func CutLineNumber(line string) (number int, rest string, ok bool) {
	start := strings.TrimPrefix(strings.TrimLeft(line, " "), "L")
	if !startsWithAny(start, digits) {
		return 0, "", false
	}
	rest = strings.TrimLeft(start, digits)
	number, err := strconv.Atoi(start[:len(start)-len(rest)])
	return number, rest, err == nil
}

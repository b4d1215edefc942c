package main

import (
	"html"
	"slices"
	"strings"
)

// The oracle shares no code with the planner. The right file is known from how
// the edit was made; what follows only says what can be asked of any tool.

var plainMarks = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", "–", "-", "—", "-", "\u00A0", " ")

// bare takes from lines all that a damage can touch.
func bare(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		if !blank(line) {
			out.WriteString(squeezed(line))
			out.WriteByte('\n')
		}
	}
	return plainMarks.Replace(html.UnescapeString(strings.TrimSuffix(out.String(), "\n")))
}

// squeezed returns a line without white space at its ends, and with one space for each run of them.
func squeezed(line string) string {
	line = strings.TrimSpace(line)
	for strings.Contains(line, "  ") {
		line = strings.ReplaceAll(line, "  ", " ")
	}
	return line
}

// namesOnePlace reports whether the block, and each piece that is left of it, has no look-alike in the file.
func (t *trial) namesOnePlace() bool {
	isRepeated := func(block []string) bool { return lookAlikes(t.lines, block) != 1 }
	return !isRepeated(t.old) && !slices.ContainsFunc(t.pieces, isRepeated)
}

// lookAlikes counts, up to two, the places where block stands when both are bare.
func lookAlikes(file, block []string) int {
	text, want := bare(file), bare(block)
	switch first := strings.Index(text, want); {
	case first < 0:
		return 0
	case first == strings.LastIndex(text, want):
		return 1
	}
	return 2
}

// literal returns the file that the reply spells out, if its search text stands
// in the file word for word, once.
func (f form) literal(t *trial) (string, bool) {
	text := "\n" + joined(t.lines) // so that the first line starts after a newline too
	search := strings.Join(t.search, "\n")
	replace := strings.Join(t.replace, "\n")
	if f.block {
		return literalBlock(text[1:], search, replace)
	}
	if f.wholeLines {
		search, replace = "\n"+search+"\n", "\n"+replace+"\n"
	}
	first := strings.Index(text, search)
	return strings.Replace(text, search, replace, 1)[1:], first >= 0 && first == strings.LastIndex(text, search)
}

// literalBlock is literal for a search text that must end a line, and have only
// indentation before it.
func literalBlock(text, search, replace string) (result string, once bool) {
	places, lineStart := 0, 0
	for line := range strings.Lines(text) {
		for skipped := range len(indentOf(line)) + 1 {
			at := lineStart + skipped
			if rest, ok := strings.CutPrefix(text[at:], search); ok && strings.HasPrefix(rest, "\n") {
				result = text[:at] + replace + rest
				places++
			}
		}
		lineStart += len(line)
		if places > 1 {
			break
		}
	}
	return result, places == 1
}

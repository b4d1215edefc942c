package plan

import (
	"regexp"
	"strings"
	"sync"
)

// dedented reports whether a search text of one line matched after that line's
// indentation, and the further new lines evidently lack it too. They then make no
// sense where they would land: "f()" to "if a {\n\tf()\n}", on the line "\t\tf()", would
// put two lines left of their "if". Lines that could be meant as they are pass.
func (d *document) dedented(q query, m match) bool {
	lineStart, indented := d.indentBefore(m.start)
	if !indented || lineStart == m.start || strings.Contains(strings.TrimSuffix(q.old, "\n"), "\n") {
		return false
	}
	further := strings.Count(strings.TrimSuffix(m.text, "\n"), "\n")
	if further == 0 || further > maxCompared {
		return false
	}
	edited := d.Slice(lineStart, m.start) + m.text + d.Slice(m.end, m.end+nearbyBytes)
	result := strings.SplitN(edited, "\n", further+2)
	l := layout{
		margin: depthOf(d.Slice(lineStart, d.skip(m.start, isBlank))),
		old:    strings.TrimSuffix(q.old, "\n"),
		lines:  result[:further+1],
	}
	for line := range strings.SplitSeq(strings.Join(result[further+1:], ""), "\n") {
		if !ignoresMargin(line) {
			l.next = line
			break
		}
	}
	return l.broken()
}

// A layout is new lines as they would stand in the file.
type layout struct {
	margin int    // the depth of the line that they replace
	old    string // the search text
	lines  []string
	next   string // the line of the file after them, if there is one
}

// broken reports whether the lines' indentation contradicts their brackets, or the line after them.
func (l layout) broken() bool {
	last := l.lines[0] // the latest line whose indentation counts
	open := openBrackets(last, 0)
	outdented := false // some line stands left of the margin
	for i, line := range l.lines[1:] {
		if startsLiteral(l.lines[i]) {
			return outdented // from here on, any indentation may be meant
		}
		if ignoresMargin(line) {
			continue
		}
		closes := closesBlock(line)
		switch depth := depthOf(line); {
		case depth >= l.margin || outdented && open > 0:
		case open > 0: // inside a bracket that opened at the margin or deeper
			return true
		case closes: // it ends a block of the file's, so it has its real indentation
			return false
		case line == l.old: // the old line again, at the left edge
			return true
		default:
			outdented = true
		}
		last = line
		open = openBrackets(line, open)
	}
	if l.next == "" || opensBlock(last) {
		return false
	}
	if outdented {
		return depthOf(l.next) > depthOf(last) || depthOf(l.next) == depthOf(last) && startsWithBracket(l.next)
	}
	// A line put at the top of a block, but no deeper than the line that opens it.
	atTopOfBlock := opensBlock(l.lines[0]) && depthOf(l.next) > l.margin
	return atTopOfBlock && depthOf(last) == l.margin && !closesBlock(last)
}

func depthOf(line string) int { return columns(indentOf(line), tabWidths[0]) }

// openBrackets returns how many brackets are open after a line, given those before it.
// One that it closes but that was not open belongs to the file.
func openBrackets(line string, open int) int {
	for _, r := range syntax().quoted.ReplaceAllString(line, "") {
		switch r {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open = max(open-1, 0)
		}
	}
	return open
}

// syntax holds what most languages share in the way that they lay out blocks.
var syntax = sync.OnceValue(func() (s struct{ quoted, opener, closer, flushLeft, literal *regexp.Regexp }) {
	s.quoted = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(//|# ).*`)
	s.opener = regexp.MustCompile(`([{(\[:,=>|&+\\]|\b(do|then|else|begin))\s*(\s(//|#).*)?$`)
	s.closer = regexp.MustCompile(`^\s*([})\]]|/?>|</|\*/|` +
		`(end\w*|fi|done|esac|else|elif|except|finally|case|default)\b)`)
	s.flushLeft = regexp.MustCompile(`^\s*$|^#\s*(if|ifn?def|el(se|if)|endif|define|undef|include|pragma)\b|^\w+:\s*$`)
	s.literal = regexp.MustCompile(`<<[-~]?['"]?[A-Z]|<pre\b|\\$`)
	return s
})

func opensBlock(line string) bool { return syntax().opener.MatchString(line) }

func closesBlock(line string) bool { return syntax().closer.MatchString(line) }

func startsWithBracket(line string) bool { return strings.IndexAny(unindented(line), "})]") == 0 }

// ignoresMargin reports whether a line is blank, or of a kind that stands at the
// left edge at any depth: a label, or a directive of the C preprocessor.
func ignoresMargin(line string) bool {
	return syntax().flushLeft.MatchString(line) && !closesBlock(line)
}

// startsLiteral reports whether a string or a here-document goes on after a line.
func startsLiteral(line string) bool {
	for _, quote := range []string{"`", `"""`, "'''"} {
		if strings.Count(line, quote)%2 == 1 {
			return true
		}
	}
	return syntax().literal.MatchString(line)
}

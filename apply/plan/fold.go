package plan

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const blanks = " \t"

func trimEnd(line string) string {
	for line != "" && (line[len(line)-1] == ' ' || line[len(line)-1] == '\t') {
		line = line[:len(line)-1]
	}
	return line
}

func indentOf(line string) string {
	n := 0
	for n < len(line) && (line[n] == ' ' || line[n] == '\t') {
		n++
	}
	return line[:n]
}

func unindented(line string) string { return line[len(indentOf(line)):] }

// plainMark returns the ASCII character that a typographic mark stands for, or 0.
func plainMark(r rune) byte {
	switch {
	case r >= '\u2018' && r <= '\u201B':
		return '\''
	case r >= '\u201C' && r <= '\u201F':
		return '"'
	case r >= '\u2010' && r <= '\u2015' || r == '\u2212':
		return '-'
	case r >= '\u2002' && r <= '\u200A' || r == '\u00A0' || r == '\u202F' || r == '\u205F' || r == '\u3000':
		return ' '
	}
	return 0
}

// replaceMarks makes plain the marks of text that fold chooses. Other bytes stay,
// even if they are not UTF-8.
func replaceMarks(text string, fold func(rune) bool) string {
	if strings.IndexByte(text, 0xE2) < 0 && strings.IndexByte(text, 0xC2) < 0 && strings.IndexByte(text, 0xE3) < 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for i, r := range text {
		if r >= utf8.RuneSelf && plainMark(r) != 0 && fold(r) {
			out.WriteString(text[done:i])
			out.WriteByte(plainMark(r))
			done = i + utf8.RuneLen(r)
		}
	}
	return out.String() + text[done:]
}

func foldMarks(text string) string { return replaceMarks(text, func(rune) bool { return true }) }

// markCounts are how many typographic marks stand for each ASCII character.
type markCounts map[byte]int

func marksIn(text string) markCounts {
	counts := markCounts{}
	replaceMarks(text, func(r rune) bool {
		counts[plainMark(r)]++
		return false
	})
	return counts
}

// marksInvented returns a function that makes plain the kinds of marks that the
// model put into its quote of real, and so would into new lines too. It reports
// false for a mark of a kind that the file has of its own: that one may be meant.
func marksInvented(quote, real string, own markCounts) func(string) (string, bool) {
	quoted, there := marksIn(quote), marksIn(real)
	invented := func(mark byte) bool { return quoted[mark] > there[mark] }
	return func(line string) (string, bool) {
		certain := true
		line = replaceMarks(line, func(r rune) bool {
			mark := plainMark(r)
			fold := invented(mark) || mark == '"' && invented('\'') || mark == '\'' && invented('"')
			certain = certain && (!fold || own[mark]+there[mark] == 0)
			return fold
		})
		return line, certain
	}
}

// skeletonOf returns each line of text with its marks folded, without white space
// at either end, and followed by a newline.
func skeletonOf(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 1)
	for line := range strings.SplitSeq(foldMarks(text), "\n") {
		out.WriteString(trimEnd(unindented(line)))
		out.WriteByte('\n')
	}
	return out.String()
}

// offsetIn returns the offset in line of a column of its skeleton.
func offsetIn(line string, column int) int {
	column += len(indentOf(foldMarks(line)))
	at := 0
	for ; column > 0 && at < len(line); column-- {
		if r, size := utf8.DecodeRuneInString(line[at:]); plainMark(r) != 0 {
			at += size
		} else {
			at++
		}
	}
	return at
}

// Only what an XML escaper writes: to HTML, "&copy=1" in a URL is an entity too.
var entity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&(lt|gt|amp|quot|apos|nbsp|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});`)
})

func decodeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity().ReplaceAllStringFunc(text, html.UnescapeString)
}

package plan

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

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

// mayHaveMarks reports whether text has a byte that a typographic mark starts with.
func mayHaveMarks(text string) bool {
	for _, first := range [...]byte{0xE2, 0xC2, 0xE3} { // in UTF-8, of U+2xxx, U+00A0 and U+3000
		if strings.IndexByte(text, first) >= 0 {
			return true
		}
	}
	return false
}

// replaceMarks makes plain the marks of text that fold chooses. Other bytes stay,
// even if they are not UTF-8.
func replaceMarks(text string, fold func(rune) bool) string {
	if !mayHaveMarks(text) {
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

// inventedMarkFolder returns a function that makes plain the kinds of marks that the
// model put into its quote of actual, and so would into new lines too: having quoted
// f("a") as f(“a”), it means f("b") by f(“b”). The function reports false for a
// mark of a kind that the file has of its own, since that one may be meant.
func inventedMarkFolder(quote, actual string, own markCounts) func(string) (string, bool) {
	quoted, there := marksIn(quote), marksIn(actual)
	invented := func(mark byte) bool { return quoted[mark] > there[mark] }
	return func(line string) (string, bool) {
		certain := true
		line = replaceMarks(line, func(r rune) bool {
			mark := plainMark(r)
			fold := invented(mark)
			if mark == '"' || mark == '\'' { // a model that curls one kind of quote curls both
				fold = invented('"') || invented('\'')
			}
			if fold && own[mark]+there[mark] > 0 {
				certain = false
			}
			return fold
		})
		return line, certain
	}
}

// normalizerFor returns a function that brings new lines into the Unicode normal form of
// actual, if it has one that the model's quote of it has not.
func normalizerFor(quote, actual string) func(string) string {
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if !form.IsNormalString(quote) && form.IsNormalString(actual) {
			return form.String
		}
	}
	return func(line string) string { return line }
}

// entity matches only what an XML escaper writes. HTML's rules would also decode "&copy=1" in a URL.
var entity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&(lt|gt|amp|quot|apos|nbsp|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});`)
})

func decodeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity().ReplaceAllStringFunc(text, html.UnescapeString)
}

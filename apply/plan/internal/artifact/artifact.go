// Package artifact finds what has got into a change's new text on its way from the
// model, and is no file text: terminal codes, the reply's own markup, line numbers.
//
// Each finder takes an [Edit], and returns the first line at fault. It lets pass what
// the file holds already, and what the file only shows, as a document or a string does.
// Each takes time in proportion to the edit.
package artifact

import (
	"iter"
	"slices"
	"strings"
)

// An Edit is a new text, and what is known of the place that it goes to.
type Edit struct {
	Path string
	Old  string // the text that goes; empty if lines are only added
	New  string
	// Whole says that Old and New are the whole file.
	Whole bool
	// MidLine says that New starts after other text on its line, perhaps inside a string.
	MidLine bool
	// File is the file before the edit.
	File interface {
		// Holds reports whether the file has a mark. It is asked about few different ones.
		Holds(mark string) bool
	}
}

// maxSuspects bounds the lines for which a finder reads the whole edit again.
const maxSuspects = 64

func (e Edit) isKnown(mark string) bool {
	return strings.Contains(e.Old, mark) || !e.Whole && e.File.Holds(mark)
}

// lines yields the offset of each line of text that is not blank, and the line without
// white space at its end.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := 0
		for whole := range strings.Lines(text) {
			line := strings.TrimRight(whole, " \t\r\n")
			if line != "" && !yield(at, line) {
				return
			}
			at += len(whole)
		}
	}
}

// lineAt returns the line that an offset lies in.
func lineAt(text string, at int) string {
	start := strings.LastIndexByte(text[:at], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return line
}

// lineSet returns the lines of text, without the white space around them.
func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, line := range lines(text) {
		set[strings.TrimSpace(line)] = true
	}
	return set
}

// prefixOf returns the first of marks that text starts with, or "".
func prefixOf(text string, marks []string) string {
	for _, mark := range marks {
		if strings.HasPrefix(text, mark) {
			return mark
		}
	}
	return ""
}

func containsAny(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

const (
	digits    = "0123456789"
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	wordChars = digits + lowerCase + upperCase + "_-"
)

func startsWithAny(text, chars string) bool {
	return text != "" && strings.IndexByte(chars, text[0]) >= 0
}

// unquoted yields the offset of each byte of a line of code that is outside its strings
// and regular expressions. The byte after a backslash is left out.
func unquoted(line string) iter.Seq[int] {
	return func(yield func(int) bool) {
		var quote byte
		for at := 0; at < len(line); at++ {
			b := line[at]
			if quote == 0 && !yield(at) {
				return
			}
			switch {
			case b == '\\':
				at++
			case b == quote:
				quote = 0
			case quote == 0 && opensQuote(line[:at], b):
				quote = b
			}
		}
	}
}

func opensQuote(before string, b byte) bool {
	switch b {
	case '"', '`':
		return true
	case '\'': // unless it is an apostrophe; a string's prefix, as in f'', is one letter
		return len(before) < 2 || strings.Trim(before[len(before)-2:], lowerCase+upperCase) != ""
	case '/':
		return strings.HasSuffix(before, "(") || strings.HasSuffix(before, "= ")
	}
	return false
}

var commentStarts = []string{"//", "# ", "/*", "* ", "-- ", "; "}

func isComment(line string) bool { return prefixOf(strings.TrimSpace(line), commentStarts) != "" }

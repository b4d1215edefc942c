package searchreplace

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

const (
	maxMarker  = 256 // bytes of a marker's line
	usualMarks = 7
	minMarks   = 3 // as Cline allows
	// A row of this many equals signs is aider's divider, whatever the other markers are like.
	minDivider = 5
	maxDivider = 9
)

// A marker is a line read as a run of one mark, and what follows that.
type marker struct {
	mark  byte
	count int
	word  string // without white space around it
}

// readMarker returns the zero marker for a line that does not start with a mark twice.
func readMarker(line []byte) marker {
	if len(line) < 2 || len(line) > maxMarker || line[0] != line[1] || strings.IndexByte("<-=>+", line[0]) < 0 {
		return marker{}
	}
	rest := bytes.TrimLeft(line, string(line[:1]))
	return marker{mark: line[0], count: len(line) - len(rest), word: string(bytes.TrimSpace(rest))}
}

func (m marker) is(marks, word string) bool {
	if m.count < minMarks || strings.IndexByte(marks, m.mark) < 0 {
		return false
	}
	return m.word == word || word != "" && m.word == word+">" // some models write "SEARCH>"
}

func (m marker) isSearch() bool  { return m.is("<-", "SEARCH") }
func (m marker) isDivider() bool { return m.is("=", "") }
func (m marker) isReplace() bool { return m.is(">+", "REPLACE") }

// The words that models put in place of SEARCH and REPLACE.
var (
	searchWords  = []string{"SEARCH", "ORIGINAL", "FIND", "OLD", "BEFORE"}
	replaceWords = []string{"REPLACE", "REPLACEMENT", "UPDATED"}
)

// looksLikeMarker reports whether m is a SEARCH or REPLACE marker, however spelt. The fewer
// or the more common its marks, the more exact its word must be: "--- original" may
// start a diff, "=== Search ===" is a heading, and ">>> replace" is typed into Python.
func (m marker) looksLikeMarker() bool {
	words := strings.FieldsFunc(m.word, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return false
	}
	first := strings.ToUpper(words[0])
	alone := len(words) == 1
	isLong := m.count > minMarks
	switch {
	case alone && (words[0] == "SEARCH" || words[0] == "REPLACE"):
		isHeading := m.mark == '=' && words[0] == "SEARCH"
		isComment := m.mark == '-' && m.count < minMarks // in SQL or Lua
		return !isHeading && !isComment && !strings.Contains(m.word, "(")
	case m.mark == '<':
		return isLong && (first == "SEARCH" || alone && slices.Contains(searchWords, first))
	case m.mark == '>' || m.mark == '+':
		return isLong && (words[0] == "REPLACE" || alone && slices.Contains(replaceWords, first))
	}
	return m.mark == '-' && m.count == usualMarks && strings.EqualFold(m.word, "SEARCH")
}

// A span is where a line starts and ends.
type span struct{ start, end int }

// A row is a line of equals signs in a block.
type row struct {
	span
	count      int
	underlines bool // it is as long as the line above, like the underline of a heading
}

// dividers returns the rows that may divide a block whose SEARCH marker has the given number
// of marks. A row of another length counts only if there is no better one.
func dividers(rows []row, marks int, inTool bool) []row {
	for _, fits := range []func(row) bool{
		func(r row) bool { return r.count == usualMarks || r.count == marks },
		func(r row) bool { return minDivider <= r.count && r.count <= maxDivider },
		func(r row) bool { return inTool && !r.underlines },
	} {
		found := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !fits(r) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

package plan

import (
	"strings"
	"unicode"

	"github.com/inlay/inlay/parse/change"
)

// checkMatch returns a problem if the file shows that m, the only match of q, is
// not the place that the model meant.
func (e *editor) checkMatch(q query, m match) *change.Problem {
	c, d := e.change, e.file.doc
	// A tool has made a recorded edit just so, and "every occurrence" is meant to the letter.
	literal := c.Recorded || c.Place != change.Unique && c.Count == 0 && m.tier == exact
	inline := q.span == change.Substring && !literal
	if inline && !isBareWord(q.old) && d.splitsWord(m) {
		return change.Problemf(change.NoMatch, "%s is in the file only as part of a longer word, at line %d; "+
			"copy it from the file exactly, in whole words", q.what, d.LineOf(m.start)+1)
	}
	if made, ok := d.alreadyMade(q, m); ok {
		return change.Problemf(change.NoMatch, "%s is not in the file; the new text is already there, at line %d, "+
			"so this edit may have been made before; if line %d is meant, copy it from the file exactly",
			q.what, d.LineOf(made.start)+1, d.LineOf(m.start)+1)
	}
	if inline && d.dedented(q, m) {
		return change.Problemf(change.NoMatch, "%s matches at line %d without that line's indentation, and the "+
			"further lines of the new text seem to lack theirs too; give both halves with the file's own indentation",
			q.what, d.LineOf(m.start)+1)
	}
	return nil
}

func isWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}

func isBareWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N) })
}

func (d *document) splitsWord(m match) bool {
	return d.insideWord(m.start) || d.insideWord(m.end) || d.insideNumber(m.start) || d.insideNumber(m.end)
}

// insideNumber reports whether an offset lies on either side of the point of a number such as 3.5.
func (d *document) insideNumber(at int) bool {
	return isDecimalPoint(d.Slice(at-1, at+2)) || isDecimalPoint(d.Slice(at-2, at+1))
}

// isDecimalPoint reports whether text is a point between two digits.
func isDecimalPoint(text string) bool {
	return len(text) == 3 && unicode.IsDigit(rune(text[0])) && text[1] == '.' && unicode.IsDigit(rune(text[2]))
}

// insideWord reports whether an offset lies between two characters of an ASCII word.
// The letter of an escape, as in "one\ntwo", is no part of the word after it.
func (d *document) insideWord(at int) bool {
	around := d.Slice(at-1, at+1)
	if len(around) < 2 || !isWordByte(around[0]) || !isWordByte(around[1]) {
		return false
	}
	before := d.Slice(at-2, at)
	return before != `\n` && before != `\r` && before != `\t`
}

// alreadyMade returns a place where the new text fits better than the search text
// does at m. The edit may then have been made there, and m be another copy of the block.
func (d *document) alreadyMade(q query, m match) (match, bool) {
	if m.tier == exact || strings.TrimSpace(q.new) == "" || strings.Contains(q.old, q.new) {
		return match{}, false
	}
	fit := m.tier
	if m.reread != nil { // q is the query as reread, so it is that fit which the new text must beat
		fit = max(m.reread.tier, trailingSpace)
	}
	for _, made := range d.search(query{old: q.new, span: q.span}) {
		elsewhere := made.end <= m.start || made.start >= m.end
		fitsBetter := made.tier < fit && (made.tier == exact || elsewhere)
		// The lines that the edit adds stand right beside m already.
		addedHere := !elsewhere && made.tier <= fit && !strings.Contains(wordsOf(q.old), wordsOf(q.new))
		if (fitsBetter || addedHere) && !d.splitsWord(made) {
			return made, true
		}
	}
	return match{}, false
}

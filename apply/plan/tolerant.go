package plan

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/parse/change"
)

const (
	maxCompared = 50_000 // lines that one tolerant search compares
	minCompared = 16     // lines that looking at any one place counts as
	longLine    = 256    // bytes that count as one more line
)

// A pattern is a search text prepared for tolerant matching: as lines, without a last newline.
type pattern struct {
	old, new string
	lines    int // of old
	// blankAbove and blankBelow count the blank lines at the two ends of old.
	blankAbove, blankBelow int
	// startsLine says that a match must begin at the start of a line, and endsLine
	// that it must end at the end of one. Otherwise it may cover part of that line.
	startsLine, endsLine bool
	// A newline that was cut from an end of old, but not of new, is replaced along with the match.
	dropsNewlineBefore, dropsNewlineAfter bool
}

func newPattern(q query) pattern {
	p := pattern{old: q.old, new: q.new}
	if q.span != change.Substring {
		p.old = strings.TrimSuffix(p.old, "\n")
		p.new = strings.TrimSuffix(p.new, "\n")
		p.startsLine = q.span == change.Lines
		p.endsLine = true
	} else {
		var newHasIt bool
		p.old, p.startsLine = cutBlankStart(p.old)
		if p.startsLine {
			p.new, newHasIt = cutBlankStart(p.new)
			p.dropsNewlineBefore = !newHasIt
		}
		p.old, p.endsLine = cutBlankEnd(p.old)
		if p.endsLine {
			p.new, newHasIt = cutBlankEnd(p.new)
			p.dropsNewlineAfter = !newHasIt
		}
	}
	p.lines = strings.Count(p.old, "\n") + 1
	p.blankAbove, p.blankBelow = blankEnds(p.old)
	first, last := foldMarks(firstLine(p.old)), foldMarks(lastLine(p.old))
	// White space is forgiven only at the ends of lines, so a text that starts or
	// ends with some must start or end a line.
	p.startsLine = p.startsLine || first == "" || indentOf(first) != ""
	p.endsLine = p.endsLine || last == "" || trimEnd(last) != last
	return p
}

// blankEnds counts the blank lines at the start of text, and at its end.
func blankEnds(text string) (above, below int) {
	isSpace := func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || plainMark(r) == ' ' }
	above = strings.Count(text[:len(text)-len(strings.TrimLeftFunc(text, isSpace))], "\n")
	below = strings.Count(text[len(strings.TrimRightFunc(text, isSpace)):], "\n")
	return above, below
}

func cutBlankStart(text string) (string, bool) {
	if rest, ok := strings.CutPrefix(unindented(text), "\n"); ok {
		return rest, true
	}
	return text, false
}

func cutBlankEnd(text string) (string, bool) {
	if rest, ok := strings.CutSuffix(trimEnd(text), "\n"); ok {
		return rest, true
	}
	return text, false
}

// A linePair is a line of a search text, and the line of the file that it lies on.
type linePair struct{ model, file string }

// sideBySide yields the lines of two texts that have equally many, with their
// index. A slice of them would take many times the memory of a text of short lines.
func sideBySide(model, file string) iter.Seq2[int, linePair] {
	return func(yield func(int, linePair) bool) {
		more := true
		for i := 0; more; i++ {
			var pair linePair
			pair.model, model, more = strings.Cut(model, "\n")
			pair.file, file, _ = strings.Cut(file, "\n")
			if !yield(i, pair) {
				return
			}
		}
	}
}

// A candidate is a part of the document that has the skeleton of a pattern.
type candidate struct {
	start, end   int
	midLine      bool // words come before it on its line
	tier         tier
	indents      indentMap
	spacesDiffer bool   // some run of spaces inside a line does
	repairs      []tier // those that the pattern needs, in order
}

// findTolerant returns the places of q in the first tolerant tier that has any.
// Only the first has its new text adjusted, since no other is ever used.
func (d *document) findTolerant(q query) []match {
	p := newPattern(q)
	candidates := d.candidates(q, p)
	var found []match
	for i, c := range candidates {
		m := match{start: c.start, end: c.end, text: p.new, tier: c.tier}
		if i == 0 {
			m.text, m.textErr = d.newTextFor(q, p, c)
		}
		found = append(found, d.restoreNewlines(q, p, m))
	}
	return found
}

// newTextFor returns the new text of p in the terms of the file at c.
func (d *document) newTextFor(q query, p pattern, c candidate) (string, textError) {
	file := d.Slice(c.start, c.end)
	for _, t := range c.repairs {
		var err textError
		p, err = tiers[t].repair(p, file, q.maxNew)
		if err != textOK {
			return "", err
		}
	}
	if c.indents.isShiftOrConversion() {
		c.indents.nearby = d.Slice(c.start-nearbyBytes, c.end+nearbyBytes)
	}
	return rewrite(q, p, file, c.indents, d.marks)
}

// candidates returns where p fits, in the first tier that has any place for it.
// Whatever a tier could match has the same skeleton, so that finds them all.
func (d *document) candidates(q query, p pattern) (found []candidate) {
	needle := skeletonOf(p.old)
	words := strings.Trim(needle, "\n")
	if words == "" {
		return nil
	}
	lead := 1 // the length of the newline that needle starts with
	if !p.startsLine && q.span == change.Substring {
		needle = needle[1:]
		lead = 0
	}
	if !p.endsLine {
		needle = needle[:len(needle)-1]
	}
	d.prepareTolerantSearch()
	compared := 0
	for at := range d.skeleton.Find(needle, d.skeleton.before(q.from)) {
		compared += max(p.lines, minCompared)
		if compared > maxCompared+2*p.lines {
			if len(found) < 2 {
				return nil // too repetitive to be sure
			}
			break
		}
		c, read := d.candidateAt(p, at+lead, words)
		compared += read / longLine
		old, fits := d.fitCandidate(q, p, &c)
		if !fits || !q.allows(c.tier) || len(found) > 0 && c.tier > found[0].tier {
			continue
		}
		if c.spacesDiffer {
			compared += min(c.start, stringLookback) / longLine
			if !d.keepsStrings(old, c) {
				continue
			}
		}
		m := d.restoreNewlines(q, p, match{start: c.start, end: c.end, text: p.new})
		switch {
		case m.start < q.from || q.atEnd && m.end != d.Len():
		case len(found) == 0 || c.tier < found[0].tier:
			found = append(found[:0], c)
		case c.tier == found[0].tier && len(found) < maxPlaces:
			found = append(found, c)
		}
	}
	return found
}

// candidateAt returns the text whose skeleton, words, stands at an offset of the
// document's skeleton, and how many bytes beside its words it had to read.
func (d *document) candidateAt(p pattern, at int, words string) (c candidate, read int) {
	s := d.skeleton
	first, _, readForStart := s.origin(at)
	_, last, readForEnd := s.origin(at + len(words) - 1)
	c = candidate{start: first, end: d.pastAccents(last), midLine: !s.NewlineAt(at - 1)}
	if !c.midLine {
		c.start = d.overBlankLinesAbove(first, p.blankAbove)
	}
	if s.NewlineAt(at+len(words)) && (p.endsLine || lostTrailingSpace(p, d.Slice(c.start, c.end))) {
		c.end = d.overBlankLinesBelow(c.end, p.blankBelow)
	}
	return c, readForStart + readForEnd + (c.end - c.start) - len(words)
}

// pastAccents returns the end of the combining accents that start at an offset.
func (d *document) pastAccents(at int) int {
	for {
		next := d.Slice(at, at+utf8.UTFMax)
		if !isAccent(next) {
			return at
		}
		_, size := utf8.DecodeRuneInString(next)
		at += size
	}
}

func notNewline(b byte) bool { return b != '\n' }

// overBlankLinesAbove returns the start of an offset's line, or of up to count blank lines above it.
func (d *document) overBlankLinesAbove(at, count int) int {
	at = d.skipBack(at, notNewline)
	for ; count > 0 && at > 0; count-- {
		above := d.LineStart(d.LineOf(at) - 1)
		if !d.endsLine(d.firstWord(above)) {
			break
		}
		at = above
	}
	return at
}

// overBlankLinesBelow returns the end of an offset's line, or of up to count blank lines below it.
func (d *document) overBlankLinesBelow(at, count int) int {
	at = d.skip(at, notNewline)
	for ; count > 0 && at < d.Len(); count-- {
		below := d.firstWord(at + 1)
		if !d.endsLine(below) {
			break
		}
		at = below
	}
	return at
}

// fitCandidate reports whether some tier takes c for p, and notes which, and how c is
// indented. It also returns the old text with a line for each line of c.
func (d *document) fitCandidate(q query, p pattern, c *candidate) (old string, ok bool) {
	old = p.old
	file := d.Slice(c.start, c.end)
	if !sameBlankLines(old, file) {
		old, ok = withBlankLinesOf(old, file)
		if !ok {
			return "", false
		}
		c.repairs = append(c.repairs, blankLines)
	}
	c.indents, ok = fitAnyIndent(old, file, alignmentsOf(q, p, c.midLine))
	if !ok {
		c.repairs = append(c.repairs, unevenIndentation)
	}
	if c.indents.alignment != fromLineStart {
		skip := d.firstWord(c.start) - c.start
		c.start += skip
		file = file[skip:]
	}
	c.tier, ok = tierOf(old, file)
	c.spacesDiffer = c.tier == innerSpaces
	for _, t := range c.repairs {
		c.tier = max(c.tier, t)
	}
	return old, ok
}

// alignmentsOf returns where on its line p may start, the likeliest first. A first line without
// indentation may have lost it with the other lines, or may have been quoted from its first word on.
func alignmentsOf(q query, p pattern, midLine bool) []alignment {
	switch {
	case midLine:
		return []alignment{fromMidLine}
	case p.startsLine:
		return []alignment{fromLineStart}
	case q.span == change.Substring:
		return []alignment{fromFirstWord, fromLineStart, fromFirstWordConverted}
	}
	return []alignment{fromLineStart, fromFirstWord}
}

// fitAnyIndent is fitIndent for the first alignment that fits. If none does, it returns
// a map that changes nothing, for a pattern whose indentation has been repaired.
func fitAnyIndent(old, file string, alignments []alignment) (indentMap, bool) {
	for _, a := range alignments {
		if indents, ok := fitIndent(old, file, a); ok {
			return indents, true
		}
	}
	if slices.Equal(alignments, []alignment{fromLineStart}) {
		return indentMap{alignment: fromLineStart}, false
	}
	return indentMap{alignment: fromFirstWord}, false
}

// restoreNewlines gives a tolerant match the newlines that its pattern set aside.
func (d *document) restoreNewlines(q query, p pattern, m match) match {
	if q.span != change.Substring {
		if strings.HasSuffix(q.new, "\n") {
			m.text += "\n"
		}
		return d.onLines(q, m)
	}
	if p.dropsNewlineBefore {
		m.start = max(0, m.start-1)
	}
	if p.dropsNewlineAfter {
		m.end = min(d.Len(), m.end+1)
	}
	return m
}

// lostTrailingSpace reports whether the model left out white space that ends a line
// before its last. What follows its last word is then part of the line that it meant, too.
func lostTrailingSpace(p pattern, file string) bool {
	if !sameBlankLines(p.old, file) {
		return false
	}
	for i, pair := range sideBySide(p.old, file) {
		if i < p.lines-1 && trimEnd(pair.model) == pair.model && trimEnd(pair.file) != pair.file {
			return true
		}
	}
	return false
}

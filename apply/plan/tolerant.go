package plan

import (
	"iter"
	"strings"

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
	first, last := foldMarks(firstLine(p.old)), foldMarks(lastLine(p.old))
	// White space is forgiven only at the ends of lines, so a text that starts or
	// ends with some must start or end a line.
	p.startsLine = p.startsLine || first == "" || indentOf(first) != ""
	p.endsLine = p.endsLine || last == "" || trimEnd(last) != last
	return p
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
	start, end int
	midLine    bool // words come before it on its line
	tier       tier
	indents    indentMap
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
			c.indents.nearby = d.Slice(c.start-nearbyBytes, c.end+nearbyBytes)
			m.text, m.textErr = rewrite(q, p, d.Slice(c.start, c.end), c.indents, d.marks)
		}
		found = append(found, d.restoreNewlines(q, p, m))
	}
	return found
}

// candidates returns where p fits, in the first tier that has any place for it.
// Whatever a tier could match has the same skeleton, so that finds them all.
func (d *document) candidates(q query, p pattern) (found []candidate) {
	needle := skeletonOf(p.old)
	words := needle[1 : len(needle)-1]
	if strings.Trim(words, "\n") == "" {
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
	s := d.skeletonRope()
	compared := 0
	for at := range s.Find(needle, s.LineStart(d.LineOf(q.from)+1)-1) {
		compared += max(p.lines, minCompared)
		if compared > maxCompared+2*p.lines {
			if len(found) < 2 {
				return nil // too repetitive to be sure
			}
			break
		}
		c, read := d.candidateAt(p, at+lead, words)
		compared += read / longLine
		if !d.fitCandidate(q, p, &c) {
			continue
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
	line := s.LineOf(at) - 1
	lineStart := d.LineStart(line)
	firstWord := d.firstWord(lineStart)
	c.start = lineStart
	from := firstWord // where the last line's words start
	if !s.NewlineAt(at - 1) {
		column := s.Chars(s.LineStart(line+1), at)
		c.start = d.Advance(firstWord, column)
		c.midLine = true
		from = c.start
	}
	last := line + p.lines - 1
	if last > line {
		from = d.firstWord(d.LineStart(last))
	}
	c.end = d.pastFolded(from, len(lastLine(words)))
	if s.NewlineAt(at+len(words)) && (p.endsLine || lostTrailingSpace(p, d.Slice(c.start, c.end))) {
		c.end = d.lineEnd(last)
	}
	indent := firstWord - lineStart
	return c, indent + (c.end - c.start) - len(words)
}

// fitCandidate reports whether c is indented as p allows, and notes how, and in which tier.
func (d *document) fitCandidate(q query, p pattern, c *candidate) bool {
	// A first line without indentation may have lost it with the other lines, or
	// may have been quoted from its first word on.
	alignments := []alignment{fromLineStart}
	switch {
	case c.midLine:
		alignments = []alignment{fromMidLine}
	case !p.startsLine && q.span == change.Substring:
		alignments = []alignment{fromFirstWord, fromLineStart, fromFirstWordConverted}
	case !p.startsLine:
		alignments = []alignment{fromLineStart, fromFirstWord}
	}
	file := d.Slice(c.start, c.end)
	for _, a := range alignments {
		indents, ok := fitIndent(p.old, file, a)
		if !ok {
			continue
		}
		if a != fromLineStart {
			skip := d.firstWord(c.start) - c.start
			c.start += skip
			file = file[skip:]
		}
		c.tier = tierOf(p.old, file)
		c.indents = indents
		return true
	}
	return false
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
	for i, pair := range sideBySide(p.old, file) {
		if i < p.lines-1 && trimEnd(pair.model) == pair.model && trimEnd(pair.file) != pair.file {
			return true
		}
	}
	return false
}

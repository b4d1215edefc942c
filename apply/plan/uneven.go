package plan

import (
	"slices"
	"strings"
)

// An unevenEdit is an edit whose old lines are the file's, but are not all off by the same indentation.
type unevenEdit struct {
	old, new, file []string
	// firstIsBare says that the first line is quoted from a word on, so its indentation is not known.
	firstIsBare bool
	sameStep    bool // a level of the model's is as deep as one of the file's
	mixesStyles bool // the model indents with spaces where the file has tabs, or the reverse
	// twins has the old lines that the model quotes alike for lines of different depths.
	twins map[string]bool
}

// repairIndentation gives both halves the file's indentation. Where the edit brings in
// lines, the old lines around must show what theirs is.
func repairIndentation(p pattern, file string, maxNew int) (pattern, textError) {
	if !fewLines(p.old) || !fewLines(p.new) {
		return p, textUncertain
	}
	e := newUnevenEdit(p, file)
	if e.firstIsBare && indentOf(e.new[0]) != "" {
		return p, textUncertain
	}
	var repaired []string
	size := 0
	for _, s := range stretchesOf(e.old, e.new) {
		indentFor, ok := e.indenter(s)
		if !ok {
			return p, textUncertain
		}
		for j := s.newStart; j < s.newEnd; j++ {
			line := reindent(e.new[j], indentFor(j))
			size += len(line)
			if size > maxNew {
				return p, textTooLarge
			}
			repaired = append(repaired, line)
		}
	}
	for i, line := range e.old {
		e.old[i] = reindent(line, indentOf(e.file[i]))
	}
	p.old = strings.Join(e.old, "\n")
	p.new = strings.Join(repaired, "\n")
	return p, textOK
}

func newUnevenEdit(p pattern, file string) unevenEdit {
	e := unevenEdit{
		old:         strings.Split(p.old, "\n"),
		new:         strings.Split(p.new, "\n"),
		file:        strings.Split(file, "\n"),
		firstIsBare: !p.startsLine,
	}
	e.twins = twinLines(e.old, e.file)
	var model, actual []string
	for _, pair := range e.pairsOf(0, len(e.old)) {
		model = append(model, pair.model)
		actual = append(actual, pair.file)
	}
	e.sameStep = hasTabs(actual) || stepOf(actual) == 0 || stepOf(actual) == stepOf(model)
	for _, line := range e.new {
		if !isBlankLine(line) {
			model = append(model, indentOf(line))
		}
	}
	showsStyle := slices.ContainsFunc(actual, func(indent string) bool { return indent != "" })
	e.mixesStyles = showsStyle && hasTabs(model) != hasTabs(actual)
	return e
}

func twinLines(old, file []string) map[string]bool {
	twins := map[string]bool{}
	indents := map[string]string{}
	for i, line := range old {
		if indent, seen := indents[line]; seen && indent != indentOf(file[i]) && !isBlankLine(line) {
			twins[line] = true
		}
		indents[line] = indentOf(file[i])
	}
	return twins
}

func reindent(line, indent string) string {
	if isBlankLine(line) {
		return line
	}
	return indent + unindented(line)
}

// pairsOf returns the indentation of the old lines from start to end that show any.
func (e unevenEdit) pairsOf(start, end int) []indentPair {
	var pairs []indentPair
	for i := start; i < end; i++ {
		isBare := i == 0 && e.firstIsBare
		if !isBare && !isBlankLine(e.old[i]) {
			pairs = append(pairs, indentPair{model: indentOf(e.old[i]), file: indentOf(e.file[i])})
		}
	}
	return pairs
}

// indenter returns a function that gives the file's indentation for each new line of s, by its index.
func (e unevenEdit) indenter(s stretch) (indentFor func(j int) string, ok bool) {
	hasWords := func(line string) bool { return !isBlankLine(line) }
	old := e.old[s.oldStart:s.oldEnd]
	kept := slices.Equal(old, e.new[s.newStart:s.newEnd])
	movesFirstLine := (s.oldStart == 0) != (s.newStart == 0) && s.newEnd > s.newStart
	switch {
	case !kept && slices.ContainsFunc(old, func(line string) bool { return e.twins[line] }):
		return nil, false // the edit may as well change the twin, and keep this line
	case e.firstIsBare && movesFirstLine:
		return nil, false // a line that lacks its indentation would trade places with one that has it
	case e.isOneForOne(s):
		return func(j int) string { return indentOf(e.file[s.oldStart+j-s.newStart]) }, true
	case !slices.ContainsFunc(e.new[s.newStart:s.newEnd], hasWords):
		return func(int) string { return "" }, true
	}
	shift, ok := e.sharedShift(s)
	return func(j int) string { return shift.add + strings.TrimPrefix(indentOf(e.new[j]), shift.drop) }, ok
}

// isOneForOne reports whether each old line of s gives way to one new line that is indented like it.
func (e unevenEdit) isOneForOne(s stretch) bool {
	return slices.EqualFunc(e.old[s.oldStart:s.oldEnd], e.new[s.newStart:s.newEnd], func(old, line string) bool {
		if isBlankLine(old) || isBlankLine(line) {
			return isBlankLine(old) == isBlankLine(line)
		}
		return indentOf(old) == indentOf(line)
	})
}

// sharedShift returns the shift that the old lines of s share with the nearest line
// above and the nearest below, if that also tells where the new lines go.
func (e unevenEdit) sharedShift(s stretch) (indentMap, bool) {
	above, below := s.oldStart-1, s.oldEnd
	for above >= 0 && isBlankLine(e.old[above]) {
		above--
	}
	for below < len(e.old) && isBlankLine(e.old[below]) {
		below++
	}
	if above < 0 {
		return indentMap{}, false
	}
	shift := indentMap{pairs: e.pairsOf(above, min(below+1, len(e.old)))}
	if len(shift.pairs) == 0 || !shift.findShift() {
		return shift, false
	}
	// What follows the quote has no line below it, but cannot be off if it follows a line at the left edge.
	endsAtEdge := shift.pairs[len(shift.pairs)-1] == indentPair{}
	if below == len(e.old) && !endsAtEdge {
		return shift, false
	}
	known := map[string]bool{}
	for _, pair := range shift.pairs {
		known[pair.model] = true
	}
	aboveIsBare := above == 0 && e.firstIsBare
	mayGoDeeper := !aboveIsBare && (e.sameStep || len(known) > 1) && !e.mixesStyles
	for _, line := range e.new[s.newStart:s.newEnd] {
		indent := indentOf(line)
		fits := known[indent] || mayGoDeeper && strings.HasPrefix(indent, shift.drop)
		if !fits && !isBlankLine(line) {
			return shift, false
		}
	}
	return shift, true
}

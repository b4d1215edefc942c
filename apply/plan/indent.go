package plan

import (
	"maps"
	"slices"
	"strings"
)

const (
	// nearbyBytes is how much text on each side of a match shows how the file indents.
	nearbyBytes = 4 << 10
	// maxIndentPairs is how many different indentations a search text may have.
	maxIndentPairs = 256
)

// tabWidths are the widths that a model may take a tab for, the likeliest first.
var tabWidths = [...]int{4, 2, 8, 3}

// An alignment says where on the file's line the first line of a search text starts.
type alignment int

const (
	fromLineStart          alignment = iota // it has its indentation, like the other lines
	fromFirstWord                           // it lacks its indentation, and the others are as in the file
	fromFirstWordConverted                  // the same, but the others have tabs for spaces, or the reverse
	fromMidLine                             // it starts after other words, and says nothing about indentation
)

// An indentMap leads from the model's indentation to the file's. It is learnt from
// the old text, and applied to the new. If the model quotes "if a:" and "  b" where
// the file has "\tif a:" and "\t  b", then add is "\t".
//
// At most one of add, drop and conversions is set.
type indentMap struct {
	alignment   alignment
	pairs       []indentPair // as seen in the old text, each once
	add         string       // a prefix that the model left off every line
	drop        string       // a prefix that the model put on every line
	conversions []conversion // each one that explains all the pairs
	nearby      string       // the file's text around the match
}

// An indentPair is the indentation of one line, in the search text and in the file.
type indentPair struct{ model, file string }

// A conversion counts a tab as width columns, and moves every line by offset.
type conversion struct{ width, offset int }

// conversionAt returns the conversion that explains p, for one width of a tab.
func (p indentPair) conversionAt(width int) conversion {
	return conversion{width: width, offset: columns(p.file, width) - columns(p.model, width)}
}

func columns(indent string, width int) int {
	return len(indent) + strings.Count(indent, "\t")*(width-1)
}

func (m indentMap) anyPair(test func(indentPair) bool) bool {
	return slices.ContainsFunc(m.pairs, test)
}

func (m indentMap) allPairs(test func(indentPair) bool) bool {
	return !m.anyPair(func(p indentPair) bool { return !test(p) })
}

func (p indentPair) modelHasTab() bool { return strings.Contains(p.model, "\t") }

func (p indentPair) fileHasTab() bool { return strings.Contains(p.file, "\t") }

// fitIndent reports whether old is indented like file, but for an even shift or
// tabs for spaces.
func fitIndent(old, file string, a alignment) (indentMap, bool) {
	m := indentMap{alignment: a}
	for i, lines := range sideBySide(old, file) {
		line := foldMarks(lines.model)
		pair := indentPair{indentOf(line), indentOf(foldMarks(lines.file))}
		blank := pair.model == line
		lacksIndent := i == 0 && a != fromLineStart
		if blank || lacksIndent || slices.Contains(m.pairs, pair) {
			continue
		}
		m.pairs = append(m.pairs, pair)
		if len(m.pairs) > maxIndentPairs {
			return m, false
		}
	}
	same := m.allPairs(func(p indentPair) bool { return p.model == p.file })
	if same || a == fromFirstWord {
		return m, same
	}
	mayShift := a != fromFirstWordConverted
	if mayShift && m.findShift() {
		return m, true
	}
	if m.anyPair(indentPair.modelHasTab) && m.anyPair(indentPair.fileHasTab) {
		return m, false // neither side is the other with its tabs expanded
	}
	for _, width := range tabWidths {
		c := m.pairs[0].conversionAt(width)
		if c.offset != 0 && !mayShift {
			continue
		}
		if m.allPairs(func(p indentPair) bool { return p.conversionAt(width) == c }) {
			m.conversions = append(m.conversions, c)
		}
	}
	return m, len(m.conversions) > 0
}

func (m indentMap) isShiftOrConversion() bool { return m.add+m.drop != "" || m.conversions != nil }

// findShift reports whether one prefix, added or dropped, explains all the pairs, and notes it.
func (m *indentMap) findShift() bool {
	first := m.pairs[0]
	add, ok := strings.CutSuffix(first.file, first.model)
	if ok && m.allPairs(func(p indentPair) bool { return add+p.model == p.file }) {
		m.add = add
		return true
	}
	drop, ok := strings.CutSuffix(first.model, first.file)
	if ok && m.allPairs(func(p indentPair) bool { return drop+p.file == p.model }) {
		m.drop = drop
		return true
	}
	return false
}

// knowsTabOrder reports whether columns tell the order of tabs and spaces in a converted
// indentation. They do not if the file has a space before a tab.
func (m indentMap) knowsTabOrder() bool {
	spaceFirst := func(p indentPair) bool { return strings.Contains(p.file, " \t") }
	return m.conversions == nil || !m.anyPair(spaceFirst)
}

// blank returns what becomes of a new line that has only white space.
func (m indentMap) blank(line string) string {
	if m.conversions != nil {
		return ""
	}
	return strings.TrimPrefix(line, m.drop)
}

// fit returns the file's indentation for each of the model's that is a key of
// depths, and reports false if there is no one right way.
func (m indentMap) fit(depths map[string]int) (map[string]string, bool) {
	fitted := map[string]string{}
	var unknown []string // depths that no old line has
	for _, indent := range slices.Sorted(maps.Keys(depths)) {
		known := slices.IndexFunc(m.pairs, func(p indentPair) bool { return p.model == indent })
		switch {
		case known < 0:
			unknown = append(unknown, indent)
		case !m.isUnambiguous(indent):
			return nil, false
		default:
			fitted[indent] = m.pairs[known].file
		}
	}
	converted, ok := m.convert(unknown)
	for i, indent := range converted {
		fitted[unknown[i]] = indent
	}
	return fitted, ok
}

// isUnambiguous reports whether the old lines show what a depth of the model's is in the
// file. They do not if the file reaches it with spaces where tabs would do.
func (m indentMap) isUnambiguous(indent string) bool {
	var seen []string
	for _, p := range m.pairs {
		if p.model == indent {
			seen = append(seen, p.file)
		}
	}
	aligned := func(c conversion) bool { return strings.Contains(seen[0], strings.Repeat(" ", c.width)) }
	toTabs := m.anyPair(indentPair.fileHasTab)
	return len(seen) == 1 && (!toTabs || !slices.ContainsFunc(m.conversions, aligned))
}

// convert returns the file's indentation for depths that no old line has, and
// reports false if there is no one right way.
func (m indentMap) convert(indents []string) ([]string, bool) {
	if len(indents) == 0 {
		return nil, true
	}
	model := slices.Clone(indents) // all that the model uses
	var file []string              // all that the matched lines have
	for _, p := range m.pairs {
		model = append(model, p.model)
		file = append(file, p.file)
	}
	around := indentsOf(m.nearby)
	conversions := m.conversions
	if conversions == nil {
		if !m.shiftHidesConversion(model, around) {
			return m.shift(indents)
		}
		if file[0] == "" {
			return nil, false // only the lines around speak for the other style
		}
		for _, width := range tabWidths {
			conversions = append(conversions, m.pairs[0].conversionAt(width))
		}
	}
	toTabs := !hasTabs(model)
	step := stepOf(model)
	if !toTabs {
		step = stepOf(append(around, file...))
	}
	// The likely widths are the one that needs no shift, and the step by which the
	// side with spaces indents. All that are left must agree.
	var likely []conversion
	for _, c := range conversions {
		needsNoShift := c.offset == 0 && file[0] != ""
		if needsNoShift || c.width == step {
			likely = append(likely, c)
		}
	}
	if len(likely) == 0 {
		likely = conversions
	}
	var agreed []string
	for _, c := range likely {
		spaces := strings.Repeat(" ", c.width)
		hasSpaces := func(indent string) bool { return strings.Contains(indent, spaces) }
		if toTabs && slices.ContainsFunc(around, hasSpaces) {
			return nil, false // the file aligns with spaces too, so columns do not tell the tabs
		}
		fitted, ok := c.apply(indents, toTabs)
		if !ok || agreed != nil && !slices.Equal(agreed, fitted) {
			return nil, false
		}
		agreed = fitted
	}
	return agreed, true
}

// shiftHidesConversion reports whether what looks like a shift is really tabs for
// spaces. Old lines of one depth cannot tell: "a" for "\ta" may be either. It shows
// when the model's other lines have spaces and the file has tabs, or the reverse.
func (m indentMap) shiftHidesConversion(model, around []string) bool {
	if m.add+m.drop == "" || len(m.pairs) > 1 {
		return false
	}
	only := m.pairs[0]
	fileTabs := only.fileHasTab()
	if only.file == "" {
		if len(around) == 0 {
			return false // the file shows no style
		}
		fileTabs = mostlyTabs(around)
	}
	if hasTabs(model) {
		return !fileTabs
	}
	return fileTabs && stepOf(model) >= 2
}

func (m indentMap) shift(indents []string) (fitted []string, ok bool) {
	for _, indent := range indents {
		rest, ok := strings.CutPrefix(indent, m.drop)
		if !ok {
			return nil, false
		}
		fitted = append(fitted, m.add+rest)
	}
	return fitted, true
}

func (c conversion) apply(indents []string, toTabs bool) (fitted []string, ok bool) {
	for _, indent := range indents {
		n := columns(indent, c.width) + c.offset
		switch {
		case n < 0:
			return nil, false
		case toTabs:
			fitted = append(fitted, strings.Repeat("\t", n/c.width)+strings.Repeat(" ", n%c.width))
		default:
			fitted = append(fitted, strings.Repeat(" ", n))
		}
	}
	return fitted, true
}

func hasTabs(indents []string) bool {
	return slices.ContainsFunc(indents, func(indent string) bool { return strings.Contains(indent, "\t") })
}

func mostlyTabs(indents []string) bool {
	tabs := 0
	for _, indent := range indents {
		if indent[0] == '\t' {
			tabs++
		}
	}
	return 2*tabs > len(indents)
}

// indentsOf returns the indentation of each indented line of text but its first,
// which may be a part of one.
func indentsOf(text string) (indents []string) {
	_, text, _ = strings.Cut(text, "\n")
	for line := range strings.SplitSeq(text, "\n") {
		if indent := indentOf(line); indent != "" && indent != line && len(indents) < maxCompared {
			indents = append(indents, indent)
		}
	}
	return indents
}

// stepOf returns the greatest number of spaces that all the indents differ by multiples of.
func stepOf(indents []string) (step int) {
	for _, indent := range indents {
		difference := len(indent) - len(indents[0])
		step = gcd(step, max(difference, -difference))
	}
	return step
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

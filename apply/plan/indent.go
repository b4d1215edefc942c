package plan

import (
	"maps"
	"slices"
	"strings"
)

// nearby is how many bytes around a match show how the file indents.
const nearby = 4 << 10

var tabWidths = [...]int{4, 2, 8, 3}

// A reading says how the first line of a search text lies on the file's.
type reading int

const (
	wholeFirst         reading = iota // it has its indentation, like the other lines
	firstWord                         // it starts at the first word, and the others are as in the file
	firstWordConverted                // the same, but for tabs and spaces
	midLine                           // it starts further on, and tells nothing
)

// An indentMap holds the ways in which the old text's indentation may have come
// from the file's. There is one shift, or some conversions.
type indentMap struct {
	reading     reading
	pairs       []indentPair
	add, drop   string
	conversions []conversion
	nearby      string
}

type indentPair struct{ model, file string }

// A conversion counts a tab as width columns, and moves every line by offset.
type conversion struct{ width, offset int }

func columns(indent string, width int) int {
	return len(indent) + strings.Count(indent, "\t")*(width-1)
}

// fitIndent reports whether old is indented like file, but for an even shift or
// tabs for spaces.
func fitIndent(old, file string, r reading) (indentMap, bool) {
	m := indentMap{reading: r}
	for i, lines := range sideBySide(old, file) {
		line := foldMarks(lines.model)
		pair := indentPair{indentOf(line), indentOf(foldMarks(lines.file))}
		if pair.model == line || i == 0 && r != wholeFirst || slices.Contains(m.pairs, pair) {
			continue
		}
		m.pairs = append(m.pairs, pair)
		if len(m.pairs) > 256 {
			return m, false
		}
	}
	all := func(ok func(indentPair) bool) bool {
		return !slices.ContainsFunc(m.pairs, func(p indentPair) bool { return !ok(p) })
	}
	if same := all(func(p indentPair) bool { return p.model == p.file }); same || r == firstWord {
		return m, same
	}
	first, mayShift := m.pairs[0], r != firstWordConverted
	if add, ok := strings.CutSuffix(first.file, first.model); ok && mayShift && all(func(p indentPair) bool { return add+p.model == p.file }) {
		m.add = add
		return m, true
	}
	if drop, ok := strings.CutSuffix(first.model, first.file); ok && mayShift && all(func(p indentPair) bool { return drop+p.file == p.model }) {
		m.drop = drop
		return m, true
	}
	if !all(func(p indentPair) bool { return !strings.Contains(p.model, "\t") }) && !all(func(p indentPair) bool { return !strings.Contains(p.file, "\t") }) {
		return m, false
	}
	for _, width := range tabWidths {
		offset := columns(first.file, width) - columns(first.model, width)
		if (offset == 0 || mayShift) && all(func(p indentPair) bool { return columns(p.file, width)-columns(p.model, width) == offset }) {
			m.conversions = append(m.conversions, conversion{width, offset})
		}
	}
	return m, len(m.conversions) > 0
}

// ordered reports whether columns tell the order of tabs and spaces in a converted
// indentation. They do not if the file has a space before a tab.
func (m indentMap) ordered() bool {
	spaceFirst := func(p indentPair) bool { return strings.Contains(p.file, " \t") }
	return m.conversions == nil || !slices.ContainsFunc(m.pairs, spaceFirst)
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
		case !m.settles(indent):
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

// settles reports whether the old lines show what a depth of the model's is in the
// file. They do not if the file reaches it with spaces where tabs would do.
func (m indentMap) settles(indent string) bool {
	var seen []string
	for _, p := range m.pairs {
		if p.model == indent {
			seen = append(seen, p.file)
		}
	}
	aligned := func(c conversion) bool { return strings.Contains(seen[0], strings.Repeat(" ", c.width)) }
	toTabs := slices.ContainsFunc(m.pairs, func(p indentPair) bool { return strings.Contains(p.file, "\t") })
	return len(seen) == 1 && (!toTabs || !slices.ContainsFunc(m.conversions, aligned))
}

func (m indentMap) convert(indents []string) ([]string, bool) {
	if len(indents) == 0 {
		return nil, true
	}
	model, file := slices.Clone(indents), []string(nil)
	for _, p := range m.pairs {
		model, file = append(model, p.model), append(file, p.file)
	}
	around := indentsOf(m.nearby)
	if m.conversions == nil {
		// Old lines of one depth do not show whether the model writes tabs as the file does.
		fileTabs := hasTabs(file) || file != nil && file[0] == "" && mostlyTabs(around)
		if m.add+m.drop == "" || len(m.pairs) > 1 || hasTabs(model) == fileTabs || !hasTabs(model) && stepOf(model) < 2 || file[0] == "" && len(around) == 0 {
			return m.shift(indents)
		}
		if file[0] == "" {
			return nil, false // only the lines around speak for the other style
		}
		for _, width := range tabWidths {
			m.conversions = append(m.conversions, conversion{width, columns(file[0], width) - columns(m.pairs[0].model, width)})
		}
	}
	toTabs, step := !hasTabs(model), stepOf(model)
	if !toTabs {
		step = stepOf(append(around, file...))
	}
	// The likely widths are the one that needs no shift, and the step by which the
	// side with spaces indents. All that are left must agree.
	likely := slices.DeleteFunc(slices.Clone(m.conversions), func(c conversion) bool { return (c.offset != 0 || file[0] == "") && c.width != step })
	if len(likely) == 0 {
		likely = m.conversions
	}
	var agreed []string
	for _, c := range likely {
		aligned := strings.Repeat(" ", c.width)
		if toTabs && slices.ContainsFunc(around, func(indent string) bool { return strings.Contains(indent, aligned) }) {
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
		for rest := max(len(indent)-len(indents[0]), len(indents[0])-len(indent)); rest != 0; {
			step, rest = rest, step%rest
		}
	}
	return step
}

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A trial is an edit as it is sent.
type trial struct {
	edit
	search, replace     []string
	crlfFile, crlfReply bool
	pieces              [][]string // the parts of the search text that must each name one place, if not all of it
}

// A damage spoils a trial, and reports false if it has nothing to work on.
type damage struct {
	name   string
	spoil  func(*rand.Rand, *trial) bool
	refuse bool // no result is right
}

var damages = []damage{
	{name: "none", spoil: func(*rand.Rand, *trial) bool { return true }},
	{name: "indentation dropped", spoil: dropIndent},
	{name: "indentation shifted", spoil: shiftIndent},
	{name: "spaces for tabs", spoil: spacesForTabs},
	{name: "dropped, and spaces for tabs", spoil: dropIndentAndTabs},
	{name: "trailing space", spoil: trailingSpace},
	{name: "typographic marks", spoil: typographicMarks},
	{name: "entities", spoil: escapeEntities},
	{name: "CRLF", spoil: crlf},
	{name: "line numbers", spoil: numberLines},
	{name: "blank lines", spoil: miscountBlankLines},
	{name: "runs of spaces", spoil: realign},
	{name: "uneven indentation", spoil: indentUnevenly},
	{name: "normal forms", spoil: otherNormalForm},
	{name: "`...` in both halves", spoil: elide},
	{name: "an invented line", spoil: inventLine, refuse: true},
	{name: "a repeated block", spoil: repeatBlock, refuse: true},
}

// both applies drift to each line of the search text and of the replacement, as a model would. It
// reports whether the search text changed: if not, the reply is undamaged and just asks for another edit.
func (t *trial) both(drift func(string) string) bool {
	each := func(lines []string) []string {
		lines = slices.Clone(lines)
		for i, line := range lines {
			if !blank(line) {
				lines[i] = drift(line)
			}
		}
		return lines
	}
	before := t.search
	t.search, t.replace = each(t.search), each(t.replace)
	return !slices.Equal(before, t.search)
}

// margin returns the indentation that all lines share.
func (t *trial) margin() string {
	margin := indentOf(t.search[0])
	for _, line := range slices.Concat(t.search, t.replace) {
		for !blank(line) && !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	return margin
}

func dropIndent(_ *rand.Rand, t *trial) bool {
	margin := t.margin()
	return t.both(func(line string) string { return line[len(margin):] })
}

func dropIndentAndTabs(r *rand.Rand, t *trial) bool {
	return dropIndent(r, t) && spacesForTabs(r, t)
}

func shiftIndent(r *rand.Rand, t *trial) bool {
	if strings.HasPrefix(t.margin(), t.unit) && r.IntN(2) == 0 {
		return t.both(func(line string) string { return line[len(t.unit):] })
	}
	return t.both(func(line string) string { return t.unit + line })
}

func spacesForTabs(r *rand.Rand, t *trial) bool {
	spaces := strings.Repeat(" ", pick(r, []int{4, 4, 2, 8}))
	return t.both(func(line string) string {
		indent := indentOf(line)
		return strings.ReplaceAll(indent, "\t", spaces) + line[len(indent):]
	})
}

// trailingSpace loses the file's own, or adds some to every line or to one.
func trailingSpace(r *rand.Rand, t *trial) bool {
	if t.both(func(line string) string { return strings.TrimRight(line, " \t") }) {
		return true
	}
	junk := pick(r, []string{" ", "  ", "\t"})
	one := pick(r, t.search)
	every := r.IntN(2) == 0
	return t.both(func(line string) string {
		if every || line == one {
			return line + junk
		}
		return line
	})
}

func typographicMarks(r *rand.Rand, t *trial) bool {
	marks := pick(r, []*strings.Replacer{
		strings.NewReplacer(` "`, " “", `("`, "(“", `="`, "=“", `"`, "”", ` '`, " ‘", `'`, "’"),
		strings.NewReplacer(" - ", " – "),
		strings.NewReplacer(", ", ",\u00A0"),
	})
	return t.both(marks.Replace)
}

func escapeEntities(r *rand.Rand, t *trial) bool {
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;"}
	return t.both(strings.NewReplacer(pairs[:pick(r, []int{6, 10})]...).Replace)
}

func crlf(r *rand.Rand, t *trial) bool {
	sides := pick(r, []string{"file", "reply", "both"})
	t.crlfFile = sides != "reply"
	t.crlfReply = sides != "file"
	return true
}

// inventLine adds a line to the search text, or misremembers one by a character.
func inventLine(r *rand.Rand, t *trial) bool {
	i := r.IntN(len(t.search))
	line := t.search[i]
	t.search = slices.Clone(t.search)
	if r.IntN(2) == 0 {
		t.search = slices.Insert(t.search, i, indentOf(line)+fmt.Sprintf("check(v%d)", r.IntN(100)))
	} else if at := strings.LastIndexAny(line, "aeiou0123456789"); at >= 0 {
		t.search[i] = line[:at] + "q" + line[at+1:]
	}
	return lookAlikes(t.lines, t.search) == 0
}

// repeatBlock puts a copy of the block in the file, and may damage the reply too.
func repeatBlock(r *rand.Rand, t *trial) bool {
	t.lines = slices.Concat(t.lines, t.old)
	if r.IntN(2) == 0 {
		return true
	}
	drift := pick(r, []func(*rand.Rand, *trial) bool{
		dropIndent, shiftIndent, spacesForTabs, trailingSpace, typographicMarks, escapeEntities,
	})
	return drift(r, t)
}

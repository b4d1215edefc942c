package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// The damages of this file are modelled on edits that really failed. Most spoil only
// lines that the edit keeps, since nothing could tell how a new line was meant.

// context returns how many lines the two halves share at their start, and how many more at their end.
func (t *trial) context() (head, tail int) {
	shorter := min(len(t.search), len(t.replace))
	for head < shorter && t.search[head] == t.replace[head] {
		head++
	}
	for head+tail < shorter && t.search[len(t.search)-1-tail] == t.replace[len(t.replace)-1-tail] {
		tail++
	}
	return head, tail
}

// spoilContext gives spoil the lines that both halves start with, or those that both end with,
// and puts its result in their place. It reports whether that differs.
func (t *trial) spoilContext(r *rand.Rand, spoil func(lines []string) []string) bool {
	head, tail := t.context()
	before := t.search
	if r.IntN(2) == 0 {
		lines := spoil(slices.Clone(t.search[:head]))
		t.search = slices.Concat(lines, t.search[head:])
		t.replace = slices.Concat(lines, t.replace[head:])
	} else {
		lines := spoil(slices.Clone(t.search[len(t.search)-tail:]))
		t.search = slices.Concat(t.search[:len(t.search)-tail], lines)
		t.replace = slices.Concat(t.replace[:len(t.replace)-tail], lines)
	}
	return !slices.Equal(before, t.search)
}

// numberLines numbers the search text, and the replacement or not.
func numberLines(r *rand.Rand, t *trial) bool {
	layout := pick(r, []string{"%6d→%s", "%6d\t%s", "%d | %s", "%d: %s"})
	number := func(lines []string) (numbered []string) {
		for i, line := range lines {
			numbered = append(numbered, fmt.Sprintf(layout, t.at+1+i, line))
		}
		return numbered
	}
	t.search = number(t.search)
	if r.IntN(2) == 0 {
		t.replace = number(t.replace)
	}
	return true
}

// miscountBlankLines adds or drops a blank line between two lines of context.
func miscountBlankLines(r *rand.Rand, t *trial) bool {
	return t.spoilContext(r, func(lines []string) []string {
		if len(lines) < 2 {
			return lines
		}
		i := 1 + r.IntN(len(lines)-1)
		if blank(lines[0]) || blank(lines[len(lines)-1]) {
			return lines
		}
		if lines[i] == "" && r.IntN(4) > 0 {
			return slices.Delete(lines, i, i+1)
		}
		return slices.Insert(lines, i, "")
	})
}

var innerSpaces = regexp.MustCompile(`(\S) +(\S)`)

// realign gives every run of spaces in the context one width, in lines that have no string.
func realign(r *rand.Rand, t *trial) bool {
	above := joined(t.lines[:t.at+len(t.old)])
	mayBeInString := strings.Count(joined(t.lines[:t.at]), "`")%2 == 1 || strings.Contains(joined(t.old), "`") ||
		strings.Contains(above, `"""`) || strings.Contains(above, "'''")
	run := pick(r, []string{"$1 $2", "$1 $2", "$1   $2"})
	return !mayBeInString && t.spoilContext(r, func(lines []string) []string {
		for i, line := range lines {
			if !strings.ContainsAny(line, `"'`) {
				lines[i] = innerSpaces.ReplaceAllString(line, run)
			}
		}
		return lines
	})
}

// indentUnevenly indents the lines from some line on one level deeper, or those before it. Unless
// lines are replaced one for one, the changed lines and their two neighbours are on one side of that line.
func indentUnevenly(r *rand.Rand, t *trial) bool {
	head, tail := t.context()
	oneForOne := slices.EqualFunc(t.search, t.replace, func(a, b string) bool {
		return indentOf(a) == indentOf(b) && blank(a) == blank(b)
	})
	if len(t.search) < 3 {
		return false
	}
	split := 1 + r.IntN(len(t.search)-1)
	newSplit := split
	hasWords := func(lines []string) bool { return !blank(joined(lines)) }
	end := len(t.search) - tail
	switch {
	case oneForOne:
	case split < head && hasWords(t.search[split:head]) && hasWords(t.search[end:]):
	case split > end && hasWords(t.search[:head]) && hasWords(t.search[end:split]):
		newSplit += len(t.replace) - len(t.search)
	default:
		return false
	}
	unit, before := t.blockUnit(), r.IntN(2) == 0
	shift := func(lines []string, split int) []string {
		lines = slices.Clone(lines)
		for i, line := range lines {
			if (i < split) == before && !blank(line) {
				lines[i] = unit + line
			}
		}
		return lines
	}
	t.search = shift(t.search, split)
	t.replace = shift(t.replace, newSplit)
	return true
}

// otherNormalForm puts an accent into the file, wherever it has the first line of the block, and
// quotes it in the other form. The Go tree has too few accents of its own.
func otherNormalForm(r *rand.Rand, t *trial) bool {
	forms := []string{" caf\u00E9", " cafe\u0301"}
	r.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
	marked := t.old[0]
	mark := func(lines []string, word string) []string {
		lines = slices.Clone(lines)
		for i, line := range lines {
			if line == marked {
				lines[i] += word
			}
		}
		return lines
	}
	t.lines = mark(t.lines, forms[0])
	t.old = mark(t.old, forms[0])
	t.new = mark(t.new, forms[0])
	t.search = mark(t.search, forms[1])
	t.replace = mark(t.replace, forms[1])
	return true
}

// elide puts a line of dots in place of the inner lines of the context.
func elide(r *rand.Rand, t *trial) bool {
	elided := t.spoilContext(r, func(lines []string) []string {
		if len(lines) < 3 {
			return lines
		}
		return []string{lines[0], "...", lines[len(lines)-1]}
	})
	if !elided {
		return false
	}
	dots := slices.Index(t.search, "...")
	t.pieces = [][]string{t.search[:dots], t.search[dots+1:]}
	return true
}

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// An edit is what a model meant: the lines old, at index at, become new.
type edit struct {
	source
	at       int
	old, new []string
}

func (e edit) result() string {
	return joined(slices.Concat(e.lines[:e.at], e.new, e.lines[e.at+len(e.old):]))
}

// drawEdit reports false if the block that it drew starts or ends with a blank line.
func drawEdit(r *rand.Rand, s source) (edit, bool) {
	size := 1 + r.IntN(10)
	e := edit{source: s, at: r.IntN(len(s.lines) - size + 1)}
	e.old = s.lines[e.at : e.at+size]
	e.new = slices.Clone(e.old)
	for range 1 + r.IntN(2) {
		i := r.IntN(len(e.new))
		line, indent := e.new[i], indentOf(e.new[i])
		words := strings.TrimSpace(pick(r, s.lines))
		if blank(line) || words == "" {
			return e, false
		}
		switch r.IntN(6) {
		case 0: // change a line
			e.new[i] = strings.TrimRight(line, " \t") + fmt.Sprint(" + v", r.IntN(100))
		case 1: // rewrite it
			e.new[i] = indent + words
		case 2: // add one beside it
			e.new = slices.Insert(e.new, i+r.IntN(2), indent+words)
		case 3: // add a paragraph
			e.new = slices.Insert(e.new, i+1, "", indent+words)
		case 4: // nest it, perhaps deeper than any old line
			e.new = slices.Replace(e.new, i, i+1, indent+"if (ready) {", e.blockUnit()+line, indent+"}")
		case 5: // remove it
			if len(e.new) > 1 {
				e.new = slices.Delete(e.new, i, i+1)
			}
		}
	}
	framed := func(lines []string) bool { return !blank(lines[0]) && !blank(lines[len(lines)-1]) }
	return e, framed(e.old) && framed(e.new) && !slices.Equal(e.old, e.new)
}

// blockUnit returns one level of indentation in the block's own style, which may
// not be the file's: a Go file can hold C, or a page a script.
func (e edit) blockUnit() string {
	starts := func(indent string) bool {
		return slices.ContainsFunc(e.old, func(line string) bool {
			return !blank(line) && strings.HasPrefix(line, indent)
		})
	}
	switch {
	case starts("\t"):
		return "\t"
	case starts("  ") && strings.Contains(e.unit, "\t"):
		return "    "
	}
	return e.unit
}

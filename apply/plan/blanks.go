package plan

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
)

// isBlankLine reports whether a line has only white space, plain or typographic.
func isBlankLine(line string) bool { return unindented(foldMarks(line)) == "" }

// sameBlankLines reports whether two texts have equally many lines, and their blank ones in the same places.
func sameBlankLines(old, file string) bool {
	if strings.Count(old, "\n") != strings.Count(file, "\n") {
		return false
	}
	for _, pair := range sideBySide(old, file) {
		if pair.model != pair.file && isBlankLine(pair.model) != isBlankLine(pair.file) {
			return false
		}
	}
	return true
}

// A spacedText is a text as its lines that are not blank, and the gaps of blank lines
// around those. Gap i lies above line i, and the last gap below the last line.
type spacedText struct {
	lines []string
	gaps  [][]string
}

func splitAtGaps(text string) spacedText {
	s := spacedText{gaps: [][]string{nil}}
	for line := range strings.SplitSeq(text, "\n") {
		if isBlankLine(line) {
			s.gaps[len(s.lines)] = append(s.gaps[len(s.lines)], line)
			continue
		}
		s.lines = append(s.lines, line)
		s.gaps = append(s.gaps, nil)
	}
	return s
}

func (s spacedText) String() string {
	all := slices.Clone(s.gaps[0])
	for i, line := range s.lines {
		all = append(all, line)
		all = append(all, s.gaps[i+1]...)
	}
	return strings.Join(all, "\n")
}

// withBlankLinesOf returns old with the blank lines of file in place of its own.
// It reports false if their other lines are not equally many.
func withBlankLinesOf(old, file string) (string, bool) {
	if !fewLines(old) || !fewLines(file) {
		return "", false
	}
	quoted, actual := splitAtGaps(old), splitAtGaps(file)
	if len(quoted.lines) != len(actual.lines) {
		return "", false
	}
	return spacedText{lines: quoted.lines, gaps: actual.gaps}.String(), true
}

// fewLines reports whether text is short enough to be held as a slice of lines.
func fewLines(text string) bool { return strings.Count(text, "\n") < maxCompared }

// repairBlankLines gives each gap that the edit keeps the size that it has in the file.
// A gap that the edit adds or resizes stays as it is written.
func repairBlankLines(p pattern, file string, _ int) (pattern, textError) {
	if !fewLines(p.new) {
		return p, textUncertain
	}
	old, edited, actual := splitAtGaps(p.old), splitAtGaps(p.new), splitAtGaps(file)
	successors := successorsOf(old.lines, edited.lines)
	kept := map[int][]string{} // the file's gap for each gap of the new text that keeps one
	for i, gap := range old.gaps {
		if len(edited.lines) == 0 || len(gap)+len(actual.gaps[i]) == 0 {
			continue
		}
		places := gapsBeside(successors, i, len(edited.lines))
		places = slices.DeleteFunc(places, func(j int) bool { return len(edited.gaps[j]) != len(gap) })
		if len(places) == 0 {
			continue
		}
		// Lines go in where the model saw no gap, so they may belong on either side of it.
		eitherSide := len(gap) == 0 && len(places) > 1
		other, taken := kept[places[0]]
		if eitherSide || taken && len(other) != len(actual.gaps[i]) {
			return p, textUncertain
		}
		kept[places[0]] = actual.gaps[i]
	}
	for j, gap := range kept {
		edited.gaps[j] = gap
	}
	old.gaps = actual.gaps
	p.old = old.String()
	p.new = edited.String()
	p.lines = strings.Count(p.old, "\n") + 1
	return p, textOK
}

// gapsBeside returns the gaps of the new text that may be gap i of the old: the one below
// the successor of the line above, and the one above the successor of the line below.
func gapsBeside(successors []int, i, newLines int) []int {
	var gaps []int
	if i == 0 {
		gaps = append(gaps, 0)
	} else if above := successors[i-1]; above != absent {
		gaps = append(gaps, above+1)
	}
	if i == len(successors) {
		gaps = append(gaps, newLines)
	} else if below := successors[i]; below != absent {
		gaps = append(gaps, below)
	}
	return slices.Compact(gaps)
}

// successorsOf returns, for each old line, the index of the new line that keeps it or
// replaces it one for one, or absent.
func successorsOf(old, edited []string) []int {
	successors := slices.Repeat([]int{absent}, len(old))
	for _, s := range stretchesOf(old, edited) {
		if s.oldEnd-s.oldStart != s.newEnd-s.newStart {
			continue
		}
		for i := s.oldStart; i < s.oldEnd; i++ {
			successors[i] = s.newStart + i - s.oldStart
		}
	}
	return successors
}

// A stretch is a range of old lines, and the new lines that keep or replace them.
type stretch struct {
	oldStart, oldEnd int
	newStart, newEnd int
}

// stretchesOf divides two texts into the stretches that are kept and those that are not, in order.
func stretchesOf(old, edited []string) []stretch {
	if len(old) == 0 || len(edited) == 0 {
		return []stretch{{oldEnd: len(old), newEnd: len(edited)}}
	}
	var all []stretch
	i, j := 0, 0
	keepUntil := func(end int) {
		if end > i {
			all = append(all, stretch{oldStart: i, oldEnd: end, newStart: j, newEnd: j + end - i})
		}
		j += end - i
		i = end
	}
	oldText, newText := strings.Join(old, "\n")+"\n", strings.Join(edited, "\n")+"\n"
	done := 0 // the offset of old line i
	for _, e := range diff.Lines(oldText, newText) {
		keepUntil(i + strings.Count(oldText[done:e.AStart], "\n"))
		removed := strings.Count(oldText[e.AStart:e.AEnd], "\n")
		added := strings.Count(newText[e.BStart:e.BEnd], "\n")
		all = append(all, stretch{oldStart: i, oldEnd: i + removed, newStart: j, newEnd: j + added})
		i += removed
		j += added
		done = e.AEnd
	}
	keepUntil(len(old))
	return all
}

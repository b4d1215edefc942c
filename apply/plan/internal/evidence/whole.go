// Package evidence compares a block of code with a file, to tell a new version of the
// whole file from a part of it, and both from a quotation. It looks at lines only,
// without their indentation, and knows no language.
package evidence

import (
	"slices"
	"strings"
	"unicode"
)

// The thresholds of [Doubt]. The accuracy run measures them on real history.
const (
	minKeptPercent = 60 // of the file's distinctive lines
	edgeLines      = 2  // distinctive lines at each end that must be recognisable, unless the outermost is kept
	// A block may lack one stretch of up to smallGap lines. A longer one must stay
	// within gapPercent of the file, and within largeGap lines.
	smallGap   = 3
	gapPercent = 8
	largeGap   = 40
)

// Lines are the lines of a text that are not blank, without the white space around them.
type Lines []string

// Split returns the Lines of text.
func Split(text string) Lines {
	var lines Lines
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (l Lines) counts() map[string]int {
	counts := make(map[string]int, len(l))
	for _, line := range l {
		counts[line]++
	}
	return counts
}

// An anchor is a distinctive line of the file: one that has a word, and occurs once.
type anchor struct {
	inFile  int
	inBlock int // or lost
}

const lost = -1

func (a anchor) isKept() bool { return a.inBlock != lost }

func anchorsOf(file, block Lines) []anchor {
	places := make(map[string]int, len(block))
	for i, line := range slices.Backward(block) {
		places[line] = i
	}
	counts := file.counts()
	var anchors []anchor
	for i, line := range file {
		if counts[line] > 1 || !hasWord(line) {
			continue
		}
		place, kept := places[line]
		if !kept {
			place = lost
		}
		anchors = append(anchors, anchor{i, place})
	}
	return anchors
}

func hasWord(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Doubt returns why block may be less than a new version of all of file, or "" if it is
// evidently one. The reason completes a sentence that starts with "it".
func Doubt(file, block Lines) string {
	if len(file) == 0 {
		return ""
	}
	anchors := anchorsOf(file, block)
	kept := slices.DeleteFunc(slices.Clone(anchors), func(a anchor) bool { return !a.isKept() })
	if len(kept) == 0 {
		return "keeps none of the file's lines"
	}
	editedAbove, hasStart := reachesEdge(file, block)
	editedBelow, hasEnd := reachesEdge(reversed(file), reversed(block))
	switch {
	case !hasStart:
		return "lacks the start of the file"
	case !hasEnd || file.openBraces() != block.openBraces():
		return "lacks the end of the file"
	case (len(kept)+editedAbove+editedBelow)*100 < len(anchors)*minKeptPercent:
		return "lacks much of the file"
	case hasGap(file, block, kept):
		return "lacks a stretch from the middle of the file"
	}
	return ""
}

func reversed(lines Lines) Lines {
	lines = slices.Clone(lines)
	slices.Reverse(lines)
	return lines
}

// reachesEdge reports whether block covers the start of file, and how many of the first
// distinctive lines it has edited. Some distinctive line must be kept.
func reachesEdge(file, block Lines) (edited int, ok bool) {
	anchors := anchorsOf(file, block)
	firstKept := slices.IndexFunc(anchors, anchor.isKept)
	above := block[:anchors[firstKept].inBlock]
	place := anchors[0].inBlock // of the file's first distinctive line, or of its new version
	for _, a := range slices.Backward(anchors[:min(edgeLines, firstKept)]) {
		place = slices.IndexFunc(above, func(line string) bool { return resembles(line, file[a.inFile]) })
		if place == lost {
			return 0, false
		}
		edited++
	}
	// Lines that are not distinctive, such as closing brackets, must be there too.
	hasOuterLines := place >= anchors[0].inFile
	return edited, hasOuterLines && anchors[firstKept].inFile-len(above) <= file.allowedGap()
}

// resembles reports whether two lines share at least half of their words.
func resembles(a, b string) bool {
	const longest = 1000 // bytes of a line that are compared
	wordsA := strings.FieldsFunc(a[:min(len(a), longest)], isSign)
	wordsB := strings.FieldsFunc(b[:min(len(b), longest)], isSign)
	total := len(wordsA) + len(wordsB)
	shared := 0
	for _, word := range wordsA {
		if i := slices.Index(wordsB, word); i >= 0 {
			wordsB[i] = ""
			shared += 2
		}
	}
	return shared > 0 && shared*2 >= total
}

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

// allowedGap returns how many lines in a row a new version of l may lack.
func (l Lines) allowedGap() int { return min(max(smallGap, len(l)*gapPercent/100), largeGap) }

// openBraces counts the lines that end by opening a brace, less those that start by closing one.
func (l Lines) openBraces() int {
	open := 0
	for _, line := range l {
		if strings.HasSuffix(line, "{") {
			open++
		}
		if strings.HasPrefix(line, "}") {
			open--
		}
	}
	return open
}

// hasGap reports whether block leaves out too much between two lines that it keeps.
func hasGap(file, block Lines, kept []anchor) bool {
	for i := 1; i < len(kept); i++ {
		above, below := kept[i-1], kept[i]
		was := file[above.inFile+1 : below.inFile]
		// Where lines have moved, what stands in place of these is not known.
		now := block[above.inBlock+1 : max(above.inBlock+1, below.inBlock)]
		if len(was)-len(now) > file.allowedGap() {
			return true
		}
		if standsIn(now, was) {
			return true
		}
	}
	return false
}

// standsIn reports whether now has a new remark such as "// the other handlers" in place of the code of was.
func standsIn(now, was Lines) bool {
	const mostLines = 3
	isNewRemark := func(line string) bool { return isRemark(line) && !slices.Contains(was, line) }
	isCode := func(line string) bool { return hasWord(line) && !isRemark(line) }
	if len(now) > mostLines || len(now) >= len(was) || !slices.ContainsFunc(was, isCode) {
		return false
	}
	refersBack := func(line string) bool {
		words := strings.FieldsFunc(strings.ToLower(line), isSign)
		isBackWord := func(word string) bool { return slices.Contains(backWords, word) }
		return isNewRemark(line) && slices.ContainsFunc(words, isBackWord)
	}
	isBare := slices.ContainsFunc(now, isNewRemark) && !slices.ContainsFunc(now, isCode)
	return isBare || slices.ContainsFunc(now, refersBack)
}

// backWords are those by which a remark refers to code that it leaves out.
var backWords = []string{"your", "existing", "other", "rest", "same", "unchanged", "here", "etc", "before"}

var remarkStarts = []string{"//", "# ", "/*", "{/*", "<!--", "-- ", "...", "…"}

func isRemark(line string) bool {
	return slices.ContainsFunc(remarkStarts, func(start string) bool { return strings.HasPrefix(line, start) })
}

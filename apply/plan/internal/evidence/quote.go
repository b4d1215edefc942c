package evidence

import (
	"slices"
	"strings"
)

// Count returns how often the lines of block stand together in l. An empty block never does.
func (l Lines) Count(block Lines) int {
	if len(block) == 0 {
		return 0
	}
	return strings.Count(l.framed(), block.framed())
}

// framed gives each line a newline on both sides, so that a search finds whole lines only.
func (l Lines) framed() string { return "\n" + strings.Join(l, "\n\n") + "\n" }

// Quotes reports whether block only shows lines of l, in their order. It may leave
// some out where it says so, as with "// ...".
func (l Lines) Quotes(block Lines) bool {
	rest := l.framed()
	found := false
	for len(block) > 0 {
		end := slices.IndexFunc(block, isEllipsis)
		if end < 0 {
			end = len(block)
		}
		if end > 0 {
			_, rest, found = strings.Cut(rest, block[:end].framed())
			if !found {
				return false
			}
		}
		block = block[min(end+1, len(block)):]
	}
	return found
}

func isEllipsis(line string) bool {
	return isRemark(line) && (strings.Contains(line, "...") || strings.Contains(line, "…"))
}

// Includes reports whether block has the edits that turned before into now: each line
// that they added, and none that they took away.
func Includes(block, before, now Lines) bool {
	inBlock, inBefore, inNow := block.counts(), before.counts(), now.counts()
	isDropped := func(line string) bool { return inNow[line] > inBefore[line] && inBlock[line] < inNow[line] }
	isRestored := func(line string) bool { return inNow[line] == 0 && inBlock[line] > 0 }
	return !slices.ContainsFunc(now, isDropped) && !slices.ContainsFunc(before, isRestored)
}

// Overlaps reports whether text, which is to replace old in l, also has lines from just
// above or below old. It is then a new version of more than old, and would double them.
func (l Lines) Overlaps(old, text Lines) bool {
	const reach = 3 // lines on each side
	above, below, found := strings.Cut(l.framed(), old.framed())
	if !found {
		return false
	}
	repeats := func(neighbours, own Lines) bool {
		return slices.ContainsFunc(neighbours[:min(reach, len(neighbours))], func(line string) bool {
			return hasWord(line) && slices.Contains(own, line) && !slices.Contains(old, line)
		})
	}
	return repeats(reversed(Split(above)), text) || repeats(Split(below), text) || old.openBraces() != text.openBraces()
}

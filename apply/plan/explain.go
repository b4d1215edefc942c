package plan

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/parse/change"
)

const (
	shownPlaces = 5
	shownLines  = 12
	shownWidth  = 200
	maxContext  = 2 << 10 // bytes on each side that are searched for what tells places apart
)

func lines(n int) string {
	if n == 1 {
		return "1 line"
	}
	return strconv.Itoa(n) + " lines"
}

// visible shows the white space at the ends of a line.
func visible(line string) string {
	if len(line) > shownWidth {
		cut := shownWidth
		for cut > 0 && !utf8.RuneStart(line[cut]) {
			cut--
		}
		line = line[:cut] + "…"
	}
	indent := indentOf(line)
	core := trimEnd(line[len(indent):])
	show := strings.NewReplacer(" ", "·", "\t", "→").Replace
	return strings.ToValidUTF8(show(indent)+strings.ReplaceAll(core, "\t", "→")+show(line[len(indent)+len(core):]), "\uFFFD")
}

func (p *Planner) explainMiss(f *file, q query) {
	d := f.doc
	var message strings.Builder
	message.WriteString(q.what + " is not in the file")
	anywhere := q
	anywhere.from, anywhere.atEnd = 0, false
	if q.from > 0 || q.atEnd {
		if found := d.exactly(anywhere, 1); len(found) > 0 {
			where := fmt.Sprintf("after line %d", d.LineOf(max(q.from, 1)-1)+1)
			if q.atEnd {
				where = "at its end"
			}
			p.refuse(change.NoMatch, "%s %s, but at line %d; give a file's hunks from top to bottom, each under the right @@ line", message.String(), where, d.LineOf(found[0].start)+1)
			return
		}
	}
	if anywhere.old = q.new; len(strings.TrimSpace(q.new)) > 3 && !strings.Contains(q.old, strings.TrimSpace(q.new)) {
		if found := d.exactly(anywhere, 1); len(found) > 0 {
			fmt.Fprintf(&message, "; the new text is already there, at line %d, so this edit may have been made before", d.LineOf(found[0].start)+1)
		}
	}
	message.WriteString("; copy it from the file exactly")
	if p.budget -= d.Len(); !f.Secret && p.budget > 0 {
		showNearest(&message, d, q)
	}
	p.refuse(change.NoMatch, "%s", message.String())
}

func showNearest(out *strings.Builder, d *document, q query) {
	want := strings.Split(strings.Trim(q.old, "\n"), "\n")
	first, ok := nearest(d.skeletonRope().String()[1:], want)
	if !ok {
		return
	}
	want, first = want[min(max(-first, 0), len(want)-1):], max(first, 0)
	have := strings.Split(d.Slice(d.LineStart(first), d.lineEnd(min(first+len(want), d.lineCount())-1)), "\n")
	differs := func(i int) bool {
		if partial := q.span != change.Lines && (i == 0 || i == len(want)-1); partial {
			return !strings.Contains(have[i], want[i])
		}
		return have[i] != want[i]
	}
	// Start at the first difference in words, if there is one, or else in white space.
	start := -1
	for i := range have {
		if differs(i) && (start < 0 || skeletonOf(have[i]) != skeletonOf(want[i])) {
			if start = i; skeletonOf(have[i]) != skeletonOf(want[i]) {
				break
			}
		}
	}
	start = max(0, min(start-3, len(have)-shownLines))
	out.WriteString("\nthe nearest block is this (· is a space, → a tab):")
	for i := start; i < min(len(have), start+shownLines); i++ {
		if fmt.Fprintf(out, "\n%6d | %s", first+i+1, visible(have[i])); differs(i) {
			fmt.Fprintf(out, "\n%6s | %s", "reply", visible(want[i]))
		}
	}
}

// nearest returns the line of the skeleton, counted from 0, where want comes
// closest. It reads the file once: each line that want also has votes for a start.
func nearest(skeleton string, want []string) (first int, ok bool) {
	const votesPerLine = 4
	indexes, longest, longestAt := map[string][]int{}, "", 0
	for i, line := range want {
		line = skeletonOf(line)
		if len(line) > 1 && len(indexes[line]) < votesPerLine {
			indexes[line] = append(indexes[line], i)
		}
		if len(line) > len(longest) {
			longest, longestAt = line, i
		}
	}
	votes := make([]int32, strings.Count(skeleton, "\n")+len(want))
	best, n := int32(0), 0
	vote := func(start, weight int) {
		if votes[start+len(want)] += int32(min(weight, 200)); votes[start+len(want)] > best {
			best, first = votes[start+len(want)], start
		}
	}
	for line := range strings.Lines(skeleton) {
		for _, i := range indexes[line] {
			vote(n-i, len(line))
		}
		if line != longest {
			if shared := sharedStart(line, longest) + sharedEnd(line, longest) - 1; 3*shared >= len(longest) {
				vote(n-longestAt, min(shared, len(longest)-1))
			}
		}
		n++
	}
	return first, best > 0
}

func sharedStart(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedEnd(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func (p *Planner) explainAmbiguity(f *file, q query, found []match) {
	d := f.doc
	var candidates []int
	var numbers []string
	for _, m := range found {
		candidates = append(candidates, d.LineOf(m.start)+1)
		numbers = append(numbers, strconv.Itoa(candidates[len(candidates)-1]))
	}
	count, how := strconv.Itoa(len(found)), ""
	if len(found) == maxPlaces {
		count += " or more"
	}
	if len(numbers) > 2*shownPlaces {
		numbers = append(numbers[:2*shownPlaces], "…")
	}
	if found[0].tier != exact {
		how = " with " + found[0].tier.String()
	}
	var message strings.Builder
	fmt.Fprintf(&message, "%s fits in %s places%s, at lines %s; include enough of the text around it to name one", q.what, count, how, strings.Join(numbers, ", "))
	if p.budget -= 2 * maxContext * len(found); !f.Secret && p.budget > 0 {
		var before, after []string
		for _, m := range found {
			before, after = append(before, d.Slice(m.start-maxContext, m.start)), append(after, d.Slice(m.end, m.end+maxContext))
		}
		for i, m := range found[:min(len(found), shownPlaces)] {
			showContext(&message, d, m, telling(before, i, sharedEnd), telling(after, i, sharedStart))
		}
	}
	p.refuse(change.Ambiguous, "%s", message.String())
	p.verdict.Problems[len(p.verdict.Problems)-1].Candidates = candidates
}

// telling returns how many bytes of texts[i] set it apart from the others, or 0.
func telling(texts []string, i int, shared func(a, b string) int) (n int) {
	for j, other := range texts {
		if j != i {
			n = max(n, shared(texts[i], other)+1)
		}
	}
	if n > len(texts[i]) {
		return 0
	}
	return n
}

// showContext shows the fewest lines, above or below, that make m unique.
func showContext(out *strings.Builder, d *document, m match, above, below int) {
	first, last := d.LineOf(m.start), d.LineOf(max(m.start, m.end-1))
	top, bottom := d.LineOf(m.start-above), d.LineOf(m.end+max(below, 1)-1)
	from, to, side := top, first, "above"
	if above == 0 || below > 0 && bottom-last < first-top {
		from, to, side = last, bottom, "below"
	}
	switch {
	case above == 0 && below == 0:
		fmt.Fprintf(out, "\nline %d: nothing close by tells it apart", first+1)
		return
	case from == to:
		fmt.Fprintf(out, "\nline %d is told apart by the rest of its line:", first+1)
	default:
		fmt.Fprintf(out, "\nline %d is told apart by the %s %s it:", first+1, lines(to-from), side)
	}
	for line := from; line <= to; line++ {
		if line-from < shownLines/2 || to-line < shownLines/2 {
			start := d.LineStart(line)
			fmt.Fprintf(out, "\n%6d | %s", line+1, visible(d.Slice(start, min(d.lineEnd(line), start+shownWidth+1))))
		}
	}
}

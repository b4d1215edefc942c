package plan

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

const (
	shownPlaces = 5
	maxContext  = 2 << 10           // bytes on each side that are searched for what tells places apart
	never       = math.MaxInt32 / 2 // lines of context, where no amount will do
)

// explainAmbiguity refuses a search text that fits in several places.
func (p *Planner) explainAmbiguity(f *file, q query, found []match) {
	d := f.doc
	var candidates []int
	var numbers []string
	for _, m := range found {
		candidates = append(candidates, d.LineOf(m.start)+1)
		numbers = append(numbers, strconv.Itoa(candidates[len(candidates)-1]))
	}
	count, how, where := strconv.Itoa(len(found)), "", "at lines"
	if len(found) == maxPlaces {
		count += " or more"
	}
	if numbers = slices.Compact(numbers); len(numbers) > 2*shownPlaces {
		numbers = append(numbers[:2*shownPlaces], "…")
	} else if len(numbers) == 1 {
		where = "on line"
	}
	if found[0].tier != exact {
		how = " with " + found[0].tier.String()
	}
	var message strings.Builder
	fmt.Fprintf(&message, "%s fits in %s places%s, %s %s; include enough of the text around it to name one", q.what, count, how, where, strings.Join(numbers, ", "))
	// Where some places are not known, neither is what tells one from all the others.
	if p.budget -= 2 * maxContext * len(found); !f.Secret && p.budget > 0 && len(found) < maxPlaces {
		var around []surroundings
		for _, m := range found {
			around = append(around, surroundingsOf(d, m))
		}
		for i := range min(len(found), shownPlaces) {
			if i == 0 || candidates[i] != candidates[i-1] {
				showContext(&message, d, found[i], leastContext(around, i))
			}
		}
	}
	p.refuse(change.Ambiguous, "%s", message.String())
	p.verdict.Problems[len(p.verdict.Problems)-1].Candidates = candidates
}

// surroundings are the text on each side of a match. A newline that ends the
// match counts as after it.
type surroundings struct{ before, after string }

func surroundingsOf(d *document, m match) surroundings {
	if m.end > m.start && d.startsLine(m.end) {
		m.end--
	}
	return surroundings{d.Slice(m.start-maxContext, m.start), d.Slice(m.end, m.end+maxContext)}
}

// A margin is a number of lines above a match, and below it.
type margin struct{ above, below int }

// leastContext returns the fewest lines that set place i apart from all the others.
func leastContext(around []surroundings, i int) margin {
	var needs []margin // for each other place, either side will do
	own := around[i]
	for _, other := range slices.Concat(around[:i], around[i+1:]) {
		need := margin{never, never}
		if n := sharedEnd(own.before, other.before); n < len(own.before) {
			need.above = strings.Count(own.before[len(own.before)-n-1:], "\n")
		}
		if n := sharedStart(own.after, other.after); n < len(own.after) {
			need.below = strings.Count(own.after[:n], "\n")
		}
		needs = append(needs, need)
	}
	least := margin{never, never}
	for _, choice := range append(needs, margin{}) {
		m := margin{above: choice.above}
		for _, need := range needs {
			if need.above > m.above {
				m.below = max(m.below, need.below)
			}
		}
		if m.above+m.below < least.above+least.below {
			least = m
		}
	}
	return least
}

func (m margin) String() string {
	some := func(n int) string { return "the " + strings.TrimPrefix(lines(n), "1 ") }
	switch {
	case m == margin{}:
		return "the rest of its line"
	case m.below == 0:
		return some(m.above) + " above it"
	case m.above == 0:
		return some(m.below) + " below it"
	}
	return some(m.above) + " above it and " + some(m.below) + " below"
}

func showContext(out *strings.Builder, d *document, m match, context margin) {
	first, last := d.LineOf(m.start), d.LineOf(max(m.start, m.end-1))
	if context.above+context.below >= never {
		fmt.Fprintf(out, "\nline %d: nothing close by tells it apart", first+1)
		return
	}
	fmt.Fprintf(out, "\nline %d is told apart by %s:", first+1, context)
	from, to := first-context.above, last+context.below
	for line := from; line <= to; line++ {
		if line-from == shownLines/2 && to-from >= shownLines {
			showLine(out, "…", "")
			line = to - shownLines/2 + 1
		}
		start, focus := d.LineStart(line), 0
		if line == first {
			focus = m.start - start
		}
		showLine(out, line+1, visible(d.Slice(start, min(d.lineEnd(line), start+focus+2*shownWidth)), focus))
	}
}

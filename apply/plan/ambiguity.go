package plan

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/parse/change"
)

const (
	shownPlaces = 5
	maxContext  = 2 << 10           // bytes on each side that are searched for what tells places apart
	never       = math.MaxInt32 / 2 // lines of context, where no amount will do
)

// explainAmbiguity returns the problem that a search text fits in several places.
func (e *editor) explainAmbiguity(q query, found []match) *change.Problem {
	d := e.file.doc
	var candidates []int
	var numbers []string
	for _, m := range found {
		candidates = append(candidates, d.LineOf(m.start)+1)
		numbers = append(numbers, strconv.Itoa(candidates[len(candidates)-1]))
	}
	count := strconv.Itoa(len(found))
	if len(found) == maxPlaces {
		count += " or more"
	}
	numbers = slices.Compact(numbers)
	where := "at lines"
	if len(numbers) > 2*shownPlaces {
		numbers = append(numbers[:2*shownPlaces], "…")
	} else if len(numbers) == 1 {
		where = "on line"
	}
	how := ""
	if found[0].tier != exact {
		how = " with " + found[0].tier.String()
	}
	var message strings.Builder
	fmt.Fprintf(&message, "%s fits in %s places%s, %s %s; include enough of the text around it to name one",
		q.what, count, how, where, strings.Join(numbers, ", "))
	// Where some places are not known, neither is what tells one from all the others.
	mayQuote := e.planner.mayExplain(e.file, 2*maxContext*len(found))
	if mayQuote && len(found) < maxPlaces {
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
	return &change.Problem{Code: change.Ambiguous, Message: message.String(), Candidates: candidates}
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

// A contextSize is a number of lines above a match, and below it.
type contextSize struct{ above, below int }

// leastContext returns the fewest lines that set place i apart from all the others.
// Each other place is ruled out by enough lines above, or by enough below. So it
// tries each useful number of lines above, and adds below what the remaining places need.
func leastContext(around []surroundings, i int) contextSize {
	var needs []contextSize // for each other place, either side will do
	own := around[i]
	for _, other := range slices.Concat(around[:i], around[i+1:]) {
		need := contextSize{never, never}
		if n := diff.SharedEnd(own.before, other.before); n < len(own.before) {
			need.above = strings.Count(own.before[len(own.before)-n-1:], "\n")
		}
		if n := diff.SharedStart(own.after, other.after); n < len(own.after) {
			need.below = strings.Count(own.after[:n], "\n")
		}
		needs = append(needs, need)
	}
	least := contextSize{never, never}
	for _, choice := range append(needs, contextSize{}) {
		m := contextSize{above: choice.above}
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

func (m contextSize) String() string {
	some := func(n int) string { return "the " + strings.TrimPrefix(linesPhrase(n), "1 ") }
	switch {
	case m == contextSize{}:
		return "the rest of its line"
	case m.below == 0:
		return some(m.above) + " above it"
	case m.above == 0:
		return some(m.below) + " below it"
	}
	return some(m.above) + " above it and " + some(m.below) + " below"
}

func showContext(out *strings.Builder, d *document, m match, context contextSize) {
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
		start := d.LineStart(line)
		focus := 0
		if line == first {
			focus = m.start - start
		}
		end := min(d.lineEnd(line), start+focus+2*shownWidth)
		showLine(out, strconv.Itoa(line+1), visible(d.Slice(start, end), focus))
	}
}

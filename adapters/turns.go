package adapters

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// Turns chooses among the turns of a run that hold a change. The zero value
// chooses all.
type Turns struct {
	From, To int  // counted from 1, both included; a zero leaves that end open
	Last     bool // only the last, whatever its number
}

func (t Turns) valid() bool {
	return t.From >= 0 && (t.To == 0 || t.To >= max(t.From, 1))
}

// ParseTurns reads "3", "2-5", "2-" or "last".
func ParseTurns(text string) (Turns, error) {
	if text == "last" {
		return Turns{Last: true}, nil
	}
	first, second, isRange := strings.Cut(text, "-")
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(second)
	switch {
	case !isRange:
		to, toErr = from, nil
	case second == "":
		to, toErr = math.MaxInt, nil
	}
	if fromErr != nil || toErr != nil || from < 1 || to < from {
		return Turns{}, fmt.Errorf("%q is not a range of turns; give one like 3, 2-5 or last", text)
	}
	return Turns{From: from, To: to}, nil
}

// A turnFilter passes the chosen turns of each run. It holds the run back, since
// a later turn may be the last, or may void the earlier ones.
type turnFilter struct {
	want  Turns
	yield func(change.Event) bool
	run   []change.Event
}

// add takes the next event, and reports whether the caller wants more.
func (f *turnFilter) add(e change.Event) bool {
	f.run = change.Keep(f.run, e)
	if !e.End {
		return true
	}
	run := f.run
	f.run = nil
	first, last := f.want.span(turnsWithChanges(run))
	for _, e := range run {
		isChosen := first <= e.Turn && e.Turn <= last
		endsRun := e.End || e.Problem != nil && e.Problem.Code == change.TooLarge
		if (isChosen || endsRun) && !f.yield(e) {
			return false
		}
	}
	return true
}

// turnsWithChanges returns the numbers of the turns that hold a change, in order.
func turnsWithChanges(run []change.Event) []int {
	var turns []int
	for _, e := range run {
		if e.Change != nil && !e.Change.Outside {
			turns = append(turns, e.Turn)
		}
	}
	return slices.Compact(turns)
}

// span returns the first and last chosen turn, as events number them, given the turns that hold a
// change. A choice that reaches past those takes in all that follows them, because that may be a turn
// that was cut off before its first change.
func (t Turns) span(withChanges []int) (first, last int) {
	count := len(withChanges)
	t.From = max(t.From, 1)
	t.To = cmp.Or(t.To, math.MaxInt)
	switch {
	case count == 0:
		return 0, math.MaxInt
	case t.Last:
		return withChanges[count-1], math.MaxInt
	case t.From > count:
		return withChanges[count-1] + 1, math.MaxInt
	case t.To > count:
		return withChanges[t.From-1], math.MaxInt
	}
	return withChanges[t.From-1], withChanges[t.To-1]
}

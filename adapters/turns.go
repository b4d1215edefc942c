package adapters

import (
	"cmp"
	"fmt"
	"math"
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
	from, err := strconv.Atoi(first)
	to := from
	if isRange && second == "" {
		to = math.MaxInt
	} else if isRange && err == nil {
		to, err = strconv.Atoi(second)
	}
	if err != nil || from < 1 || to < from {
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

func (f *turnFilter) take(e change.Event) bool {
	if f.run = change.Keep(f.run, e); !e.End {
		return true
	}
	run := f.run
	f.run = nil
	var numbered []int // the turns that hold a change
	for _, e := range run {
		if e.Change != nil && (len(numbered) == 0 || numbered[len(numbered)-1] != e.Turn) {
			numbered = append(numbered, e.Turn)
		}
	}
	first, last := f.want.span(numbered)
	for _, e := range run {
		always := e.End || e.Problem != nil && e.Problem.Code == change.TooLarge
		if (always || first <= e.Turn && e.Turn <= last) && !f.yield(e) {
			return false
		}
	}
	return true
}

// span returns the first and last chosen turn. Where the choice reaches past the
// numbered turns, it takes in what follows them: that may be a turn that was cut
// off before its first change.
func (t Turns) span(numbered []int) (first, last int) {
	count := len(numbered)
	t.From = max(t.From, 1)
	t.To = cmp.Or(t.To, math.MaxInt)
	switch {
	case count == 0:
		return 0, math.MaxInt
	case t.Last:
		return numbered[count-1], math.MaxInt
	case t.From > count:
		return numbered[count-1] + 1, math.MaxInt
	case t.To > count:
		return numbered[t.From-1], math.MaxInt
	}
	return numbered[t.From-1], numbered[t.To-1]
}

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A score counts what became of the edits of one kind.
type score struct {
	right, refused, literal, wrong int
	recoverable, recovered         int
}

func (s score) edits() int { return s.right + s.refused + s.literal + s.wrong }

// scores has a score for each of damages.
type scores []score

func scoreEdits(tree *sourceTree, c config) (scores, error) {
	r := rand.New(rand.NewPCG(c.seed, 0))
	all := make(scores, len(damages))
	for n := range c.count {
		kind := n % len(damages)
		t, err := drawTrial(r, tree, damages[kind])
		if err != nil {
			return nil, err
		}
		miss, err := all[kind].add(t, pick(r, forms), damages[kind].refuse)
		if err != nil {
			return nil, err
		}
		if miss != "" {
			_, _ = fmt.Fprintf(c.misses, "== edit %d, %s, %s:%d: %s\n", n, damages[kind].name, t.path, t.at+1, miss)
		}
	}
	return all, nil
}

func drawTrial(r *rand.Rand, tree *sourceTree, d damage) (*trial, error) {
	for {
		s, err := tree.draw(r)
		if err != nil {
			return nil, err
		}
		for range 8 {
			e, ok := drawEdit(r, s)
			t := &trial{edit: e, search: e.old, replace: e.new}
			if ok && d.spoil(r, t) && !syntax.MatchString(joined(slices.Concat(e.old, e.new))) {
				return t, nil
			}
		}
	}
}

// add sends t, and describes the outcome if it is a miss.
func (s *score) add(t *trial, f form, mustRefuse bool) (miss string, err error) {
	reply := f.reply(t)
	want := withEndings(t.result(), t.crlfFile)
	got, problem, err := send(reply, t.path, withEndings(joined(t.lines), t.crlfFile))
	if err != nil {
		return "", err
	}
	literal, quotes := f.literal(t)
	misleads := quotes && literal != t.result()
	recoverable := !mustRefuse && !misleads && t.namesOnePlace()
	if recoverable {
		s.recoverable++
	}
	switch {
	case problem != nil:
		s.refused++
		if recoverable {
			miss = fmt.Sprintf("refused\n%s%s", reply, problem.Message)
		}
	case got == want && !mustRefuse:
		s.right++
		if recoverable {
			s.recovered++
		}
	case misleads && got == literal:
		s.literal++
	default:
		s.wrong++
		miss = fmt.Sprintf("WRONG\n%s%s", reply, firstDifference(got, want))
	}
	return miss, nil
}

func firstDifference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < min(len(a), len(b))-1 && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("line %d is %q, not %q", i+1, a[i], b[i])
}

func (all scores) total() (sum score) {
	for _, s := range all {
		sum.right += s.right
		sum.refused += s.refused
		sum.literal += s.literal
		sum.wrong += s.wrong
		sum.recoverable += s.recoverable
		sum.recovered += s.recovered
	}
	return sum
}

func (all scores) String() string {
	var out strings.Builder
	out.WriteString("| damage | edits | right | refused | as written | wrong | recoverable | of those, right |\n")
	out.WriteString("|---|--:|--:|--:|--:|--:|--:|--:|\n")
	row := func(name string, s score) {
		share := "-"
		if s.recoverable > 0 {
			share = fmt.Sprintf("%.2f%%", 100*float64(s.recovered)/float64(s.recoverable))
		}
		fmt.Fprintf(&out, "| %s | %d | %d | %d | %d | %d | %d | %s |\n",
			name, s.edits(), s.right, s.refused, s.literal, s.wrong, s.recoverable, share)
	}
	for i, s := range all {
		row(damages[i].name, s)
	}
	row("**all**", all.total())
	return out.String()
}

func (all scores) check() error {
	if s := all.total(); s.wrong > 0 || 100*s.recovered < 99*s.recoverable {
		return fmt.Errorf("%d wrong files, and %d of %d recoverable edits right; the targets are none, and 99%%",
			s.wrong, s.recovered, s.recoverable)
	}
	return nil
}

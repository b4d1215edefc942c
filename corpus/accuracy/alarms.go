package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/inlay/inlay/parse/change"
)

// otherContent shares no line with a real file, so every comment counts as new.
const otherContent = "an earlier draft, which the write removes\n"

// alarms counts the real files that were taken to hold a placeholder.
type alarms struct{ files, raised int }

func countAlarms(tree *goTree, c config) (a alarms, err error) {
	for _, i := range rand.New(rand.NewPCG(c.seed, 1)).Perm(len(tree.paths)) {
		if a.files == c.files {
			break
		}
		name := tree.paths[i]
		text, err := tree.text(name)
		if err != nil {
			return a, err
		}
		if text == "" {
			continue
		}
		write := &change.Change{Op: change.Write, Path: name, Content: text}
		verdict, err := plannerFor(name, otherContent).Add(change.Event{Turn: 1, Change: write})
		if err != nil {
			return a, err
		}
		a.files++
		if len(verdict.Problems) > 0 {
			a.raised++
			_, _ = fmt.Fprintf(c.misses, "== alarm, %s: %s\n", name, verdict.Problems[0].Message)
		}
	}
	return a, nil
}

func (a alarms) String() string {
	perThousand := 1000 * float64(a.raised) / float64(max(a.files, 1))
	return fmt.Sprintf("False placeholder alarms: %d in %d files written whole (%.2f in 1,000).",
		a.raised, a.files, perThousand)
}

func (a alarms) check() error {
	if 1000*a.raised > a.files {
		return fmt.Errorf("%d false alarms in %d files; the target is one in 1,000", a.raised, a.files)
	}
	return nil
}

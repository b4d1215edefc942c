package unidiff

import (
	"strings"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// Text reads a text that is a diff, up to its first problem.
func Text(diff string, limits parse.Limits) (changes []*change.Change, problem *change.Problem) {
	out := parse.NewOutput("", parse.Options{Limits: limits}, func(e change.Event) bool {
		if e.Change != nil {
			changes = append(changes, e.Change)
		}
		problem = e.Problem
		return problem == nil
	})
	scanner := parse.NewScanner([]parse.Format{Format()}, out)
	defer scanner.Release()
	_, _ = scanner.Scan(strings.NewReader(strings.TrimSuffix(diff, "\n") + "\n")) // a string has no read errors
	return changes, problem
}

package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply"
)

// A tally counts the runs of a batch.
type tally struct {
	runs     int
	byStatus map[apply.Status]int
	last     *apply.Report
}

// talliedStatuses are the statuses, in the order that a summary names them.
var talliedStatuses = []apply.Status{
	apply.Applied, apply.Planned, apply.Unchanged, apply.Partial, apply.Refused, apply.Empty, apply.Failed,
}

func (t *tally) add(r *apply.Report) {
	t.runs++
	t.byStatus[r.Status]++
	t.last = r
}

func (t *tally) exitCode(allowEmpty bool) int {
	switch {
	case t.byStatus[apply.Failed] > 0:
		return exitFailed
	case t.byStatus[apply.Refused]+t.byStatus[apply.Partial] > 0:
		return exitRefused
	case t.byStatus[apply.Empty] == t.runs && !allowEmpty:
		return exitEmpty
	}
	return exitOK
}

func (a *applier) showTally(t tally, inputs []apply.Input) {
	if t.runs == 0 {
		a.announce("there is no file to read there; hidden and binary ones are left out")
		return
	}
	var counts []string
	for _, status := range talliedStatuses {
		if n := t.byStatus[status]; n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", status))
		}
	}
	summary := plural(t.runs, "run") + ": " + strings.Join(counts, ", ")
	reached := slices.IndexFunc(inputs, func(in apply.Input) bool {
		return t.last.Source == in.Name || strings.HasPrefix(t.last.Source, in.Name+"#")
	})
	left := len(inputs) - 1 - reached
	wasStopped := t.last.Err() != nil && !a.opts.KeepGoing
	if wasStopped && reached >= 0 && left > 0 {
		summary += "; stopped with " + plural(left, "input") + " left (--keep-going goes on)"
	}
	a.err.linef("%s", summary)
}

package adapters

import (
	"strings"

	"github.com/inlay/inlay/adapters/internal/fenced"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/adapters/internal/unidiff"
	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// readFileEdits reports the edits that an agent has itself recorded as made.
func (in *input) readFileEdits(e *queuedEvent) {
	in.reportTexts(e, change.BeforeEdit)
	for _, edit := range e.FileEdits {
		changes, problem := changesOf(edit, in.out.Limits)
		if problem != nil {
			in.out.Refuse(e.Pos, edit.Path, problem)
			continue
		}
		for _, c := range changes {
			c.Format = toolcall.Name
			if edit.Fenced {
				c.Format = fenced.Format().Name
			}
			c.Path = edit.Path
			c.Recorded = true
			in.out.Change(e.Pos, c)
		}
	}
	in.reportTexts(e, change.AfterEdit)
}

func changesOf(edit unwrap.FileEdit, limits parse.Limits) (changes []*change.Change, problem *change.Problem) {
	switch {
	case edit.Path == "":
		return nil, change.Problemf(change.Malformed, "this recorded edit names no file; mend or remove the line")
	case edit.Op == change.Write:
		return []*change.Change{{Op: change.Write, Content: edit.Text, Create: true, Verbatim: edit.Verbatim}}, nil
	case edit.Op == change.Delete:
		return []*change.Change{{Op: change.Delete}}, nil
	case edit.Text != "":
		changes, problem = readHunks(edit.Text, limits)
	}
	if edit.To != "" {
		changes = append(changes, &change.Change{Op: change.Rename, To: edit.To})
	}
	return changes, problem
}

// readHunks reads the unified diff of one file, with or without its header.
func readHunks(diff string, limits parse.Limits) (changes []*change.Change, problem *change.Problem) {
	if !strings.HasPrefix(diff, "--- ") {
		diff = "--- a/file\n+++ b/file\n" + diff
	}
	changes, problem = unidiff.Text(diff, limits)
	if problem == nil && len(changes) != 1 {
		problem = change.Problemf(change.Malformed, "the recorded diff is not that of one file; mend or remove the line")
	}
	return changes, problem
}

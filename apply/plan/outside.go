package plan

import "github.com/inlay/inlay/parse/change"

// SkipOutside returns a note in place of a change that is marked [change.Change.Outside],
// and any other event as it is. A [Planner] does this to each event that it takes.
func SkipOutside(e change.Event) change.Event {
	if e.Change == nil || !e.Change.Outside {
		return e
	}
	e.Note = &change.Note{
		Code:    change.Skipped,
		Path:    e.Change.Path,
		Pos:     e.Pos,
		CallID:  e.CallID,
		Message: "left out an edit outside the recorded working folder",
	}
	e.Change = nil
	return e
}

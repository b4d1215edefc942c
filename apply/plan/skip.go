package plan

import "github.com/inlay/inlay/parse/change"

// SkipListed returns a note in place of a change that is only listed, because it is marked Outside or
// Rejected. It returns any other event as it is. A [Planner] does this to each event that it takes.
func SkipListed(e change.Event) change.Event {
	if e.Change == nil || !e.Change.Outside && !e.Change.Rejected {
		return e
	}
	message := "left out an edit outside the recorded working folder"
	if e.Change.Rejected {
		message = "left out an edit that the transcript records as rejected"
	}
	e.Note = &change.Note{Code: change.Skipped, Path: e.Change.Path, Pos: e.Pos, CallID: e.CallID, Message: message}
	e.Change = nil
	return e
}

// refuseUnreplayable returns a problem in place of the note of an edit that cannot be replayed, since
// the run would be incomplete without it. It returns any other event as it is.
func refuseUnreplayable(e change.Event) change.Event {
	if n := e.Note; n != nil && n.Code == change.Unreplayable {
		e.Problem = &change.Problem{Code: change.Malformed, Path: n.Path, Pos: n.Pos, CallID: n.CallID, Message: n.Message}
		e.Note = nil
	}
	return e
}

package apply

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse/change"
)

// A Reply is what reading found in one run of an input. It says nothing about any tree.
type Reply struct {
	// Source is the input's name, with the conversation's if it holds several.
	Source string
	// Events are those that count, in order: none that a later event voided, and no End.
	Events []change.Event

	// began is when the model may have begun. A file saved later is not the one that it saw.
	began time.Time
	// wrapped says that it came in a stream or transcript, whose lines the model does not know.
	wrapped bool
	// unfinished says that its End has not been read.
	unfinished bool
	// remarkBytes counts its proposals and notes; omitted is how many were left out for that.
	remarkBytes, omitted int
}

// Read is the first stage: it returns each run of the inputs once that has been
// read to its end. An input that cannot be read is a reply with a problem.
func Read(ctx context.Context, inputs []Input, opts adapters.Options) iter.Seq[*Reply] {
	return func(yield func(*Reply) bool) {
		r := reader{opts: opts, toApply: true, clock: newClock()}
		r.replies(ctx, inputs)(yield)
	}
}

// replies gathers the events of the inputs into replies.
func (r reader) replies(ctx context.Context, inputs []Input) iter.Seq[*Reply] {
	return func(yield func(*Reply) bool) {
		var reply *Reply
		for e := range r.events(ctx, inputs) {
			if reply == nil {
				reply = newReply(e, r.clock.began())
			}
			reply.add(e.Event)
			if !e.End {
				continue
			}
			if !yield(reply) {
				return
			}
			reply = nil
			r.clock.endRun()
		}
	}
}

// newReply returns the empty reply that first is to be added to.
func newReply(first inputEvent, began time.Time) *Reply {
	return &Reply{Source: first.Source, began: began, wrapped: first.wrapped, unfinished: true}
}

// maxRemarks bounds the bytes of a reply's proposals and notes, which no limit of the input's does.
const maxRemarks = 16 << 20

// add takes in the next event, and reports whether it joined Events.
func (r *Reply) add(e change.Event) bool {
	if e.End {
		r.unfinished = false
		return false
	}
	size := remarkSize(e)
	r.remarkBytes += size
	if size > 0 && r.remarkBytes > maxRemarks {
		r.omitted++
		return false
	}
	r.Events = change.Keep(r.Events, e)
	return true
}

// remarkSize is about how much memory e holds if a run can do without it, and otherwise 0.
func remarkSize(e change.Event) int {
	const overhead = 400
	switch {
	case e.Proposal != nil:
		size := overhead + len(e.Proposal.Command)
		for _, a := range e.Proposal.Attributes {
			size += len(a.Name) + len(a.Value)
		}
		return size
	case e.Meta != nil:
		return overhead + len(e.Meta.Summary) + len(e.Meta.FollowUp)
	case isUnplaced(e):
		return overhead + e.Note.Unplaced.Size()
	case e.Note != nil && e.Note.Code != change.Void:
		return overhead + len(e.Note.Message)
	}
	return 0
}

// with returns a copy of r that has other events.
func (r *Reply) with(events []change.Event) *Reply {
	other := *r
	other.Events = events
	return &other
}

// isCutShort reports whether reading stopped before the reply's end, so that any file may lack changes.
func (r *Reply) isCutShort() bool { return r.unfinished || slices.ContainsFunc(r.Events, hitsLimit) }

func (r *Reply) hasChange() bool { return slices.ContainsFunc(r.Events, isChange) }

func (r *Reply) hasCertainChange() bool {
	isCertain := func(e change.Event) bool { return isChange(e) && e.Change.Claim == change.Certain }
	return slices.ContainsFunc(r.Events, isCertain)
}

// showsEdit reports whether r has a change, or an edit that could not be made into one.
func (r *Reply) showsEdit() bool {
	return r.hasChange() || slices.ContainsFunc(r.Events, isUnplaced)
}

func isUnplaced(e change.Event) bool { return e.Note != nil && e.Note.Unplaced != nil }

// hasProblem reports whether something in the input itself was refused.
func (r *Reply) hasProblem() bool {
	return slices.ContainsFunc(r.Events, func(e change.Event) bool { return e.Problem != nil })
}

func isChange(e change.Event) bool { return e.Change != nil }

// hitsLimit reports whether e is the problem with which a limit ends the reading.
func hitsLimit(e change.Event) bool {
	return e.Problem != nil && e.Problem.Code == change.TooLarge && e.Problem.Path == ""
}

// summary returns what the reply says of itself, or else what its first change does.
func (r *Reply) summary() string {
	for _, e := range r.Events {
		if e.Meta != nil && e.Meta.Summary != "" {
			return e.Meta.Summary
		}
	}
	for _, e := range r.Events {
		if e.Change != nil && e.Change.Summary != "" {
			return e.Change.Summary
		}
	}
	return ""
}

// paths returns the files that the reply names, each once, in order.
func (r *Reply) paths() []string {
	var paths []string
	seen := map[string]bool{"": true}
	for _, e := range r.Events {
		path := ""
		if e.Change != nil {
			path = e.Change.Path
		} else if e.Problem != nil {
			path = e.Problem.Path
		}
		if !seen[path] {
			seen[path] = true
			paths = append(paths, path)
		}
	}
	return paths
}

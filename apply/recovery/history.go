package recovery

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

const byteOrderMark = "\uFEFF"

// maxWaiting is how many steps a history holds while it has no text to apply them to.
const maxWaiting = 64

// A history is the steps of one path, in order of time.
type history struct {
	steps  []*step
	first  *step // the earliest that shows the file, which a patch starts from
	edited bool

	arrival    *place // of the first rename to this path
	shedBefore place  // steps before this may have been let go

	// Some tools record a text without its carriage returns or its byte-order mark.
	// These are from the latest texts that would have shown them.
	crlf, marked evidence

	untimedEdit *place // an edit that has no time, if there is one
	timed       *place // a step that has one
}

// Evidence is whether a file had some trait at some place.
type evidence struct {
	at  place
	has bool
}

func (e *evidence) update(at place, has bool) {
	if at.compare(e.at) > 0 {
		*e = evidence{at: at, has: has}
	}
}

func (e *evidence) holdsAt(at place) bool { return e.has && e.at.compare(at) <= 0 }

func (h *history) add(s *step) {
	h.steps = slices.Insert(h.steps, h.countUpTo(s.place), s)
	if s.movedFrom != "" && (h.arrival == nil || s.compare(*h.arrival) < 0) {
		h.arrival = new(s.place)
	}
	if !s.showsFile() {
		return
	}
	h.edited = h.edited || s.edits()
	if h.first == nil || s.compare(h.first.place) < 0 {
		h.first = s
	}
	if !s.time.IsZero() {
		h.timed = new(s.place)
	} else if s.edits() {
		h.untimedEdit = new(s.place)
	}
	text := s.lastText()
	if text == nil || text.Missing {
		return
	}
	if !text.Normalized {
		h.crlf.update(s.place, isMostlyCRLF(text.Text))
	}
	if !text.Normalized || text.Moment != change.WhenRead {
		h.marked.update(s.place, strings.HasPrefix(text.Text, byteOrderMark))
	}
}

// countUpTo returns how many steps are no later than a place.
func (h *history) countUpTo(at place) int {
	count, _ := slices.BinarySearchFunc(h.steps, at, func(s *step, at place) int {
		if s.compare(at) <= 0 {
			return -1
		}
		return 1
	})
	return count
}

// lastReset returns the index of the last step that resets the file, or -1.
func lastReset(steps []*step) int {
	for i, s := range slices.Backward(steps) {
		if s.resets() {
			return i
		}
	}
	return -1
}

// shed lets go of the steps before the last whole text. If the inputs can be read again, it also
// lets go of edits that have long waited for a text. It looks only now and then in a long history.
func (h *history) shed(canReread bool) {
	if len(h.steps) > maxWaiting && len(h.steps)%maxWaiting != 0 {
		return
	}
	reset := lastReset(h.steps)
	switch {
	case reset > 0:
		h.shedBefore = h.steps[reset].place
		h.steps = slices.Delete(h.steps, 0, reset)
	case reset < 0 && canReread && len(h.steps) >= maxWaiting:
		// The first and the last step stay, for the reason and the time that are listed.
		last := len(h.steps) - 1
		h.steps = slices.Replace(h.steps, 1, last, &step{place: h.steps[last-1].place, path: h.steps[0].path, dropped: true})
	}
}

// restore returns a recorded text with what its tool is known to have left out.
func (h *history) restore(recorded *change.FileText, at place) string {
	text := recorded.Text
	if !recorded.Normalized {
		return text
	}
	if h.crlf.holdsAt(at) && !strings.Contains(text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if recorded.Moment == change.WhenRead && h.marked.holdsAt(at) && !strings.HasPrefix(text, byteOrderMark) {
		text = byteOrderMark + text
	}
	return text
}

func isMostlyCRLF(text string) bool {
	return 2*strings.Count(text, "\r\n") > strings.Count(text, "\n")
}

// original returns the file as it was before its first step.
func (h *history) original() content {
	s := h.first
	switch {
	case s == nil, h.arrival != nil && h.arrival.compare(s.place) <= 0:
		return content{status: Deleted}
	case s.before != nil && !s.before.Missing:
		return content{status: Complete, text: h.restore(s.before, s.place)}
	case s.before != nil:
		return content{status: Deleted}
	case len(s.changes) == 0 && s.after != nil, len(s.changes) > 0 && s.changes[0].Op == change.Write:
		return content{status: Deleted} // for all that is known; a patch that creates a file cannot overwrite one
	}
	return content{status: Incomplete}
}

// whyUnordered says why the steps cannot be put in order, or returns "" if they can.
func (h *history) whyUnordered(needsTime bool) string {
	switch {
	case h.untimedEdit == nil:
		return ""
	case needsTime:
		return "the edit at " + h.untimedEdit.String() + " has no time, so it may be before or after the time asked for"
	case h.timed != nil && h.timed.run != h.untimedEdit.run:
		return "the edit at " + h.untimedEdit.String() + " has no time, so it may be before or after " +
			h.timed.String() + "; recover from each alone"
	}
	return ""
}

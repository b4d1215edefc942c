package recovery

import (
	"slices"

	"github.com/inlay/inlay/guard/secret"
)

// replay returns a file's state just before a place, or at the end if that is nil.
func (j *journal) replay(h *history, end *place) state {
	steps := h.steps
	if end != nil {
		steps = steps[:h.countUpTo(*end)]
	}
	st := state{content: content{status: Incomplete}}
	st.lacksSteps = end != nil && end.compare(h.shedBefore) < 0
	if st.lacksSteps || len(steps) == 0 {
		st.listed = st.lacksSteps
		return st
	}
	steps = steps[max(lastReset(steps), 0):]
	steps = slices.Concat(steps, j.doubtsAbout(steps[0].path, steps[0].place, end))
	slices.SortStableFunc(steps, func(a, b *step) int { return a.compare(b.place) })
	for _, s := range steps {
		if !j.isMadeGood(s) {
			j.take(&st, h, s)
		}
	}
	st.settle()
	if st.status == Incomplete && st.reason == "" {
		st.reason = "no transcript holds its whole text"
	}
	return st
}

// take moves st past one step.
func (j *journal) take(st *state, h *history, s *step) {
	if s.dropped && (st.status == Complete || st.lacksSteps) {
		st.lose("its earlier edits came out of order in a stream; name the transcripts as files")
		st.lacksSteps = true
	}
	if s.movedFrom != "" {
		*st = j.stateBeforeMove(s)
	}
	if s.before != nil {
		st.setText(h, s.before, s.place)
	}
	for _, c := range s.changes {
		st.change(c, s.place)
	}
	if s.effect != nil {
		st.takeEffect(s)
	}
	if s.movedTo != "" {
		st.set(content{status: Deleted, reason: "moved to " + s.movedTo})
		st.last = s.place
	}
	if s.after != nil {
		st.setText(h, s.after, s.place)
	} else if len(s.excerpts) > 0 {
		st.check(s)
	}
	if s.showsFile() {
		st.last = s.place
		st.listed = true
	}
}

// stateBeforeMove returns the state that a rename brings to its new path.
func (j *journal) stateBeforeMove(arrival *step) state {
	st := state{content: content{status: Incomplete}}
	if source := j.histories[pathKey(arrival.movedFrom)]; source != nil {
		// The step that takes the file from its old path comes directly before this one. The replay
		// must stop before that, too.
		before := arrival.place
		before.serial -= 2
		st = j.replay(source, &before)
	}
	if st.status != Complete {
		st.content = content{status: Incomplete, reason: "moved from " + arrival.movedFrom + ", whose text is not known"}
	}
	st.last = arrival.place
	st.moved = true
	st.secret = st.secret || secret.Path(arrival.movedFrom)
	return st
}

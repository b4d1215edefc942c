package recovery

import (
	"slices"

	"github.com/inlay/inlay/parse/anypath"
	"github.com/inlay/inlay/parse/change"
)

// A content is what is known of a file's text.
type content struct {
	status Status
	text   string // if it is complete
	reason string // if it is not
}

// A state is a file after some of its steps.
type state struct {
	content
	draft *draft // holds edits that text does not have yet, or is nil
	last  place  // of the latest step that showed or changed the file
	doubt *step  // the first thing since then that may have changed it

	normalized bool // the text may have had CRLF
	listed     bool // some step showed the file, perhaps under another name
	moved      bool
	secret     bool
	lacksSteps bool // it is incomplete only because steps were let go
}

func (st *state) set(c content) {
	st.content = c
	st.draft = nil
	st.doubt = nil
	st.normalized = false
	st.lacksSteps = false
}

func (st *state) setText(h *history, text *change.FileText, at place) {
	if text.Missing {
		st.set(content{status: Deleted, reason: "deleted at " + at.String()})
		return
	}
	st.set(content{status: Complete, text: h.restore(text, at)})
	st.normalized = text.Normalized && h.crlf.at == (place{})
}

// lose makes the file incomplete. If it is so already, the first reason stands.
func (st *state) lose(reason string) {
	if st.status != Incomplete || st.reason == "" {
		st.content = content{status: Incomplete, reason: reason}
		st.draft = nil
	}
}

func (st *state) change(c *change.Change, at place) {
	if st.status == Deleted && c.Create {
		st.set(content{status: Complete})
	}
	switch {
	case c.Op == change.Write:
		st.set(content{status: Complete, text: c.Content})
	case c.Op == change.Delete:
		st.set(content{status: Deleted, reason: "deleted at " + at.String()})
	case st.status != Complete:
		st.lose("no transcript holds its text before the edit at " + at.String())
	case st.doubt != nil:
		st.lose(describe(st.doubt) + " may have changed it, and the edit at " + at.String() + " records no text")
	default:
		if st.draft == nil {
			st.draft = newDraft(st.text)
		}
		if !st.draft.add(c) {
			st.lose("the edit at " + at.String() + " does not fit the text before it, so something else changed the file")
		}
	}
}

// takeEffect takes an effect that cannot be replayed.
func (st *state) takeEffect(s *step) {
	switch s.effect.Kind {
	case change.Lost, change.Rewritten:
		st.lose("changed by " + describe(s))
	default:
		if st.doubt == nil {
			st.doubt = s
		}
	}
}

// check holds the text against the lines that a step showed.
func (st *state) check(s *step) {
	st.settle()
	misfits := func(e excerpt) bool { return !e.fits(st.text) }
	if st.status == Complete && slices.ContainsFunc(s.excerpts, misfits) {
		st.lose("the lines shown at " + s.String() + " differ from the rebuilt text, so something else changed the file")
	}
}

// settle brings the text up to date with the draft.
func (st *state) settle() {
	if st.draft == nil {
		return
	}
	text, ok := st.draft.text()
	st.draft = nil
	st.text = text
	if !ok {
		st.lose("its edits up to " + st.last.String() + " cannot be replayed")
	}
}

// note returns the [File.Note] of a complete file.
func (st *state) note(name string) string {
	switch {
	case st.doubt != nil && st.doubt.effect.Kind == change.Removed:
		return "later removed or reverted by " + describe(st.doubt)
	case st.doubt != nil:
		return "may have been changed later by " + describe(st.doubt)
	case st.normalized && anypath.HasDrive(name):
		return "its agent records CRLF as LF, so it may have had either"
	}
	return ""
}

func describe(s *step) string { return s.effect.Cause + " at " + s.String() }

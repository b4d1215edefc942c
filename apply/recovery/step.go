package recovery

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"time"

	"github.com/inlay/inlay/parse/change"
)

// A place is where a call stands, in time and in the inputs.
type place struct {
	time   time.Time // zero if the transcript records none
	serial int       // counts the calls of all inputs, and orders those of one time
	run    int
	source string
	line   int
}

func (p place) compare(other place) int {
	return cmp.Or(p.time.Compare(other.time), cmp.Compare(p.serial, other.serial))
}

func (p place) String() string {
	if p.time.IsZero() {
		return fmt.Sprintf("%s:%d", p.source, p.line)
	}
	return fmt.Sprintf("%s:%d (%s)", p.source, p.line, p.time.Format(time.RFC3339Nano))
}

// A step is what one call did to one file, or showed of it. Its parts take effect in the order
// of the fields, and any may be absent.
type step struct {
	place
	path string
	id   uint64 // the same for each copy of the call

	movedFrom string
	before    *change.FileText // or the text that was read
	changes   []*change.Change // none is a rename
	effect    *change.Effect   // what it did that cannot be replayed
	movedTo   string
	after     *change.FileText
	excerpts  []excerpt

	// byShell marks a rename by a shell command, which may be of a file that is otherwise unknown.
	byShell bool
	// dropped marks a stand-in for steps that were let go, to save memory.
	dropped bool
}

// resets reports whether the file's state after s owes nothing to its earlier steps.
func (s *step) resets() bool {
	if s.before != nil || s.after != nil || s.movedFrom != "" || s.movedTo != "" {
		return true
	}
	return len(s.changes) > 0 && replacesAll(s.changes[0])
}

func replacesAll(c *change.Change) bool { return c.Op == change.Write || c.Op == change.Delete }

// edits reports whether a tool changed the file in s.
func (s *step) edits() bool {
	isMove := s.movedFrom != "" || s.movedTo != ""
	isToolMove := isMove && !s.byShell
	return len(s.changes) > 0 || s.after != nil || s.hasEffect(change.Lost) || isToolMove
}

// showsFile reports whether s is reason enough to list its file.
func (s *step) showsFile() bool { return s.edits() || s.before != nil }

// lastText returns the last whole text that s holds, or nil.
func (s *step) lastText() *change.FileText {
	if s.after != nil {
		return s.after
	}
	for i := len(s.changes) - 1; i >= 0; i-- {
		if c := s.changes[i]; c.Op == change.Write {
			return &change.FileText{Moment: change.AfterEdit, Text: c.Content}
		}
	}
	return s.before
}

func (s *step) hashTexts(hash *maphash.Hash) {
	for _, c := range s.changes {
		c.EachText(func(text string) bool {
			maphash.WriteComparable(hash, text)
			return true
		})
	}
	if text := s.lastText(); text != nil {
		maphash.WriteComparable(hash, text.Text)
	}
}

func (s *step) hasEffect(kind change.EffectKind) bool {
	return s.effect != nil && s.effect.Kind == kind
}

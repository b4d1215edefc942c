package parse

import (
	"bytes"

	"github.com/inlay/inlay/parse/change"
)

// A Cursor is all that a [BlockReader] has. It does three things:
//
//   - Its [Window] reads the text ahead.
//   - Before, Indent, InCode, InFence, ClosesFence and EndedProperly describe the block's surroundings.
//   - The other methods report what was found. Most formats need only Emit, Refuse and CutOff.
type Cursor struct {
	*Window
	// Limits are those of the input. The Window enforces Block by itself.
	Limits Limits
	// Recorded says that a transcript records the edits of this message as done.
	Recorded bool

	out        *Output
	format     string // the format whose reader is running
	proseStart int64  // the end of the last block
	fence      fence  // the open code fence
	spanTicks  int    // how many backticks opened the inline code span that is open
	wrapper    string // what Enter was told
	wrapperPos change.Pos
}

// Before returns the prose that precedes the origin: at most 1 KiB, and nothing
// of an earlier block.
func (c *Cursor) Before() []byte {
	n := min(c.Offset()-c.proseStart, lookBehind)
	return c.buf[c.origin-int(n) : c.origin]
}

// Indent returns the white space just before the origin, and whether that is all
// that precedes the origin on its line.
func (c *Cursor) Indent() (indent string, startsLine bool) {
	behind := c.buf[max(0, c.origin-lookBehind):c.origin]
	text := bytes.TrimRight(behind, " \t")
	return string(behind[len(text):]), len(text) == 0 || text[len(text)-1] == '\n'
}

// InCode reports whether the origin is inside an inline code span.
func (c *Cursor) InCode() bool { return c.spanTicks > 0 }

// InFence reports whether the origin is inside a fenced code block.
func (c *Cursor) InFence() bool { return c.fence.length > 0 }

// FenceIndent returns the indentation of the fenced code block that the origin is in.
func (c *Cursor) FenceIndent() string { return c.fence.indent }

// ClosesFence reports whether line would close the fenced code block that the origin is in.
func (c *Cursor) ClosesFence(line []byte) bool {
	marks, info := FenceLine(line)
	if marks == "" || info != "" {
		return false
	}
	return marks[0] == c.fence.char && len(marks) >= c.fence.length
}

// EndedProperly reports, at the end of the text, whether a provider or a transcript
// says that it is complete. Raw text never does: it may stop anywhere.
func (c *Cursor) EndedProperly() bool {
	return c.places.wrapped != nil && c.places.wrapped.EndedProperly()
}

// Emit reports a change whose block starts at pos.
func (c *Cursor) Emit(pos change.Pos, edit change.Change) {
	edit.Format = c.format
	c.out.Change(pos, &edit)
}

// Refuse reports a problem with the named file, or with no file if path is "".
// Reading goes on, but the run will not be applied.
func (c *Cursor) Refuse(pos change.Pos, path string, p *change.Problem) { c.out.Refuse(pos, path, p) }

// CutOff reports that the input ended inside what, such as "a code fence", and skips the rest.
func (c *Cursor) CutOff(pos change.Pos, path, what string) {
	c.skipBuffered()
	c.Refuse(pos, path, CutOff(what))
}

// CutOff returns the problem of an input that ended inside what.
func CutOff(what string) *change.Problem {
	return change.Problemf(change.Truncated,
		"the reply ends inside %s; give it again in full, in smaller edits if it is long", what).
		With(change.RaiseOutputLimit)
}

// Abort reports a problem after which nothing more can be read.
func (c *Cursor) Abort(pos change.Pos, p *change.Problem) { c.out.Abort(pos, p) }

// Repaired notes a mistake of the model's that the reader corrected. A strict run refuses it.
func (c *Cursor) Repaired(pos change.Pos, path, what string) {
	c.out.Note(pos, change.Note{Code: change.Repaired, Path: path, Message: what})
}

// Hint leaves a note that is reported only if the run turns out empty.
func (c *Cursor) Hint(pos change.Pos, n change.Note) { c.out.hint(pos, n) }

// Propose reports something that is not a file edit, such as a shell command.
func (c *Cursor) Propose(pos change.Pos, p change.Proposal) { c.out.Propose(pos, p) }

// Meta reports the reply's summary or follow-up.
func (c *Cursor) Meta(pos change.Pos, m change.Meta) { c.out.Meta(pos, m) }

// EndTurn says that the line numbers of later changes count in the files as the
// changes so far leave them.
func (c *Cursor) EndTurn() { c.out.EndTurn() }

// Enter says that an element around several blocks, such as <boltArtifact>, opens at pos.
// Unless Leave follows, the message counts as cut off inside what.
func (c *Cursor) Enter(pos change.Pos, what string) {
	c.wrapper = what
	c.wrapperPos = pos
}

// Leave closes what Enter opened.
func (c *Cursor) Leave() { c.wrapper = "" }

// Package parse finds the blocks of edit formats in a model's text as it
// streams in. It knows no format itself: a [Format] names the texts that open
// its blocks and reads them through a [Cursor].
//
// Prose is not kept, nothing is written, and the events are the same however
// the input is cut into chunks. Most programs want package adapters, which puts
// the formats and the envelopes together.
package parse

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/inlay/inlay/parse/change"
)

// A Format is one way of writing edits.
type Format struct {
	Name string
	// Prompt tells a model how to answer in the format, with an example.
	Prompt  string
	Openers []Opener
	// NewReader returns the reader for one input, so that it may keep state.
	NewReader func() BlockReader
	// WhenOff marks a format that is off unless asked for. While it is off, this
	// reader stands in for it, and may leave a hint.
	WhenOff BlockReader
	// OwnsKey, if set, reports whether a JSON object with this first key is the
	// format's, so that a reply made of one is not taken for an envelope.
	OwnsKey func(key string) bool
}

// Validate returns an error if f lacks something that the scanner needs.
func (f Format) Validate() error {
	if f.NewReader == nil {
		return fmt.Errorf("the format %q has no NewReader", f.Name)
	}
	for _, opener := range f.Openers {
		if opener.Text == "" {
			return fmt.Errorf("the format %q has an empty opener", f.Name)
		}
	}
	return nil
}

// An Opener is a text that may start a block.
type Opener struct {
	Text string
	// LineStart admits the text only as the first thing on a line, after any indentation.
	LineStart bool
}

// A BlockReader is called with the cursor's origin on one of its format's
// openers. It skips what it has read, and reports what it found to the cursor.
// Skipping nothing means that the opener was prose after all; the reader must
// decide that within a bounded look-ahead.
type BlockReader func(*Cursor)

// A Cursor is a BlockReader's view of the text, and its way to report.
type Cursor struct {
	*Window
	*Output
	format     string
	proseStart int64 // the end of the last block
	fence      fence // the open code fence
	span       int   // the backticks that opened the inline code span we are in
	wrapper    string
	wrapperPos change.Pos
}

// Enter says that what was opened at pos, around blocks that are read one by
// one. Unless Leave follows, the message counts as cut off.
func (c *Cursor) Enter(pos change.Pos, what string) { c.wrapperPos, c.wrapper = pos, what }

// Leave closes what Enter opened.
func (c *Cursor) Leave() { c.wrapper = "" }

// Emit reports a change in the format being read.
func (c *Cursor) Emit(pos change.Pos, ch change.Change) {
	ch.Format = c.format
	c.Change(pos, &ch)
}

// CutOff reports that the input ended inside what, and skips the rest.
func (c *Cursor) CutOff(pos change.Pos, path, what string) {
	c.SkipBuffered()
	c.Refuse(pos, path, CutOff(what))
}

// EndedProperly reports, at the end of the text, whether a provider or a transcript
// says that it is complete. Raw text never does: it may stop anywhere.
func (c *Cursor) EndedProperly() bool {
	return c.places.wrapped != nil && c.places.wrapped.EndedProperly()
}

// CutOff returns the problem of an input that ended inside what.
func CutOff(what string) *change.Problem {
	return change.Problemf(change.Truncated, "the reply ends inside %s; ask for it again in full, or raise the model's output limit", what)
}

// Before returns the prose that precedes the origin: at most 1 KiB, and nothing
// of an earlier block.
func (c *Cursor) Before() []byte {
	n := min(c.Offset()-c.proseStart, lookBehind)
	return c.buf[c.origin-int(n) : c.origin]
}

// Indent returns the white space between the start of the line and the origin,
// and whether nothing else stands there.
func (c *Cursor) Indent() (string, bool) {
	behind := c.buf[max(0, c.origin-lookBehind):c.origin]
	text := bytes.TrimRight(behind, " \t")
	return string(behind[len(text):]), len(text) == 0 || text[len(text)-1] == '\n'
}

// InCode reports whether the origin is inside an inline code span.
func (c *Cursor) InCode() bool { return c.span > 0 }

// InFence reports whether the origin is inside a fenced code block.
func (c *Cursor) InFence() bool { return c.fence.length > 0 }

// ClosesFence reports whether line would close the fenced code block that the origin is in.
func (c *Cursor) ClosesFence(line []byte) bool {
	marks, info := FenceLine(line)
	return info == "" && len(marks) >= max(1, c.fence.length) && marks[0] == c.fence.char
}

// Limits bound what one input may cost. A zero field means its default.
type Limits struct {
	Block   int // bytes of one block, record or target file: 64 MiB
	Total   int // bytes of all the changes of a run: 1 GiB
	Changes int // changes of a run: 100,000
	Depth   int // nesting of JSON: 1,000
}

// OrDefault fills the zero fields of l.
func (l Limits) OrDefault() Limits {
	return Limits{cmp.Or(l.Block, 64<<20), cmp.Or(l.Total, 1<<30), cmp.Or(l.Changes, 100_000), cmp.Or(l.Depth, 1000)}
}

// BlockTooLarge returns the problem of a block or record beyond the limit.
func (l Limits) BlockTooLarge() *change.Problem {
	return change.Problemf(change.TooLarge, "this block is longer than %d bytes; split it, or raise --max-block", l.Block)
}

// TooDeep returns the problem of JSON that is nested beyond the limit.
func (l Limits) TooDeep() *change.Problem {
	return change.Problemf(change.TooLarge, "this JSON is nested more than %d deep; raise --max-depth if that is meant", l.Depth)
}

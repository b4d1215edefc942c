// Package parse finds the blocks of edit formats in a model's text as it
// streams in. It knows no format itself: a [Format] names the texts that open
// its blocks and reads them through a [Cursor].
//
// Prose is not kept, nothing is written, and the events are the same however
// the input is cut into chunks. Most programs want package adapters, which puts
// the formats and the envelopes together.
package parse

import (
	"fmt"
)

// A Format is one way of writing edits.
type Format struct {
	Name string
	// Prompt tells a model how to answer in the format, with an example.
	Prompt  string
	Openers []Opener
	// NewReader returns the reader for one input, so that it may keep state.
	NewReader func() BlockReader
	// NewDefaultReader, if set, takes the place of NewReader unless the format is
	// asked for by name. It is for a format whose blocks may also be mere prose.
	NewDefaultReader func() BlockReader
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

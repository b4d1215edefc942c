package adapters

import (
	"io"
	"iter"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// Options say how an input is read. The zero value detects everything.
type Options struct {
	parse.Options
	// Formats are the edit formats to look for; see [Select].
	Formats []parse.Format
	// Input is the kind of stream or transcript.
	Input envelope.Kind
	// Turns chooses among the turns of each run.
	Turns Turns
	// StripPrefix makes the paths under this folder relative.
	StripPrefix string
	// SkipBinary makes an input that is not text an empty one, of kind [envelope.Binary].
	SkipBinary bool
	// Text receives the model's text as it is decoded, and any title or diagnostics above a stream
	// or transcript. Its errors are ignored.
	Text io.Writer
	// FileTexts adds an event for each whole text of a file that a transcript records, and sets
	// [change.Event.Folder]. A call's texts stand around its changes: those from before the
	// edit come first, and those from after it last.
	FileTexts bool
	// Effects, along with FileTexts, reads an input for what happened to files. It adds an event for
	// each [change.Effect], and for the excerpts of files that results show. Text whose edits
	// no agent made is passed over: a bare reply, and the prose of an agent that edits through tools.
	// So are the calls that are no edits.
	Effects bool
	// OnKind is told what kind the input is, before the first event.
	OnKind func(envelope.Kind)
}

// Read returns the events of r, each as soon as the bytes that decide it have
// arrived. Every run ends with an End event, and there is at least one run. An
// error from r is reported as a truncated input.
//
// If opts fail [Options.Validate], r is not read, and the only run holds a problem that says why.
func Read(source string, r io.Reader, opts Options) iter.Seq[change.Event] {
	return func(yield func(change.Event) bool) {
		if err := opts.Validate(); err != nil {
			out := parse.NewOutput(source, parse.Options{}, yield)
			problem := change.Problemf(change.Malformed, "the input was not read, because an option is wrong: %v", err)
			out.Refuse(change.Pos{Line: 1, Column: 1}, "", problem)
			out.Close()
			return
		}
		newInput(source, opts, yield).read(r)
	}
}

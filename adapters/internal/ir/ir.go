// Package ir reads the output of `inlay parse` back into events.
package ir

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// Format returns the format "ir". It has no openers: the IR is always the whole
// of an input, and is read by a [Reader].
func Format() parse.Format {
	return parse.Format{Name: "ir", Prompt: prompt, NewReader: func() parse.BlockReader { return nil }}
}

// A Reader takes the lines of one input.
type Reader struct {
	Out *parse.Output

	line  object     // reused for each line, to save allocations
	open  bool       // a run has begun, and has not had its end line
	last  change.Pos // of the latest line
	turns []turn     // of the open run
}

// A turn ties a turn's number in the input to its number now.
type turn struct{ given, now int }

// Line reads one line, which is valid JSON and starts at pos. Events keep the
// source and the place that the line gives: that is where the model said it.
func (r *Reader) Line(pos change.Pos, line string) {
	o := &r.line
	o.load(gjson.Parse(line))
	out := r.Out
	r.last = pos
	if source := o.text("source"); source != "" && !r.open {
		out.Source = strings.ToValidUTF8(source, "\uFFFD")
	}
	at := pos
	if o.has("line") {
		at = change.Pos{Line: o.number("line"), Column: o.number("column"), Offset: int64(o.number("offset"))}
	}
	out.SetProvenance(o.provenance())
	kind := o.text("type")
	given := o.number("turn")
	r.open = kind != "end"
	if r.open {
		r.enterTurn(given)
	}
	switch kind {
	case "change":
		if c := o.change(); o.wrong == nil {
			out.Change(at, c)
		}
	case "proposal":
		out.Propose(at, o.proposal())
	case "note":
		note := o.note()
		note.Since = r.renumber(note.Since)
		out.Note(at, note)
	case "problem":
		out.Refuse(at, o.text("path"), o.problem())
	case "meta":
		out.Meta(at, change.Meta{Summary: o.text("summary"), FollowUp: o.text("follow_up"), More: o.flag("more")})
	case "end":
		out.EndRun()
		r.turns = nil
	default:
		o.fail("type")
	}
	if o.wrong != nil {
		out.Refuse(pos, o.get("path").Str, o.wrong)
	}
}

// enterTurn starts a new turn, unless the line before gave the same number.
func (r *Reader) enterTurn(given int) {
	if len(r.turns) > 0 && r.turns[len(r.turns)-1].given == given {
		return
	}
	r.Out.EndTurn()
	r.turns = append(r.turns, turn{given, r.Out.Turn()})
}

// renumber returns the number now of the first turn from given on, or 0.
// The numbers differ once a filter has dropped turns.
func (r *Reader) renumber(given int) int {
	if i := slices.IndexFunc(r.turns, func(t turn) bool { return t.given >= given }); given > 0 && i >= 0 {
		return r.turns[i].now
	}
	return 0
}

// Close refuses a run that has no end line.
func (r *Reader) Close() {
	if r.open {
		r.Out.Refuse(r.last, "", change.Problemf(change.Truncated,
			`the IR ends without its "end" line, so changes may be missing; let that line through any filter`))
	}
}

// Package ir reads the output of `inlay parse` back into events.
package ir

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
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

	line  object // kept for its memory
	open  bool
	last  change.Pos
	turns []turn // of the open run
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
	kind := o.text("type")
	if given := o.number("turn"); kind != "end" && (len(r.turns) == 0 || given != r.turns[len(r.turns)-1].given) {
		out.EndTurn()
		r.turns = append(r.turns, turn{given, out.Turn()})
	}
	r.open = kind != "end"
	switch kind {
	case "change":
		if c := o.change(); o.wrong == nil {
			out.Change(at, c)
		}
	case "proposal":
		out.Propose(at, o.proposal())
	case "note":
		out.Note(at, change.Note{Code: change.Code(o.text("code")), Path: o.text("path"), Message: o.text("message"), Remedy: change.Remedy(o.text("remedy")), Since: r.renumber(o.number("since_turn"))})
	case "problem":
		out.Refuse(at, o.text("path"), &change.Problem{Code: change.Code(o.text("code")), Message: o.text("message"), Remedy: change.Remedy(o.text("remedy"))})
	case "meta":
		out.Meta(at, change.Meta{Summary: o.text("summary"), FollowUp: o.text("follow_up")})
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

func (r *Reader) renumber(given int) int {
	if i := slices.IndexFunc(r.turns, func(t turn) bool { return t.given >= given }); given > 0 && i >= 0 {
		return r.turns[i].now
	}
	return 0
}

// Close refuses a run that has no end line.
func (r *Reader) Close() {
	if r.open {
		r.Out.Refuse(r.last, "", change.Problemf(change.Truncated, `the IR ends without its "end" line, so changes may be missing; let that line through any filter`))
	}
}

// An object reads the fields of a line. The first wrong one sticks.
type object struct {
	members []member
	wrong   *change.Problem
}

type member struct {
	name  string
	value gjson.Result
}

// load gives o new fields. Of two with one name the first counts.
func (o *object) load(fields gjson.Result) {
	o.members, o.wrong = o.members[:0], nil
	for name, value := range fields.All() {
		o.members = append(o.members, member{name.Str, value})
	}
}

func (o *object) get(name string) gjson.Result {
	for i := range o.members {
		if o.members[i].name == name {
			return o.members[i].value
		}
	}
	return gjson.Result{}
}

func (o *object) fail(field string) {
	o.wrong = cmp.Or(o.wrong, change.Problemf(change.Malformed, "the field %q of this IR line is missing or wrong; see `inlay help parse`", field))
}

func (o *object) has(field string) bool { return o.get(field).Type != gjson.Null }

func (o *object) typed(field string, types ...gjson.Type) gjson.Result {
	value := o.get(field)
	if value.Type != gjson.Null && !slices.Contains(types, value.Type) {
		o.fail(field)
	}
	return value
}

func (o *object) text(field string) string { return jsonscan.Text(o.typed(field, gjson.String)) }

func (o *object) flag(field string) bool { return o.typed(field, gjson.True, gjson.False).Bool() }

func (o *object) number(field string) int {
	value := o.typed(field, gjson.Number)
	if value.Num != math.Trunc(value.Num) {
		o.fail(field)
	}
	return int(value.Int())
}

func oneOf[T ~string](o *object, field string, allowed ...T) T {
	value := T(o.text(field))
	if value != "" && !slices.Contains(allowed, value) {
		o.fail(field)
	}
	return value
}

func (o *object) place() change.Place {
	if o.get("place").Str == "unique" {
		return change.Unique
	}
	return oneOf(o, "place", change.Every, change.First)
}

func (o *object) change() *change.Change {
	c := &change.Change{
		Format: cmp.Or(o.text("format"), "ir"), Op: change.Op(o.text("op")), Path: o.text("path"), To: o.text("to"),
		Old:   o.text("old"),
		Start: o.number("start_line"), End: o.number("end_line"),
		Place: o.place(), Span: oneOf(o, "span", change.Lines, change.Block), Mode: oneOf(o, "mode", change.Regular, change.Executable),
		Create: o.flag("create"), Anywhere: o.flag("anywhere"), Exclusive: o.flag("exclusive"),
		Encoding: o.text("encoding"), Backup: o.flag("backup"), Summary: o.text("summary"),
		Standalone: o.flag("standalone"), Recorded: o.flag("recorded"), Base: o.text("base"),
	}
	for _, fields := range o.typed("hunks", gjson.JSON).Array() {
		var h object
		h.load(fields)
		hunk := change.Hunk{Old: h.text("old"), New: h.text("new"), Line: h.number("start_line"), Place: h.place(), AtEnd: h.flag("at_end")}
		for _, anchor := range h.typed("anchors", gjson.JSON).Array() {
			hunk.Anchors = append(hunk.Anchors, jsonscan.Text(anchor))
		}
		h.need("old", "new")
		c.Hunks, o.wrong = append(c.Hunks, hunk), cmp.Or(o.wrong, h.wrong)
	}
	o.need("path")
	switch c.Op {
	case change.Write, change.Append, change.Prepend, change.Insert:
		o.need("content")
		c.Content = o.text("content")
	case change.Replace:
		o.need("old", "new")
		c.New = o.text("new")
	case change.Rename:
		o.need("to")
	case change.DeleteLines, change.Delete, change.Patch:
	default:
		o.fail("op")
	}
	return c
}

func (o *object) need(fields ...string) {
	for _, field := range fields {
		if !o.has(field) {
			o.fail(field)
		}
	}
}

func (o *object) proposal() change.Proposal {
	p := change.Proposal{Kind: o.text("kind"), Command: o.text("command"), Dangerous: o.flag("dangerous")}
	o.typed("attributes", gjson.JSON).ForEach(func(name, value gjson.Result) bool {
		p.Attributes = append(p.Attributes, change.Attribute{Name: name.Str, Value: jsonscan.Text(value)})
		return true
	})
	return p
}

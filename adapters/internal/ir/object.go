package ir

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// An object reads the fields of a line. It keeps the problem of the first one that is wrong.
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
	o.members = o.members[:0]
	o.wrong = nil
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
	o.wrong = cmp.Or(o.wrong, change.Problemf(change.Malformed,
		"the field %q of this IR line is missing or wrong; give the line again, mended", field))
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

func (o *object) place(allowed ...change.Place) change.Place {
	if o.get("place").Str == "unique" {
		return change.Unique
	}
	return oneOf(o, "place", allowed...)
}

func (o *object) provenance() change.Provenance {
	p := change.Provenance{CallID: o.text("call_id"), Model: o.text("model"), Session: o.text("session")}
	if text := o.text("time"); text != "" {
		when, err := time.Parse(time.RFC3339, text)
		if err != nil {
			o.fail("time")
		}
		p.Time = when.UTC()
	}
	return p
}

func (o *object) change() *change.Change {
	c := &change.Change{
		Format:     cmp.Or(o.text("format"), "ir"),
		Op:         change.Op(o.text("op")),
		Path:       o.text("path"),
		To:         o.text("to"),
		Old:        o.text("old"),
		Start:      o.number("start_line"),
		End:        o.number("end_line"),
		Place:      o.place(change.Every, change.First, change.Top, change.Near),
		Span:       oneOf(o, "span", change.Lines, change.Block),
		Count:      o.number("count"),
		Mode:       oneOf(o, "mode", change.Regular, change.Executable),
		Create:     o.flag("create"),
		Anywhere:   o.flag("anywhere"),
		Exclusive:  o.flag("exclusive"),
		Claim:      oneOf(o, "claim", change.ClaimsFile, change.ClaimsEdit, change.ClaimsWhole),
		Encoding:   o.text("encoding"),
		Backup:     o.flag("backup"),
		Summary:    o.text("summary"),
		Standalone: o.flag("standalone"),
		Recorded:   o.flag("recorded"),
		Base:       o.text("base"),
		Outside:    o.flag("outside"),
		Rejected:   o.flag("rejected"),

		Verbatim:     o.flag("verbatim"),
		TakesNewline: o.flag("takes_newline"),
		FinalNewline: o.flag("final_newline"),
	}
	for _, fields := range o.typed("hunks", gjson.JSON).Array() {
		var h object
		h.load(fields)
		c.Hunks = append(c.Hunks, h.hunk())
		o.wrong = cmp.Or(o.wrong, h.wrong)
	}
	if c.Count < 0 {
		o.fail("count")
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

func (o *object) hunk() change.Hunk {
	h := change.Hunk{
		Old:   o.text("old"),
		New:   o.text("new"),
		Line:  o.number("start_line"),
		Place: o.place(change.Every, change.First),
		AtEnd: o.flag("at_end"),
	}
	for _, anchor := range o.typed("anchors", gjson.JSON).Array() {
		h.Anchors = append(h.Anchors, jsonscan.Text(anchor))
	}
	o.need("old", "new")
	return h
}

func (o *object) note() change.Note {
	return change.Note{
		Code:     change.Code(o.text("code")),
		Path:     o.text("path"),
		Message:  o.text("message"),
		Remedy:   change.Remedy(o.text("remedy")),
		Since:    o.number("since_turn"),
		Unplaced: o.unplaced(),
	}
}

func (o *object) unplaced() *change.Change {
	if !o.has("unplaced") {
		return nil
	}
	var inner object
	inner.load(o.typed("unplaced", gjson.JSON))
	c := inner.change()
	o.wrong = cmp.Or(o.wrong, inner.wrong)
	return c
}

func (o *object) problem() *change.Problem {
	return &change.Problem{
		Code:    change.Code(o.text("code")),
		Message: o.text("message"),
		Remedy:  change.Remedy(o.text("remedy")),
		ForUser: o.flag("for_user"),
	}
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
	p.Rated = o.has("dangerous")
	o.typed("attributes", gjson.JSON).ForEach(func(name, value gjson.Result) bool {
		p.Attributes = append(p.Attributes, change.Attribute{Name: name.Str, Value: jsonscan.Text(value)})
		return true
	})
	return p
}

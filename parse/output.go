package parse

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// Options say how a reply is read.
type Options struct {
	Strict    bool // a repair is a problem
	ByteExact bool // CRLF stays CRLF
	Each      bool // every turn is a run of its own
	Limits    Limits
}

// An Output numbers the events of one input by turn and run, holds them to the
// limits, and hands them on.
type Output struct {
	Options
	// Source names the next run; one that has begun keeps its name.
	Source string
	// Recorded is set while reading edits that a transcript records as done.
	Recorded bool

	yield   func(change.Event) bool
	stopped bool
	muted   func() bool // reports that a reader was cut short, so what it says is not true

	turn     int
	turnUsed bool
	runs     int
	run      runTally
	message  messageTally
	last     change.Pos
}

type runTally struct {
	source                           string
	events, changes, problems, bytes int
	lastTurn                         int
	hint                             *change.Note
}

type messageTally struct {
	firstTurn, firstRun int
	edits               int // events that a void would cancel
}

// NewOutput returns an Output that calls yield until it returns false.
func NewOutput(source string, opts Options, yield func(change.Event) bool) *Output {
	opts.Limits = opts.Limits.OrDefault()
	return &Output{Options: opts, Source: source, yield: yield, turn: 1}
}

// Stopped reports whether reading should end: the consumer has left, or a limit
// was reached.
func (o *Output) Stopped() bool { return o.stopped }

func (o *Output) send(pos change.Pos, e change.Event) {
	if o.stopped || o.muted != nil && o.muted() {
		return
	}
	if o.run.events == 0 {
		o.run.source = o.Source
	}
	e.Source, e.Turn, e.Pos = o.run.source, o.turn, pos
	if e.End {
		e.Turn = max(o.run.lastTurn, 1)
	} else {
		o.turnUsed, o.last, o.run.lastTurn = true, pos, o.turn
		o.run.events++
		o.message.edits++
	}
	o.stopped = !o.yield(e)
}

// Change reports a change.
func (o *Output) Change(pos change.Pos, c *change.Change) {
	o.run.changes++
	o.run.bytes += c.Size()
	switch {
	case o.run.changes > o.Limits.Changes:
		o.Abort(pos, change.Problemf(change.TooLarge, "the run holds more than %d changes; split it, or raise --max-changes", o.Limits.Changes))
	case o.run.bytes > o.Limits.Total:
		o.Abort(pos, change.Problemf(change.TooLarge, "the run holds more than %d bytes of changes; split it, or raise --max-total", o.Limits.Total))
	case !c.ValidUTF8():
		o.Refuse(pos, c.Path, change.Problemf(change.BadEncoding,
			"the change holds bytes that are not UTF-8, or half of a surrogate pair; save the reply as UTF-8, or ask for it again"))
	default:
		c.Summary, c.Recorded = validUTF8(c.Summary), c.Recorded || o.Recorded
		o.send(pos, change.Event{Change: c})
	}
}

// Refuse reports a problem with the named file, or with no file if path is "".
func (o *Output) Refuse(pos change.Pos, path string, p *change.Problem) {
	p.Pos, p.Code, p.Path, p.Message = pos, validUTF8(p.Code), validUTF8(path), validUTF8(p.Message)
	if o.run.problems++; o.run.problems == o.Limits.Changes+1 {
		o.Abort(pos, change.Problemf(change.TooLarge, "the run holds more than %d problems; mend the first ones, or raise --max-changes", o.Limits.Changes))
	}
	o.send(pos, change.Event{Problem: p})
}

// Abort reports a problem after which nothing more can be read, and ends the run.
func (o *Output) Abort(pos change.Pos, p *change.Problem) {
	o.muted = nil
	p.Pos = pos
	o.send(pos, change.Event{Problem: p})
	o.send(pos, change.Event{End: true})
	o.stopped = true
}

// Note reports something tolerated or left out.
func (o *Output) Note(pos change.Pos, n change.Note) {
	n.Pos, n.Code, n.Path, n.Message = pos, validUTF8(n.Code), validUTF8(n.Path), validUTF8(n.Message)
	if p := n.Strict(); p != nil && o.Strict {
		o.Refuse(pos, p.Path, p)
		return
	}
	o.send(pos, change.Event{Note: &n})
}

// Repaired notes a slip that was mended.
func (o *Output) Repaired(pos change.Pos, path, what string) {
	o.Note(pos, change.Note{Code: change.Repaired, Path: path, Message: what})
}

// Hint leaves a note that is reported only if the run turns out empty.
func (o *Output) Hint(pos change.Pos, path, message string) {
	if o.run.hint == nil {
		o.run.hint = &change.Note{Code: change.Info, Pos: pos, Path: path, Message: message}
	}
}

// Propose reports something that is not a file edit.
func (o *Output) Propose(pos change.Pos, p change.Proposal) {
	p.Kind, p.Command = validUTF8(p.Kind), validUTF8(p.Command)
	for i, a := range p.Attributes {
		p.Attributes[i] = change.Attribute{Name: validUTF8(a.Name), Value: validUTF8(a.Value)}
	}
	o.send(pos, change.Event{Proposal: &p})
}

// Meta reports the reply's summary or follow-up.
func (o *Output) Meta(pos change.Pos, m change.Meta) {
	if m != (change.Meta{}) {
		o.send(pos, change.Event{Meta: &change.Meta{Summary: validUTF8(m.Summary), FollowUp: validUTF8(m.FollowUp)}})
	}
}

// Turn returns the number of the current turn.
func (o *Output) Turn() int { return o.turn }

// EndTurn ends the current turn, if anything was reported in it.
func (o *Output) EndTurn() {
	if !o.turnUsed {
		return
	}
	if o.Each {
		o.EndRun()
	}
	o.turn, o.turnUsed = o.turn+1, false
}

// EndRun ends the current run.
func (o *Output) EndRun() {
	if hint := o.run.hint; hint != nil && o.run.changes+o.run.problems == 0 {
		o.Note(hint.Pos, *hint)
	}
	o.send(o.last, change.Event{End: true})
	o.run, o.runs = runTally{}, o.runs+1
	if !o.Each {
		o.turn, o.turnUsed = 1, false
	}
}

// StartRun names the next run. What was reported since the last is a run of its own.
func (o *Output) StartRun(source string) {
	if o.run.events > 0 {
		o.EndRun()
	}
	o.Source = source
}

// Close ends the input, which always makes at least one run.
func (o *Output) Close() {
	if o.run.events > 0 || o.runs == 0 {
		o.EndRun()
	}
}

// BeginMessage marks the point back to which Void reaches.
func (o *Output) BeginMessage() { o.message = messageTally{firstTurn: o.turn, firstRun: o.runs} }

// Void cancels what the current message has reported: it was reasoning.
func (o *Output) Void(pos change.Pos) {
	switch {
	case o.message.edits == 0:
	case o.runs > o.message.firstRun:
		o.Refuse(pos, "", change.Problemf(change.Void,
			"this </think> shows that the turns before it were reasoning, but each was a run of its own; undo them, and do not use --each with this model"))
	default:
		o.Note(pos, change.Note{Code: change.Void, Since: o.message.firstTurn,
			Message: "the reply began inside its reasoning, so what stands before this </think> does not count"})
		o.turn, o.turnUsed = o.turn+1, false
	}
}

func validUTF8[Text ~string](s Text) Text { return Text(strings.ToValidUTF8(string(s), "\uFFFD")) }

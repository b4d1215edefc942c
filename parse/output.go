package parse

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// An Output numbers the events of one input by turn and run, holds them to the
// limits, and hands them on. It belongs to the code that reads the whole input;
// a format reports through its [Cursor].
type Output struct {
	Options
	// Source names the next run; one that has begun keeps its name.
	Source string
	// Recorded is set while reading edits that a transcript records as done.
	Recorded bool
	// Commentary is set while reading the text of an assistant that edits through tools.
	Commentary bool

	yield   func(change.Event) bool
	stopped bool
	// scanned is the text being scanned, if any. Once it has overflowed, a format sees a
	// false end of the input, so what the format reports is dropped.
	scanned *Buffer

	provenance change.Provenance // see SetProvenance

	turn     int
	turnUsed bool // the current turn has an event
	changes  int  // how many the whole input has had
	runs     int  // how many have ended
	run      runTally
	message  messageTally
	history  History
	last     change.Pos // of the latest event
}

type runTally struct {
	source                           string
	events, changes, problems, bytes int
	lastTurn                         int
	hint                             *change.Note
	unused                           unusedBlocks
}

// A messageTally says what a stray </think> in the current message would cancel.
type messageTally struct {
	firstTurn, firstRun int
	events              int
}

// NewOutput returns an Output that calls yield until it returns false.
func NewOutput(source string, opts Options, yield func(change.Event) bool) *Output {
	opts.Limits = opts.Limits.OrDefault()
	return &Output{Options: opts, Source: source, yield: yield, turn: 1}
}

// Stopped reports whether reading should end: the consumer has left, or a limit
// was reached.
func (o *Output) Stopped() bool { return o.stopped }

// SetProvenance says which call or message the events from here on come from.
func (o *Output) SetProvenance(p change.Provenance) {
	p.CallID = validUTF8(p.CallID)
	p.Model = validUTF8(p.Model)
	p.Session = validUTF8(p.Session)
	o.provenance = p
}

func (o *Output) send(pos change.Pos, e change.Event) {
	overflowed := o.scanned != nil && o.scanned.Overflowed()
	if o.stopped || overflowed {
		return
	}
	if o.run.events == 0 {
		o.run.source = o.Source
	}
	e.Source = o.run.source
	e.Pos = pos
	if e.End {
		e.Turn = max(o.run.lastTurn, 1)
	} else {
		e.Turn = o.turn
		e.Provenance = o.provenance
		o.turnUsed = o.turnUsed || e.FileText == nil && e.Effect == nil // so that asking for texts renumbers no turn
		o.last = pos
		o.run.lastTurn = o.turn
		o.run.events++
		o.message.events++
		o.history.add(e)
	}
	o.stopped = !o.yield(e)
}

// Change reports a change.
func (o *Output) Change(pos change.Pos, c *change.Change) {
	o.changes++
	o.run.changes++
	o.run.bytes += c.Size()
	switch {
	case o.run.changes > o.Limits.Changes:
		o.Abort(pos, tooLarge(change.RaiseMaxChanges, "the run holds more than %d changes; split it", o.Limits.Changes))
	case o.run.bytes > o.Limits.Total:
		o.Abort(pos, tooLarge(change.RaiseMaxTotal,
			"the run holds more than %d bytes of changes; split it", o.Limits.Total))
	case !c.ValidUTF8():
		o.Refuse(pos, c.Path, change.Problemf(change.BadEncoding,
			"the change holds bytes that are not UTF-8, or half of a surrogate pair; "+
				"give it again, in UTF-8"))
	default:
		c.Summary = validUTF8(c.Summary)
		c.Recorded = c.Recorded || o.Recorded
		o.send(pos, change.Event{Change: c})
	}
}

// Refuse reports a problem with the named file, or with no file if path is "".
func (o *Output) Refuse(pos change.Pos, path string, p *change.Problem) {
	p.Pos = pos
	p.CallID = o.provenance.CallID
	p.Code = validUTF8(p.Code)
	p.Path = validUTF8(path)
	p.Message = validUTF8(p.Message)
	o.run.problems++
	if o.run.problems == o.Limits.Changes+1 {
		o.Abort(pos, tooLarge(change.RaiseMaxChanges,
			"the run holds more than %d problems; mend the first ones", o.Limits.Changes))
	}
	o.send(pos, change.Event{Problem: p})
}

// Abort reports a problem after which nothing more can be read, and ends the run.
func (o *Output) Abort(pos change.Pos, p *change.Problem) {
	o.scanned = nil // this problem must get through, even after an overflow
	p.Pos = pos
	p.CallID = o.provenance.CallID
	o.send(pos, change.Event{Problem: p})
	o.send(pos, change.Event{End: true})
	o.stopped = true
}

// Note reports something tolerated or left out.
func (o *Output) Note(pos change.Pos, n change.Note) {
	n.Pos = pos
	n.CallID = o.provenance.CallID
	n.Code = validUTF8(n.Code)
	n.Path = validUTF8(n.Path)
	n.Message = validUTF8(n.Message)
	if p := n.Strict(); p != nil && o.Strict {
		o.Refuse(pos, p.Path, p)
		return
	}
	o.send(pos, change.Event{Note: &n})
}

// hint keeps the first hint of a run, for EndRun.
func (o *Output) hint(pos change.Pos, n change.Note) {
	if o.run.hint == nil {
		n.Code = change.Info
		n.Pos = pos
		o.run.hint = new(n)
	}
}

// Propose reports something that is not a file edit.
func (o *Output) Propose(pos change.Pos, p change.Proposal) {
	p.CallID = o.provenance.CallID
	p.Kind = validUTF8(p.Kind)
	p.Command = validUTF8(p.Command)
	for i, a := range p.Attributes {
		p.Attributes[i] = change.Attribute{Name: validUTF8(a.Name), Value: validUTF8(a.Value)}
	}
	o.send(pos, change.Event{Proposal: &p})
}

// Meta reports the reply's summary or follow-up.
func (o *Output) Meta(pos change.Pos, m change.Meta) {
	if m == (change.Meta{}) {
		return
	}
	valid := change.Meta{Summary: validUTF8(m.Summary), FollowUp: validUTF8(m.FollowUp), More: m.More}
	o.send(pos, change.Event{Meta: &valid})
}

// FileText reports the recorded text of a file.
func (o *Output) FileText(pos change.Pos, text change.FileText) {
	o.send(pos, change.Event{FileText: &text})
}

// Effect reports what a call did to files, other than by a change.
func (o *Output) Effect(pos change.Pos, effect change.Effect) {
	o.send(pos, change.Event{Effect: &effect})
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
	o.startTurn(o.turn + 1)
}

func (o *Output) startTurn(number int) {
	o.turn = number
	o.turnUsed = false
}

// EndRun ends the current run.
func (o *Output) EndRun() {
	if hint := o.run.hint; hint != nil && o.run.changes+o.run.problems == 0 {
		o.Note(hint.Pos, *hint)
	}
	o.noteUnused()
	o.send(o.last, change.Event{End: true})
	o.run = runTally{}
	o.runs++
	if !o.Each {
		o.startTurn(1)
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

// beginMessage marks the point back to which voidMessage reaches.
func (o *Output) beginMessage() {
	o.message = messageTally{firstTurn: o.turn, firstRun: o.runs}
	o.history = History{Message: o.history.Message + 1}
}

// voidMessage cancels what the current message has reported: it was reasoning.
func (o *Output) voidMessage(pos change.Pos, closer string) {
	switch {
	case o.message.events == 0:
	case o.runs > o.message.firstRun:
		o.Refuse(pos, "", change.Problemf(change.Void,
			"this %s shows that the turns before it were reasoning, but each was a run of its own; undo them", closer,
		).With(change.DropEach))
	default:
		o.Note(pos, change.Note{Code: change.Void, Since: o.message.firstTurn,
			Message: "the reply began inside its reasoning, so what stands before this " + closer + " does not count"})
		o.startTurn(o.turn + 1)
	}
}

func validUTF8[Text ~string](s Text) Text { return Text(strings.ToValidUTF8(string(s), "\uFFFD")) }

package adapters

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/adapters/internal/unwrap"
)

// A result that is further from its call than this is taken to be missing, so
// that one unanswered call does not hold a whole log in memory.
const (
	maxQueuedEvents = 4096
	maxQueuedBytes  = 16 << 20
)

// A callStatus is what the input says became of a call.
type callStatus int

const (
	callNotRecorded callStatus = iota // the input has no results, as in a live reply
	callPending                       // its result may still come
	callSucceeded
	callFailed
	callUnanswered // the input has results, but none for this call
)

// A queuedEvent is an event of the envelope, and what the transcript says became of it.
type queuedEvent struct {
	unwrap.Event

	// For a call:
	status   callStatus
	matched  string // see unwrap.ToolResult.Matched
	byAgent  bool   // see toolcall.Call.ByAgent
	itemized bool   // see unwrap.ToolResult.Itemized
	before   []byte // the file's text before the call, where its result records that
	after    []byte // and its text after the call

	// For a piece of text:
	message   *chatMessage // the message that it belongs to; nil unless the input is a chat log
	usesTools bool         // the assistant edits through tools, so a diff in its text is only an illustration
	onlyTalks bool         // it is of a saved session whose edits were made through tools, so no block in it counts
	hasMarkup bool         // it has been found to have a tag or a marker
}

// A chatMessage is one message of the assistant in a chat log. The user's next message may
// report which of the edits in its text were made.
type chatMessage struct {
	pending bool // the report may still come
	report  unwrap.EditReport
	// firstCallEnd is where the first call that the report names ends in the text, or 0 until that is read.
	firstCallEnd int64
}

// isRecorded reports whether the edits that count in e are ones that the transcript records as made.
func (e *queuedEvent) isRecorded() bool {
	return e.status == callSucceeded || e.message != nil && e.message.report.Known
}

func (e *queuedEvent) toolCall() toolcall.Call {
	return toolcall.Call{
		Name: e.Call.Name, Input: e.Call.Input, Elsewhere: e.Call.Elsewhere || e.itemized,
		Before: e.before, After: e.after, Matched: e.matched, Recorded: e.isRecorded(), ByAgent: e.byAgent,
	}
}

// size returns about how much memory e holds.
func (e *queuedEvent) size() int {
	size := len(e.Text) + len(e.before) + len(e.after) + len(e.matched)
	if e.Call != nil {
		size += len(e.Call.Input)
	}
	for i := range e.FileEdits {
		size += len(e.FileEdits[i].Text)
	}
	for i := range e.FileTexts {
		size += len(e.FileTexts[i].Text)
	}
	return size
}

// An eventQueue hands on an envelope's events in order. It holds a transcript's calls and
// messages back until it is known whether they ran. Results and the user's messages are
// used up for that, and are not handed on.
type eventQueue struct {
	reader  *unwrap.Reader
	results unwrap.Results
	text    io.Writer // gets a copy of the assistant's text, or is nil
	effects bool      // see Options.Effects

	events []queuedEvent // events[head:] have not been handed on
	head   int
	bytes  int // the size of events[head:]
	run    runFacts
}

// runFacts are what the events of one run have shown so far.
type runFacts struct {
	ended        bool // so nothing more will be learnt
	hasResults   bool
	hasReports   bool // a user's message has said what became of edits
	hasEditCalls bool
	madeEdits    bool // a call of an edit tool has succeeded

	lastMessage *chatMessage
	inMessage   bool // more text belongs to lastMessage
}

// peek returns the next event. It is valid until the next call of peek or pop.
func (q *eventQueue) peek() (*queuedEvent, bool) {
	for {
		if q.isEmpty() {
			q.reset()
		} else if next := &q.events[q.head]; q.resolve(next) {
			return next, true
		}
		event, ok := q.reader.Next()
		if !ok && q.isEmpty() {
			return nil, false
		}
		q.run.ended = !ok || event.Type == unwrap.RunEnd
		if ok {
			q.push(&event)
		}
	}
}

// pop removes the event that peek returned.
func (q *eventQueue) pop() {
	q.bytes -= q.events[q.head].size()
	q.events[q.head] = queuedEvent{}
	q.head++
	// A queue that never runs empty must not keep growing.
	if q.head > maxQueuedEvents && q.head > len(q.events)/2 {
		q.events = append(q.events[:0], q.events[q.head:]...)
		q.head = 0
	}
}

func (q *eventQueue) isEmpty() bool { return q.head == len(q.events) }

// reset prepares an empty queue for more events, which may be those of the next run.
func (q *eventQueue) reset() {
	q.events = q.events[:0]
	q.head = 0
	if q.run.ended {
		q.run = runFacts{}
	}
}

// canWait reports whether more events may be read in order to decide the first.
func (q *eventQueue) canWait() bool {
	isFull := len(q.events)-q.head > maxQueuedEvents || q.bytes > maxQueuedBytes
	return !q.run.ended && !isFull
}

// resolve reports whether e can be handed on. If nothing more can be waited for, it decides e.
func (q *eventQueue) resolve(e *queuedEvent) bool {
	switch {
	case e.status == callPending:
		return q.resolveCall(e)
	case e.message != nil:
		return q.resolveChatText(e)
	case e.Printed && e.Type == unwrap.Text:
		return q.resolvePrintedText(e)
	case e.Type == unwrap.Text && q.results == unwrap.AlwaysRecorded:
		return q.resolveSavedText(e)
	}
	e.usesTools = q.results == unwrap.AlwaysRecorded
	return true
}

// resolveSavedText lets text that may hold a block or a patch wait to see whether the agent edits through tools.
func (q *eventQueue) resolveSavedText(e *queuedEvent) bool {
	e.usesTools = true
	e.onlyTalks = q.run.madeEdits
	if e.onlyTalks || !q.canWait() {
		return true
	}
	e.hasMarkup = e.hasMarkup || strings.Contains(e.Text, "<") || strings.Contains(e.Text, "*** ")
	return !e.hasMarkup
}

func (q *eventQueue) resolveCall(e *queuedEvent) bool {
	switch {
	case q.canWait():
		return false
	case q.results == unwrap.AlwaysRecorded || q.run.hasResults:
		e.status = callUnanswered
	default:
		e.status = callNotRecorded
	}
	return true
}

// resolvePrintedText lets text that may hold a diff wait to see whether the agent edits through tools.
func (q *eventQueue) resolvePrintedText(e *queuedEvent) bool {
	e.usesTools = q.run.madeEdits
	return e.usesTools || !q.canWait() || !strings.Contains(e.Text, "@@")
}

func (q *eventQueue) resolveChatText(e *queuedEvent) bool {
	if q.canWait() {
		// Text that may hold a diff or a code block waits to see whether the assistant edits through tools.
		if e.message.pending || !q.run.hasEditCalls && mayIllustrate(e.Text) {
			return false
		}
	}
	if e.message.pending {
		// Where earlier messages got reports, a last one without a report was not acted on.
		e.message.pending = false
		e.message.report.Known = q.run.ended && q.run.hasReports
	}
	e.usesTools = q.run.hasEditCalls
	return true
}

func mayIllustrate(text string) bool {
	return strings.Contains(text, "@@") || strings.Contains(text, "```") || strings.Contains(text, "~~~")
}

func (q *eventQueue) push(event *unwrap.Event) {
	e := queuedEvent{Event: *event}
	switch event.Type {
	case unwrap.Prose:
		q.copyText(event.Text)
		return
	case unwrap.FileEdits:
		q.run.madeEdits = true
	case unwrap.Text:
		if q.effects && q.results == unwrap.AlwaysRecorded {
			return
		}
		q.copyText(event.Text)
		if q.results == unwrap.MaybeRecorded && !q.run.inMessage {
			q.startMessage()
		}
		e.message = q.run.lastMessage
	case unwrap.MessageEnd:
		q.run.inMessage = false
	case unwrap.Call:
		if q.results != unwrap.NotRecorded {
			e.status = callPending
		}
		if !q.run.hasEditCalls && toolcall.IsEditor(event.Call.Name) {
			q.run.hasEditCalls = true
		}
	case unwrap.Result:
		if q.matchResult(event.Result) || !q.effects {
			return
		}
		e.Event = orphanEvent(event)
	case unwrap.UserMessage:
		// Where results are reported, a message that reports none shows that nothing ran.
		event.Report.Known = event.Report.Known || q.run.hasReports
		q.matchReport(*event.Report)
		return
	}
	q.events = append(q.events, e)
	q.bytes += e.size()
}

func (q *eventQueue) copyText(text string) {
	if q.text != nil {
		_, _ = io.WriteString(q.text, text) // as Options.Text says, its errors are ignored
	}
}

func (q *eventQueue) startMessage() {
	q.matchReport(unwrap.EditReport{}) // the message before this one gets none
	q.run.lastMessage = &chatMessage{pending: true}
	q.run.inMessage = true
}

// matchResult gives a result to its call. In a chat log, a result without an id is for the oldest pending call.
// It reports whether there is such a call.
func (q *eventQueue) matchResult(result *unwrap.ToolResult) bool {
	q.run.hasResults = true
	fitsAnyCall := result.CallID == "" && q.results == unwrap.MaybeRecorded
	for i := q.head; i < len(q.events); i++ {
		e := &q.events[i]
		if e.status != callPending || e.Call.ID != result.CallID && !fitsAnyCall {
			continue
		}
		q.bytes -= e.size()
		e.FileTexts = result.FileTexts
		e.status = callSucceeded
		if result.Failed || result.BadExit && q.reader.Edits.HoldsPatch(e.Call.Input) {
			e.status = callFailed
		} else if q.run.hasEditCalls && !q.run.madeEdits {
			q.run.madeEdits = toolcall.IsEditor(e.Call.Name)
		}
		e.Call.Input = cmp.Or(result.Input, e.Call.Input)
		e.byAgent = q.results == unwrap.AlwaysRecorded
		e.matched = result.Matched
		e.itemized = result.Itemized
		e.after = result.After
		e.before = result.Before
		if i > q.head { // Before is only borrowed, and more will be read before this call is handed on
			e.before = bytes.Clone(e.before)
		}
		q.bytes += e.size()
		return true
	}
	return false
}

// matchReport gives a report to the assistant's last message, unless that has been decided.
func (q *eventQueue) matchReport(report unwrap.EditReport) {
	if report.Known {
		q.run.hasReports = true
	}
	if last := q.run.lastMessage; last != nil && last.pending {
		*last = chatMessage{report: report}
	}
}

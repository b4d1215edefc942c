package adapters

import (
	"bytes"
	"io"
	"strings"

	"github.com/inlay/inlay/adapters/internal/unwrap"

	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse/envelope"
)

// A result that is further from its call than this is taken to be missing, so
// that one unanswered call does not hold a whole log in memory.
const (
	maxHeldEvents = 4096
	maxHeldBytes  = 16 << 20
)

type outcome int

const (
	unrecorded outcome = iota // the input does not say what became of calls
	done
	failed
	unanswered
)

// An entry is an event of the envelope, and what the transcript says became of it.
type entry struct {
	unwrap.Event
	outcome outcome
	waiting bool
	// message is shared by the pieces of one message's text.
	message *message
	// commentary says that the assistant edits through tools, and only talks in diffs.
	commentary bool
}

type message struct {
	waiting bool
	judged  bool     // the transcript says which of its edits were made
	done    []string // the files that they were made to
}

func (e *entry) recorded() bool { return e.outcome == done || e.message != nil && e.message.judged }

func (e *entry) notRun() string {
	switch e.outcome {
	case failed:
		return "failed or was denied"
	case unanswered:
		return "has no result"
	}
	return ""
}

// A ledger hands on an envelope's events in order, holding a transcript's calls
// and messages back until it is known whether they ran.
type ledger struct {
	envelope *unwrap.Reader
	text     io.Writer

	queue     []entry
	head      int
	heldBytes int
	draining  bool // the run is over, so nothing more will be learnt

	message                           *message // the latest, while it may get a verdict
	inMessage                         bool
	hasResults, hasVerdicts, hasEdits bool
}

func (l *ledger) isAgent() bool {
	return l.envelope.Kind == envelope.ClaudeCode || l.envelope.Kind == envelope.Codex
}

func (l *ledger) isChat() bool {
	return l.envelope.Kind == envelope.Chat || l.envelope.Kind == envelope.Roles
}

// peek returns the next entry. It is valid until the next call of peek.
func (l *ledger) peek() (*entry, bool) {
	for {
		if l.head == len(l.queue) {
			l.queue, l.head = l.queue[:0], 0
			if l.draining {
				*l = ledger{envelope: l.envelope, text: l.text, queue: l.queue}
			}
		} else if e := &l.queue[l.head]; l.settle(e) {
			return e, true
		}
		event, ok := l.envelope.Next()
		if !ok && l.head == len(l.queue) {
			return nil, false
		}
		if l.draining = !ok || event.Type == unwrap.RunEnd; ok {
			l.push(&event)
		}
	}
}

func (l *ledger) pop() {
	l.heldBytes -= size(&l.queue[l.head].Event)
	l.queue[l.head] = entry{}
	if l.head++; l.head > maxHeldEvents && l.head > len(l.queue)/2 {
		l.queue, l.head = append(l.queue[:0], l.queue[l.head:]...), 0
	}
}

func size(e *unwrap.Event) int { return len(e.Text) + len(e.Before) }

// settle reports whether e can be handed on, deciding it if no more can be waited for.
func (l *ledger) settle(e *entry) bool {
	final := l.draining || len(l.queue)-l.head > maxHeldEvents || l.heldBytes > maxHeldBytes
	switch {
	case e.waiting && !final:
		return false
	case e.waiting && (l.isAgent() || l.hasResults):
		e.outcome = unanswered
	case e.message == nil:
		e.commentary = l.isAgent()
	case !final && (e.message.waiting || !l.hasEdits && strings.Contains(e.Text, "@@")):
		return false
	default:
		if e.message.waiting {
			e.message.waiting, e.message.judged = false, l.draining && l.hasVerdicts
		}
		e.commentary = l.hasEdits
	}
	e.waiting = false
	return true
}

func (l *ledger) push(event *unwrap.Event) {
	e := entry{Event: *event}
	switch event.Type {
	case unwrap.Text:
		if l.text != nil {
			_, _ = io.WriteString(l.text, event.Text) // a reader who has left does not end the run
		}
		if l.isChat() && !l.inMessage {
			l.judge(&unwrap.Event{})
			l.message, l.inMessage = &message{waiting: true}, true
		}
		e.message = l.message
	case unwrap.MessageEnd:
		l.inMessage = false
	case unwrap.Call:
		e.waiting = l.isAgent() || l.isChat()
		l.hasEdits = l.hasEdits || toolcall.IsEditor(event.Name)
	case unwrap.Result:
		l.answer(event)
		return
	case unwrap.Verdict:
		l.judge(event)
		return
	}
	l.queue, l.heldBytes = append(l.queue, e), l.heldBytes+size(event)
}

func (l *ledger) answer(result *unwrap.Event) {
	l.hasResults = true
	for i := l.head; i < len(l.queue); i++ {
		if e := &l.queue[i]; e.waiting && (e.ID == result.ID || result.ID == "" && l.isChat()) {
			if e.waiting, e.outcome = false, done; result.Failed {
				e.outcome = failed
			}
			l.heldBytes -= size(&e.Event)
			if e.Before = result.Before; i > l.head { // it has to wait while more is read
				e.Before = bytes.Clone(e.Before)
			}
			l.heldBytes += size(&e.Event)
			return
		}
	}
}

func (l *ledger) judge(verdict *unwrap.Event) {
	l.hasVerdicts = l.hasVerdicts || verdict.Judged
	if l.message != nil && l.message.waiting {
		*l.message = message{judged: verdict.Judged, done: verdict.Done}
	}
}

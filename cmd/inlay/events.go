package main

import (
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

// An eventLog prints what --events asks for: one JSON line for each thing, as it
// happens. It drops write errors, since its stream keeps them.
type eventLog struct {
	out     *stream
	encoder *change.Encoder
	text    wholeRunes
}

func newEventLog(out *stream) *eventLog {
	return &eventLog{out: out, encoder: change.NewEncoder(out.data())}
}

// Write prints a piece of the model's text.
func (l *eventLog) Write(p []byte) (int, error) {
	if text := l.text.next(p); text != "" {
		printJSON(l.out, struct {
			Type string `json:"type"`
			Text string `json:"text"`
		}{"text", text})
	}
	return len(p), nil
}

// event prints an event, and after a change what the verdict on it has to say.
func (l *eventLog) event(e change.Event, verdict plan.Verdict) {
	if e.Change == nil {
		_ = l.encoder.Encode(advisedEvent(e))
		return
	}
	_ = l.encoder.EncodeVerdict(e, verdictWord(verdict))
	e.Change = nil
	for _, note := range verdict.Notes {
		e.Note = advisedNote(note)
		_ = l.encoder.Encode(e)
	}
	e.Note = nil
	for _, problem := range verdict.Problems {
		e.Problem = advisedProblem(problem)
		_ = l.encoder.Encode(e)
	}
}

func (l *eventLog) report(line reportLine) {
	printJSON(l.out, struct {
		Type string `json:"type"`
		reportLine
	}{"report", line})
}

func verdictWord(verdict plan.Verdict) string {
	switch {
	case len(verdict.Problems) > 0:
		return "refused"
	case verdict.Pending:
		return "pending"
	}
	return "fits"
}

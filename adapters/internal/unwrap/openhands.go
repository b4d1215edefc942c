package unwrap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// openHands reads the events of OpenHands. A record is one event, or holds those of a whole
// conversation, as a line of an evaluation's output does. This file has the events of
// version 1, which have a "kind", and openhands0.go those of version 0.
type openHands struct {
	*Reader
	emitted idSet // events
	called  idSet // the actions that edit

	// These are for version 0.
	actions  map[string]pendingAction  // those that edit and have had no observation, by id
	undoable map[string][]gjson.Result // the arguments of each file's edits, the latest last
}

func newOpenHands(r *Reader) decoder {
	return &openHands{Reader: r, actions: map[string]pendingAction{}, undoable: map[string][]gjson.Result{}}
}

func isOpenHands(record gjson.Result) bool {
	if isOpenHandsEvent(record) || openHandsEvents(record).Exists() {
		return true
	}
	return has(record, "instance_id") && has(record, "test_result") && has(record, "history") // a run that never began
}

func isOpenHandsEvent(event gjson.Result) bool {
	if !has(event, "source") {
		return false
	}
	isAction := mentions(event, "args") && event.Get("action").Type == gjson.String
	isObservation := mentions(event, "extras") && event.Get("observation").Type == gjson.String
	return isAction || isObservation || strings.HasSuffix(eventKind(event), "Event")
}

// eventKind returns the kind of an event of version 1, and "" for one of version 0.
func eventKind(event gjson.Result) string {
	if !mentions(event, "kind") {
		return ""
	}
	return event.Get("kind").Str
}

// openHandsActions are how the value of "action" starts in the events that may open a conversation.
var openHandsActions = []string{
	"{", "null", `"system"`, `"message"`, `"change_agent_state"`, `"recall"`, `"edit"`, `"write"`, `"read"`, `"run`,
}

// isOpenHandsActionAt reports whether the object at index i, whose first key is "action", is an event.
// An edit may start with that key too, and must not be waited for, so the key's value is looked at first.
func (r *Reader) isOpenHandsActionAt(i int) bool {
	colon := r.pastSpace(r.pastSpace(i+1) + len(`"action"`))
	value := r.pastSpace(colon + 1)
	if !slices.ContainsFunc(openHandsActions, func(start string) bool { return r.w.Has(value, start) }) {
		return false
	}
	end, err := r.valueEnd(i)
	return err == nil && r.kindOfText(r.w.Text(i, end)) == envelope.OpenHands
}

// openHandsEvents returns the list of events that a record holds, if it has one.
func openHandsEvents(record gjson.Result) (events gjson.Result) {
	record.ForEach(func(key, list gjson.Result) bool {
		switch key.Str {
		case "history", "trajectory", "events", "items":
			first := list.Get("0")
			if first.IsArray() { // early evaluations pair each action with its observation
				first = first.Get("0")
			}
			if list.IsArray() && isOpenHandsEvent(first) {
				events = list
			}
		}
		return !events.Exists()
	})
	return events
}

func (d *openHands) decode(record gjson.Result) {
	if isOpenHandsEvent(record) {
		d.readEvent(record)
		return
	}
	events := openHandsEvents(record)
	if !events.Exists() {
		if !d.refuseForeign(record) {
			d.readEvent(record)
		}
		return
	}
	id := cmp.Or(record.Get("instance_id").String(), record.Get("conversation_id").Str)
	d.end()
	d.provenance = change.Provenance{Session: id, Model: record.Get("metadata.llm_config.model").Str}
	d.provenance.Model = cmp.Or(d.provenance.Model, record.Get("metadata.llm.model").Str)
	d.emit(Event{Type: RunStart, Text: id})
	d.eachInPlace(record, events, func(member gjson.Result) {
		for _, event := range member.Array() {
			d.readEvent(event)
		}
	})
	d.emit(Event{Type: RunEnd})
}

// end forgets the conversation, since the next one numbers its events afresh.
func (d *openHands) end() {
	d.emitted = idSet{}
	d.called = idSet{}
	clear(d.actions)
	clear(d.undoable)
}

func (d *openHands) readEvent(event gjson.Result) {
	id, sent := event.Get("id").String(), event.Get("timestamp")
	if !d.emitted.add(id, sent.Raw) {
		return
	}
	d.provenance.Time = timeOf(sent)
	switch eventKind(event) {
	case "":
		d.readEvent0(id, event)
	case "MessageEvent":
		if event.Get("source").Str == "agent" {
			d.emitMessage(plainText(event.Get("llm_message.content")))
		}
	case "ActionEvent":
		d.readAction(id, event)
	case "ObservationEvent":
		d.readObservation(event.Get("action_id").Str, event.Get("observation"))
	case "UserRejectObservation":
		d.emitResult(ToolResult{CallID: event.Get("action_id").Str, Failed: true})
	case "ConversationStateUpdateEvent":
		state := event.Get("value")
		d.provenance.Session = cmp.Or(d.provenance.Session, state.Get("id").Str)
		d.provenance.Model = cmp.Or(state.Get("agent.llm.model").Str, d.provenance.Model)
	}
}

// readAction gives a call the id of its event. The tool_call_id may be only a counter.
func (d *openHands) readAction(id string, event gjson.Result) {
	action := event.Get("action")
	call := ToolCall{ID: id, Name: event.Get("tool_name").Str}
	switch kind := action.Get("kind").Str; kind {
	case "": // the arguments were wrong, so nothing ran
		return
	case "FileEditorAction", "StrReplaceEditorAction", "PlanningFileEditorAction":
		d.called.add(id, "")
		call = textEditorCall(id, action.Get("command").Str, action)
	default:
		var arguments []field
		for key, value := range action.All() {
			if key.Str != "kind" {
				arguments = append(arguments, field{strings.Trim(key.Raw, `"`), value})
			}
		}
		call.Input = objectOf(arguments...)
		call.Elsewhere = kind == "MCPToolAction"
	}
	d.emitCall(call)
}

func (d *openHands) readObservation(id string, observation gjson.Result) {
	switch {
	case observation.Get("is_error").Bool() || isFailure(observation.Get("error")):
		d.emitResult(ToolResult{CallID: id, Failed: true})
	case strings.HasSuffix(observation.Get("kind").Str, "EditorObservation"):
		// OpenHands saves each event in a file of its own, so the action may be in another input.
		if isAlone := d.called.add(id, ""); isAlone {
			d.emitCall(textEditorCall(id, observation.Get("command").Str, observation))
		}
		d.emitOutcome(id, openHandsOutcome(observation))
	default:
		d.emitResult(ToolResult{CallID: id, BadExit: observation.Get("exit_code").Int() > 0})
	}
}

// openHandsOutcome reads the texts of an edit. Python reads CRLF as LF, so only a new file's is exact.
func openHandsOutcome(fields gjson.Result) editOutcome {
	outcome := editOutcome{before: fields.Get("old_content"), after: fields.Get("new_content")}
	if outcome.after.Type != gjson.String {
		return editOutcome{}
	}
	outcome.created = fields.Get("prev_exist").Type == gjson.False && jsonscan.Text(outcome.before) == ""
	outcome.normalized = !outcome.created
	return outcome
}

package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// This file reads the events of OpenHands 0: actions, and observations that name their cause.

// A pendingAction is one that edits a file.
type pendingAction struct {
	name      string // which its observation has too, unless it failed
	arguments gjson.Result
}

func (d *openHands) readEvent0(id string, event gjson.Result) {
	if observation := getRare(event, "observation").Str; observation != "" {
		d.readObservation0(event.Get("cause").String(), observation, event)
		return
	}
	name, arguments, metadata := event.Get("action").Str, event.Get("args"), event.Get("tool_call_metadata")
	if event.Get("source").Str != "agent" {
		return
	}
	d.provenance.Model = cmp.Or(metadata.Get("model_response.model").Str, d.provenance.Model)
	if name == "run_ipython" && metadata.Get("function_name").Str == textEditor {
		// The editor first ran as Python code, so its arguments are taken from the model's reply.
		d.startEdit(id, name, d.modelArguments(metadata))
		return
	}
	switch name {
	case "message":
		d.emitMessage(jsonscan.Text(arguments.Get("content")))
	case "edit":
		d.startEdit(id, name, arguments)
	case "write":
		d.actions[id] = pendingAction{name, arguments}
		d.emitCall(ToolCall{ID: id, Name: name, Input: arguments.Raw})
	case "run", "run_ipython", "read":
		d.emitCall(ToolCall{ID: id, Name: name, Input: arguments.Get("{command,code,path}").Raw})
	}
}

func (d *openHands) startEdit(id, name string, arguments gjson.Result) {
	d.called.add(id, "")
	d.actions[id] = pendingAction{name, arguments}
	d.emitCall(d.editCall(id, arguments))
}

// modelArguments returns the arguments of the call that an action came from.
func (d *openHands) modelArguments(metadata gjson.Result) gjson.Result {
	id := metadata.Get("tool_call_id").Str
	for _, call := range metadata.Get("model_response.choices.0.message.tool_calls").Array() {
		text := jsonscan.Text(call.Get("function.arguments"))
		if call.Get("id").Str == id && jsonscan.Check(text, d.Limits.Depth) == nil {
			return gjson.Parse(text)
		}
	}
	return gjson.Result{}
}

// editCall returns the call that does what the editor did. Early actions have no command, and
// then only the texts in the observation say what that was.
func (d *openHands) editCall(id string, arguments gjson.Result) ToolCall {
	command, path := arguments.Get("command").Str, arguments.Get("path")
	done := d.undoable[path.Str]
	switch {
	case command == "insert": // the editor ends the text with a newline even if it has one
		text := stringValue(jsonscan.Text(arguments.Get("new_str")) + "\n")
		arguments = gjson.Parse(objectOf(
			field{"path", path}, field{"insert_line", arguments.Get("insert_line")}, field{"new_str", text}))
	case command == "undo_edit" && len(done) > 0 && done[len(done)-1].Get("command").Str == "str_replace":
		last := done[len(done)-1]
		command = "str_replace"
		arguments = gjson.Parse(objectOf(
			field{"path", path}, field{"old_str", last.Get("new_str")}, field{"new_str", last.Get("old_str")}))
	}
	return textEditorCall(id, command, arguments)
}

func (d *openHands) readObservation0(id, name string, event gjson.Result) {
	// OpenHands saves each event in a file of its own, so the action may be in another input.
	if name == "edit" && d.called.add(id, "") {
		if arguments := d.modelArguments(event.Get("tool_call_metadata")); arguments.Exists() {
			d.startEdit(id, name, arguments)
		}
	}
	action, edits := d.actions[id]
	delete(d.actions, id)
	extras := event.Get("extras")
	if !edits {
		exitCode := cmp.Or(extras.Get("metadata.exit_code").Int(), extras.Get("exit_code").Int())
		d.emitResult(ToolResult{CallID: id, Failed: name == "error" || name == "user_rejected", BadExit: exitCode > 0})
		return
	}
	if name != action.name || saysEditorFailed(event) {
		d.emitResult(ToolResult{CallID: id, Failed: true})
		return
	}
	d.trackUndo(action.arguments)
	d.emitOutcome(id, action.outcome(extras))
}

func saysEditorFailed(observation gjson.Result) bool {
	const mark = "ERROR:"
	isError := func(path string) bool { return strings.HasPrefix(strings.TrimSpace(observation.Get(path).Str), mark) }
	return strings.Contains(observation.Raw, mark) && (isError("content") || isError("extras.formatted_output_and_error"))
}

func (d *openHands) trackUndo(arguments gjson.Result) {
	path := arguments.Get("path").Str
	done := d.undoable[path]
	switch arguments.Get("command").Str {
	case "view":
	case "undo_edit":
		d.undoable[path] = done[:max(len(done)-1, 0)]
	default: // a copy, so that the record can be freed
		d.undoable[path] = append(done, gjson.Parse(strings.Clone(arguments.Get("{command,old_str,new_str}").Raw)))
	}
}

// outcome returns the whole texts that an action and the extras of its observation record.
func (a pendingAction) outcome(extras gjson.Result) editOutcome {
	if a.name == "write" {
		coversFile := a.arguments.Get("start").Int() == 0 && a.arguments.Get("end").Int() == -1
		if !coversFile {
			return editOutcome{}
		}
		return editOutcome{after: stringValue(jsonscan.Text(a.arguments.Get("content")) + "\n")} // the runtime adds that
	}
	// Many versions fill old_content and new_content with the action's old_str and new_str.
	outcome := openHandsOutcome(extras)
	if a.arguments.Get("command").Str == "" {
		return outcome
	}
	if outcome.before.Str == a.arguments.Get("old_str").Str && outcome.after.Str == a.arguments.Get("new_str").Str {
		return editOutcome{}
	}
	return outcome
}

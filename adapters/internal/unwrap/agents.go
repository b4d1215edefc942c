package unwrap

import (
	"strings"

	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// This file holds what the decoders of several agents share.

// eachInPlace visits the members of an array in record. A session may fill a whole file, so
// the events of each member get the place of that member.
func (r *Reader) eachInPlace(record, array gjson.Result, visit func(gjson.Result)) {
	recordPos := r.pos
	offset := 0 // of r.pos in the record
	each(array, func(member gjson.Result) {
		if member.Index >= offset {
			r.pos = posAfter(r.pos, record.Raw[offset:member.Index])
			offset = member.Index
		}
		visit(member)
	})
	r.pos = recordPos
}

// emitMessage emits a text that is a whole message of the assistant.
func (r *Reader) emitMessage(text string) {
	if text != "" {
		r.emitText(text)
		r.endMessage()
	}
}

// An editOutcome is what a result records of a file that its call edited.
type editOutcome struct {
	path          string       // "" for the file that the call names
	before, after gjson.Result // each counts only if it is a string
	created       bool
	normalized    bool // see [change.FileText]
}

func (o *editOutcome) fileTexts() []change.FileText {
	var texts []change.FileText
	add := func(moment change.Moment, text gjson.Result) {
		if text.Type == gjson.String {
			texts = append(texts,
				change.FileText{Path: o.path, Moment: moment, Text: jsonscan.Text(text), Normalized: o.normalized})
		}
	}
	if o.created {
		texts = append(texts, change.FileText{Path: o.path, Moment: change.BeforeEdit, Missing: true})
	} else {
		add(change.BeforeEdit, o.before)
	}
	add(change.AfterEdit, o.after)
	return texts
}

// emitOutcome emits the result of a call that succeeded, and edited at most one file.
func (r *Reader) emitOutcome(callID string, outcome editOutcome) {
	result := ToolResult{CallID: callID, After: bytesOf(outcome.after)}
	if !outcome.created {
		result.Before = bytesOf(outcome.before)
	}
	if r.FileTexts {
		result.FileTexts = outcome.fileTexts()
	}
	r.emitResult(result)
}

// emitWholeRead emits the result of a call that read all of a file.
func (r *Reader) emitWholeRead(callID, path, text string) {
	read := change.FileText{Path: path, Moment: change.WhenRead, Text: text}
	r.emitResult(ToolResult{CallID: callID, FileTexts: []change.FileText{read}})
}

// badExitLine matches the line that Gemini CLI or Copilot CLI puts below the output of a command that failed.
var badExitLine = lazyRegexp(`(?m)^(Exit Code: |<.* with exit code )[1-9]`)

func reportsBadExit(output string) bool {
	const maxFooter = 200
	footer := output[max(len(output)-maxFooter, 0):]
	return badExitLine().MatchString(footer)
}

// bytesOf returns the text of a string, and nil for any other value.
func bytesOf(value gjson.Result) []byte {
	if value.Type != gjson.String {
		return nil
	}
	return append([]byte{}, jsonscan.Text(value)...)
}

// stringValue returns text as a JSON string.
func stringValue(text string) gjson.Result {
	var encoder jx.Encoder
	encoder.Str(text)
	return gjson.Result{Type: gjson.String, Str: text, Raw: encoder.String()}
}

// A field is a member of an object that is being written.
type field struct {
	key   string // needs no escaping
	value gjson.Result
}

// objectOf returns the JSON object with those of the fields whose values exist.
func objectOf(fields ...field) string {
	var members []string
	for _, f := range fields {
		if f.value.Exists() {
			members = append(members, `"`+f.key+`":`+f.value.Raw)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// textEditor is the name of Anthropic's editing tool, which OpenHands and Copilot CLI have taken over.
const textEditor = "str_replace_editor"

// textEditorArguments lists what each command of textEditor uses. The tool ignores the rest.
var textEditorArguments = map[string][]string{
	"create":      {"file_text"},
	"str_replace": {"old_str", "new_str"},
	"insert":      {"insert_line", "new_str"},
}

// textEditorCall returns a call of textEditor with those of the arguments that its command uses.
func textEditorCall(id, command string, arguments gjson.Result) ToolCall {
	fields := []field{{"command", stringValue(command)}, {"path", arguments.Get("path")}}
	for _, key := range textEditorArguments[command] {
		fields = append(fields, field{key, arguments.Get(key)})
	}
	return ToolCall{ID: id, Name: textEditor, Input: objectOf(fields...)}
}

// editNotPrinted returns the problem of an edit that a command made itself, and reports without its text.
func editNotPrinted(agent, what, savedIn string) *change.Problem {
	return change.Problemf(change.Malformed, "%s has edited %s itself, and this output does not hold the new text; "+
		"to replay that, give the session that it saved under %s", agent, what, savedIn)
}

// outputCutOff returns the problem of a command's output that lacks its final record.
func outputCutOff(agent, final string) *change.Problem {
	return change.Problemf(change.Truncated,
		"the output ends without its %s record, so %s was stopped or is still running; run it again", final, agent)
}

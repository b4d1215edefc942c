package unwrap

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// openCode reads what `opencode export` prints. Parts of the type "patch", and the diffs in
// summaries, repeat what the tools did, and are not read for edits.
type openCode struct {
	*Reader
	emitted  idSet                    // parts
	reverted bool                     // the user has undone the messages from here on
	turns    map[string]*openCodeTurn // nil unless file texts are wanted
}

func newOpenCode(r *Reader) decoder { return &openCode{Reader: r} }

func isOpenCode(record gjson.Result) bool {
	if !mentions(record, "messages") || !mentions(record, "info") {
		return false
	}
	return has(record, "info.directory") && has(record, "info.id") || has(record, "messages.0.info.role")
}

func (d *openCode) decode(record gjson.Result) {
	session := record.Get("info")
	d.provenance = change.Provenance{Session: session.Get("id").Str}
	d.reverted = false
	d.emitFolder(folderText(session.Get("directory")))
	// A revert names the message, or the part of one, that it went back to.
	firstReverted := cmp.Or(session.Get("revert.partID").Str, session.Get("revert.messageID").Str)
	messages := record.Get("messages")
	if d.FileTexts {
		d.turns = openCodeTurns(messages)
	}
	d.eachInPlace(record, messages, func(message gjson.Result) { d.readMessage(message, firstReverted) })
}

func (*openCode) end() {}

func (d *openCode) readMessage(message gjson.Result, firstReverted string) {
	trackRevert := func(item gjson.Result) {
		d.reverted = d.reverted || firstReverted != "" && item.Get("id").Str == firstReverted
	}
	info := message.Get("info")
	trackRevert(info)
	if d.FileTexts {
		d.emitTurnTexts(d.turns[info.Get("id").Str], change.BeforeEdit)
		if turn := d.turns[info.Get("parentID").Str]; turn != nil && turn.lastAnswer == info.Get("id").Str {
			defer d.emitTurnTexts(turn, change.AfterEdit)
		}
	}
	// A summary retells the conversation when that has grown too long.
	if info.Get("role").Str != "assistant" || info.Get("summary").Type == gjson.True {
		return
	}
	d.emitFolder(folderText(info.Get("path.cwd")))
	d.provenance.Model = info.Get("modelID").Str
	created := timeOf(info.Get("time.created"))
	brokeOff := isSet(info.Get("error"))
	each(message.Get("parts"), func(part gjson.Result) {
		trackRevert(part)
		d.provenance.Time = created
		switch partType := part.Get("type").Str; partType {
		case "text":
			text := jsonscan.Text(part.Get("text"))
			if !brokeOff && !d.reverted && d.emitted.add(part.Get("id").Str, text) {
				d.emitMessage(text)
			}
		case "tool":
			d.readTool(part)
		case "step-start", "step-finish", "patch", "snapshot", "file", "agent", "subtask", "retry", "reasoning":
		default:
			d.passUnknown("part", partType, part)
		}
	})
}

func (d *openCode) readTool(part gjson.Result) {
	state := part.Get("state")
	input := state.Get("input")
	call := ToolCall{ID: part.Get("callID").Str, Name: part.Get("tool").Str, Input: input.Raw}
	status := state.Get("status").Str
	// Some providers use one call id many times, so the part's own id tells a repeat.
	if !d.emitted.add(part.Get("id").Str, status) {
		return
	}
	if call.Name == "patch" { // its earlier name
		call.Name = "apply_patch"
	}
	if call.Name == "write" && has(input, "filePath") { // it ignores any other argument, even one such as "append"
		call.Input = objectOf(field{"filePath", input.Get("filePath")}, field{"content", input.Get("content")})
	}
	d.provenance.Time = cmp.Or(timeOf(state.Get("time.end")), d.provenance.Time)
	d.emitCall(call)
	switch {
	case status != "completed" || d.reverted || call.Name == "invalid": // that stands in for a call with bad arguments
		d.emitResult(ToolResult{CallID: call.ID, Failed: true})
	case call.Name == "edit":
		diff := state.Get("metadata.filediff")
		outcome := editOutcome{before: diff.Get("before"), after: diff.Get("after")}
		if input.Get("oldString").Str == "" { // the tool then writes the file without reading it
			outcome.before = gjson.Result{}
		}
		d.emitOutcome(call.ID, outcome)
	case call.Name == "write":
		d.emitOutcome(call.ID, editOutcome{created: state.Get("metadata.exists").Type == gjson.False})
	case call.Name == "apply_patch" && d.FileTexts:
		d.emitResult(ToolResult{CallID: call.ID, FileTexts: patchedTexts(state.Get("metadata.files"))})
	default:
		d.emitResult(ToolResult{CallID: call.ID, BadExit: call.Name == "bash" && state.Get("metadata.exit").Int() != 0})
	}
}

// patchedTexts returns the texts that some versions record for each file of a patch.
func patchedTexts(files gjson.Result) []change.FileText {
	var texts []change.FileText
	each(files, func(file gjson.Result) {
		path := folderText(file.Get("filePath"))
		if path == "" {
			return
		}
		before := editOutcome{path: path, before: file.Get("before"), created: typeIs(file, "add")}
		texts = append(texts, before.fileTexts()...)
		if !typeIs(file, "delete") {
			after := editOutcome{path: cmp.Or(folderText(file.Get("movePath")), path), after: file.Get("after")}
			texts = append(texts, after.fileTexts()...)
		}
	})
	return texts
}

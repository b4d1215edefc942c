package unwrap

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/change"
)

// codex reads Codex's rollout files. A failed call also has the status "completed", so
// Codex's record of the patch decides, or else the call's output.
//
// A script may apply any number of patches, catch their failures, and fail after them.
// Each gets a record with an id of its own, and those records are read in place of the script.
type codex struct {
	*Reader
	emitted        idSet           // calls and records of patches, which a resumed session may hold twice
	openPatches    map[string]bool // by id, whether each call that holds a patch and has had no result is a script
	latestPatch    string          // the id of the latest of them, or ""
	script         ToolCall        // the latest call that may apply patches under other ids; Input is its whole item
	isEarly        bool            // see isEarlyHeader
	recordsPatches bool            // this rollout has a record of each patch that was applied
}

// scriptPatch is how a script calls the patch tool.
const scriptPatch = "tools.apply_patch"

func newCodex(r *Reader) decoder { return &codex{Reader: r, openPatches: map[string]bool{}} }

func isCodex(record gjson.Result) bool {
	if typeIs(record, "session_meta", "response_item", "event_msg", "turn_context", "compacted") {
		return strings.Contains(record.Raw, `"payload"`)
	}
	return isEarlyHeader(record) || firstKey(record) == "record_type" && record.Get("record_type").Str == "state"
}

// isEarlyHeader recognises the first line of a rollout from before late 2025, whose items have no wrapper.
func isEarlyHeader(record gjson.Result) bool {
	isHeader := firstKey(record) == "id" && has(record, "timestamp") && has(record, "instructions")
	return isHeader && !has(record, "type", "role", "messages", "output")
}

// earlyFolder finds the working folder in the first message of such a rollout.
var earlyFolder = lazyRegexp(`^<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)`)

func (d *codex) readEarlyRecord(record gjson.Result) {
	switch {
	case isEarlyHeader(record):
		d.provenance.Session = record.Get("id").Str
		d.provenance.Time = timeOf(record.Get("timestamp")) // its items have no time of their own
	case record.Get("role").Str == "user":
		if match := earlyFolder().FindStringSubmatch(plainText(record.Get("content"))); match != nil {
			d.emitFolder(match[1])
		}
	case has(record, "type"):
		d.readResponseItem(record)
	}
}

func (d *codex) decode(record gjson.Result) {
	payload := record.Get("payload")
	isCodexOwn := isCodex(record)
	if isCodexOwn {
		d.isEarly = !payload.Exists()
	}
	if d.isEarly {
		d.readEarlyRecord(record)
		return
	}
	if !isCodexOwn && d.refuseForeign(record) {
		return
	}
	d.provenance.Time = timeOf(record.Get("timestamp"))
	switch record.Get("type").Str {
	case "session_meta":
		d.provenance.Session = payload.Get("id").Str
		d.emitFolder(folderText(payload.Get("cwd")))
	case "turn_context":
		d.provenance.Model = payload.Get("model").Str
		d.emitFolder(folderText(payload.Get("cwd")))
	case "event_msg":
		d.readEvent(payload)
	case "response_item":
		d.readResponseItem(payload)
	}
}

func (d *codex) readEvent(event gjson.Result) {
	switch event.Get("type").Str {
	case "patch_apply_end":
		d.readPatchRecord(event.Get("call_id").Str, event.Get("success").Bool(), event.Get("changes"))
	case "item_completed":
		item := event.Get("item")
		// The versions that record no FileChange do record plans.
		d.recordsPatches = d.recordsPatches || !typeIs(item, "Plan")
		if typeIs(item, "FileChange") {
			applied := strings.EqualFold(item.Get("status").Str, "completed")
			d.readPatchRecord(item.Get("id").Str, applied, item.Get("changes"))
		}
	}
}

func (d *codex) readPatchRecord(id string, applied bool, changes gjson.Result) {
	edits, understood := codexEdits(changes)
	var before, after []change.FileText
	if d.FileTexts {
		before, after = codexTexts(edits)
	}
	if _, isOpen := d.openPatches[id]; isOpen {
		d.closeCall(ToolResult{CallID: id, Failed: !applied, FileTexts: slices.Concat(before, after)})
		return
	}
	if isNew := d.emitted.add(id, ""); !isNew {
		return
	}
	if !understood && applied && d.latestPatch == "" && changes.Exists() {
		d.emitProblem(change.Problemf(change.Malformed,
			"Codex applied a patch here, but its record cannot be read; mend or remove the line"))
		return
	}
	d.recordsPatches = true
	if d.latestPatch != "" {
		d.closeCall(ToolResult{CallID: d.latestPatch, Failed: !applied, Itemized: understood})
	}
	if applied && understood {
		sortAsIn(d.script.Input, edits)
		d.provenance.CallID = d.script.ID
		d.emitFileTexts(before...)
		d.emit(Event{Type: FileEdits, FileEdits: edits})
		d.emitFileTexts(after...)
		d.provenance.CallID = ""
	}
}

func (d *codex) readResponseItem(item gjson.Result) {
	id := item.Get("call_id").Str
	itemType := item.Get("type").Str
	if isCallOutput(itemType) {
		d.closeCall(ToolResult{CallID: id, Failed: d.patchFailed(id, item)})
		return
	}
	if itemType == "agent_message" { // what another agent has sent to this one
		return
	}
	if itemType == "message" {
		d.readItem(item)
		d.endMessage()
		return
	}
	if isNew := d.emitted.add(id, ""); !isNew {
		return
	}
	isScript := strings.Contains(item.Raw, scriptPatch)
	holdsPatch := d.Edits.HoldsPatch(item.Raw)
	if holdsPatch {
		d.openPatches[id] = isScript
		d.latestPatch = id
	}
	if holdsPatch || isScript {
		d.script = ToolCall{ID: id, Input: item.Raw}
	}
	d.readItem(item)
}

// patchFailed reports whether a call that has now had its output holds a patch that was not applied.
func (d *codex) patchFailed(id string, output gjson.Result) bool {
	isScript, isOpen := d.openPatches[id]
	if !isOpen {
		return false
	}
	if d.recordsPatches && isScript {
		return true // a record would have closed the call
	}
	return !saysPatchApplied(plainText(output.Get("output")))
}

func (d *codex) closeCall(result ToolResult) {
	delete(d.openPatches, result.CallID)
	if result.CallID == d.latestPatch {
		d.latestPatch = ""
	}
	d.emitResult(result)
}

func (*codex) end() {}

// exitCode matches what stands before the number in `Exit code: 1`, `exited with code 1` and `"exit_code":1`.
const exitCode = `exit(ed with)?[ _]code"?:? *`

var (
	patchSuccess = lazyRegexp(`(?i)^\s*(success|done)|script completed|` + exitCode + `0`)
	patchFailure = lazyRegexp(`(?i)verification failed|patch rejected|invalid patch|failed to |` +
		`script failed|script error|aborted|` + exitCode + `[1-9]`)
)

// saysPatchApplied reports whether the output that Codex recorded for a patch tells of success.
func saysPatchApplied(output string) bool {
	if strings.Contains(output, "Success. Updated the following files") {
		return true
	}
	return patchSuccess().MatchString(output) && !patchFailure().MatchString(output)
}

package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"
)

// codex reads Codex's rollout files. A failed call also has the status
// "completed", so patch_apply_end or the call's output decides.
type codex struct {
	*Reader
	emitted     idSet           // calls, which a resumed session may hold twice
	openPatches map[string]bool // the ids of the calls that hold a patch and have had no result
	latestPatch string          // the latest of them, or ""
}

func newCodex(r *Reader) decoder { return &codex{Reader: r, openPatches: map[string]bool{}} }

func isCodex(record gjson.Result) bool {
	return typeIs(record, "session_meta", "response_item", "event_msg", "turn_context", "compacted") &&
		strings.Contains(record.Raw, `"payload"`)
}

func (d *codex) decode(record gjson.Result) {
	payload := record.Get("payload")
	switch record.Get("type").Str {
	case "session_meta":
		d.provenance.Session = payload.Get("id").Str
		d.emitFolder(folderText(payload.Get("cwd")))
	case "turn_context":
		d.provenance.Model = payload.Get("model").Str
		d.emitFolder(folderText(payload.Get("cwd")))
	case "event_msg":
		if typeIs(payload, "patch_apply_end") {
			d.readPatchEnd(payload)
		}
	case "response_item":
		d.provenance.Time = timeOf(record.Get("timestamp"))
		d.readResponseItem(payload)
	}
}

func (d *codex) readPatchEnd(event gjson.Result) {
	id := event.Get("call_id").Str
	if !d.openPatches[id] { // a patch that a script applies gets an id of its own
		id = d.latestPatch
	}
	d.closeCall(id, !event.Get("success").Bool())
}

func (d *codex) readResponseItem(item gjson.Result) {
	id := item.Get("call_id").Str
	itemType := item.Get("type").Str
	if isCallOutput(itemType) {
		failed := d.openPatches[id] && !saysPatchApplied(plainText(item.Get("output")))
		d.closeCall(id, failed)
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
	if d.Edits.HoldsPatch(item.Raw) {
		d.openPatches[id] = true
		d.latestPatch = id
	}
	d.readItem(item)
}

func (d *codex) closeCall(id string, failed bool) {
	delete(d.openPatches, id)
	if id == d.latestPatch {
		d.latestPatch = ""
	}
	d.emitResult(ToolResult{CallID: id, Failed: failed})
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

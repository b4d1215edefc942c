package unwrap

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// claudeCode reads Claude Code's saved sessions and the output of claude -p, in
// file order. Partial messages repeat the text, and are passed over. So is the
// closing result, unless it stands alone, as with --output-format json.
type claudeCode struct {
	*Reader
	locator       jsonscan.Locator
	line          claudeLine   // the line being read, which locator fills
	folder        gjson.Result // the latest that a line gave
	emittedFolder string
	messageID     string
	cutReason     string            // of the latest message
	emitted       idSet             // texts and calls, which a resumed session may hold twice
	wholeReads    map[string]string // the paths of the Reads that ask for a whole file and have no result yet, by id

	isStream    bool // it began as stream-json does
	needsResult bool // the stream's closing result has not come
	hasMessages bool // the assistant has spoken since the last result
}

const snapshotLine = "file-history-snapshot"

func newClaudeCode(r *Reader) decoder {
	d := &claudeCode{Reader: r, wholeReads: map[string]string{}}
	d.locator = jsonscan.Locator{Members: d.line.members(r.FileTexts), MaxDepth: r.Limits.Depth}
	return d
}

func isClaudeCode(record gjson.Result) bool {
	if has(record, "type") && has(record, "parentUuid", "sessionId", "session_id", "leafUuid") {
		return true
	}
	isMessage := typeIs(record, "user", "assistant") && has(record, "message.content")
	return isMessage || typeIs(record, snapshotLine)
}

func (d *claudeCode) decode(record gjson.Result) {
	text := []byte(record.Raw)
	lineType, err := d.locate(text)
	if err != nil {
		d.emitProblem(tooDeepToLocate())
		return
	}
	d.readLocated(lineType, text)
}

// tooDeepToLocate is for a valid record that a locator fails on: the depth limit is beyond what that can do.
func tooDeepToLocate() *change.Problem {
	return change.Problemf(change.Malformed, "this record is nested too deep to be read; mend or remove the line")
}

func (d *claudeCode) decodeLine(text []byte) bool {
	lineType, err := d.locate(text)
	if err != nil {
		return false
	}
	inSession := lineType != "" && d.line.session != nil
	if !inSession && !holdsMessage(lineType) && lineType != snapshotLine {
		return false
	}
	d.readLocated(lineType, text)
	return true
}

func holdsMessage(lineType string) bool {
	return lineType == "assistant" || lineType == "user" || lineType == "progress"
}

// locate validates text, and fills d.line from it.
func (d *claudeCode) locate(text []byte) (lineType string, err error) {
	d.line = claudeLine{blocks: d.line.blocks[:0]}
	err = d.locator.Locate(text)
	return string(d.line.kind.Text()), err
}

// readLocated emits the events of the text that locate was last given.
func (d *claudeCode) readLocated(lineType string, text []byte) {
	if lineType == "progress" && !bytes.HasPrefix(d.line.subagent, []byte("{")) {
		return
	}
	d.trackFolder(lineType)
	switch lineType {
	case "system":
		if string(d.line.subtype.Text()) == "init" {
			d.startStream()
		}
	case "assistant":
		d.needsResult = d.isStream
		d.hasMessages = true
		d.printed = d.isStream && d.line.parentCall.Text() == nil // a subagent speaks to its parent only
		d.readAssistant(text)
	case "user":
		d.readResults()
	case "attachment":
		d.readAttachment()
	case "progress":
		inner := d.line.subagent
		if innerType, err := d.locate(inner); err == nil && holdsMessage(innerType) {
			d.readLocated(innerType, inner)
		}
	case "result":
		d.readClosingResult(gjson.ParseBytes(text))
	}
}

func (d *claudeCode) startStream() {
	if d.needsResult && d.hasMessages { // the run before this one was killed
		d.emitProblem(resultMissing())
	}
	d.isStream = true
	d.needsResult = true
	d.hasMessages = false
}

func (d *claudeCode) readClosingResult(result gjson.Result) {
	standsAlone := !d.hasMessages
	d.needsResult = false
	d.hasMessages = false
	subtype := result.Get("subtype").Str
	if result.Get("is_error").Bool() || strings.HasPrefix(subtype, "error") {
		d.emitProblem(providerError(cmp.Or(result.Get("result").Str, subtype)))
		return
	}
	if standsAlone {
		d.endMessage()
		d.trackProvenance()
		d.provenance.Model = firstKey(result.Get("modelUsage"))
		d.printed = true
		d.emitText(cmp.Or(jsonscan.Text(result.Get("result")), result.Get("structured_output").Raw))
	}
	if reason := result.Get("stop_reason").Str; isClaudeCut(reason) {
		d.cutReason = reason
	}
	d.end()
}

func resultMissing() *change.Problem {
	return change.Problemf(change.Truncated,
		`Claude Code's output stops before its "result" line, so edits may be missing; run it again`)
}

// isClaudeCut is false for an unknown reason, unlike in a provider's stream: a proxy may have passed on another's.
func isClaudeCut(stopReason string) bool {
	return stopReason == "max_tokens" || stopReason == "refusal" || stopReason == "model_context_window_exceeded"
}

// trackFolder emits the first working folder at once. A later one waits for the assistant's
// next line, so as not to break a message in two.
func (d *claudeCode) trackFolder(lineType string) {
	if d.line.folder != nil && string(d.line.folder) != d.folder.Raw {
		d.folder = d.line.folder.Value()
	}
	folder := folderText(d.folder)
	if folder == "" || folder == d.emittedFolder {
		return
	}
	if d.emittedFolder == "" || lineType == "assistant" {
		d.emittedFolder = folder
		d.emitFolder(folder)
	}
}

// readAssistant reads a line of the assistant. One message may take several lines, which share its id.
func (d *claudeCode) readAssistant(text []byte) {
	line := &d.line
	if line.text == nil && len(line.blocks) == 0 && line.stopReason == nil {
		return
	}
	if id := line.messageID.Text(); string(id) != d.messageID || len(id) == 0 {
		d.endMessage()
		d.messageID = string(id)
	}
	d.trackProvenance()
	first := len(d.queue)
	d.readLocatedContent(text, line.text, line.blocks)
	d.dropDuplicates(first)
	d.trackReads(d.queue[first:])
	d.cutReason = ""
	if reason := line.stopReason.Text(); isClaudeCut(string(reason)) {
		d.cutReason = string(reason)
	}
}

func (d *claudeCode) trackProvenance() {
	d.provenance.Time = parseTime(string(d.line.time.Text()))
	// These seldom change, and comparing them saves a copy for each line.
	if model := d.line.model.Text(); string(model) != d.provenance.Model {
		d.provenance.Model = string(model)
	}
	if session := d.line.session.Text(); session != nil && string(session) != d.provenance.Session {
		d.provenance.Session = string(session)
	}
}

// dropDuplicates removes the texts and calls in d.queue[first:] that an earlier line has given.
func (d *claudeCode) dropDuplicates(first int) {
	kept := d.queue[:first]
	for _, event := range d.queue[first:] {
		isNew := true
		switch event.Type {
		case Call:
			if identifies(event.Call.ID) {
				isNew = d.emitted.add(event.Call.ID, "")
			} else {
				isNew = d.emitted.add(string(d.line.uuid.Text()), event.Call.Input)
			}
		case Text:
			isNew = d.emitted.add(cmp.Or(d.messageID, string(d.line.uuid.Text())), event.Text)
		}
		if isNew {
			kept = append(kept, event)
		}
	}
	d.queue = kept
}

func (d *claudeCode) readResults() {
	for i := range d.line.blocks {
		if block := &d.line.blocks[i]; string(block.kind.Text()) == "tool_result" {
			result := ToolResult{
				CallID:  string(block.callID.Text()),
				Failed:  block.failed.Value().Bool(),
				Input:   d.line.outcome.alteredInput(),
				Matched: d.line.outcome.matchedWithQuotes(),
				Before:  d.line.outcome.before,
			}
			if d.FileTexts {
				result.FileTexts = d.resultTexts(result.CallID, block)
			}
			d.emitResult(result)
		}
	}
}

// end refuses a cut only in the last message: Claude Code went on after the others.
func (d *claudeCode) end() {
	if d.cutReason != "" {
		d.emitProblem(stoppedEarly(d.cutReason))
	} else if d.needsResult {
		d.emitProblem(resultMissing())
	}
	d.cutReason = ""
	d.needsResult = false
	d.endMessage()
}

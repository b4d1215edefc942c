package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// geminiJSON reads what `gemini --output-format json` prints: the answer, and counts of the calls.
type geminiJSON struct{ *Reader }

func newGeminiJSON(r *Reader) decoder { return geminiJSON{r} }

func isGeminiJSON(record gjson.Result) bool {
	if !mentions(record, "session_id") && !mentions(record, "stats") {
		return false
	}
	var hasOutcome bool
	for key := range record.KeysRaw() { // a Get would decode the answer, which is most of the record
		if key == "type" || key == "custom_id" || key == "role" {
			return false
		}
		hasOutcome = hasOutcome || key == "response" || key == "error"
	}
	return hasOutcome && has(record, "session_id", "stats.models")
}

func (d geminiJSON) decode(record gjson.Result) {
	var session, response, stats, failure gjson.Result
	pick(record, wanted{"session_id", &session}, wanted{"response", &response}, wanted{"stats", &stats},
		wanted{"error", &failure})
	if isSet(response) && response.Type != gjson.String { // some other program's log
		d.emitProblem(unknownKind())
		return
	}
	d.provenance.Session = session.Str
	d.provenance.Model = ""
	if models := stats.Get("models"); len(models.Map()) == 1 { // of several, any may have answered
		d.provenance.Model = firstKey(models)
	}
	d.emitMessage(jsonscan.Text(response))
	calls := stats.Get("tools.byName")
	if calls.Get("replace.success").Int() > 0 || calls.Get("write_file.success").Int() > 0 {
		d.emitProblem(editNotPrinted("Gemini CLI", "files", "~/.gemini/tmp"))
	}
	if isFailure(failure) {
		d.emitProblem(providerError(errorText(failure)))
	}
}

func (geminiJSON) end() {}

// geminiStream reads what `gemini --output-format stream-json` prints.
type geminiStream struct {
	*Reader
	running   bool   // the result record is still to come
	lastError string // of this run; a warning is none

	// The deltas of a message are joined, since only the whole shows whether it holds a diff.
	joiner  jsonscan.Joiner
	text    strings.Builder
	textPos change.Pos
}

func newGeminiStream(r *Reader) decoder {
	r.printed = true
	return &geminiStream{Reader: r}
}

func isGeminiStream(record gjson.Result) bool {
	switch record.Get("type").Str {
	case "init":
		return has(record, "session_id")
	case "tool_use", "tool_result":
		return has(record, "tool_id")
	case "message":
		return record.Get("delta").IsBool() && has(record, "role")
	}
	return false
}

func (d *geminiStream) decode(record gjson.Result) {
	d.provenance.Time = timeOf(record.Get("timestamp"))
	switch record.Get("type").Str {
	case "init":
		d.end()
		d.provenance.Session = record.Get("session_id").Str
		d.provenance.Model = record.Get("model").Str
	case "message":
		if record.Get("role").Str == "assistant" {
			d.addDelta(record.Get("content"))
		}
	case "tool_use":
		d.finishMessage()
		d.emitCall(ToolCall{
			ID: record.Get("tool_id").Str, Name: record.Get("tool_name").Str, Input: record.Get("parameters").Raw,
		})
	case "tool_result":
		d.emitResult(ToolResult{CallID: record.Get("tool_id").Str, Failed: record.Get("status").Str != "success"})
	case "error":
		if record.Get("severity").Str != "warning" {
			d.lastError = errorText(record)
		}
	case "result":
		d.readResult(record)
		return
	default:
		if !d.refuseForeign(record) {
			d.passUnknown("record", record.Get("type").Str, record)
		}
		return
	}
	d.running = true
}

func (d *geminiStream) addDelta(delta gjson.Result) {
	if d.text.Len() == 0 {
		d.textPos = d.pos
	}
	d.text.WriteString(d.joiner.Text(delta))
	if d.text.Len() > d.Limits.Block { // the message goes on, but is not held in memory
		d.emitJoined()
	}
}

func (d *geminiStream) emitJoined() {
	if d.text.Len() > 0 {
		d.emit(Event{Type: Text, Pos: d.textPos, Text: d.text.String()})
		d.text.Reset()
	}
}

func (d *geminiStream) finishMessage() {
	d.emitJoined()
	d.endMessage()
}

func (d *geminiStream) readResult(record gjson.Result) {
	if status := record.Get("status").Str; status != "success" {
		d.lastError = cmp.Or(errorText(record.Get("error")), d.lastError, "the run failed")
	}
	d.running = false
	d.end()
}

func (d *geminiStream) end() {
	d.finishMessage()
	switch {
	case d.lastError != "":
		d.emitProblem(providerError(d.lastError))
	case d.running:
		d.emitProblem(outputCutOff("Gemini CLI", "result"))
	}
	d.running = false
	d.lastError = ""
}

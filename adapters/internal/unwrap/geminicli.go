package unwrap

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// geminiCLI reads Gemini CLI's saved sessions. An older one is one document with a list of messages.
// A newer one has a header and then a message a line, which is written again whenever it changes.
//
// A "$rewindTo" line is passed over: it shortens the conversation, and does not say that files were restored.
type geminiCLI struct {
	*Reader
	emitted     idSet  // texts and calls
	answered    idSet  // calls whose result has been emitted
	projectHash string // of the working folder, until that has been found
}

func newGeminiCLI(r *Reader) decoder { return &geminiCLI{Reader: r} }

func isGeminiCLI(record gjson.Result) bool {
	if hasGeminiHeader(record) {
		return true
	}
	return mentions(record, "gemini") && (typeIs(record, "gemini") || has(record, `messages.#(type=="gemini")`))
}

func hasGeminiHeader(record gjson.Result) bool {
	return mentions(record, "projectHash") && has(record, "projectHash") && has(record, "sessionId")
}

func (d *geminiCLI) decode(record gjson.Result) {
	switch {
	case hasGeminiHeader(record):
		d.readSession(record, record)
	case typeIs(record, "user", "gemini", "info", "warning", "error") && has(record, "content", "toolCalls"):
		d.findFolder(record)
		d.readMessage(record)
	case has(record, "$set"):
		d.readSession(record, record.Get("$set"))
	case d.refuseForeign(record):
	case has(record, "toolCalls"): // a fork of Gemini CLI may have its own type of message
		d.readMessage(record)
	default:
		d.readSession(record, record)
	}
}

// readSession reads the facts and messages of a session, which is record or a member of it.
func (d *geminiCLI) readSession(record, session gjson.Result) {
	d.provenance.Session = cmp.Or(session.Get("sessionId").Str, d.provenance.Session)
	if d.FileTexts {
		d.projectHash = cmp.Or(session.Get("projectHash").Str, d.projectHash)
	}
	messages := session.Get("messages")
	if d.projectHash != "" {
		each(messages, d.findFolder)
	}
	d.eachInPlace(record, messages, d.readMessage)
}

func (*geminiCLI) end() {}

func (d *geminiCLI) readMessage(message gjson.Result) {
	if typeIs(message, "user", "info", "warning", "error") {
		return
	}
	var model, timestamp, content, calls gjson.Result
	pick(message, wanted{"model", &model}, wanted{"timestamp", &timestamp}, wanted{"content", &content},
		wanted{"toolCalls", &calls})
	d.provenance.Model = cmp.Or(model.Str, d.provenance.Model)
	sent := timeOf(timestamp)
	d.provenance.Time = sent
	if text := spokenParts(content); d.emitted.add(message.Get("id").Str, text) {
		d.emitMessage(text)
	}
	each(calls, func(call gjson.Result) { d.readCall(call, sent) })
}

// spokenParts joins the text of a string, a part or a list of parts, but not that of thoughts.
func spokenParts(content gjson.Result) string {
	if content.Type == gjson.String {
		return jsonscan.Text(content)
	}
	var text strings.Builder
	for _, part := range content.Array() {
		if !part.Get("thought").Bool() {
			text.WriteString(jsonscan.Text(part.Get("text")))
		}
	}
	return text.String()
}

func (d *geminiCLI) readCall(call gjson.Result, sent time.Time) {
	var arguments, state, timestamp, result, display gjson.Result
	pick(call, wanted{"args", &arguments}, wanted{"status", &state}, wanted{"timestamp", &timestamp},
		wanted{"result", &result}, wanted{"resultDisplay", &display})
	d.provenance.Time = cmp.Or(timeOf(timestamp), sent)
	id, name := call.Get("id").Str, call.Get("name").Str
	if d.emitted.add(id, "") {
		d.emitCall(ToolCall{ID: id, Name: name, Input: arguments.Raw})
	}
	status := state.Str
	isOver := status == "success" || status == "error" || status == "cancelled"
	if !isOver || !d.answered.add(id, "") {
		return
	}
	response := result.Get("0.functionResponse.response")
	switch {
	case status != "success" || mentions(response, "error") && isFailure(response.Get("error")):
		d.emitResult(ToolResult{CallID: id, Failed: true})
	case name == "write_file" || name == "replace":
		d.emitOutcome(id, geminiOutcome(name, display, response))
	case name == "read_file" && d.FileTexts && isWholeGeminiRead(call, response.Get("output")):
		d.emitWholeRead(id, geminiPath(arguments), jsonscan.Text(response.Get("output")))
	case name == "run_shell_command":
		d.emitResult(ToolResult{CallID: id, BadExit: reportsBadExit(response.Get("output").Str)})
	default:
		d.emitResult(ToolResult{CallID: id})
	}
}

func geminiPath(arguments gjson.Result) string {
	return cmp.Or(folderText(arguments.Get("file_path")), folderText(arguments.Get("absolute_path")))
}

func geminiOutcome(tool string, display, response gjson.Result) editOutcome {
	outcome := editOutcome{before: display.Get("originalContent"), after: display.Get("newContent")}
	outcome.path = getRare(display, "filePath").Str // absolute, while the call's may be relative to no recorded folder
	output := response.Get("output").Str
	saysCreated := strings.HasPrefix(output, "Successfully created") || strings.HasPrefix(output, "Created new file")
	outcome.created = saysCreated || getRare(display, "isNewFile").Bool()
	// The texts are recorded before the tool restores a file's CRLF, or gives CRLF to a new file on Windows.
	firstLine, _, _ := strings.Cut(output, "\n")
	onWindows := strings.Contains(firstLine, `:\`)
	mayHaveHadCRLF := tool == "replace" && !outcome.created || strings.Contains(outcome.before.Str, "\r\n")
	outcome.normalized = onWindows || mayHaveHadCRLF
	return outcome
}

// geminiNotices show that the output of read_file is more or less than the file's text.
var geminiNotices = []string{
	"IMPORTANT: The file content has been truncated", "[File content truncated", "... [truncated]",
	"<tool_output_masked>", "Output too large", "Tool output was too large", "For full output see",
	"Newly Discovered Project Context", "<hook_context>", "Binary content ", "Cannot display content of",
}

func isWholeGeminiRead(call, output gjson.Result) bool {
	// The display is empty for a whole text, and otherwise says what was read.
	display := call.Get("resultDisplay")
	if output.Type != gjson.String || display.Exists() && display.Raw != `""` {
		return false
	}
	for _, notice := range geminiNotices {
		if strings.Contains(output.Str, notice) {
			return false
		}
	}
	return !has(call.Get("args"), "offset", "limit", "start_line", "end_line")
}

// maxGeminiPath is how much of a text is searched for the working folder.
const maxGeminiPath = 1024

// absolutePath matches from the start of an absolute path to the end of its line.
var absolutePath = lazyRegexp(`(?m)(?:^| )((?:/|[A-Za-z]:\\).*)`)

// findFolder looks for the working folder, which a session records only by its SHA-256, above the absolute
// paths in a message. It serves to say where recorded texts belong, so it runs only if those are wanted.
func (d *geminiCLI) findFolder(message gjson.Result) {
	if d.projectHash == "" {
		return
	}
	texts := []string{message.Get("content.0.text").Str} // the first message lists the workspace
	each(message.Get("toolCalls"), func(call gjson.Result) {
		texts = append(texts, geminiPath(call.Get("args")), call.Get("resultDisplay.filePath").Str,
			call.Get("result.0.functionResponse.response.output").Str)
	})
	for _, text := range texts {
		for _, match := range absolutePath().FindAllStringSubmatch(text[:min(len(text), maxGeminiPath)], -1) {
			if folder := folderWithHash(match[1], d.projectHash); folder != "" {
				d.projectHash = ""
				d.emitFolder(folder)
				return
			}
		}
	}
}

// folderWithHash returns path, or the folder above it, that has the given SHA-256. It returns "" if none has.
func folderWithHash(path, hash string) string {
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], `/\`) {
		if sum := sha256.Sum256([]byte(path[:end])); hex.EncodeToString(sum[:]) == hash {
			return path[:end]
		}
	}
	return ""
}

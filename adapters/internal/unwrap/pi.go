package unwrap

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// pi reads pi's sessions in file order. A session is a tree, but going back to an earlier
// message restores no file, so the calls of every branch count.
type pi struct {
	*Reader
	emitted idSet             // texts and calls
	reads   map[string]string // the paths of unanswered calls that read from the first line, by id
}

func newPi(r *Reader) decoder { return &pi{Reader: r, reads: map[string]string{}} }

func isPi(record gjson.Result) bool {
	switch record.Get("type").Str {
	case "session":
		return has(record, "cwd")
	case "message":
		return has(record, "message.stopReason", "message.toolCallId", "message.timestamp")
	}
	return false
}

func (d *pi) decode(record gjson.Result) {
	switch record.Get("type").Str {
	case "session":
		d.provenance.Session = record.Get("id").Str
		d.emitFolder(folderText(record.Get("cwd")))
	case "message", "message_end": // the second is how `pi --mode json` prints one
		message := record.Get("message")
		switch message.Get("role").Str {
		case "assistant":
			d.provenance.Time = cmp.Or(timeOf(record.Get("timestamp")), timeOf(message.Get("timestamp")))
			d.readAssistant(message)
		case "toolResult":
			d.readResult(message)
		case "":
			d.refuseForeign(record)
		}
	case "custom", "custom_message", "compaction", "branch_summary": // these hold any text, or an extension's own data
	case "message_start", "message_update", "turn_end", "agent_end": // `pi --mode json` repeats the message in these
	default:
		d.refuseForeign(record)
	}
}

func (*pi) end() {}

func (d *pi) readAssistant(message gjson.Result) {
	d.provenance.Model = message.Get("model").Str
	reason := message.Get("stopReason").Str
	brokeOff := reason == "error" || reason == "aborted"
	sent := message.Get("timestamp").Raw // tells a repeat from a new call for which a provider used the same id
	each(message.Get("content"), func(block gjson.Result) {
		switch blockType := block.Get("type").Str; blockType {
		case "toolCall":
			d.readCall(block, sent, brokeOff)
		case "text":
			if text := jsonscan.Text(block.Get("text")); !brokeOff && d.emitted.add(sent, text) {
				d.emitMessage(text)
			}
		default:
			d.passUnknown("block", blockType, block)
		}
	})
}

func (d *pi) readCall(block gjson.Result, sent string, brokeOff bool) {
	arguments := block.Get("arguments")
	call := ToolCall{ID: block.Get("id").Str, Name: block.Get("name").Str, Input: arguments.Raw}
	if !d.emitted.add(call.ID, sent+call.Input) {
		return
	}
	if call.Name == "edit" || call.Name == "write" {
		call.Input = piInput(arguments)
	}
	d.emitCall(call)
	switch {
	case brokeOff:
		d.emitResult(ToolResult{CallID: call.ID, Failed: true})
	case call.Name == "read" && d.FileTexts && arguments.Get("offset").Int() <= 1:
		d.reads[call.ID] = piPath(arguments.Get("path"))
	}
}

// piReadNotice matches what pi adds to a text that it has cut short, or says in place of one.
var piReadNotice = lazyRegexp(
	`^(\[(Showing lines|\d+ more lines|Line \d+ is|Truncated|Some lines)|\.\.\. \(|Read image file)`)

func (d *pi) readResult(message gjson.Result) {
	id := message.Get("toolCallId").Str
	failed := message.Get("isError").Bool() || saysPiFailed(message)
	path := d.reads[id]
	delete(d.reads, id)
	if path != "" && !failed && message.Get("content.#").Int() == 1 && !isSet(message.Get("details.truncation")) {
		text := message.Get("content.0.text")
		lastLine := text.Str[strings.LastIndexByte(text.Str, '\n')+1:]
		if text.Type == gjson.String && !piReadNotice().MatchString(lastLine) {
			d.emitWholeRead(id, path, jsonscan.Text(text))
			return
		}
	}
	d.emitResult(ToolResult{CallID: id, Failed: failed})
}

// saysPiFailed is for early versions, whose file tools return an error as their text.
func saysPiFailed(result gjson.Result) bool {
	tool := result.Get("toolName").Str
	isFileTool := tool == "edit" || tool == "write" || tool == "read"
	mayHaveFailed := isFileTool && strings.Contains(result.Raw, `"Error: `)
	return mayHaveFailed && strings.HasPrefix(result.Get("content.0.text").Str, "Error: ")
}

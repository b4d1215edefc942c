package unwrap

import (
	"bytes"
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// claudeCode reads Claude Code's saved sessions and its stream-json output, in
// file order. Partial messages and the closing result repeat the text, and are
// passed over.
type claudeCode struct {
	*Reader
	locator   jsonscan.Locator
	latest    claudeLine
	folder    gjson.Result // the latest that a line gave
	entered   string       // the latest that was emitted
	messageID string
	cutReason string // of the latest message
	seen      seenSet
}

const snapshotLine = "file-history-snapshot"

func isClaudeCode(r gjson.Result) bool {
	return has(r, "type") && has(r, "parentUuid", "sessionId", "session_id", "leafUuid") ||
		typeIs(r, snapshotLine) || typeIs(r, "user", "assistant") && has(r, "message.content")
}

func newClaudeCode(e *Reader) decoder {
	d := &claudeCode{Reader: e}
	d.locator = jsonscan.Locator{Members: d.latest.members(), MaxDepth: e.Limits.Depth}
	return d
}

func (d *claudeCode) record(r gjson.Result) {
	text := []byte(r.Raw)
	if kind, err := d.locate(text); err == nil {
		d.located(kind, text)
	} else { // it is valid, so --max-depth allows more than the locator does
		d.trouble(change.Problemf(change.Malformed, "this record is nested too deep to be read; mend or remove the line"))
	}
}

func (d *claudeCode) line(text []byte) bool {
	kind, err := d.locate(text)
	own := err == nil && (holdsMessage(kind) || kind != "" && d.latest.session != nil || kind == snapshotLine)
	if own {
		d.located(kind, text)
	}
	return own
}

func holdsMessage(kind string) bool {
	return kind == "assistant" || kind == "user" || kind == "progress"
}

func (d *claudeCode) locate(text []byte) (kind string, err error) {
	d.latest = claudeLine{blocks: d.latest.blocks[:0]}
	err = d.locator.Locate(text)
	return string(d.latest.kind.Text()), err
}

func (d *claudeCode) located(kind string, text []byte) {
	l := &d.latest
	if kind == "progress" && !bytes.HasPrefix(l.subagent, []byte("{")) {
		return
	}
	if l.folder != nil && string(l.folder) != d.folder.Raw {
		d.folder = l.folder.Value()
	}
	// A later folder waits for the assistant's next line, so as not to break a message in two.
	if folder := folderText(d.folder); folder != "" && folder != d.entered && (d.entered == "" || kind == "assistant") {
		d.entered = folder
		d.emit(Event{Type: Folder, Text: folder})
	}
	switch kind {
	case "assistant":
		if l.text != nil || len(l.blocks) > 0 || l.stopReason != nil {
			d.assistant(l)
		}
	case "user":
		d.user(l)
	case "progress":
		inner := l.subagent
		if kind, err := d.locate(inner); err == nil && holdsMessage(kind) {
			d.located(kind, inner)
		}
	case "result":
		if r := gjson.ParseBytes(text); r.Get("is_error").Bool() {
			d.providerError(cmp.Or(r.Get("result").Str, r.Get("subtype").Str))
		}
	}
}

func (d *claudeCode) assistant(l *claudeLine) {
	if id := l.messageID.Text(); string(id) != d.messageID || len(id) == 0 {
		d.endMessage()
		d.messageID = string(id)
	}
	first := len(d.queue)
	d.content(l.text.Value())
	for i := range l.blocks {
		if block := &l.blocks[i]; block.bare != nil {
			d.block(block.bare.Value())
		} else {
			d.typedBlock(string(block.kind.Text()), block.member)
		}
	}
	fresh := d.queue[:first]
	for _, event := range d.queue[first:] {
		id, text := event.ID, ""
		if event.Type == Text {
			id, text = cmp.Or(d.messageID, string(l.uuid.Text())), event.Text
		}
		if !d.seen.again(id, text) {
			fresh = append(fresh, event)
		}
	}
	d.queue, d.cutReason = fresh, ""
	// Unlike in a stream, an unknown reason is no cut: a proxy may have passed on another provider's.
	if reason := string(l.stopReason.Text()); reason == "max_tokens" || reason == "refusal" || reason == "model_context_window_exceeded" {
		d.cutReason = reason
	}
}

func (d *claudeCode) user(l *claudeLine) {
	for i := range l.blocks {
		if block := &l.blocks[i]; string(block.kind.Text()) == "tool_result" {
			d.emit(Event{Type: Result, ID: string(block.callID.Text()), Failed: block.failed.Value().Bool(), Before: l.before})
		}
	}
}

// end refuses a cut only in the last message: Claude Code went on after the others.
func (d *claudeCode) end() {
	if d.cutReason != "" {
		d.cut(d.cutReason)
	}
	d.endMessage()
}

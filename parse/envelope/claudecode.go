package envelope

import (
	"cmp"
	"hash/maphash"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/jsonscan"
)

// claudeCode reads Claude Code's saved sessions and its stream-json output, in
// file order. Partial messages and the closing result repeat the text, and are
// passed over.
type claudeCode struct {
	*Reader
	folder    string
	messageID string
	cutReason string // of the latest message
	seen      seenSet
}

// A seenSet remembers ids in eight bytes each.
type seenSet struct {
	seed maphash.Seed
	ids  map[uint64]struct{}
}

// again reports whether id has been given before.
func (s *seenSet) again(id string) bool {
	if s.ids == nil {
		s.seed, s.ids = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	known := len(s.ids)
	s.ids[maphash.String(s.seed, id)] = struct{}{}
	return id != "" && len(s.ids) == known
}

func isClaudeCode(r gjson.Result) bool {
	return has(r, "type") && has(r, "parentUuid", "sessionId", "session_id", "leafUuid") ||
		typeIs(r, "file-history-snapshot") || typeIs(r, "user", "assistant") && has(r, "message.content")
}

func (d *claudeCode) record(r gjson.Result) {
	// Most lines are progress and snapshots, and cannot hold any of these.
	if d.folder != "" && !strings.Contains(r.Raw, `"role"`) && !strings.Contains(r.Raw, `"content"`) && !strings.Contains(r.Raw, `"is_error"`) {
		return
	}
	var kind, message gjson.Result
	r.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value
		case "message":
			message = value
		case "cwd":
			if value.Str != d.folder {
				d.folder = strings.Clone(value.Str)
				d.emit(Event{Type: Folder, Text: d.folder})
			}
		}
		return !kind.Exists() || !message.Exists() || d.folder == ""
	})
	switch kind.Str {
	case "assistant":
		d.assistant(r, message)
	case "user":
		d.user(r, message)
	case "progress": // a subagent's messages
		if inner := r.Get("data.message"); inner.IsObject() {
			d.record(inner)
		}
	case "result":
		if r.Get("is_error").Bool() {
			d.providerError(cmp.Or(r.Get("result").Str, r.Get("subtype").Str))
		}
	}
}

func (d *claudeCode) assistant(line, message gjson.Result) {
	if id := message.Get("id").Str; id != d.messageID || id == "" {
		d.endMessage()
		d.messageID = strings.Clone(id)
	}
	first := len(d.queue)
	d.content(message.Get("content"))
	fresh := d.queue[:first]
	for _, event := range d.queue[first:] {
		id := event.ID
		if event.Type == Text && d.messageID != "" {
			id = d.messageID + event.Text
		} else if event.Type == Text && line.Get("uuid").Str != "" {
			id = line.Get("uuid").Str + event.Text
		}
		if !d.seen.again(id) {
			fresh = append(fresh, event)
		}
	}
	if d.queue, d.cutReason = fresh, ""; strings.Contains(message.Raw, `x_tokens"`) {
		d.cutReason = anthropicCut(message.Get("stop_reason").Str)
	}
}

func (d *claudeCode) user(line, message gjson.Result) {
	each(message.Get("content"), func(block gjson.Result) {
		if !typeIs(block, "tool_result") {
			return
		}
		result := Event{Type: Result, ID: block.Get("tool_use_id").Str, Failed: rare(block, "is_error").Bool()}
		if before := rare(line, "toolUseResult.originalFile"); before.Type == gjson.String {
			result.Before = new(jsonscan.Text(before))
		}
		d.emit(result)
	})
}

// end refuses a cut only in the last message: Claude Code went on after the others.
func (d *claudeCode) end() {
	if d.cutReason != "" {
		d.cut(d.cutReason)
	}
	d.endMessage()
}

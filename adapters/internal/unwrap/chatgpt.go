package unwrap

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/change"
)

// chatGPT reads the conversations.json of a ChatGPT export. A conversation is a
// tree; the branch that ends at current_node is the one its user kept.
type chatGPT struct{ *Reader }

func isChatGPT(r gjson.Result) bool { return r.Get("mapping").IsObject() && has(r, "current_node") }

func (d chatGPT) record(r gjson.Result) {
	d.emit(Event{Type: RunStart, Text: cmp.Or(r.Get("id").Str, r.Get("conversation_id").Str)})
	defer d.emit(Event{Type: RunEnd})
	nodes := r.Get("mapping").Map()
	var branch []gjson.Result
	for id := r.Get("current_node").Str; id != "" || len(branch) == 0 && len(nodes) > 0; {
		node, ok := nodes[id]
		if !ok {
			d.trouble(change.Problemf(change.Malformed, "the conversation's branch is broken at node %q; export it again", id))
			return
		}
		delete(nodes, id) // so that a cycle ends
		branch, id = append(branch, node.Get("message")), node.Get("parent").Str
	}
	for _, m := range slices.Backward(branch) {
		toUser := cmp.Or(m.Get("recipient").Str, "all") == "all"
		isText := slices.Contains([]string{"text", "multimodal_text"}, m.Get("content.content_type").Str)
		if m.Get("author.role").Str != "assistant" || !toUser || !isText {
			continue
		}
		d.content(m.Get("content.parts"))
		if reason := m.Get("metadata.finish_details.type").Str; reason == "max_tokens" || reason == "interrupted" {
			d.cut(reason)
		}
		d.endMessage()
	}
}

func (chatGPT) end() {}

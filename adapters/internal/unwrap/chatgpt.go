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

func newChatGPT(r *Reader) decoder { return chatGPT{r} }

func isChatGPT(record gjson.Result) bool {
	return record.Get("mapping").IsObject() && has(record, "current_node")
}

func (d chatGPT) decode(record gjson.Result) {
	d.emit(Event{Type: RunStart, Text: cmp.Or(record.Get("id").Str, record.Get("conversation_id").Str)})
	defer d.emit(Event{Type: RunEnd})
	messages, problem := keptBranch(record)
	if problem != nil {
		d.emitProblem(problem)
	}
	for _, message := range messages {
		d.readMessage(message)
	}
}

// keptBranch returns the messages from the root of a conversation to its current node.
func keptBranch(conversation gjson.Result) ([]gjson.Result, *change.Problem) {
	nodes := conversation.Get("mapping").Map()
	id := conversation.Get("current_node").Str
	if id == "" && len(nodes) == 0 {
		return nil, nil
	}
	var messages []gjson.Result
	for {
		node, ok := nodes[id]
		if !ok {
			return nil, change.Problemf(change.Malformed, "the conversation's branch is broken at node %q; export it again", id)
		}
		delete(nodes, id) // so that a cycle ends
		messages = append(messages, node.Get("message"))
		id = node.Get("parent").Str
		if id == "" {
			slices.Reverse(messages)
			return messages, nil
		}
	}
}

func (d chatGPT) readMessage(message gjson.Result) {
	fromAssistant := message.Get("author.role").Str == "assistant"
	toUser := cmp.Or(message.Get("recipient").Str, "all") == "all"
	contentType := message.Get("content.content_type").Str
	isText := contentType == "text" || contentType == "multimodal_text"
	if !fromAssistant || !toUser || !isText || isReasoning(message) {
		return
	}
	d.readContent(message.Get("content.parts"))
	if reason := message.Get("metadata.finish_details.type").Str; reason == "max_tokens" || reason == "interrupted" {
		d.emitProblem(stoppedEarly(reason))
	}
	d.endMessage()
}

func (chatGPT) end() {}

package unwrap

import (
	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// A claudeLine holds the members of a Claude Code line that matter. Most of a
// transcript is the output of tools, which is only validated.
type claudeLine struct {
	kind, folder                 jsonscan.Span
	uuid, session                jsonscan.Span
	subtype, parentCall          jsonscan.Span
	time, model                  jsonscan.Span
	messageID, stopReason        jsonscan.Span
	text                         jsonscan.Span // a content that is no list of blocks
	blocks                       []claudeBlock
	attachmentType, attachedPath jsonscan.Span
	outcome                      claudeOutcome
	subagent                     jsonscan.Span // a subagent's line, inside a line of type "progress"
}

type claudeBlock struct {
	bare                   jsonscan.Span // a block that is no object
	kind, text             jsonscan.Span
	id, name, input        jsonscan.Span // of a call
	callID, failed, output jsonscan.Span // of a result
}

// members tells a locator where to store the members of a line.
func (l *claudeLine) members(withTexts bool) []jsonscan.Member {
	return []jsonscan.Member{
		{Key: "type", Value: &l.kind},
		{Key: "subtype", Value: &l.subtype},
		{Key: "parent_tool_use_id", Value: &l.parentCall},
		{Key: "cwd", Value: &l.folder},
		{Key: "timestamp", Value: &l.time},
		{Key: "uuid", Value: &l.uuid},
		{Key: "sessionId", Value: &l.session},
		{Key: "session_id", Value: &l.session},
		{Key: "message", Members: []jsonscan.Member{
			{Key: "id", Value: &l.messageID},
			{Key: "model", Value: &l.model},
			{Key: "content", Value: &l.text, Items: blockMember(&l.blocks)},
			{Key: "stop_reason", Value: &l.stopReason},
		}},
		{Key: "toolUseResult", Members: l.outcome.members(withTexts)},
		{Key: "tool_use_result", Members: l.outcome.members(withTexts)},
		{Key: "attachment", Members: []jsonscan.Member{
			{Key: "type", Value: &l.attachmentType},
			{Key: "filename", Value: &l.attachedPath},
			{Key: "content", Members: l.outcome.members(withTexts)},
		}},
		{Key: "data", Members: []jsonscan.Member{{Key: "message", Value: &l.subagent}}},
	}
}

// blockMember tells a locator to add each block of a message to blocks.
func blockMember(blocks *[]claudeBlock) *jsonscan.Member {
	var b claudeBlock
	block := jsonscan.Member{Value: &b.bare, Members: []jsonscan.Member{
		{Key: "type", Value: &b.kind},
		{Key: "text", Value: &b.text},
		{Key: "id", Value: &b.id},
		{Key: "name", Value: &b.name},
		{Key: "input", Value: &b.input},
		{Key: "tool_use_id", Value: &b.callID},
		{Key: "is_error", Value: &b.failed},
		{Key: "content", Value: &b.output},
	}}
	block.Done = func() {
		*blocks = append(*blocks, b)
		b = claudeBlock{}
	}
	return &block
}

// get returns the members that [Reader.readTypedBlock] asks for.
func (b *claudeBlock) get(key string) gjson.Result {
	var span jsonscan.Span
	switch key {
	case "text":
		span = b.text
	case "id":
		span = b.id
	case "name":
		span = b.name
	case "input":
		span = b.input
	}
	return span.Value()
}

// readLocatedContent reads the content of the message in a line: its blocks, or what stands bare in their place.
func (r *Reader) readLocatedContent(line []byte, bare jsonscan.Span, blocks []claudeBlock) {
	r.readContent(bare.Value())
	var wholeBlocks []gjson.Result // parsed only if a block is of an unknown type
	for i := range blocks {
		block := &blocks[i]
		if block.bare != nil {
			r.readBlock(block.bare.Value())
			continue
		}
		blockType := string(block.kind.Text())
		r.breakAt(blockType)
		if r.readTypedBlock(blockType, block.get) || isEditFree(blockType) {
			continue
		}
		if wholeBlocks == nil {
			wholeBlocks = gjson.GetBytes(line, "message.content").Array()
		}
		if i < len(wholeBlocks) {
			r.readBlock(wholeBlocks[i])
		}
	}
}

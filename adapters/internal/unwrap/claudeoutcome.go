package unwrap

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// A claudeOutcome is what Claude Code records about a call, beside the result that the model sees.
type claudeOutcome struct {
	kind, path jsonscan.Span
	before     []byte        // the edited file's text before the call
	written    jsonscan.Span // by Write

	// These are of Edit.
	oldText, newText, replaceAll jsonscan.Span
	userModified                 jsonscan.Span // also of Write

	// These are of Read.
	readPath, readText              jsonscan.Span
	startLine, numLines, totalLines jsonscan.Span
}

// members tells a locator where to store o. Those that only fileTexts needs are left out unless wanted.
func (o *claudeOutcome) members(withTexts bool) []jsonscan.Member {
	members := []jsonscan.Member{
		{Key: "filePath", Value: &o.path},
		{Key: "originalFile", Text: &o.before},
		{Key: "originalFileContents", Text: &o.before}, // MultiEdit
		{Key: "content", Value: &o.written},
		{Key: "oldString", Value: &o.oldText},
		{Key: "newString", Value: &o.newText},
		{Key: "replaceAll", Value: &o.replaceAll},
		{Key: "userModified", Value: &o.userModified},
	}
	if !withTexts {
		return members
	}
	return append(members, jsonscan.Member{Key: "type", Value: &o.kind},
		jsonscan.Member{Key: "file", Members: []jsonscan.Member{
			{Key: "filePath", Value: &o.readPath},
			{Key: "content", Value: &o.readText},
			{Key: "startLine", Value: &o.startLine},
			{Key: "numLines", Value: &o.numLines},
			{Key: "totalLines", Value: &o.totalLines},
		}})
}

// alteredInput returns the arguments of an edit that the user altered before accepting it, or "".
func (o *claudeOutcome) alteredInput() string {
	switch {
	case string(o.userModified) != "true" || o.path == nil:
		return ""
	case o.oldText != nil && o.newText != nil:
		return fmt.Sprintf(`{"file_path":%s,"old_string":%s,"new_string":%s,"replace_all":%t}`,
			o.path, o.oldText, o.newText, o.replaceAll.Value().Bool())
	case o.written != nil:
		return fmt.Sprintf(`{"file_path":%s,"content":%s}`, o.path, o.written)
	}
	return ""
}

// matchedWithQuotes returns the text that an edit replaced if it has typographic quotes, and otherwise "".
func (o *claudeOutcome) matchedWithQuotes() string {
	// In UTF-8 each such quote starts with the first of these, and as an escape with the second.
	if !bytes.Contains(o.oldText, []byte("\xe2\x80")) && !bytes.Contains(o.oldText, []byte(`\u201`)) {
		return ""
	}
	if text := jsonscan.Text(o.oldText.Value()); strings.ContainsAny(text, "‘’“”") {
		return text
	}
	return ""
}

// fileTexts returns the whole texts that o holds.
func (o *claudeOutcome) fileTexts() []change.FileText {
	if o.isWholeRead() {
		path := jsonscan.Text(o.readPath.Value())
		text := jsonscan.Text(o.readText.Value())
		return []change.FileText{{Path: path, Moment: change.WhenRead, Text: text, Normalized: true}}
	}
	var texts []change.FileText
	path := jsonscan.Text(o.path.Value())
	kind := string(o.kind.Text())
	switch {
	case kind == "create":
		texts = append(texts, change.FileText{Path: path, Moment: change.BeforeEdit, Missing: true})
	case o.before != nil:
		before := change.FileText{Path: path, Moment: change.BeforeEdit, Text: string(o.before), Normalized: true}
		texts = append(texts, before)
	}
	if (kind == "create" || kind == "update") && o.written.Text() != nil {
		texts = append(texts, change.FileText{Path: path, Moment: change.AfterEdit, Text: jsonscan.Text(o.written.Value())})
	}
	return texts
}

func (o *claudeOutcome) isWholeRead() bool {
	hasAllLines := string(o.startLine) == "1" && o.numLines != nil && bytes.Equal(o.numLines, o.totalLines)
	return hasAllLines && string(o.kind.Text()) == "text" && o.readText != nil
}

package unwrap

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf16"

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

	hunks []claudeHunk // that show what the call did
	hunk  claudeHunk   // being read

	notebookPath, notebookBefore, notebookAfter jsonscan.Span

	// These are of Read.
	cutShort, notText               jsonscan.Span
	readPath                        jsonscan.Span
	readText                        []byte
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
		jsonscan.Member{Key: "structuredPatch", Items: o.hunkMember()},
		jsonscan.Member{Key: "notebook_path", Value: &o.notebookPath},
		jsonscan.Member{Key: "original_file", Value: &o.notebookBefore},
		jsonscan.Member{Key: "updated_file", Value: &o.notebookAfter},
		jsonscan.Member{Key: "file", Members: []jsonscan.Member{
			{Key: "truncatedByTokenCap", Value: &o.cutShort},
			{Key: "filePath", Value: &o.readPath},
			{Key: "content", Text: &o.readText},
			{Key: "notText", Value: &o.notText},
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

// fileTexts returns the texts and excerpts that o holds.
func (o *claudeOutcome) fileTexts() []change.FileText {
	if o.readText != nil {
		return o.readTexts()
	}
	if o.notebookPath != nil {
		return o.notebookTexts()
	}
	var texts []change.FileText
	path := jsonscan.Text(o.path.Value())
	kind := string(o.kind.Text())
	switch {
	case kind == "create":
		texts = append(texts, change.FileText{Path: path, Moment: change.BeforeEdit, Missing: true})
	case len(o.before) == 0 && len(o.oldText) > len(`""`): // the text was left out: an empty one has nothing to replace
	case o.before != nil:
		before := change.FileText{Path: path, Moment: change.BeforeEdit, Text: string(o.before), Normalized: true}
		texts = append(texts, before)
	}
	if (kind == "create" || kind == "update") && bytes.HasPrefix(o.written, []byte(`"`)) {
		texts = append(texts, change.FileText{Path: path, Moment: change.AfterEdit, Text: o.writtenText()})
	} else {
		texts = append(texts, o.patchExcerpts(path)...)
	}
	return texts
}

// writtenText returns the text that Write left. The versions that record a file's CRLF also keep it.
func (o *claudeOutcome) writtenText() string {
	text := jsonscan.Text(o.written.Value())
	hadCRLF := 2*bytes.Count(o.before, []byte("\r\n")) > bytes.Count(o.before, []byte("\n"))
	if hadCRLF && !strings.Contains(text, "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// readTexts returns what a Read showed: the whole text, an excerpt, or nothing that can be trusted.
func (o *claudeOutcome) readTexts() []change.FileText {
	read := change.FileText{Path: jsonscan.Text(o.readPath.Value()), Moment: change.WhenRead, Normalized: true}
	read.Text = string(o.readText)
	isText := string(o.kind.Text()) == "text" && o.notText == nil
	if !isText || o.cutShort.Value().Bool() || hasCutLine(read.Text) {
		return nil
	}
	first := int(o.startLine.Value().Int())
	count := int(o.numLines.Value().Int())
	total := int(o.totalLines.Value().Int())
	hasItsLines := count == strings.Count(read.Text, "\n")+1 || count == strings.Count(read.Text, "\n")
	switch {
	case o.numLines == nil || !hasItsLines:
		return nil
	case first <= 1 && count == total:
	case first < 1 || read.Text == "":
		return nil
	default:
		read.FirstLine = first
		read.TotalLines = total
	}
	return []change.FileText{read}
}

// hasCutLine reports whether a line has just the length at which some versions of Read cut it, without a mark.
func hasCutLine(text string) bool {
	const maxUnits = 2000 // of UTF-16
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) >= maxUnits && len(utf16.Encode([]rune(line))) == maxUnits {
			return true
		}
	}
	return false
}

func (o *claudeOutcome) notebookTexts() []change.FileText {
	path := jsonscan.Text(o.notebookPath.Value())
	before := jsonscan.Text(o.notebookBefore.Value())
	after := jsonscan.Text(o.notebookAfter.Value())
	if after == "" {
		return nil
	}
	return []change.FileText{
		{Path: path, Moment: change.BeforeEdit, Text: before, Normalized: true},
		{Path: path, Moment: change.AfterEdit, Text: after, Normalized: true},
	}
}

// A claudeHunk is the lines that a hunk of a result's patch shows of the edited file.
type claudeHunk struct {
	start jsonscan.Span
	text  []byte // each line ends in a newline
}

func (o *claudeOutcome) hunkMember() *jsonscan.Member {
	var line jsonscan.Span
	addLine := func() {
		isKept := bytes.HasPrefix(line, []byte(`" `)) || bytes.HasPrefix(line, []byte(`"+`))
		if isKept {
			o.hunk.text = append(o.hunk.text, line.Text()[1:]...)
			o.hunk.text = append(o.hunk.text, '\n')
		}
	}
	addHunk := func() {
		o.hunks = append(o.hunks, o.hunk)
		o.hunk = claudeHunk{}
	}
	return &jsonscan.Member{Done: addHunk, Members: []jsonscan.Member{
		{Key: "newStart", Value: &o.hunk.start},
		{Key: "lines", Items: &jsonscan.Member{Value: &line, Done: addLine}},
	}}
}

func (o *claudeOutcome) patchExcerpts(path string) []change.FileText {
	var excerpts []change.FileText
	for _, hunk := range o.hunks {
		if first := int(hunk.start.Value().Int()); first > 0 && hunk.text != nil {
			text := string(hunk.text[:len(hunk.text)-1])
			excerpts = append(excerpts, change.FileText{Path: path, Moment: change.AfterEdit, Text: text, FirstLine: first})
		}
	}
	return excerpts
}

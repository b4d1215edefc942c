// Package fenced reads the code blocks of an ordinary chat answer. What a block is
// depends on its language, on the prose above it, and on its first line:
//
//   - Labelled with a path, it is that file. A snippet looks just the same, so the
//     change carries a [change.Claim], and the planner asks for evidence.
//   - Two blocks joined by "with" or "After" are a replacement.
//   - A diff without headers is a patch to the file of its label, or of the diff before.
//   - A shell script's here-documents are writes, and its other commands proposals.
//   - One that is introduced as an edit, but names no file, is reported as unplaced.
//
// Any other block is left to the scanner, since it may hold another format's edits.
//
// The prose is read from small to large. A token is a word or a path, and the vocabulary
// gives a word its cues. A sentence sums up one line. A section runs from a sentence that
// names a file to the next. A lead joins the section with the last sentence above a block,
// and is what [reader.readBlock] decides on.
package fenced

import (
	"github.com/inlay/inlay/adapters/internal/markdown"

	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/lookalike"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// Format returns the format "fenced".
func Format() parse.Format {
	return parse.Format{
		Name: "fenced", Prompt: prompt,
		Openers: []parse.Opener{
			{Text: "```", LineStart: true}, {Text: "~~~", LineStart: true}, {Text: "> ```", LineStart: true},
		},
		NewReader:        func() parse.BlockReader { return (&reader{trustsLabels: true}).read },
		NewDefaultReader: func() parse.BlockReader { return new(reader).read },
	}
}

type reader struct {
	*parse.Cursor
	trustsLabels bool // every labelled block is a whole file
	answer
}

// An answer is what the blocks of one message have shown so far.
type answer struct {
	message   int // its number
	section   section
	passed    *passedBlock    // the block that the scanner is in
	inFolders map[string]bool // the names that a directory tree shows inside folders
	// namesFolder says that the prose has sent files to a folder, so a bare name is no path from the root.
	namesFolder      bool
	hasReadFile      bool // a block has been read as a file, so orders in words count too
	hasChangedFolder bool // a script has ended in another folder than it began in
}

// A passedBlock was left to the scanner. If no format finds anything in it, it is unused.
type passedBlock struct {
	pos      change.Pos
	events   int            // of the message, when the block opened
	unplaced *change.Change // what it holds, if it was introduced as an edit
}

func (r *reader) read(c *parse.Cursor) {
	if c.IsCommentary() || c.Recorded && !r.trustsLabels {
		return
	}
	r.Cursor = c
	if message := c.History().Message; message != r.message {
		r.answer = answer{message: message}
	}
	if c.InFence() {
		if r.passed != nil && c.ClosesFence(c.Head(0, maxFenceLine)) {
			r.closePassed()
			r.readOrdersAhead(len(c.Head(0, maxFenceLine)))
		}
		return
	}
	if c.At(0) == '>' {
		r.readQuotedFence()
		return
	}
	indent, _ := c.Indent()
	f, ok := fenceAt(c.Window, 0, indent)
	if !ok {
		return
	}
	r.passed = nil
	b := block{fence: f, pos: c.Pos(), head: f.firstLines(c.Window)}
	b.lead = r.readLead(f)
	if !r.readBlock(&b) {
		r.pass(&b)
		return
	}
	r.readOrders(&b)
}

// A block is a code block at the origin, with what is said about it.
type block struct {
	fence
	lead
	pos  change.Pos
	head []string // its first lines
}

// readBlock reports whether it has dealt with b.
func (r *reader) readBlock(b *block) bool {
	head := b.head
	isPatchFile := b.path != "" && isDiffLanguage(strings.TrimPrefix(path.Ext(b.path), "."))
	switch {
	case isPatchFile && b.isLabel:
		return r.readFile(b)
	case isTree(head) && !markdown.IsFile(b.path):
		r.readTree(b)
		return false
	case isDiffLanguage(b.language) || looksLikeDiff(head):
		return !holdsOtherFormat(head, b.path) && r.readDiff(b)
	}
	r.takeCommentLabel(b)
	switch {
	case b.isScript():
		return r.readScript(b)
	case holdsOtherFormat(head, b.path):
		return false
	case r.readReplacement(b):
		return true
	}
	return b.path != "" && !b.isAside() && r.readFile(b)
}

// holdsOtherFormat reports whether a block for the named file starts as another format's edit does.
func holdsOtherFormat(head []string, name string) bool {
	for i, line := range head {
		line = strings.TrimSpace(line)
		isHeader := strings.HasPrefix(line, "--- ") && i+1 < len(head) && strings.HasPrefix(head[i+1], "+++ ")
		isPayload := strings.Contains(line, `"change_file"`) || strings.Contains(line, `"create_file"`)
		isMarker := lookalike.StartsEdit(line) && !strings.HasPrefix(line, "@@") // a bare hunk is read here
		if isHeader || isPayload || isMarker {
			return true
		}
		if markdown.IsFile(name) { // which may well go on to show an edit
			break
		}
	}
	startsObject := len(head) > 0 && strings.HasPrefix(head[0], "{")
	isCall := func(line string) bool {
		return strings.Contains(line, `"arguments"`) || strings.Contains(line, `"parameters"`)
	}
	return startsObject && slices.ContainsFunc(head, isCall) && !strings.Contains(path.Ext(name), "json")
}

// readFile reads a block that belongs to a file.
func (r *reader) readFile(b *block) bool {
	body := b.body(r.Window, b.isDocument())
	if !r.consume(b, body) {
		return true
	}
	content, problem := b.content(body)
	if problem != nil {
		r.Refuse(b.pos, b.path, problem)
		return true
	}
	edit := change.Change{Op: change.Write, Path: b.path, Content: content, Create: true}
	if !r.trusts(b) {
		edit.Claim = b.claim()
		lacksFolder := r.inFolders[b.path] || r.namesFolder && !strings.Contains(b.path, "/")
		edit.Create = b.mayCreate && !lacksFolder
	}
	r.Emit(b.pos, edit)
	return true
}

// content returns the text of b's file.
func (b *block) content(body body) (string, *change.Problem) {
	switch {
	case body.isUnclear:
		return "", change.Problemf(change.Malformed, "the file seems to hold a code fence of its own, so where "+
			"the block ends is not known; put the file in a longer fence, such as ````")
	case b.otherPath != "":
		return "", change.Problemf(change.Malformed, "the code block is also labelled %s; give it one path", b.otherPath)
	case b.comment != "" && holdsSecondFile(body.text, b.comment, b.language):
		return "", change.Problemf(change.Malformed, "the code block seems to hold several files; give each its own")
	}
	return withoutComment(body.text, b.comment), nil
}

// readQuotedFence reports code in a block quote, which is not read.
func (r *reader) readQuotedFence() {
	const mark = len("> ")
	f, ok := fenceAt(r.Window, mark, "")
	isCode := !slices.Contains([]string{"", "sh", "txt"}, familyOf(f.language))
	if ok && isCode {
		r.Unplaced(r.Pos(), change.Change{Op: change.Write, Claim: change.ClaimsFile},
			"this code block stands in a block quote, so it is not read; remove the > from the start of its lines")
	}
}

// pass leaves b to the scanner.
func (r *reader) pass(b *block) {
	r.passed = &passedBlock{pos: b.pos, events: r.History().Events}
	if !b.mayBeEdit() || holdsOtherFormat(b.head, "") {
		return
	}
	body := b.peek(r.Window)
	r.passed.unplaced = &change.Change{Op: change.Write, Content: body.text, Claim: b.claim()}
	if !body.closed && body.end < maxPeek { // the input ends in it, so no closing fence will come
		r.closePassed()
	}
}

func (r *reader) closePassed() {
	passed := r.passed
	r.passed = nil
	switch {
	case r.History().Events > passed.events: // another format has read it
	case passed.unplaced != nil:
		r.unplaced(passed.pos, *passed.unplaced)
	default:
		r.Unused(passed.pos)
	}
}

func (r *reader) unplaced(pos change.Pos, edit change.Change) {
	r.Unplaced(pos, edit, "this code block seems to be an edit, but which file it is for is not clear; "+
		"put the file's path alone on the line above it, and give the whole file or a SEARCH/REPLACE block")
	r.Unused(pos)
}

// consume moves past a block that is read as an edit, up to the end of body.
// If the input ends inside it, it refuses the block and reports false.
func (r *reader) consume(b *block, body body) bool {
	if !body.closed {
		r.CutOff(b.pos, b.path, "a code fence")
		return false
	}
	r.Skip(body.end)
	r.section.isUsed = true
	return true
}

// isDocument reports whether b holds Markdown, which may have code blocks of its own.
func (b *block) isDocument() bool { return markdown.IsFile(b.path) || familyOf(b.language) == "md" }

// trusts reports whether b is a whole file by its label alone.
func (r *reader) trusts(b *block) bool { return r.trustsLabels && b.isLabel }

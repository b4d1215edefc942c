package fenced

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/lookalike"
	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// An answer may leave some edits to its reader, as a command or in words. Those are never made,
// but they are reported as unplaced, so that the answer's code blocks are not applied without them.

// fileOperands returns the name of a command such as mv or "git rm", and the files that it is given.
func fileOperands(c shell.Command) (program string, names []string) {
	words := c.Words
	if c.Name() == "git" {
		words = words[1:]
	}
	if len(words) == 0 || !slices.Contains([]string{"mv", "cp", "rm"}, words[0].Text) || c.Folder.Unknown {
		return "", nil
	}
	for _, word := range words[1:] {
		if word.Text == "--cached" {
			return "", nil
		}
		if !word.Expands && !word.IsOption() {
			names = append(names, path.Clean(c.Folder.Resolve(word.Text)))
		}
	}
	return words[0].Text, names
}

// reportCommands reports the commands of a script that move, remove or edit a file.
func (r *reader) reportCommands(b *block, commands []shell.Command) {
	if b.cues.has(cueOptional|cueAside) && !b.cues.has(cueEdit|cueRemove) {
		return
	}
	for _, c := range commands {
		for _, edit := range editsOf(c) {
			edit.Claim = change.ClaimsFile
			r.Unplaced(b.pos, edit, "a command moves, removes or edits this file, and commands are never run; "+
				"give the change as a diff, unless the user runs it first")
		}
	}
}

// editsOf returns what a command does to the files of a project. Removing data, or adding to .env, is housekeeping.
func editsOf(c shell.Command) (edits []change.Change) {
	program, names := fileOperands(c)
	for i, name := range names {
		isSourceCode := !slices.Contains([]string{"", "json", "csv", "txt", "ini"}, familyOfFile(name))
		isMovedAway := program == "mv" && i < len(names)-1
		if isMovedAway || program == "rm" && isSourceCode {
			edits = append(edits, change.Change{Op: change.Delete, Path: name})
		}
	}
	isStreamEditor := slices.Contains([]string{"sed", "gsed", "perl"}, c.Name())
	if isStreamEditor && slices.ContainsFunc(c.Words, shell.Word.IsInPlaceOption) {
		name := c.Folder.Resolve(c.Words[len(c.Words)-1].Text)
		edits = append(edits, change.Change{Op: change.Write, Path: name})
	}
	text, isKnown := c.Output()
	for _, redirect := range c.Redirects {
		name := c.Folder.Resolve(redirect.Target.Text)
		if isKnown && redirect.Op == ">>" && !redirect.Target.Expands && path.Base(name) != ".env" {
			edits = append(edits, change.Change{Op: change.Write, Path: name, Content: text.Text})
		}
	}
	return slices.DeleteFunc(edits, func(edit change.Change) bool { return edit.Path == "" })
}

// readOrders looks for edits in words around b, which has just been read.
func (r *reader) readOrders(b *block) {
	if b.path != "" && !r.hasReadFile && !r.trustsLabels {
		r.hasReadFile = true
		for _, line := range b.lines[:max(0, len(b.lines)-1)] {
			r.readOrder(b.pos, line)
		}
	}
	r.readOrdersAhead(0)
}

// readOrdersAhead looks for edits in words, in the prose from index i up to the next block.
func (r *reader) readOrdersAhead(i int) {
	const reach = 4096 // bytes
	pos := r.Pos()
	for end := i + reach; r.hasReadFile && i < end; {
		line := string(r.Head(i, maxFenceLine))
		marks, _ := parse.FenceLine([]byte(line))
		if line == "" || marks != "" || line[0] == '<' || lookalike.StartsEdit(line) {
			return
		}
		i += len(line)
		r.readOrder(pos, line)
	}
}

var movesFile = wordSet(`delete remove rename move`)

// readOrder reports a line such as "Delete `old.js`." or "Add `flask` to `requirements.txt`."
func (r *reader) readOrder(pos change.Pos, line string) {
	if !mayNameFile(line) && !strings.Contains(line, "`") {
		return
	}
	s := readSentence(line, "")
	if !s.isOrder || s.cues.has(cueOptional) {
		return
	}
	if len(s.paths) == 0 {
		r.readOrderWithoutPath(pos, line, s)
		return
	}
	edit := change.Change{Op: change.Delete, Path: s.paths[0], Claim: change.ClaimsFile}
	if !movesFile(s.beforePath) {
		// The code is the line's first span. Any other line leads up to a block, or only describes one.
		_, rest, _ := strings.Cut(line, "`")
		code, _, _ := strings.Cut(rest, "`")
		hasTwoSpans := strings.Count(line, "`") == 4
		isInline := hasTwoSpans && !strings.HasSuffix(code, path.Base(edit.Path))
		isSentence := strings.HasSuffix(strings.TrimSpace(line), ".")
		if !isInline || !isSentence || !s.pointsInto || path.Base(edit.Path) == ".env" {
			return
		}
		edit = change.Change{Op: change.Append, Path: edit.Path, Content: code, Claim: change.ClaimsFile}
	}
	r.Unplaced(pos, edit, "the text near here asks in words for a change to this file; "+
		"give it as a diff, unless the user makes it first")
}

// readOrderWithoutPath reports a line such as "Also add `import os` at the top."
func (r *reader) readOrderWithoutPath(pos change.Pos, line string, s sentence) {
	spans := strings.Split(line, "`")
	hasOneSpan := len(spans) == 3
	isSentence := strings.HasSuffix(strings.TrimSpace(line), ".")
	if !hasOneSpan || !isSentence || !s.cues.has(cuePart) || !s.cues.has(cueEdit) {
		return
	}
	edit := change.Change{Op: change.Write, Content: spans[1], Claim: change.ClaimsFile}
	r.Unplaced(pos, edit, "the text near here asks in words for a further change; "+
		"give it as a diff, unless the user makes it first")
}

package fenced

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

var (
	// The words between two blocks say that one replaces the other, as in "Change it to:",
	startsPair = wordSet(`with to into becomes be`)
	fitsPair   = wordSet(`and then now replace change update swap it that them this these those the following code line
		lines block version one so should instead by fix new fixed corrected updated`)
	// or give the second a title, as in "New code:".
	titlesPair = wordSet(`after new fixed corrected updated replacement`)
	fitsTitle  = wordSet(`the code version fix`)
)

// readReplacement reads b and the block after it as a replacement, if the words between them say so.
func (r *reader) readReplacement(b *block) bool {
	if !b.cues.has(cuesOfChange) || r.trusts(b) {
		return false
	}
	first := b.peek(r.Window)
	if !first.closed {
		return false
	}
	next, ok := b.successor(r.Window, first.end)
	if !ok {
		return false
	}
	second := next.body(r.Window, false)
	if !r.consume(b, second) {
		return true
	}
	edit := change.Change{
		Op: change.Replace, Path: b.path, Span: change.Lines, Claim: change.ClaimsEdit,
		Old: withoutComment(first.text, b.comment), New: withoutComment(second.text, b.comment),
	}
	if b.path == "" || b.cues.has(cueAside) {
		edit.Path = ""
		r.unplaced(b.pos, edit)
		return true
	}
	r.emitEdit(b, edit)
	return true
}

// emitEdit reports a replacement or a patch, unless the answer leaves it to its reader whether to make it.
func (r *reader) emitEdit(b *block, edit change.Change) {
	if !b.cues.has(cueChoice) {
		r.Emit(b.pos, edit)
		return
	}
	r.Unplaced(b.pos, edit, "the answer offers this edit as a choice, or advises against it; "+
		"give only the edits that are to be made")
}

// successor returns the next fence after index i, if all that stands before it are words such as "with this:".
func (f *fence) successor(w *parse.Window, i int) (fence, bool) {
	joined := false
	for end := i + maxFenceLine; i < end; {
		line := string(w.Head(i, maxFenceLine))
		text := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(text)]
		if next, ok := fenceAt(w, i+len(indent), indent); ok {
			return next, joined && next.info == f.info
		}
		switch {
		case line == "":
			return fence{}, false
		case isResidue(line):
		case !joined && joinsPair(line):
			joined = true
		default:
			return fence{}, false
		}
		i += len(line)
	}
	return fence{}, false
}

// joinsPair reports whether line says no more than that the next block replaces the one before.
func joinsPair(line string) bool {
	var words []string
	for token := range tokens(line) {
		word := token.word()
		if word == "" {
			continue
		}
		if !startsPair(word) && !fitsPair(word) && !titlesPair(word) {
			return false
		}
		words = append(words, word)
	}
	isOutOfTitle := func(word string) bool { return !titlesPair(word) && !fitsTitle(word) }
	if !slices.ContainsFunc(words, isOutOfTitle) {
		return slices.ContainsFunc(words, titlesPair)
	}
	return slices.ContainsFunc(words, startsPair) && !slices.Contains(words, "after")
}

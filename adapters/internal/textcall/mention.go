package textcall

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse"
)

// This file tells a call from text that only speaks of one.

// followsSpace reports whether the origin stands amid a line, behind a space.
func followsSpace(c *parse.Cursor) bool {
	indent, startsLine := c.Indent()
	return indent != "" && !startsLine
}

// isInSentence reports whether a word leads up to the origin and the line ends as prose
// does, as in "Qwen writes <function=edit> for this."
func isInSentence(c *parse.Cursor) bool {
	if !followsSpace(c) || !endsInOneOf(bytes.TrimSpace(c.Before()), letters) {
		return false
	}
	line := c.Head(0, maxLine)
	return len(line) < maxLine && endsInOneOf(bytes.TrimSpace(line), letters+".:?!)")
}

func endsInOneOf(text []byte, set string) bool {
	return len(text) > 0 && strings.IndexByte(set, text[len(text)-1]) >= 0
}

// holdsCall reports whether something like a call follows the wrapper's opener at the origin.
func holdsCall(c *parse.Cursor, w wrapper) bool {
	first := c.PastSpace(len(w.open), maxGap)
	isEmpty := w.close != "" && c.Has(first, w.close)
	switch {
	case isEmpty:
		return false
	case c.At(first) == parse.EOF:
		return !followsSpace(c)
	case c.Is(first, "<{[") || c.Has(first, "```json"):
		return true
	}
	_, startsLine := c.Indent()
	isAlone := startsLine && c.Is(len(w.open), "\r\n") && !c.InFence()
	nameEnd := wordEnd(c.Window, first)
	return isAlone || nameEnd > first && c.Is(c.PastSpace(nameEnd, maxGap), "<{[(")
}

// sketchLength reports whether the unreadable call at the origin is short and has no word of an
// edit, as {"name": <tool>, "arguments": ...} has. It ends before closer, or else with its line.
func sketchLength(c *parse.Cursor, closer string) (int, bool) {
	for end := 1; end < maxLine; end++ {
		isLast := closer == "" && c.At(end) == parse.EOF
		isWholeLine := closer == "" && c.At(end) == '\n' && c.Is(end-1, "}].")
		if isLast || isWholeLine || closer != "" && c.Has(end, closer) {
			return end, c.At(0) != parse.EOF && !toolcall.MentionsEdit(c.Text(0, end))
		}
	}
	return 0, false
}

// isShown reports whether the JSON at the origin is a part of a program or of a document.
func isShown(c *parse.Cursor) bool {
	before := bytes.TrimRight(c.Before(), " \t\r\n[")
	if endsInOneOf(before, "=(") {
		return true
	}
	if key, ok := bytes.CutSuffix(before, []byte(`":`)); ok {
		key = key[bytes.LastIndexByte(key, '"')+1:]
		if !slices.Contains(holderKeys, string(key)) {
			return true
		}
	}
	return c.InFence() && isInSourceFence(c.Before())
}

// callLanguages are the languages that models give a fence around a call.
var callLanguages = []string{"", "json", "jsonc", "json5", "jsonl", "xml", "text", "txt", "plaintext"}

// documentExtensions are those of files that may show a call.
var documentExtensions = []string{".json", ".jsonl", ".md", ".txt"}

// isInSourceFence reports whether the last fence in before holds source code, or a named document.
// A call that is the first thing in its fence is no source code, whatever the language is said to be.
func isInSourceFence(before []byte) bool {
	for end := len(before); end > 0; {
		start := bytes.LastIndexByte(before[:end-1], '\n') + 1
		marks, info := parse.FenceLine(before[start:end])
		if marks != "" {
			label := cmp.Or(pathline.InInfo(info), pathline.FileAbove(before[:start], 1))
			language := strings.ToLower(info)
			isForCalls := slices.Contains(callLanguages, language) || strings.HasPrefix(language, "tool") ||
				strings.HasPrefix(language, "function")
			startsFence := label == "" && len(bytes.TrimSpace(before[end:])) == 0
			return !isForCalls && !startsFence || slices.Contains(documentExtensions, path.Ext(label))
		}
		end = start
	}
	// The fence began before the last call, or too far up to be seen. Only a little JSON stands between calls.
	return len(before) > maxLine || bytes.ContainsAny(before, "=(")
}

package artifact

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/marker"
)

const fence = "```"

// NestedEdit finds a diff, a patch or a SEARCH/REPLACE block, or a part of one.
func NestedEdit(e Edit) (line string, found bool) {
	previous := ""
	suspects := 0
	quotes := &quoting{text: e.New}
	for at, line := range lines(e.New) {
		mark := editMark(previous, line)
		switch {
		case mark != "":
			if !e.showsEdit(quotes, at) {
				// A file that has the mark shows edits in some way that is not recognised here.
				return line, !e.isKnown(mark)
			}
		case line[0] == '+' && strings.HasPrefix(previous, "-") && suspects < maxSuspects:
			suspects++
			if e.removesByDiff(previous) && !e.showsEdit(quotes, at) {
				return previous, true
			}
		}
		previous = line
	}
	return "", false
}

// editMark returns the mark by which a line belongs to an edit, or "".
func editMark(previous, line string) string {
	if startsWithAny(line, " \t") { // the quickest way past most lines
		return ""
	}
	if strings.HasPrefix(line, "+++ ") && strings.HasPrefix(previous, "--- ") {
		return "\n+++ "
	}
	return prefixOf(line, marker.EditLines)
}

// removesByDiff reports whether line is a line of a program's old text with a minus before it.
func (e Edit) removesByDiff(line string) bool {
	if !kindOf(e.Path).isProgram() {
		return false
	}
	old := lineSet(e.Old)
	return old[strings.TrimSpace(line[1:])] && !old[line]
}

// showsEdit reports whether the mark of an edit at an offset is part of a mere example.
func (e Edit) showsEdit(quotes *quoting, at int) bool {
	before := strings.TrimSpace(e.New[:at])
	onlyHeader := before == "" || !strings.Contains(before, "\n") && strings.HasPrefix(before, "--- ")
	switch k := kindOf(e.Path); {
	case k == sample:
		return true
	case showsExamples(e.Path): // but no page is rewritten as nothing but an edit
		return !onlyHeader || !e.Whole || e.Old == ""
	case k.isProgram() && strings.HasPrefix(before, fence):
		return false
	case !k.isProgram() && !onlyHeader && strings.HasSuffix(e.Path, ".txt"):
		return true
	}
	return quotes.covers(at)
}

// Fenced finds the code fence around a whole program.
func Fenced(e Edit) (line string, found bool) {
	text := strings.TrimSpace(e.New)
	if !e.Whole || !strings.HasPrefix(text, fence) || !strings.HasSuffix(text, "\n"+fence) {
		return "", false
	}
	return lineAt(text, 0), kindOf(e.Path).isProgram() && !strings.HasPrefix(strings.TrimSpace(e.Old), fence)
}

// CharacterData finds the CDATA section of a call written in XML around a whole file.
func CharacterData(e Edit) (line string, found bool) {
	const opener, closer = "<![CDATA[", "]]>"
	text := strings.TrimSpace(e.New)
	if !e.Whole || !strings.HasPrefix(text, opener) || !strings.HasSuffix(text, closer) {
		return "", false
	}
	return lineAt(text, 0), kindOf(e.Path) != sample && !strings.HasPrefix(strings.TrimSpace(e.Old), opener)
}

// WriteTag finds a tag that edits a file. It gets into another file's text where the
// model has not closed that file's tag in time.
func WriteTag(e Edit) (line string, found bool) {
	if !strings.Contains(e.New, "<") || showsExamples(e.Path) {
		return "", false
	}
	quotes := &quoting{text: e.New}
	var judged []string // the names that are harmless even where they are not quoted
	for at, line := range lines(e.New) {
		tag, isTag := strings.CutPrefix(strings.TrimLeft(line, " \t"), "<")
		name := tag[:len(tag)-len(strings.TrimLeft(tag, wordChars))]
		isWriteTag := isTag && slices.Contains(marker.WriteTags, name)
		if !isWriteTag || slices.Contains(judged, name) || quotes.covers(at) {
			continue
		}
		if e.isKnown("<" + name) { // so the file shows such tags in some way that is not recognised here
			return "", false
		}
		if !e.showsUnquoted(name) {
			return line, true
		}
		judged = append(judged, name)
	}
	return "", false
}

// showsUnquoted reports whether the elements of a name are examples in plain text.
// One that has slipped in runs to the end of a whole file.
func (e Edit) showsUnquoted(name string) bool {
	if kindOf(e.Path).isProgram() {
		return false
	}
	_, after, _ := strings.Cut(e.New[strings.LastIndex(e.New, "<"+name):], "</"+name+">")
	return !e.Whole || strings.TrimSpace(after) != ""
}

// LeakedCloser finds the closing tag of a call, or a model's end token, that closes
// nothing in the file.
func LeakedCloser(e Edit) (line string, found bool) {
	if !strings.Contains(e.New, "<") {
		return "", false
	}
	var judged []marker.Pair // each is counted once, however often it closes something
	for at, line := range lines(e.New) {
		pair, isCloser := closerOf(line)
		if !isCloser || slices.Contains(judged, pair) {
			continue
		}
		if e.leaks(pair, at) {
			return line, true
		}
		judged = append(judged, pair)
	}
	return "", false
}

// closerOf returns the closer that ends a line. One that follows a word and a space is
// part of a sentence.
func closerOf(line string) (pair marker.Pair, found bool) {
	start := strings.LastIndexByte(line, '<')
	if start < 0 || !strings.HasSuffix(line, ">") {
		return pair, false
	}
	before, closer := line[:start], line[start:]
	if strings.HasSuffix(before, " ") && strings.TrimSpace(before) != "" {
		return pair, false
	}
	if name, isTag := strings.CutPrefix(strings.TrimSuffix(closer, ">"), "</"); isTag {
		bare := strings.TrimPrefix(name, prefixOf(name, marker.TagPrefixes))
		known := slices.Contains(marker.CallTags, bare) || slices.Contains(marker.WriteTags, bare)
		return marker.Pair{Open: "<" + name, Close: closer}, known
	}
	for _, token := range marker.EndTokens {
		if closer == token.Close {
			return token, true
		}
	}
	return pair, false
}

// leaks reports whether the closer on the line at an offset has no opener.
func (e Edit) leaks(pair marker.Pair, at int) bool {
	unopened := func(text string) int { return strings.Count(text, pair.Close) - strings.Count(text, pair.Open) }
	if unopened(e.New) <= max(0, unopened(e.Old)) || kindOf(e.Path) == sample {
		return false
	}
	isLast := strings.HasSuffix(strings.TrimSpace(e.New), pair.Close) // so no quote can close after it
	quotes := &quoting{text: e.New}
	if !isLast && quotes.covers(at) {
		return false
	}
	return e.Whole || !e.File.Holds(pair.Open)
}

package artifact

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/marker"
)

const (
	escapedNewline = `\n`
	// maxMeanLine tells escaped lines from minified code, which has a few \n in much text.
	maxMeanLine = 200
)

// EscapedNewlines finds lines that are joined into one by a literal \n.
func EscapedNewlines(e Edit) (line string, found bool) {
	line = strings.TrimSpace(e.New)
	if strings.Contains(line, "\n") || !strings.Contains(line, escapedNewline) {
		return "", false
	}
	pieces := splitEscaped(line)
	k := kindOf(e.Path)
	if len(pieces) < 2 || len(line) > maxMeanLine*len(pieces) || k == sample {
		return "", false
	}
	old := strings.TrimSpace(e.Old)
	oldIsOneLine := !strings.Contains(old, "\n")
	if oldIsOneLine && len(splitEscaped(old)) > 1 {
		return "", false
	}
	oldLines := lineSet(old)
	keepsLine := slices.ContainsFunc(pieces, func(piece string) bool { return oldLines[strings.TrimSpace(piece)] })
	switch {
	case keepsLine && !oldIsOneLine:
		return line, true
	case e.Whole:
		// A backslash also starts a word in C:\new\name and in \newpage.
		startsNoWord := func(piece string) bool { return !startsWithAny(piece, lowerCase) }
		hasBreaks := len(pieces) > 2 || !oldIsOneLine
		isCode := k.isProgram() && !isComment(line)
		return line, isCode || hasBreaks && slices.ContainsFunc(pieces[1:], startsNoWord)
	case e.MidLine || !k.isProgram() || isComment(line):
		return "", false
	}
	isIndented := func(piece string) bool { return strings.HasPrefix(piece, "  ") || strings.HasPrefix(piece, `\t`) }
	return line, slices.ContainsFunc(pieces[1:], isIndented)
}

// splitEscaped splits a line at each literal \n that is not in a string.
func splitEscaped(line string) []string {
	var pieces []string
	start := 0
	for at := range unquoted(line) {
		if strings.HasPrefix(line[at:], escapedNewline) {
			pieces = append(pieces, strings.TrimSuffix(line[start:at], `\r`))
			start = at + len(escapedNewline)
		}
	}
	return append(pieces, line[start:])
}

// Entities finds HTML entities that stand where code has its operators and brackets.
func Entities(e Edit) (line string, found bool) {
	if !hasEntity(e.New) {
		return "", false
	}
	k := kindOf(e.Path)
	if k == document || k == sample {
		return "", false
	}
	for _, escape := range marker.EscapedOperators {
		at := e.indexEscapedOperator(k, escape)
		if at >= 0 && !e.isKnown(escape.Escaped) {
			return lineAt(e.New, at), true
		}
	}
	// In a part of a page, an entity may be text between tags that the edit does not show.
	isEscapedPage := e.Whole && strings.HasPrefix(strings.TrimSpace(e.New), "&lt;")
	mayBeAllEscaped := k == code && !e.MidLine || k == template && e.Whole || k == markup && isEscapedPage
	if !mayBeAllEscaped {
		return "", false
	}
	escaped := 0
	for _, escape := range marker.EscapedSigns {
		escaped += strings.Count(e.New, escape.Escaped)
	}
	for _, escape := range marker.EscapedSigns {
		// A single entity shows nothing, unless it takes the place of its sign.
		isLone := escaped == 1 && !strings.Contains(e.Old, escape.Plain)
		if isLone || strings.Contains(e.New, escape.Plain) {
			continue
		}
		at := indexInCode(e.New, escape.Escaped)
		if at >= 0 && !e.isKnown(escape.Escaped) {
			return lineAt(e.New, at), true
		}
	}
	return "", false
}

// hasEntity reports whether text may have an entity, and not just the "&" or "&&" of code.
func hasEntity(text string) bool {
	for {
		_, after, found := strings.Cut(text, "&")
		if !found {
			return false
		}
		if startsWithAny(after, lowerCase+"#") {
			return true
		}
		text = after
	}
}

// indexEscapedOperator returns where an escaped operator is damage, or -1.
func (e Edit) indexEscapedOperator(k kind, escape marker.Escape) int {
	first := strings.Index(e.New, escape.Escaped)
	switch {
	case first < 0:
		return -1
	case k == markup: // only a script is code, and there an entity is never decoded
		before := e.New[:first]
		inScript := strings.LastIndex(before, "<script") > strings.LastIndex(before, "</script")
		if !inScript || !strings.Contains(strings.ToLower(e.Path), ".htm") {
			return -1
		}
	case !k.isProgram(): // a command in a settings file, say
		if strings.Contains(e.Old, escape.Plain) && !strings.Contains(e.New, escape.Plain) {
			return first
		}
		return -1
	case containsAny(e.New, "<code", "<pre"):
		return -1
	}
	return indexInCode(e.New, escape.Escaped)
}

// indexInCode returns where mark first stands in text outside comments, strings and the
// text of an element, or -1.
func indexInCode(text, mark string) int {
	quotes := &quoting{text: text}
	for start, line := range lines(text) {
		if !strings.Contains(line, mark) || isComment(line) {
			continue
		}
		at := indexInLine(line, mark)
		if at >= 0 && !quotes.covers(start) {
			return start + at
		}
	}
	return -1
}

func indexInLine(line, mark string) int {
	inElement := false
	for at := range unquoted(line) {
		rest := line[at:]
		switch {
		case strings.HasPrefix(rest, " // ") || strings.HasPrefix(rest, " # "):
			return -1
		case strings.HasPrefix(rest, mark) && !inElement:
			return at
		case rest[0] == '>': // the end of a tag, unlike that of "=>" or "a > b"
			inElement = at > 0 && !startsWithAny(line[at-1:], "=- ")
		case rest[0] == '<' || rest[0] == '{' || rest[0] == '(':
			inElement = false
		}
	}
	return -1
}

package fenced

import (
	"iter"
	"strings"
	"unicode"
)

// A token is a word of prose, or a code span.
type token struct {
	text   string
	isCode bool
	rest   string // of the line
}

func tokens(line string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for line = strings.TrimSpace(line); line != ""; line = strings.TrimLeft(line, " \t") {
			var t token
			if line[0] == '`' {
				t.isCode = true
				t.text, line, _ = strings.Cut(line[1:], "`")
			} else {
				end := 1
				for end < len(line) && line[end] != ' ' && line[end] != '`' {
					end++
				}
				t.text = line[:end]
				line = line[end:]
			}
			t.rest = line
			if !yield(t) {
				return
			}
		}
	}
}

// word returns the token in lower case, without punctuation. A number or a sign gives "".
func (t token) word() string {
	if t.isCode {
		return "`" + t.text // never one of the vocabulary
	}
	word := strings.TrimFunc(t.text, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.ReplaceAll(strings.ToLower(word), "’", "'")
}

func (t token) isFolder() bool {
	return t.isCode && strings.HasSuffix(t.text, "/")
}

// path returns the path that the token is, or "" if it is none that suits the language.
func (t token) path(language string) string {
	name := t.text
	if !containsAny(name, ".", "file", "LICENSE", "CODEOWNERS") { // it has no extension, and is not well known
		return ""
	}
	if !t.isCode {
		name = strings.TrimRight(strings.TrimLeft(name, `*"'(“`), `*"'):,.”`)
		name = strings.ReplaceAll(name, `\_`, "_")
		if label, _, isLink := strings.Cut(name, "]("); isLink {
			name = strings.TrimPrefix(label, "[")
		}
	}
	if file, line, ok := strings.Cut(name, ":"); ok && strings.Trim(line, "0123456789-:") == "" { // "a.py:12"
		name = file
	}
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
	first, _, hasSpace := strings.Cut(name, " ")
	isCommandLine := hasSpace && (isCommonCommand(first) || strings.Contains(first, ".") || strings.Contains(name, " -"))
	if isCommandLine || !isPath(name, language, t.isCode) || !suits(language, name) {
		return ""
	}
	return name
}

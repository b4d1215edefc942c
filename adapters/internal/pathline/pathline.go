// Package pathline finds the file that a reply names just above a block.
package pathline

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/inlay/inlay/parse"
)

// Above returns the path that stands alone on one of the last n lines of prose,
// or in the info string of a fence there. With sure, it must look like a file
// name; without, any one word will do if nothing better is there.
func Above(prose []byte, n int, sure bool) string {
	end := bytes.LastIndexByte(prose, '\n')
	adjacent, fences, word := true, 0, ""
	for ; n > 0 && end >= 0; n-- {
		start := bytes.LastIndexByte(prose[:end], '\n')
		line := bytes.TrimSpace(prose[start+1 : end])
		end = start
		if marks, info := parse.FenceLine(line); marks != "" {
			if name := InInfo(info); name != "" && word == "" {
				return name
			}
			if fences++; fences > 1 { // what is above belongs to another block
				break
			}
			continue
		}
		name, certain := read(string(line), adjacent)
		if certain && word == "" {
			return name
		}
		if name != "" && word == "" && adjacent && !sure {
			word = name
		}
		adjacent = false
	}
	return word
}

// InInfo returns the path in a fence's info string: "go main.go", "go:main.go",
// `go title="main.go"` or "main.go".
func InInfo(info string) string {
	for _, key := range [...]string{"title=", "file=", "filename=", "path="} {
		if _, value, ok := strings.Cut(info, key); ok && value != "" {
			end := " "
			if value[0] == '"' || value[0] == '\'' {
				end, value = value[:1], value[1:]
			}
			value, _, _ = strings.Cut(value, end)
			return fileLike(value)
		}
	}
	return fileLike(info[strings.LastIndexAny(info, " :")+1:])
}

func fileLike(name string) string {
	base := path.Base(name)
	ext := strings.TrimPrefix(path.Ext(base), ".")
	switch {
	case strings.ContainsAny(name, "`*<>|\"{}=;") || strings.HasSuffix(name, "/") || strings.Contains(name, "://"):
	case strings.IndexFunc(ext, unicode.IsLetter) >= 0 && !strings.ContainsAny(ext, " ()!?,:'"),
		strings.Contains(name, "/") && !strings.Contains(name, " ") && !strings.HasSuffix(name, "."),
		slices.Contains(wellKnown, base):
		return name
	}
	return ""
}

var wellKnown = []string{"Makefile", "Dockerfile", "Gemfile", "Rakefile", "Procfile", "Justfile", "Jenkinsfile", "LICENSE", "README"}

// A line with one of these is a sentence, though it ends in a file name.
var sentenceWords = strings.Fields(`a add also and change changes create edit example finally first fix for from here here's i i'll in into
	let let's modify next now of open output replace run see the then this to update updated we with`)

// decoration is what models put around a path: a bullet, a number, an emoji or a
// label before it, and a remark after it.
var decoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[#*\s]*(?:(?:-|//|<!--|\d+[.)]|[\p{So}\p{Mn}]+)\s[*\s]*)*(?i:(?:(?:new |updated |modified )?(?:file|filename|path)|step \d+)[*\s]*:[*\s]*)?` +
		`(.*?)(?:[*:\s]*\s\([\w ]+\))?(?:\s-->)?[*:\s]*$`)
})

const maxLine = 300

// read returns the path that is all of line, and whether it is certainly one.
func read(line string, adjacent bool) (name string, certain bool) {
	if len(line) > maxLine {
		return "", false
	}
	labelled := strings.HasSuffix(strings.TrimRight(line, "*"), ":")
	if name = line; strings.ContainsAny(line, " \t#*:") {
		name = decoration().FindStringSubmatch(line)[1]
	}
	if inner := strings.Trim(name, "`\""); len(inner)+2 <= len(name) && name[0] == name[len(name)-1] && !strings.ContainsAny(inner, "`\"") {
		return inner, fileLike(inner) != ""
	}
	// Markdown escapes every underscore; otherwise the backslash ends a Windows folder.
	if n := strings.Count(name, `\_`); n == strings.Count(name, "_") && n == strings.Count(name, `\`) {
		name = strings.ReplaceAll(name, `\_`, "_")
	}
	spaced := strings.Contains(name, " ")
	switch {
	case spaced && (!adjacent || labelled || isSentence(name)):
	case fileLike(name) != "":
		return name, true
	case !spaced && !labelled && strings.IndexFunc(name, notWordRune) < 0 && strings.Trim(name, "-_") != "" && !isCapitalised(name):
		return name, false
	}
	return "", false
}

func isSentence(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) > 4 || strings.Contains(text, ": ") || slices.ContainsFunc(words, func(w string) bool { return slices.Contains(sentenceWords, w) })
}

// isCapitalised tells a word of prose from a name such as Vagrantfile or NOTICE.
func isCapitalised(word string) bool {
	return word[0] >= 'A' && word[0] <= 'Z' && word[1:] == strings.ToLower(word[1:]) && !strings.HasSuffix(word, "file")
}

var sourceExtensions = strings.Fields(`.c .cc .cpp .cs .css .go .h .html .java .js .json .jsx .kt .md .php .py .rb .rs .scss .sh .sql
	.svelte .swift .toml .ts .tsx .txt .vue .xml .yaml .yml`)

// Rival returns a file that the last n lines of prose speak of in place of the
// one named, or "".
func Rival(prose []byte, n int, name string) (rival string) {
	lines := bytes.Split(prose, []byte("\n"))
	for _, line := range lines[max(0, len(lines)-1-n):] {
		for word := range strings.FieldsSeq(string(line)) {
			word = strings.TrimRight(strings.Trim(word, "`*\"'()[]:,;"), "`*\"'.")
			if ext := path.Ext(word); path.Base(word) == path.Base(name) {
				return ""
			} else if fileLike(word) != "" && (ext == path.Ext(name) && ext != "" || slices.Contains(sourceExtensions, ext)) {
				rival = word
			}
		}
	}
	return rival
}

func notWordRune(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

// Package pathline finds the file that a reply names just above a block.
package pathline

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/parse"
)

// FileAbove returns the path that stands alone on one of the last n lines of prose,
// or in the info string of a fence there. It must look like a file name.
func FileAbove(prose []byte, n int) string { return above(prose, n, false) }

// NameAbove is [FileAbove], but also takes a lone word such as "configure" on the nearest line.
func NameAbove(prose []byte, n int) string { return above(prose, n, true) }

func above(prose []byte, n int, anyWord bool) string {
	end := bytes.LastIndexByte(prose, '\n')
	adjacent := true // only fences stand between this line and the block
	fences := 0
	for ; n > 0 && end >= 0; n-- {
		start := bytes.LastIndexByte(prose[:end], '\n')
		line := bytes.TrimSpace(prose[start+1 : end])
		end = start
		if marks, info := parse.FenceLine(line); marks != "" {
			if name := InInfo(info); name != "" {
				return name
			}
			fences++
			if fences > 1 { // what is above belongs to another block
				break
			}
			continue
		}
		if !anyWord && !mayHoldFile(line) {
			adjacent = false
			continue
		}
		name, certain := read(string(line), adjacent)
		willDo := name != "" && adjacent && anyWord
		if willDo && !certain && endsInPath(prose[:max(0, end)]) { // the word may be what is left of a fence
			return ""
		}
		if certain || willDo {
			return name
		}
		adjacent = false
	}
	return ""
}

// mayHoldFile spares the sentence above a code fence the cost of read. A file's name
// has a slash, or a dot with more after it, unless it is well known.
func mayHoldFile(line []byte) bool {
	dotsInWords := bytes.Count(bytes.TrimRight(line, ".:"), []byte(".")) - bytes.Count(line, []byte(". "))
	holds := func(name string) bool { return bytes.Contains(line, []byte(name)) }
	return dotsInWords > 0 || holds("/") || slices.ContainsFunc(wellKnown, holds)
}

// endsInPath reports whether the last line of prose is certainly a path.
func endsInPath(prose []byte) bool {
	line := bytes.TrimSpace(markdown.LastLine(prose))
	_, certain := read(string(line), false)
	return certain
}

// InInfo returns the path in a fence's info string: "go main.go", "go:main.go",
// `go title="main.go"` or "main.go".
func InInfo(info string) string {
	for _, key := range [...]string{"title=", "file=", "filename=", "path="} {
		if _, value, ok := strings.Cut(info, key); ok && value != "" {
			end := " "
			if value[0] == '"' || value[0] == '\'' {
				end = value[:1]
				value = value[1:]
			}
			value, _, _ = strings.Cut(value, end)
			return fileLike(value)
		}
	}
	return fileLike(info[strings.LastIndexAny(info, " :")+1:])
}

// fileLike returns name if it looks like a file's name, and "" if not.
func fileLike(name string) string {
	isCode := strings.ContainsAny(name, "`*<>|\"{}=;")
	if isCode || strings.HasSuffix(name, "/") || strings.Contains(name, "://") {
		return ""
	}
	base := path.Base(name)
	ext := path.Ext(base)
	hasExtension := strings.ContainsFunc(ext, unicode.IsLetter) && !strings.ContainsAny(ext, " ()!?,:'")
	hasFolder := strings.Contains(name, "/") && !strings.Contains(name, " ") && !strings.HasSuffix(name, ".")
	if hasExtension || hasFolder || slices.Contains(wellKnown, base) {
		return name
	}
	return ""
}

var wellKnown = strings.Fields("Makefile Dockerfile Gemfile Rakefile Procfile Justfile Jenkinsfile LICENSE README")

// A line with one of these is a sentence, though it ends in a file name.
var sentenceWords = strings.Fields(`a add also and change changes create edit example finally first fix for from
	here here's i i'll in into let let's modify next now of open output replace run see the then this to
	update updated we with`)

// decorated matches a path, as its one group, amid what models put around it.
// An example is "### 2. **New file: src/a.go** (optional)".
var decorated = sync.OnceValue(func() *regexp.Regexp {
	const (
		heading = `[#*\s]*`
		bullets = `(?:(?:-|//|<!--|\d+[.)]|[\p{So}\p{Mn}]+)\s[*\s]*)*` // also a comment mark, number or emoji
		label   = `(?i:(?:(?:new |updated |modified )?(?:file|filename|path)|step \d+)[*\s]*:[*\s]*)?`
		remark  = `(?:[*:\s]*\s\([\w ]+\))?`
		ending  = `(?:\s-->)?[*:\s]*`
	)
	return regexp.MustCompile(`^` + heading + bullets + label + `(.*?)` + remark + ending + `$`)
})

const maxLine = 300

// read returns the path that is all of line, and whether it is certainly one.
// Only the line adjacent to the block may hold a path with spaces.
func read(line string, adjacent bool) (name string, certain bool) {
	if len(line) > maxLine {
		return "", false
	}
	endsInColon := strings.HasSuffix(strings.TrimRight(line, "*"), ":")
	name = line
	if strings.ContainsAny(line, " \t#*:") {
		name = decorated().FindStringSubmatch(line)[1]
	}
	if inner, ok := unquote(name); ok {
		return inner, fileLike(inner) != ""
	}
	name = unescapeUnderscores(Unwrap(name))
	if strings.Contains(name, " ") && (!adjacent || endsInColon || isSentence(name)) {
		return "", false
	}
	if fileLike(name) != "" {
		return name, true
	}
	if !endsInColon && isWord(name) && !isCapitalised(name) {
		return name, false
	}
	return "", false
}

// unquote returns what stands between the backticks or double quotes around text.
func unquote(text string) (inner string, ok bool) {
	const quotes = "`\""
	inner = strings.Trim(text, quotes)
	enclosed := len(inner)+2 <= len(text) && text[0] == text[len(text)-1]
	return inner, enclosed && !strings.ContainsAny(inner, quotes)
}

// Unwrap returns a path from a header without the padding, quotes, backticks or bold marks around it.
func Unwrap(name string) string {
	name = strings.TrimSpace(name)
	for _, mark := range [...]string{"**", "`", `"`, "'"} {
		inner, opens := strings.CutPrefix(name, mark)
		inner, closes := strings.CutSuffix(inner, mark)
		if opens && closes {
			name = strings.TrimSpace(inner)
		}
	}
	if escaped, isURL := strings.CutPrefix(name, "file:///"); isURL { // or else a folder "file:" would be made
		unescaped, _ := url.PathUnescape(escaped) // "" if a % stands for itself
		return "/" + cmp.Or(unescaped, escaped)
	}
	return name
}

// unescapeUnderscores undoes Markdown's escapes, as in my\_file.py. If any underscore or
// backslash stands alone, as in src\_my_file.py, the backslashes end Windows folders and stay.
func unescapeUnderscores(name string) string {
	escapes := strings.Count(name, `\_`)
	if escapes != strings.Count(name, "_") || escapes != strings.Count(name, `\`) {
		return name
	}
	return strings.ReplaceAll(name, `\_`, "_")
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, notWordRune) && strings.Trim(text, "-_") != ""
}

func isSentence(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	isSentenceWord := func(word string) bool { return slices.Contains(sentenceWords, word) }
	return len(words) > 4 || strings.Contains(text, ": ") || slices.ContainsFunc(words, isSentenceWord)
}

// isCapitalised tells a word of prose from a name such as Vagrantfile or NOTICE.
func isCapitalised(word string) bool {
	startsUpper := word[0] >= 'A' && word[0] <= 'Z'
	return startsUpper && word[1:] == strings.ToLower(word[1:]) && !strings.HasSuffix(word, "file")
}

var sourceExtensions = strings.Fields(`.c .cc .cpp .cs .css .go .h .html .java .js .json .jsx .kt .md .php .py
	.rb .rs .scss .sh .sql .svelte .swift .toml .ts .tsx .txt .vue .xml .yaml .yml`)

// loneWord returns the word that is all of the last line that is no fence, as "Build" may be.
// It may be a file's name or a title. The last of lines is the block's own.
func loneWord(lines [][]byte) string {
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		if marks, _ := parse.FenceLine(line); marks != "" || len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if word := Unwrap(string(line)); isWord(word) && strings.ContainsFunc(word, unicode.IsLetter) {
			return word
		}
		break
	}
	return ""
}

// OtherFile returns a file that the last n lines of prose speak of. It returns ""
// if they speak of none, or of the named one too.
func OtherFile(prose []byte, n int, name string) (other string) {
	lines := bytes.Split(prose, []byte("\n"))
	lines = lines[max(0, len(lines)-1-n):]
	other = loneWord(lines)
	for _, line := range lines {
		for word := range strings.FieldsSeq(strings.ReplaceAll(string(line), "`", " ")) {
			word = strings.TrimRight(strings.Trim(word, "`*\"'()[]:,;"), "`*\"'.")
			if path.Base(word) == path.Base(name) {
				return ""
			}
			// The extension tells a file from code such as os.Exit.
			ext := path.Ext(word)
			sameKind := ext != "" && ext == path.Ext(name)
			if fileLike(word) != "" && (sameKind || slices.Contains(sourceExtensions, ext)) {
				other = word
			}
		}
	}
	return other
}

func notWordRune(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

// Package pathline finds the file that a reply names just above a block.
package pathline

import (
	"bytes"
	"path"
	"slices"
	"strings"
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

// A line that starts with one of these is a sentence, though it ends in a file name.
var sentenceStarts = strings.Fields(`a add also and change changes create edit finally first fix for here here's i i'll in into
	let let's modify next now open replace run see the then this to update updated we`)

// read returns the path that is all of line, and whether it is certainly one.
func read(line string, adjacent bool) (name string, certain bool) {
	name = strings.TrimLeft(line, "#")
	for _, bullet := range [...]string{"- ", "* ", "// "} {
		name = strings.TrimPrefix(name, bullet)
	}
	labelled := strings.HasSuffix(strings.TrimRight(name, "*"), ":")
	name = strings.Trim(name, "*: \t")
	for _, label := range [...]string{"file:", "filename:", "path:"} {
		if len(name) > len(label) && strings.EqualFold(name[:len(label)], label) {
			name = strings.Trim(name[len(label):], "* \t")
		}
	}
	if inner := strings.Trim(name, "`"); len(inner)+2 <= len(name) && name[0] == '`' && name[len(name)-1] == '`' && !strings.Contains(inner, "`") {
		return inner, fileLike(inner) != ""
	}
	// Markdown escapes every underscore; otherwise the backslash ends a Windows folder.
	if n := strings.Count(name, `\_`); n == strings.Count(name, "_") && n == strings.Count(name, `\`) {
		name = strings.ReplaceAll(name, `\_`, "_")
	}
	first, _, spaced := strings.Cut(name, " ")
	switch {
	case spaced && (!adjacent || labelled || strings.Count(name, " ") > 3 || slices.Contains(sentenceStarts, strings.ToLower(first))):
	case fileLike(name) != "":
		return name, true
	case !spaced && !labelled && strings.IndexFunc(name, notWordRune) < 0 && strings.Trim(name, "-_") != "":
		return name, false
	}
	return "", false
}

func notWordRune(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

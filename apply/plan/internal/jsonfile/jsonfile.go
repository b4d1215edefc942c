// Package jsonfile says whether a file is JSON by its name, and whether it parses.
//
// It uses encoding/json, which unlike gjson says where a fault is, and bounds its depth.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
)

var extensions = []string{".json", ".jsonc", ".ipynb", ".geojson", ".jsonld", ".webmanifest"}

// The files whose own readers take comments and trailing commas.
var (
	lenientNames = []string{
		"*.jsonc", "tsconfig*.json", "jsconfig*.json", "*devcontainer.json", ".eslintrc.json", ".babelrc.json",
		"deno.json", "turbo.json", "tslint.json", "typedoc.json", "appsettings*.json",
	}
	lenientFolders = []string{".vscode", ".zed"}
)

// IsNamed reports whether a path names a JSON file.
func IsNamed(name string) bool { return slices.Contains(extensions, strings.ToLower(path.Ext(name))) }

// Check returns the first fault in the text of the named file, or nil if it parses.
func Check(name, text string) *json.SyntaxError {
	data := []byte(text)
	if isLenient(name) {
		blankExtras(data)
	}
	if json.Valid(data) || isRecordedStream(name, data) {
		return nil
	}
	fault, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	return fault
}

// isRecordedStream reports whether a test's data has a JSON value on each line. Such
// files are often named .json too.
func isRecordedStream(name string, data []byte) bool {
	if !slices.Contains(strings.Split(name, "/"), "testdata") {
		return false
	}
	for line := range bytes.Lines(data) {
		if !json.Valid(line) {
			return false
		}
	}
	return len(data) > 0
}

func isLenient(name string) bool {
	matches := func(pattern string) bool {
		ok, _ := path.Match(pattern, path.Base(name)) // the patterns are well formed
		return ok
	}
	return slices.ContainsFunc(lenientNames, matches) || slices.Contains(lenientFolders, path.Base(path.Dir(name)))
}

// blankExtras overwrites comments and trailing commas with spaces, so that offsets stay.
func blankExtras(data []byte) {
	last := 0 // the offset of the latest byte that is neither white space nor comment
	for at := 0; at < len(data); at++ {
		switch data[at] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			at = closingQuote(data, at)
		case ']', '}':
			if data[last] == ',' {
				data[last] = ' '
			}
		case '/':
			size := commentSize(data[at:])
			if size == 0 {
				return // the file does not parse, whatever follows
			}
			copy(data[at:], bytes.Repeat([]byte(" "), size))
			continue
		}
		last = at
	}
}

// closingQuote returns where the string that opens at an offset ends, or the last offset.
func closingQuote(data []byte, open int) int {
	for at := open + 1; at < len(data); at++ {
		switch data[at] {
		case '\\':
			at++
		case '"':
			return at
		}
	}
	return len(data) - 1
}

// commentSize returns the length of the comment that data starts with, or 0.
func commentSize(data []byte) int {
	if bytes.HasPrefix(data, []byte("//")) {
		comment, _, _ := bytes.Cut(data, []byte("\n"))
		return len(comment)
	}
	rest, opens := bytes.CutPrefix(data, []byte("/*"))
	if !opens {
		return 0
	}
	_, after, closes := bytes.Cut(rest, []byte("*/"))
	if !closes {
		return 0
	}
	return len(data) - len(after)
}

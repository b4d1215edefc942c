package secret

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// minValue is the length below which a value is too common to look for.
const minValue = 6

// minCredential takes its place where the value's name says that it is a credential.
const minCredential = 3

// credentialWords are such names, or their last part, as in DB_PASSWORD.
var credentialWords = []string{"password", "passwd", "pass", "pwd", "pw", "pin", "secret", "token", "key"}

// shortestValue returns the length from which the values of a line are looked for.
func shortestValue(line string) int {
	name := line[:max(0, strings.IndexAny(line, "=:"))]
	name = strings.ToLower(strings.Trim(name, " \t\"'"))
	lastPart := name[strings.LastIndexAny(name, "_-. ")+1:]
	if slices.Contains(credentialWords, lastPart) {
		return minCredential
	}
	return minValue
}

// Quoted reports whether text holds one of the lines or values of a secret file.
func Quoted(file []byte, text string) bool {
	// After a decoding error, what was decoded up to it is still looked for.
	content, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(file))
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if isNameWithoutValue(line) {
			continue
		}
		isSetting := strings.Contains(strings.Trim(line, "="), "=")
		if isSetting && strings.Contains(text, line) {
			return true
		}
		for _, value := range valuesOf(line) {
			value = strings.Trim(value, " \t\"'`,;")
			if len(value) >= shortestValue(line) && strings.Contains(text, value) {
				return true
			}
		}
	}
	return false
}

// isNameWithoutValue reports whether a line is like "TOKEN=". Lower case is taken for padded base64.
func isNameWithoutValue(line string) bool {
	return strings.HasSuffix(line, "=") && strings.Count(line, "=") == 1 && strings.ToUpper(line) == line
}

// valuesOf returns the parts of a line that a program might print alone. Programs
// disagree on where a value ends, so each reading is there.
func valuesOf(line string) []string {
	values := []string{line}
	separator := strings.IndexAny(line, "=:")
	if separator < 0 {
		if !strings.HasPrefix(line, "#") {
			values = append(values, line[strings.LastIndexAny(line, " \t")+1:]) // "password X", as in .netrc
		}
		return values
	}
	value := strings.TrimSpace(line[separator+1:])
	if value != "" && strings.ContainsAny(value[:1], "\"'`") {
		value, _, _ = strings.Cut(value[1:], value[:1])
	} else {
		beforeHash, _, _ := strings.Cut(value, "#")
		values = append(values, beforeHash)
		value, _, _ = strings.Cut(strings.ReplaceAll(value, "\t#", " #"), " #")
	}
	values = append(values, value)
	values = append(values, strings.Split(value, `\n`)...)         // a key in one line
	values = append(values, line[strings.LastIndex(line, "=")+1:]) // "//host/:_authToken=X", as in .npmrc
	for _, address := range []string{value, line} {
		if parsed, err := url.Parse(strings.TrimSpace(address)); err == nil {
			password, _ := parsed.User.Password()
			values = append(values, password)
		}
	}
	return values
}

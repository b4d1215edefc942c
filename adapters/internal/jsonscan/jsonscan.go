// Package jsonscan covers what gjson leaves to its caller: finding the end of a
// value in a stream, bounding its depth before validating it, finding a few
// members of a very long object, and noticing half of a surrogate pair.
package jsonscan

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// Reasons why a text is not read as JSON.
var (
	ErrInvalid = errors.New("not valid JSON")
	ErrTooDeep = errors.New("nested too deep")
)

// A Framer finds the end of one object or array that arrives in pieces. It
// follows only strings and brackets; [Check] does the validating.
type Framer struct {
	MaxDepth int

	depth             int
	inString, escaped bool
}

// outsideString holds the bytes, other than brackets and quotes, that JSON allows between strings.
var outsideString = func() (set [256]bool) {
	for _, b := range []byte(" \t\r\n,:+-.0123456789Eaeflnrstu") {
		set[b] = true
	}
	return set
}()

var mattersInString = [256]bool{'"': true, '\\': true, '\n': true}

// Feed reads the next piece. If the value ends in it, Feed returns the length of
// the part that belongs to the value, and true.
func Feed[Text string | []byte](f *Framer, piece Text) (int, bool, error) {
	for i := 0; i < len(piece); i++ {
		switch b := piece[i]; {
		case f.escaped:
			f.escaped = false
		case f.inString:
			// Most bytes of a string are no quote, backslash or newline, and need no look.
			for !mattersInString[b] && i+1 < len(piece) {
				i++
				b = piece[i]
			}
			switch b {
			case '\n':
				return i, false, ErrInvalid
			case '"':
				f.inString = false
			case '\\':
				f.escaped = true
			}
		case b == '"':
			f.inString = true
		case b == '{' || b == '[':
			f.depth++
			if f.depth > f.MaxDepth {
				return i, false, ErrTooDeep
			}
		case b == '}' || b == ']':
			f.depth--
			if f.depth <= 0 {
				return i + 1, true, nil
			}
		case !outsideString[b]:
			return i, false, ErrInvalid
		}
	}
	return len(piece), false, nil
}

// Check returns an error unless text is one valid JSON value, nested at most
// maxDepth deep.
func Check(text string, maxDepth int) error {
	err := checkDepth(text, maxDepth)
	if err == nil && !gjson.Valid(text) {
		return ErrInvalid
	}
	return err
}

// checkDepth follows the brackets only if there are enough of them to go too deep.
func checkDepth(text string, maxDepth int) (err error) {
	if len(text) > maxDepth && strings.Count(text, "{")+strings.Count(text, "[") > maxDepth {
		_, _, err = Feed(&Framer{MaxDepth: maxDepth}, text)
	}
	return err
}

// Text returns a value as text. Half of a surrogate pair, which gjson would turn
// into U+FFFD in silence, comes back as a byte that is not UTF-8, so that a
// change holding it is refused.
func Text(value gjson.Result) string {
	if value.Type != gjson.String {
		if value.Type == gjson.Null {
			return ""
		}
		return value.Raw
	}
	if strings.Contains(value.Str, "\uFFFD") && hasLoneHalf(value.Raw) {
		return strings.ReplaceAll(value.Str, "\uFFFD", "\xff")
	}
	return value.Str
}

// escapeLength is the length of an escape such as \u00e9.
const escapeLength = len(`\uXXXX`)

// hasLoneHalf reports whether a JSON string holds an escaped surrogate that is not part of a pair.
func hasLoneHalf(raw string) bool {
	for {
		backslash := strings.IndexByte(raw, '\\')
		if backslash < 0 {
			return false
		}
		raw = raw[backslash:]
		unit := escapedUnit(raw)
		if !utf16.IsSurrogate(unit) {
			raw = raw[min(len(raw), len(`\n`)):] // the escaped byte may be another backslash
			continue
		}
		if utf16.DecodeRune(unit, escapedUnit(raw[escapeLength:])) == unicode.ReplacementChar {
			return true
		}
		raw = raw[2*escapeLength:]
	}
}

// isFirstHalf reports whether a UTF-16 code unit starts a surrogate pair.
func isFirstHalf(unit rune) bool { return 0xD800 <= unit && unit <= 0xDBFF }

// escapedUnit returns the value of the \uXXXX that starts raw, or 0.
func escapedUnit(raw string) rune {
	if len(raw) < escapeLength || !strings.HasPrefix(raw, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(raw[len(`\u`):escapeLength], 16, 16)
	return rune(unit)
}

// A Joiner decodes the deltas of one text, whose surrogate pairs may be split
// between two of them.
type Joiner struct {
	half string // the escape of a first half that ended the last delta
}

// Text returns the text of the next delta, but keeps back the first half of a pair at its end.
func (j *Joiner) Text(delta gjson.Result) string {
	if delta.Type != gjson.String || delta.Raw == `""` {
		return ""
	}
	if j.half == "" && !strings.HasSuffix(delta.Str, "\uFFFD") {
		return Text(delta)
	}
	raw := j.half + delta.Raw[1:len(delta.Raw)-1]
	j.half = ""
	if cut := len(raw) - escapeLength; cut >= 0 && isFirstHalf(escapedUnit(raw[cut:])) {
		raw, j.half = raw[:cut], raw[cut:]
	}
	return Text(gjson.Parse(`"` + raw + `"`))
}

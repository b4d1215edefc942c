// Package jsonscan covers what gjson leaves to its caller: finding the end of a
// value in a stream, bounding its depth before validating it, locating a few
// members amid bulk, decoding long strings quickly, and noticing half of a
// surrogate pair.
package jsonscan

import (
	"errors"
	"strconv"
	"strings"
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

var outsideString = func() (set [256]bool) {
	for _, b := range []byte(" \t\r\n,:+-.0123456789Eaeflnrstu") {
		set[b] = true
	}
	return set
}()

// Feed reads the next piece. If the value ends in it, Feed returns the length of
// the part that belongs to the value, and true.
func Feed[Text string | []byte](f *Framer, piece Text) (int, bool, error) {
	for i := 0; i < len(piece); i++ {
		switch b := piece[i]; {
		case f.escaped:
			f.escaped = false
		case f.inString:
			for b > '"' && b != '\\' && i+1 < len(piece) {
				i++
				b = piece[i]
			}
			if b == '\n' {
				return i, false, ErrInvalid
			}
			f.inString, f.escaped = b != '"', b == '\\'
		case b == '"':
			f.inString = true
		case b == '{' || b == '[':
			if f.depth++; f.depth > f.MaxDepth {
				return i, false, ErrTooDeep
			}
		case b == '}' || b == ']':
			if f.depth--; f.depth <= 0 {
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

func hasLoneHalf(raw string) bool {
	for i := 0; i < len(raw); i++ {
		if raw[i] != '\\' {
			continue
		}
		if unit := escapedUnit(raw[i:]); utf16.IsSurrogate(unit) {
			if utf16.DecodeRune(unit, escapedUnit(raw[i+6:])) == '\uFFFD' {
				return true
			}
			i += 6
		}
		i++
	}
	return false
}

// escapedUnit returns the value of the \uXXXX that starts raw, or 0.
func escapedUnit(raw string) rune {
	if len(raw) < 6 || raw[:2] != `\u` {
		return 0
	}
	unit, _ := strconv.ParseUint(raw[2:6], 16, 16)
	return rune(unit)
}

// A Joiner decodes the deltas of one text, whose surrogate pairs may be split
// between two of them.
type Joiner struct{ half string }

// Text returns the text of the next delta, less a first half at its end.
func (j *Joiner) Text(delta gjson.Result) string {
	if delta.Type != gjson.String || len(delta.Raw) == 2 {
		return ""
	}
	if j.half == "" && !strings.HasSuffix(delta.Str, "\uFFFD") {
		return Text(delta)
	}
	raw := j.half + delta.Raw[1:len(delta.Raw)-1]
	j.half = ""
	if cut := len(raw) - 6; cut >= 0 && escapedUnit(raw[cut:])&0xFC00 == 0xD800 {
		raw, j.half = raw[:cut], raw[cut:]
	}
	return Text(gjson.Parse(`"` + raw + `"`))
}

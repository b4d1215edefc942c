package toolcall

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/inlay/inlay/adapters/internal/applypatch"
)

// script reads the patches in the string literals of a JavaScript program.
func (r *reading) script(source string) {
	for at := 0; r.Problem == nil; {
		open := strings.IndexAny(source[at:], "\"'`")
		if open < 0 {
			break
		}
		open += at
		if line := source[strings.LastIndexByte(source[at:open], '\n')+1+at : open]; strings.Contains(line, "//") {
			at = open + len(strings.SplitAfterN(source[open:], "\n", 2)[0])
			continue
		}
		text, length, plain := stringLiteral(source[open:], strings.HasSuffix(source[:open], "String.raw"))
		at = open + length
		if !strings.Contains(text, applypatch.Begin) {
			continue
		}
		if !plain {
			break
		}
		r.shell(text)
	}
	if len(r.Changes) == 0 {
		r.fail("its patch is put together by the script, which inlay does not run")
	}
}

// stringLiteral decodes the JavaScript literal that starts source. It is not
// plain if it is unclosed or interpolates.
func stringLiteral(source string, raw bool) (text string, length int, plain bool) {
	var out strings.Builder
	plain = true
	for i := 1; i < len(source); i++ {
		switch b := source[i]; {
		case b == source[0]:
			return out.String(), i + 1, plain
		case b == '\\' && i+1 < len(source) && raw:
			out.WriteString(source[i : i+2])
			i++
		case b == '\\' && i+1 < len(source):
			decoded, n := unescape(source[i+1:])
			out.WriteString(decoded)
			i += n
		default:
			plain = plain && (source[0] != '`' || !strings.HasPrefix(source[i:], "${"))
			out.WriteByte(b)
		}
	}
	return out.String(), len(source), false
}

// unescape decodes what follows a backslash, and says how much it took.
func unescape(s string) (string, int) {
	hex := func(from, to int) (rune, bool) {
		if to > len(s) || to <= from {
			return 0, false
		}
		n, err := strconv.ParseUint(s[from:to], 16, 21)
		return rune(n), err == nil
	}
	if i := strings.IndexByte("ntrbfv0", s[0]); i >= 0 {
		return "\n\t\r\b\f\v\x00"[i : i+1], 1
	}
	if r, ok := hex(1, 3); ok && s[0] == 'x' {
		return string(r), 3
	}
	if end := strings.IndexByte(s[:min(len(s), 10)], '}'); strings.HasPrefix(s, "u{") {
		if r, ok := hex(2, end); ok {
			return string(r), end + 1
		}
	}
	if high, ok := hex(1, 5); ok && s[0] == 'u' {
		if !utf16.IsSurrogate(high) {
			return string(high), 5
		}
		if low, ok := hex(7, 11); ok && s[5:7] == `\u` {
			return string(utf16.DecodeRune(high, low)), 11
		}
		return "\xff", 5 // half a pair: not UTF-8, so the change is refused
	}
	return strings.TrimPrefix(s[:1], "\n"), 1
}

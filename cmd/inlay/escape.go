package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escape spells out every character that a terminal would act on, but newline and tab.
func escape(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' || r == '\t':
			out.WriteRune(r)
		case r < ' ' || r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			fmt.Fprintf(&out, `\u%04x`, r) // which is also right inside JSON
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func escapeLine(text string) string { return strings.ReplaceAll(escape(text), "\n", `\n`) }

// An escaper escapes text that arrives in pieces, and shows CRLF as LF.
type escaper struct {
	to   io.Writer
	held []byte // the start of a character, or a CR
}

func (e *escaper) Write(p []byte) (int, error) {
	e.held = append(e.held, p...)
	// A final CR, or a character that is not complete, waits for the next write.
	text := bytes.TrimSuffix(e.held, []byte("\r"))
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(e.held[i:]) {
			text = text[:i]
		}
	}
	_, err := io.WriteString(e.to, escape(strings.ReplaceAll(string(text), "\r\n", "\n")))
	e.held = append(e.held[:0], e.held[len(text):]...)
	return len(p), err
}

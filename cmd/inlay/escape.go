package main

import (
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

// wholeRunes turns bytes that arrive in pieces into text that ends on a whole character.
type wholeRunes struct {
	held []byte // the start of a character
}

func (w *wholeRunes) next(p []byte) string {
	w.held = append(w.held, p...)
	end := len(w.held)
	for i := max(0, end-utf8.UTFMax+1); i < end; i++ {
		if utf8.RuneStart(w.held[i]) && !utf8.FullRune(w.held[i:]) {
			end = i
		}
	}
	text := string(w.held[:end])
	w.held = append(w.held[:0], w.held[end:]...)
	return text
}

// An escaper escapes text that arrives in pieces, and shows CRLF as LF.
type escaper struct {
	to    io.Writer
	runes wholeRunes
	// heldCR says that the last piece ended in a CR, which an LF may follow.
	heldCR bool
}

func (e *escaper) Write(p []byte) (int, error) {
	text := e.runes.next(p)
	if e.heldCR {
		text = "\r" + text
	}
	text, e.heldCR = strings.CutSuffix(text, "\r")
	_, err := io.WriteString(e.to, escape(strings.ReplaceAll(text, "\r\n", "\n")))
	return len(p), err
}

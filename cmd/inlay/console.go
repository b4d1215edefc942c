package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// A console is where programs read (out) and where people do (err).
type console struct {
	out, err *stream
}

func newConsole() *console {
	shared := &screen{}
	return &console{newStream(os.Stdout, shared), newStream(os.Stderr, shared)}
}

// A screen is the state of the terminal that streams share.
type screen struct {
	sync.Mutex
	midLine  bool // copied text has left the cursor inside a line
	progress bool // a progress bar is on the cursor's line
}

// A stream is one output. After its first error, which it keeps, it writes nothing more.
type stream struct {
	file             io.Writer
	terminal, colour bool
	screen           *screen
	err              error
}

func newStream(f *os.File, shared *screen) *stream {
	terminal := term.IsTerminal(int(f.Fd()))
	wantsColour := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &stream{file: f, terminal: terminal, colour: terminal && wantsColour, screen: shared}
}

// Write passes bytes on as they are, and never fails.
func (s *stream) Write(p []byte) (int, error) {
	s.screen.Lock()
	defer s.screen.Unlock()
	if s.terminal && len(p) > 0 {
		s.wipeProgress()
		s.screen.midLine = p[len(p)-1] != '\n'
	}
	if s.err == nil {
		_, s.err = s.file.Write(p)
	}
	return len(p), nil
}

// print writes text that is known to be harmless, on a line of its own.
func (s *stream) print(text string) {
	s.screen.Lock()
	if s.terminal && s.screen.midLine {
		text = "\n" + text
	}
	s.screen.Unlock()
	_, _ = io.WriteString(s, text)
}

// linef writes one message, with its control characters escaped.
func (s *stream) linef(format string, args ...any) {
	s.print(escape(fmt.Sprintf(format, args...)) + "\n")
}

// data returns a writer for text that programs get as it is, and people escaped.
func (s *stream) data() io.Writer {
	if s.terminal {
		return &escaper{to: s}
	}
	return s
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printJSON[T any](s *stream, value T) {
	_ = writeJSON(s.data(), value) // the stream keeps its own error
}

// A style is a terminal's code for a colour or a weight.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// paint escapes one line's worth of text, and colours it if s takes colour.
func (s *stream) paint(as style, text string) string {
	text = escapeLine(text)
	if !s.colour || as == "" {
		return text
	}
	return "\x1b[" + string(as) + "m" + text + "\x1b[0m"
}

// diff writes a patch: as it is for a program, and coloured for a person.
func (s *stream) diff(patch string) {
	if !s.terminal {
		_, _ = io.WriteString(s, patch)
		return
	}
	var out strings.Builder
	inHunk := false
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "@@") {
			inHunk = true
		} else if strings.HasPrefix(line, "diff ") {
			inHunk = false
		}
		var as style
		switch {
		case !inHunk:
			as = bold
		case line[0] == '@':
			as = cyan
		case line[0] == '+':
			as = green
		case line[0] == '-':
			as = red
		}
		out.WriteString(s.paint(as, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) + "\n")
	}
	s.print(out.String())
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

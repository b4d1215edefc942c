// Package hunk collects the lines of a hunk, for the formats that mark them with
// a space, a minus or a plus.
package hunk

import (
	"bytes"
	"strings"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A Builder holds the hunk being read. Its zero value is an empty hunk.
type Builder struct {
	// OldLines and NewLines count the lines of each side, not counting Blanks.
	OldLines, NewLines int
	// Blanks counts the empty lines at the end. They become context only if more
	// of the hunk follows: otherwise they just set it off from what comes next.
	Blanks int

	old, new []byte
	blanks   []byte
	lastMark byte
}

// IsBlank reports whether line holds nothing but its line ending.
func IsBlank(line []byte) bool { return string(line) == "\n" || string(line) == "\r\n" }

// HasMark reports whether line starts with a space, a minus or a plus.
func HasMark(line []byte) bool {
	return len(line) > 0 && (line[0] == ' ' || line[0] == '-' || line[0] == '+')
}

// Add takes a line that is blank or has a mark, and reports false for any other.
func (b *Builder) Add(line []byte) bool {
	if IsBlank(line) {
		b.blanks = append(b.blanks, line...)
		b.Blanks++
		return true
	}
	if !HasMark(line) {
		return false
	}
	b.KeepBlanks()
	b.lastMark = line[0]
	if b.lastMark != '+' {
		b.old = appendLine(b.old, line[1:])
		b.OldLines++
	}
	if b.lastMark != '-' {
		b.new = appendLine(b.new, line[1:])
		b.NewLines++
	}
	return true
}

func appendLine(text, line []byte) []byte {
	text = parse.Append(text, line)
	if len(line) == 0 || line[len(line)-1] != '\n' {
		text = append(text, '\n')
	}
	return text
}

// KeepBlanks makes context of the empty lines at the end.
func (b *Builder) KeepBlanks() {
	if b.Blanks == 0 {
		return
	}
	b.old = append(b.old, b.blanks...)
	b.new = append(b.new, b.blanks...)
	b.OldLines += b.Blanks
	b.NewLines += b.Blanks
	b.blanks = b.blanks[:0]
	b.Blanks = 0
}

// NoNewline says that the last line added ends its file without a newline.
func (b *Builder) NoNewline() {
	if b.lastMark != '+' {
		b.old = bytes.TrimSuffix(b.old, []byte("\n"))
	}
	if b.lastMark != '-' {
		b.new = bytes.TrimSuffix(b.new, []byte("\n"))
	}
}

// EndsInRemoval reports whether the last line with a mark had a minus.
func (b *Builder) EndsInRemoval() bool { return b.lastMark == '-' }

// Empty reports whether no line has been added, blank ones apart.
func (b *Builder) Empty() bool { return b.OldLines+b.NewLines == 0 }

// Take returns the hunk and starts the next.
func (b *Builder) Take() change.Hunk {
	var h change.Hunk
	next := Builder{blanks: b.blanks[:0]}
	h.Old, next.old = parse.Detach(b.old, 0)
	h.New, next.new = parse.Detach(b.new, 0)
	*b = next
	return h
}

// Join returns the two sides of hunks that make up a whole file. A lone hunk is not copied.
func Join(hunks []change.Hunk) (before, after string) {
	var olds, news []string
	for _, h := range hunks {
		olds = append(olds, h.Old)
		news = append(news, h.New)
	}
	return strings.Join(olds, ""), strings.Join(news, "")
}

package fenced

import (
	"bytes"
	"strings"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/parse"
)

const (
	maxFenceLine = 512
	headLines    = 4        // that tell what kind a block is
	maxPeek      = 64 << 10 // bytes that are read of a block which may turn out not to be used
)

// A fence is the line that opens a code block.
type fence struct {
	marks, info string
	language    string // in lower case
	indent      string
	start       int // the index of the block's first line
}

// fenceAt reads the opening fence at index i, and passes what a copy button has left below it.
func fenceAt(w *parse.Window, i int, indent string) (fence, bool) {
	line := w.Head(i, maxFenceLine)
	marks, info := parse.FenceLine(line)
	if marks == "" {
		return fence{}, false
	}
	f := fence{marks: marks, info: info, indent: indent, start: i + len(line)}
	end := strings.IndexAny(info+" ", " :{")
	if !strings.ContainsAny(info[:end], "./=") {
		f.language = strings.ToLower(info[:end])
	}
	if first := w.Head(f.start, maxFenceLine); string(bytes.TrimSpace(first)) == "Copy code" {
		f.start += len(first)
	}
	return f, true
}

// firstLines returns the starts of the block's first lines that are not blank, without the fence's indentation.
func (f *fence) firstLines(w *parse.Window) []string {
	lines := make([]string, 0, headLines)
	for at := f.start; len(lines) < headLines && at < f.start+maxPeek; {
		line := w.Head(at, maxFenceLine)
		if marks, _ := parse.FenceLine(line); len(line) == 0 || strings.HasPrefix(marks, f.marks) {
			break
		}
		at += len(line)
		if text := bytes.TrimRight(line, " \t\r\n"); len(text) > 0 {
			lines = append(lines, strings.TrimPrefix(string(text), f.indent))
		}
		if line[len(line)-1] != '\n' {
			break
		}
	}
	return lines
}

// A body is the text of a code block.
type body struct {
	text      string
	end       int // the index after the closing fence
	closed    bool
	isUnclear bool // the closing fence may be one that the text opens
}

// peek reads about maxPeek bytes of the block at most, and stops at any fence. So it never
// passes the end of a block that is then left to the scanner, and no text is read many times.
func (f *fence) peek(w *parse.Window) body {
	b := body{end: f.start}
	textEnd := f.start
	for b.end-f.start < maxPeek {
		line := w.Head(b.end, maxPeek)
		b.end += len(line)
		marks, info := parse.FenceLine(line)
		if len(line) == 0 || strings.HasPrefix(marks, f.marks) {
			b.closed = len(line) > 0 && info == ""
			break
		}
		textEnd = b.end
	}
	b.text = dedent(w.Text(f.start, textEnd), f.indent)
	return b
}

// body reads up to the closing fence. It has no text if there is none.
func (f *fence) body(w *parse.Window, isDocument bool) body {
	var b body
	// Models nest fences of one length. An inner one is known by its language, as in ```go.
	nested := 0
	inString := false // one of Python's, in triple quotes
	invites := false  // the line before leads up to a code block
	for b.end = f.start; ; {
		at := b.end
		line := w.Line(at)
		if len(line) == 0 {
			return b
		}
		b.end += len(line)
		marks, info := parse.FenceLine(line)
		isFence := strings.HasPrefix(marks, f.marks) && bytes.IndexByte(line, marks[0]) <= len(f.indent)
		if !isFence {
			invites = isDocument && invitesCode(line)
			if strings.HasPrefix(f.language, "py") && bytes.Count(line, []byte(`"""`))%2 == 1 {
				inString = !inString
			}
			continue
		}
		isBare := info == "" && len(marks) == len("```")
		mayOpen := isDocument && nested == 0 && isBare && startsCode(w, b.end)
		switch {
		case inString && len(marks) == len("```"): // an example in a docstring
		case info != "" || mayOpen && invites:
			nested++
		case nested > 0:
			nested--
		default:
			b.text = dedent(w.Text(f.start, at), f.indent)
			b.closed = true
			b.isUnclear = mayOpen
			return b
		}
		invites = false
	}
}

// invitesCode reports whether a line of a document is one that a code block may well followSection.
func invitesCode(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#' || bytes.HasSuffix(bytes.TrimRight(line, "*"), []byte(":"))
}

// startsCode reports whether the line at index i, just below a bare fence, may be the first
// of an inner block. A blank line, a fence or the next file's label shows that the fence closes.
func startsCode(w *parse.Window, i int) bool {
	line := w.Head(i, maxFenceLine)
	size := len(line)
	if marks, _ := parse.FenceLine(line); marks != "" || len(bytes.TrimSpace(line)) == 0 {
		return false
	}
	s := readSentence(string(line), "")
	_, info := parse.FenceLine(w.Head(i+size, maxFenceLine))
	isCommand := !s.isHeading() && s.cues.has(cueAside) // as "run a.py" is
	isLabel := s.isLabel() && !isCommand
	return !isLabel && info == ""
}

// dedent removes the indentation of a block in a list, if all its lines have it.
func dedent(text, indent string) string {
	text, _ = markdown.WithoutMargin(text, indent)
	return text
}

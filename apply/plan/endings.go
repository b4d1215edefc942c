package plan

import (
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/apply/plan/internal/rope"
)

// Where a document's line endings differ, a rope holds one of these bytes for each.
// A CRLF is noted as a newline because a rope keeps count of those.
const (
	endsInCRLF = '\n'
	endsInLF   = '.'
)

func endingsOf(text string) *rope.Rope {
	var endings strings.Builder
	endings.Grow(strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\r\n") {
			endings.WriteByte(endsInCRLF)
		} else if strings.HasSuffix(line, "\n") {
			endings.WriteByte(endsInLF)
		}
	}
	return rope.New(endings.String())
}

// carriageReturns returns how many line endings are CRLF.
func (d *document) carriageReturns() int {
	switch {
	case d.mixed != nil:
		return d.mixed.Newlines()
	case d.crlf:
		return d.Newlines()
	}
	return 0
}

// render returns the text with its real line endings.
func (d *document) render() string {
	text := d.String()
	if d.mixed == nil {
		if d.crlf {
			return strings.ReplaceAll(text, "\n", "\r\n")
		}
		return text
	}
	var out strings.Builder
	out.Grow(len(text) + d.carriageReturns())
	for _, ending := range []byte(d.mixed.String()) {
		end := strings.IndexByte(text, '\n')
		out.WriteString(text[:end])
		if ending == endsInCRLF {
			out.WriteByte('\r')
		}
		out.WriteByte('\n')
		text = text[end+1:]
	}
	out.WriteString(text)
	return out.String()
}

// endingSources returns, for each newline of text, the line of old whose ending it
// takes: a line that stays keeps its own, and a new line takes that of the line it
// replaces or follows.
func endingSources(old, text string) []int {
	last := max(strings.Count(old, "\n")-1, 0)
	sources := diff.Kept(old, text)[:strings.Count(text, "\n")]
	next := 0
	for i, kept := range sources {
		if kept >= 0 {
			next = kept
		}
		sources[i] = min(next, last)
		next++
	}
	return sources
}

// appendEndings adds the endings of sources, which count from a line of the document.
func (d *document) appendEndings(endings []byte, line int, sources []int) []byte {
	for _, source := range sources {
		if d.mixed.NewlineAt(min(line+source, d.mixed.Len()-1)) {
			endings = append(endings, endsInCRLF)
		} else {
			endings = append(endings, endsInLF)
		}
	}
	return endings
}

package unwrap

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/envelope"
)

// A preamble is what may stand above a stream or transcript that is still read: titles, and the
// diagnostics of the program that fetched it. Its lines hold no markup, so no edit is passed over
// with them, and no edit waits for them. After any other text, see [Reader.Embedded].
const (
	maxPreambleLines = 64
	maxDiagnostic    = 4 << 10 // curl's progress meter is one long line
	maxTitle         = 100
)

// diagnosticStarts are the starts, in lower case, of lines that may be long or end like a sentence.
var diagnosticStarts = []string{
	"#", "<!--", "$ ", "* ", "> ", "< ", "[", "(", "/", "%", "0 ", "1", "2",
	"warn", "error", "info", "debug", "notice", "deprecat", "retry", "curl", "npm ", "nohup", "export",
}

// detectAfterPreamble returns the kind of the envelope that follows a preamble at index i, and its index.
func (r *Reader) detectAfterPreamble(i int) (kind envelope.Kind, start int) {
	for range maxPreambleLines {
		end, ok := r.preambleLineEnd(r.pastSpace(i))
		if !ok {
			break
		}
		i = end
		if kind := r.certainKind(r.pastSpace(i)); kind != "" && kind != envelope.IR {
			return kind, i
		}
	}
	return envelope.Plain, 0
}

// preambleLineEnd returns the end of the line at index i, if that can be part of a preamble.
func (r *Reader) preambleLineEnd(i int) (end int, ok bool) {
	isRule := r.w.Is(r.w.Past(i, "=-*"), "\r\n") // such as a title's underline
	if !isRule && r.Edits.OpensBlock(&r.w.Window, i) {
		return 0, false
	}
	marker := r.diagnosticStart(i)
	limit := maxTitle
	if marker != "" {
		limit = maxDiagnostic
	}
	for end = i + len(marker); r.w.At(end) != '\n'; end++ {
		isMarkup := r.w.Is(end, "<{") || r.w.Has(end, "```") || r.w.Has(end, "~~~")
		if isMarkup || r.atEnd(end) || end-i > limit {
			return 0, false
		}
		if end+1 == len(r.w.Buffered()) {
			r.echo(end + 1)
		}
	}
	r.echo(end + 1)
	line := strings.ToLower(strings.TrimSpace(r.w.Text(i, end)))
	isSentence := marker == "" && strings.TrimRight(line, ".:!?") != line
	opensReasoning := strings.HasPrefix(line, "[think")
	return end + 1, !isSentence && !opensReasoning
}

// diagnosticStart returns the one of diagnosticStarts that stands at index i, or "".
func (r *Reader) diagnosticStart(i int) string {
	found := slices.IndexFunc(diagnosticStarts, func(start string) bool {
		for n := range len(start) {
			if !strings.EqualFold(string(rune(r.w.At(i+n))), start[n:n+1]) {
				return false
			}
		}
		return true
	})
	if found < 0 {
		return ""
	}
	return diagnosticStarts[found]
}

// certainKind is detect for a place where only a record of a known kind shows an envelope.
// It returns "" if there is none.
func (r *Reader) certainKind(i int) envelope.Kind {
	if r.w.Is(i, "{[") {
		return r.certainJSONKind(i)
	}
	if value, ok := r.firstEventData(i); ok {
		return r.kindOfText(r.eventLine(value))
	}
	return r.textKind(i)
}

func (r *Reader) certainJSONKind(i int) envelope.Kind {
	first, ok := r.firstValue(i)
	if !ok {
		return ""
	}
	end, err := r.valueEnd(first)
	if err != nil {
		return ""
	}
	kind := r.kindOfText(r.w.Text(first, end))
	if kind == "" {
		return ""
	}
	if next := r.pastSpace(end); r.w.At(next) != parse.EOF && !r.w.Is(next, "{,]") {
		return "" // prose goes on, so this is an example in a reply
	}
	return kind
}

// echo copies the input up to index end to Echo, so that a reply's first lines show without delay.
func (r *Reader) echo(end int) {
	if r.Echo != nil && end > r.echoed {
		_, _ = r.Echo.Write(r.w.Buffered()[r.echoed:end])
		r.echoed = end
	}
}

package plan

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/diff"
	"github.com/inlay/inlay/apply/plan/internal/rope"
)

// A document is a file's text with every line ending as LF, so that LF and CRLF
// match each other. The real endings are kept beside it.
type document struct {
	*rope.Rope
	exact bool   // the text is the bytes, and endings get no handling
	crlf  bool   // the ending of every line, or of most
	mixed []bool // if the endings differ, whether each is CRLF
	dirty bool

	shifts    []shift    // what this turn has done to the line numbers
	turnLines int        // how many lines there were before the first of them
	skeleton  *rope.Rope // for tolerant matching; nil until needed
}

func newDocument(text string, exact bool) *document {
	d := &document{exact: exact}
	if exact || strings.IndexByte(text, '\r') < 0 {
		d.Rope = rope.New(text)
		return d
	}
	d.Rope = rope.New(toLF(text))
	crlfs := len(text) - d.Len()
	if d.crlf = 2*crlfs > d.Newlines(); crlfs > 0 && crlfs < d.Newlines() {
		for line := range strings.Lines(text) {
			d.mixed = append(d.mixed, strings.HasSuffix(line, "\r\n"))
		}
		d.mixed = d.mixed[:d.Newlines()]
	}
	return d
}

func toLF(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// fold brings a change's text into the document's terms.
func (d *document) fold(text string) string {
	if d.exact {
		return text
	}
	return toLF(text)
}

func (d *document) render() string {
	text := d.String()
	if d.mixed == nil {
		if d.crlf {
			return strings.ReplaceAll(text, "\n", "\r\n")
		}
		return text
	}
	var out strings.Builder
	out.Grow(len(text) + len(d.mixed))
	for _, crlf := range d.mixed {
		end := strings.IndexByte(text, '\n')
		if out.WriteString(text[:end]); crlf {
			out.WriteByte('\r')
		}
		out.WriteByte('\n')
		text = text[end+1:]
	}
	out.WriteString(text)
	return out.String()
}

func (d *document) startsLine(at int) bool { return at == 0 || d.Slice(at-1, at) == "\n" }

func (d *document) endsLine(at int) bool { return at == d.Len() || d.Slice(at, at+1) == "\n" }

func (d *document) lineCount() int {
	if d.startsLine(d.Len()) {
		return d.Newlines()
	}
	return d.Newlines() + 1
}

// lineEnd returns where a line, counted from 0, ends, before its newline.
func (d *document) lineEnd(line int) int {
	if line >= d.Newlines() {
		return d.Len()
	}
	return d.LineStart(line+1) - 1
}

// splice replaces the text between two offsets, and returns the line it starts on.
func (d *document) splice(from, to int, text string) (line int) {
	line, d.dirty = d.LineOf(from), true
	old := d.Slice(from, to)
	if d.mixed != nil {
		d.spliceEndings(line, old, text)
	}
	d.Splice(from, to, text)
	if s := d.skeleton; s != nil {
		lines := d.Slice(d.LineStart(line), d.lineEnd(line+strings.Count(text, "\n")))
		s.Splice(s.LineStart(line+1), s.LineStart(line+2+strings.Count(old, "\n")), skeletonOf(lines))
	}
	return line
}

// spliceEndings lets each line that stays keep its ending, and gives a new line
// that of the line it replaces or follows.
func (d *document) spliceEndings(line int, old, text string) {
	removed, added := strings.Count(old, "\n"), strings.Count(text, "\n")
	endings, next := make([]bool, added), 0
	for i, kept := range diff.Kept(old, text)[:added] {
		if kept >= 0 {
			next = kept
		}
		if source := min(line+min(next, max(removed-1, 0)), len(d.mixed)-1); source >= 0 {
			endings[i] = d.mixed[source]
		}
		next++
	}
	d.mixed = slices.Replace(d.mixed, line, line+removed, endings...)
}

// replace is splice for a change that removes the text it was found by.
func (d *document) replace(from, to int, text string) {
	old := d.Slice(from, to)
	s := shift{removed: strings.Count(old, "\n"), added: strings.Count(text, "\n")}
	wasWhole := d.startsLine(to)
	s.line = d.splice(from, to, text)
	s.intoNext = !wasWhole || !d.startsLine(from+len(text))
	d.shifts = append(d.shifts, s)
}

// insert puts whole lines before a line, counted from 0. Lines are never glued.
func (d *document) insert(line int, text string) {
	at, count := d.LineStart(line), d.lineCount()
	switch {
	case d.exact || text == "":
	case at < d.Len() && !strings.HasSuffix(text, "\n"):
		text += "\n"
	case !d.startsLine(at) && !strings.HasPrefix(text, "\n"):
		text = "\n" + text
	}
	d.splice(at, at, text)
	d.shifts = append(d.shifts, shift{line: line, added: d.lineCount() - count})
}

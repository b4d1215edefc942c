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

	numbers  numbering  // of the lines as this turn found them
	skeleton *rope.Rope // for tolerant matching; nil until needed
	marks    markCounts // of the text that the skeleton was made from
}

func newDocument(text string, exact bool) *document {
	d := &document{exact: exact}
	defer d.renumber()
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

// renumber makes line numbers refer to the text as it is now.
func (d *document) renumber() { d.numbers = numbering{lines: d.lineCount()} }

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

func (d *document) startsLine(at int) bool { return at == 0 || d.NewlineAt(at-1) }

func (d *document) endsLine(at int) bool { return at == d.Len() || d.NewlineAt(at) }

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

// splice replaces old, which stands at an offset on a line, with text.
func (d *document) splice(line, from int, old, text string) {
	d.dirty = true
	if d.mixed != nil {
		d.spliceEndings(line, old, text)
	}
	d.Splice(from, from+len(old), text)
	if s := d.skeleton; s != nil {
		lines := d.Slice(d.LineStart(line), d.lineEnd(line+strings.Count(text, "\n")))
		s.Splice(s.LineStart(line+1), s.LineStart(line+2+strings.Count(old, "\n")), skeletonOf(lines))
	}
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

// replace puts text between two offsets.
func (d *document) replace(from, to int, text string) {
	old, line := d.Slice(from, to), d.LineOf(from)
	d.numbers.record(shiftOf(line, old, text, d.startsLine(from)))
	d.splice(line, from, old, text)
}

// replaceAll replaces each old between two offsets, in one splice.
func (d *document) replaceAll(from, to int, old, text string) {
	region, first := d.Slice(from, to), d.LineOf(from)
	line, atStart := first, d.startsLine(from)
	for rest := region; rest != ""; {
		var between string
		between, rest, _ = strings.Cut(rest, old)
		atStart = endsAtLineStart(between, atStart)
		s := shiftOf(line+strings.Count(between, "\n"), old, text, atStart)
		d.numbers.record(s)
		line, atStart = s.line+s.added, endsAtLineStart(text, atStart)
	}
	d.splice(first, from, region, strings.ReplaceAll(region, old, text))
}

func shiftOf(line int, old, text string, atStart bool) shift {
	whole := endsAtLineStart(old, atStart) && endsAtLineStart(text, atStart)
	return shift{line: line, removed: strings.Count(old, "\n"), added: strings.Count(text, "\n"), intoNext: !whole}
}

// endsAtLineStart reports whether a line starts after text, given whether one starts before it.
func endsAtLineStart(text string, atStart bool) bool {
	return text == "" && atStart || strings.HasSuffix(text, "\n")
}

// insert puts whole lines before a line, counted from 0. Lines are never glued.
// If the change named that line by a number, it is given too.
func (d *document) insert(line, number int, text string) {
	at, count := d.LineStart(line), d.lineCount()
	switch {
	case d.exact || text == "":
	case at < d.Len() && !strings.HasSuffix(text, "\n"):
		text += "\n"
	case !d.startsLine(at) && !strings.HasPrefix(text, "\n"):
		text = "\n" + text
	}
	d.splice(min(line, d.Newlines()), at, "", text)
	d.numbers.record(shift{line: line, added: d.lineCount() - count, before: number})
}

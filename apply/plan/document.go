package plan

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/apply/plan/internal/rope"
)

// A document is a file's text with every line ending as LF, so that LF and CRLF
// match each other. The real endings are kept beside it.
type document struct {
	*rope.Rope
	byteExact bool       // the text is the bytes, and endings get no handling
	crlf      bool       // the ending of every line, or of most
	mixed     *rope.Rope // if the endings differ, a byte for each
	dirty     bool       // edited since file.Text was last made from it

	numbers  numbering  // of the lines as this turn found them
	skeleton *skeleton  // for tolerant matching; nil until needed
	marks    markCounts // of the text that the first skeleton was made from

	held map[string]bool // the answers of Holds
}

func newDocument(text string, byteExact bool) *document {
	d := &document{byteExact: byteExact}
	defer d.renumber()
	if byteExact || strings.IndexByte(text, '\r') < 0 {
		d.Rope = rope.New(text)
		return d
	}
	d.Rope = rope.New(toLF(text))
	crlfs := len(text) - d.Len()
	d.crlf = 2*crlfs > d.Newlines()
	if crlfs > 0 && crlfs < d.Newlines() {
		d.mixed = endingsOf(text)
	}
	return d
}

// clone returns a copy that is edited apart from d, with its lines numbered afresh.
func (d *document) clone() *document {
	c := &document{Rope: rope.New(d.String()), byteExact: d.byteExact, crlf: d.crlf, dirty: d.dirty, marks: d.marks}
	if d.mixed != nil {
		c.mixed = rope.New(d.mixed.String())
	}
	c.renumber()
	return c
}

// renumber makes line numbers refer to the text as it is now.
func (d *document) renumber() { d.numbers = numbering{lines: d.lineCount()} }

func toLF(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// normalize gives a change's text the line endings that the document holds.
func (d *document) normalize(text string) string {
	if d.byteExact {
		return text
	}
	return toLF(text)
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

// skip returns the first offset from at on whose byte is not in a class, or the end.
func (d *document) skip(at int, class func(byte) bool) int {
	for at < d.Len() {
		for _, b := range []byte(d.Slice(at, at+skipStride)) {
			if !class(b) {
				return at
			}
			at++
		}
	}
	return at
}

// skipBack returns the start of the bytes of a class that end at an offset.
func (d *document) skipBack(at int, class func(byte) bool) int {
	for at > 0 {
		for _, b := range slices.Backward([]byte(d.Slice(at-skipStride, at))) {
			if !class(b) {
				return at
			}
			at--
		}
	}
	return at
}

// firstWord returns the first offset from at on that is not white space, plain or typographic.
func (d *document) firstWord(at int) int {
	for {
		at = d.skip(at, isBlank)
		r, size := utf8.DecodeRuneInString(d.Slice(at, at+utf8.UTFMax))
		if plainMark(r) != ' ' {
			return at
		}
		at += size
	}
}

// skipStride is how many bytes skip and skipBack fetch at once.
const skipStride = 32

// indentBefore returns the start of an offset's line, if only white space lies between them.
func (d *document) indentBefore(at int) (lineStart int, ok bool) {
	lineStart = d.skipBack(at, isBlank)
	return lineStart, d.startsLine(lineStart)
}

// splice replaces old, which stands at an offset on a line, with text.
func (d *document) splice(line, from int, old, text string) {
	if d.mixed != nil {
		endings := d.appendEndings(nil, line, endingSources(old, text))
		d.mixed.Splice(line, line+strings.Count(old, "\n"), string(endings))
	}
	d.spliceText(from, from+len(old), text)
}

// spliceText is splice for a caller that has seen to the line endings.
func (d *document) spliceText(from, to int, text string) {
	d.dirty = true
	if len(text) > d.Len()/2 || to-from > d.Len()/2 {
		d.skeleton = nil // making it again costs no more, and may never be needed
	}
	if d.skeleton != nil {
		d.skeleton.follow(from, to, text)
	}
	d.Splice(from, to, text)
}

// replace puts text between two offsets.
func (d *document) replace(from, to int, text string) {
	old := d.Slice(from, to)
	line := d.LineOf(from)
	d.numbers.record(shiftOf(line, old, text, d.startsLine(from)))
	d.splice(line, from, old, text)
}

// put makes the replacement that m stands for, and returns where its new text ends.
func (d *document) put(m match) (end int) {
	after := d.Len() - m.end
	if m.parts == nil {
		d.replace(m.start, m.end, m.text)
	}
	for _, part := range slices.Backward(m.parts) {
		if part.text != d.Slice(part.start, part.end) {
			d.replace(part.start, part.end, part.text)
		}
	}
	return d.Len() - after
}

// shiftOf returns what replacing old with text does to the line numbers. old stands
// on line, and atStart says whether it starts that line.
func shiftOf(line int, old, text string, atStart bool) shift {
	whole := endsAtLineStart(old, atStart) && endsAtLineStart(text, atStart)
	return shift{line: line, removed: strings.Count(old, "\n"), added: strings.Count(text, "\n"), intoNext: !whole}
}

// endsAtLineStart reports whether a line starts after text, given whether one starts before it.
func endsAtLineStart(text string, atStart bool) bool {
	return text == "" && atStart || strings.HasSuffix(text, "\n")
}

// insert puts whole lines before a line, counted from 0, and adds a newline where
// two lines would otherwise join. number is what the change called that line, or 0.
func (d *document) insert(line, number int, text string) {
	at := d.LineStart(line)
	count := d.lineCount()
	switch {
	case d.byteExact || text == "":
	case at < d.Len() && !strings.HasSuffix(text, "\n"):
		text += "\n"
	case !d.startsLine(at) && !strings.HasPrefix(text, "\n"):
		text = "\n" + text
	}
	d.splice(min(line, d.Newlines()), at, "", text)
	d.numbers.record(shift{line: line, added: d.lineCount() - count, before: number})
}

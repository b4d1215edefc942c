package plan

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/inlay/inlay/apply/internal/diff"
)

// stringLookback is how much text before a match is read, to learn whether it starts in a string.
const stringLookback = 32 << 10

// squeezeSpaces makes each run of spaces one space. Tabs stay, since they may part the fields of a table.
func squeezeSpaces(line string) string {
	if !strings.Contains(line, "  ") {
		return line
	}
	return strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' }), " ")
}

// An openQuote is the delimiter of the string that a place lies in, or "" outside strings.
// It is found by what most languages share. An apostrophe in prose opens a string to the
// end of its line, which errs on the side of refusing.
type openQuote string

// after returns the quote that is open after text, if q is open before it.
func (q openQuote) after(text string) openQuote {
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '\n':
			if q == `"` || q == `'` {
				q = ""
			}
		case '\\':
			if q != "`" {
				at++ // past the escaped character
			}
		case '"', '\'', '`':
			var size int
			q, size = q.atMark(text[at:])
			at += size - 1
		}
	}
	return q
}

// atMark returns the quote that is open after the quotation mark that text starts with, and that mark's size.
func (q openQuote) atMark(text string) (next openQuote, size int) {
	const codeFence = "```"
	switch {
	case q != "" && strings.HasPrefix(text, string(q)):
		return "", len(q)
	case q != "":
		return q, 1
	case strings.HasPrefix(text, codeFence):
		return "", len(codeFence)
	case strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, `'''`):
		return openQuote(text[:3]), 3
	}
	return openQuote(text[:1]), 1
}

// quoteAt returns the quote that is open at an offset. It reports false if the line starts too far back to tell.
func (d *document) quoteAt(at int) (q openQuote, known bool) {
	before := d.Slice(at-stringLookback, at)
	known = true
	if len(before) < at {
		_, before, known = strings.Cut(before, "\n")
	}
	return q.after(before), known
}

// keepsStrings reports whether old, whose lines differ from those of c in their runs of
// spaces at most, has the file's own runs inside every string.
func (d *document) keepsStrings(old string, c candidate) bool {
	quote, known := d.quoteAt(c.start)
	if !known {
		return false
	}
	words := func(line string) string { return bareLine(norm.NFC.String(line)) }
	for _, pair := range sideBySide(old, d.Slice(c.start, c.end)) {
		model, file := words(pair.model), words(pair.file)
		for model != file {
			same := diff.SharedStart(model, file)
			quote = quote.after(file[:same])
			if quote != "" {
				return false
			}
			model = strings.TrimLeft(model[same:], " ")
			file = strings.TrimLeft(file[same:], " ")
		}
		quote = quote.after(file + "\n")
	}
	return true
}

package tag

import (
	"bytes"
	"strings"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/parse"
)

// A Body is what stands between an opening tag and its closer.
type Body struct {
	Text string
	// Outline is Text with complete examples of the tag itself blanked out: the
	// place to look for child elements.
	Outline string
	// Len is the length of the whole block, both tags included.
	Len int
}

// A span is a part of a body.
type span struct{ start, end int }

// Body reads up to t's closing tag, and skips nothing. If the input ends first,
// it reports that, skips the rest and returns false.
func (t *Tag) Body() (Body, bool) {
	if t.selfClosed {
		return Body{Len: t.Len}, true
	}
	w := t.c.Window
	// A body may hold the same tag, as a file that documents the format does.
	var examples []span
	depth := 0
	for i := w.IndexByte(t.Len, '<'); i >= 0; i = w.IndexByte(i+1, '<') {
		if w.At(i+1) != '/' {
			if t.opensExample(i) {
				if depth == 0 {
					examples = append(examples, span{start: i - t.Len})
				}
				depth++
			}
			continue
		}
		switch end := closerEnd(w, i, t.Name); {
		case end < 0: // another tag's closer
		case depth > 0:
			depth--
			examples[len(examples)-1].end = end - t.Len
		case w.At(i-1) == '`' && endsCodeSpan(w, end): // only quoted
		default:
			text := w.Text(t.Len, i)
			return t.dropMargin(Body{Text: text, Outline: blank(text, examples), Len: end})
		}
	}
	what := "<" + t.Name + ">, before its closing tag"
	if len(examples) > 0 {
		what += " (its body opens the same tag again, and each opener needs a closer)"
	}
	t.c.CutOff(t.Pos, t.Path, what)
	return Body{}, false
}

// opensExample reports whether a tag of t's name at i needs a closer of its own.
// One that a sentence merely names does not.
func (t *Tag) opensExample(i int) bool {
	w := t.c.Window
	if w.At(i+1) != int(t.Name[0]) || !w.Has(i+1, t.Name) {
		return false
	}
	after := i + 1 + len(t.Name)
	_, _, attributeFollows := attributeAt(w, w.Past(after, Space))
	hasAttributes := attributeFollows && nameEnd(w, after) == after
	if !hasAttributes && w.At(after) != '>' {
		return false
	}
	rest := w.Head(after, sameLine)
	if end := bytes.IndexByte(rest, '>'); end > 0 && rest[end-1] == '/' { // it closes itself
		return false
	}
	if bytes.Contains(rest, []byte("</"+t.Name)) {
		return true
	}
	endsLine := string(bytes.TrimSpace(rest)) == ">"
	return w.At(i-1) != '`' && (hasAttributes || endsLine)
}

// blank returns text with dots in place of the spans. It keeps what a margin may be made of.
func blank(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	outline := []byte(text)
	for _, span := range spans {
		for i := span.start; i < span.end; i++ {
			if !strings.Contains(Space+">", text[i:i+1]) {
				outline[i] = '.'
			}
		}
	}
	return string(outline)
}

// TrimNewline drops one newline from the front of text.
func TrimNewline(text string) (string, bool) {
	if rest, ok := strings.CutPrefix(text, "\r\n"); ok {
		return rest, true
	}
	return strings.CutPrefix(text, "\n")
}

// FileText turns a body into the text of t's file. It refuses one that cannot
// be meant as that.
func (t *Tag) FileText(body string) (string, bool) {
	text := t.Unframe(body)
	switch bare := strings.Trim(text, Space); {
	case t.selfClosed:
		t.Malformed("<%s> closes itself, so it holds no text; put the text between it and </%[1]s>", t.Name)
	case isEdit(bare):
		t.Malformed("the body of <%s> is an edit, which would become the file's text; "+
			"give the text itself, or use the tag for replacing part of a file", t.Name)
	default:
		return text, true
	}
	return "", false
}

// isEdit reports whether text is nothing but old_str and new_str halves, or SEARCH/REPLACE blocks.
func isEdit(text string) bool {
	if strings.HasPrefix(text, "<old_str>") || strings.HasPrefix(text, "<new_str>") {
		unclosed := strings.Contains(text, "<new_str>") && !strings.Contains(text, "</new_str>")
		return unclosed || strings.HasSuffix(text, "_str>")
	}
	startsBlock := strings.HasPrefix(text, "<<<<<<< SEARCH") || strings.HasPrefix(text, "------- SEARCH")
	return startsBlock && strings.HasSuffix(text, " REPLACE")
}

// Unframe returns a body without its layout: the line break after the opening tag,
// the closing tag's indentation, and a code fence or CDATA section around it all.
func (t *Tag) Unframe(body string) string {
	if inner, wrapper := Unwrap(body, t.Path); wrapper != "" {
		t.Repaired("dropped the " + wrapper + " around the whole body")
		body = inner
	}
	if last := strings.TrimRight(body, " \t"); strings.HasSuffix(last, "\n") {
		body = last
	}
	// Spaces behind the opening tag belong to its line.
	if rest, ok := TrimNewline(strings.TrimLeft(body, " \t")); ok {
		return rest
	}
	return body
}

// The wrappers that Unwrap names.
const (
	CDATA = "CDATA section"
	Fence = "code fence"
)

// Unwrap returns what is inside the one CDATA section or code fence that makes
// up all of body, and which it was. In Markdown a fence is content.
func Unwrap(body, file string) (inner, wrapper string) {
	text := strings.Trim(body, Space)
	if inner, ok := insideCDATA(text); ok {
		return inner, CDATA
	}
	if inner, ok := insideFence(text); ok && !markdown.IsFile(file) {
		return inner, Fence
	}
	return body, ""
}

func insideCDATA(text string) (string, bool) {
	const (
		opener        = "<![CDATA["
		closer        = "]]>"
		escapedCloser = "]]]]><![CDATA[>" // how XML writers put the closer inside a section
	)
	inner, opens := strings.CutPrefix(text, opener)
	inner, closes := strings.CutSuffix(inner, closer)
	if !opens || !closes {
		return "", false
	}
	closesEarly := strings.Contains(strings.ReplaceAll(inner, escapedCloser, ""), closer)
	return strings.ReplaceAll(inner, escapedCloser, closer), !closesEarly
}

// insideFence keeps the newline of the opening fence, as a body has that of its opening tag.
func insideFence(text string) (string, bool) {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return "", false
	}
	first := strings.IndexByte(text, '\n')
	if first < 0 {
		return "", false
	}
	last := strings.LastIndexByte(text, '\n')
	marks, _ := parse.FenceLine([]byte(text[:first]))
	closing, info := parse.FenceLine([]byte(text[last:]))
	if marks == "" || !strings.HasPrefix(closing, marks) || info != "" {
		return "", false
	}
	closesEarly := strings.Contains(text[first:last], "\n"+marks)
	return text[first : last+1], !closesEarly
}

// Child reads the element <name>value</name> at the start of text, after any
// white space, and returns its value and what follows it.
func Child(text, name string) (value, rest string, ok bool) {
	text, ok = strings.CutPrefix(strings.TrimLeft(text, Space), "<"+name+">")
	if !ok {
		return "", "", false
	}
	value, rest, ok = strings.Cut(text, "</"+name+">")
	return strings.TrimSpace(value), rest, ok
}

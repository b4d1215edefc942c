package replit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/tag"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

const (
	oldOpen, oldClose = "<old_str>", "</old_str>"
	newOpen, newClose = "<new_str>", "</new_str>"
)

// A pair is one replacement. Its two halves are old_str and new_str.
type pair struct {
	at       int // in the body
	old, new string
	swapped  bool // a half ends in the other half's closer
}

// splitPairs reads a body of old_str/new_str pairs, or returns what is wrong.
func splitPairs(body tag.Body) (pairs []pair, wrong string) {
	outline := body.Outline
	for at := skipSpace(outline, 0); at < len(outline) || len(pairs) == 0; {
		if !strings.HasPrefix(outline[at:], oldOpen) {
			return nil, "does not start with <old_str>"
		}
		oldStart := at + len(oldOpen)
		oldEnd, next := halfEnd(outline, oldStart, followsOld)
		if oldEnd < 0 {
			return nil, "has no </old_str> that <new_str> follows"
		}
		newStart := next + len(newOpen)
		newEnd, next := halfEnd(outline, newStart, followsNew)
		if newEnd < 0 {
			return nil, "has no </new_str> that the closing tag or another <old_str> follows"
		}
		if _, rest, ok := strings.Cut(outline[newStart:newEnd], newClose); ok && strings.Contains(rest, newOpen) {
			return nil, "has something other than <old_str> between two pairs"
		}
		swapped := !strings.HasPrefix(outline[oldEnd:], oldClose) || !strings.HasPrefix(outline[newEnd:], newClose)
		pairs = append(pairs, pair{at, body.Text[oldStart:oldEnd], body.Text[newStart:newEnd], swapped})
		at = next
	}
	return pairs, ""
}

func followsOld(rest string) bool { return strings.HasPrefix(rest, newOpen) }

func followsNew(rest string) bool { return rest == "" || strings.HasPrefix(rest, oldOpen) }

// halfEnd finds the first closer, of either half, after which the text satisfies follows.
// It returns where that closer starts, or -1, and where the text after it starts.
func halfEnd(outline string, from int, follows func(rest string) bool) (end, next int) {
	for {
		i := strings.IndexByte(outline[from:], '<')
		if i < 0 {
			return -1, 0
		}
		end = from + i
		if rest := outline[end:]; strings.HasPrefix(rest, oldClose) || strings.HasPrefix(rest, newClose) {
			next = skipSpace(outline, end+len(oldClose))
			if follows(outline[next:]) {
				return end, next
			}
		}
		from = end + 1
	}
}

func skipSpace(text string, from int) int {
	return len(text) - len(strings.TrimLeft(text[from:], tag.Space))
}

// readPairs reports each pair of a body that starts at index start.
func readPairs(c *parse.Cursor, t *tag.Tag, body tag.Body, start int) {
	if inner, wrapper := tag.Unwrap(body.Text, ""); wrapper != "" {
		t.Repaired("dropped the " + wrapper + " around the whole body")
		start += max(0, strings.Index(body.Text, inner))
		body = tag.Body{Text: inner, Outline: inner}
	}
	pairs, wrong := splitPairs(body)
	if wrong != "" {
		t.Malformed("the body of <%s> %s; "+
			"write <old_str>...</old_str> and then <new_str>...</new_str>, and nothing else", t.Name, wrong)
		return
	}
	bodyOffset := c.Offset() + int64(start)
	for i, p := range pairs {
		if i > 0 {
			c.Skip(int(bodyOffset + int64(p.at) - c.Offset()))
			t.Pos = c.Pos()
		}
		if p.swapped {
			t.Repaired("took the closing tag of one half of the pair for that of the other")
		}
		p.unwrap(t)
		edit := p.edit(t)
		onlyNewline := edit.Span == change.Block && strings.Trim(edit.Old, "\r") == "\n"
		if edit.Old == "" || onlyNewline {
			t.Malformed("old_str is empty, so it names no place; quote the text to replace, or use <%s>", insertTag)
			continue
		}
		c.Emit(t.Pos, edit)
	}
}

// edit returns the change that p stands for. If old_str's tags stand on lines of their
// own, the pair is in block style: the halves are the whole lines between the tags.
func (p *pair) edit(t *tag.Tag) change.Change {
	edit := change.Change{Op: change.Replace, Path: t.Path, Old: p.old, New: p.new, Summary: t.Value("change_summary")}
	old, startsOnNewLine := tag.TrimNewline(p.old)
	if startsOnNewLine && (old == "" || strings.HasSuffix(old, "\n")) {
		edit.Span = change.Block
		edit.Old = old
		edit.New = blockLines(p.new)
	}
	return edit
}

// blockLines returns new_str as the lines that it stands for in block style.
func blockLines(text string) string {
	text, _ = tag.TrimNewline(text)
	if last := strings.TrimRight(text, " \t"); strings.HasSuffix(last, "\n") {
		return last
	}
	if text == "" {
		return ""
	}
	return text + "\n"
}

// Files with these extensions may hold CDATA sections of their own.
var markupExtensions = []string{".xml", ".svg", ".xsl", ".xslt", ".xhtml", ".html", ".xsd", ".rss"}

// unwrap drops a wrapper that both halves share. CDATA around one half alone
// goes too, unless the file is of a kind that has CDATA of its own.
func (p *pair) unwrap(t *tag.Tag) {
	oldText, oldWrapper := tag.Unwrap(p.old, t.Path)
	newText, newWrapper := tag.Unwrap(p.new, t.Path)
	wrapper := cmp.Or(oldWrapper, newWrapper)
	if wrapper == "" {
		return
	}
	hasFence := oldWrapper == tag.Fence || newWrapper == tag.Fence
	isMarkup := slices.Contains(markupExtensions, strings.ToLower(path.Ext(t.Path)))
	strayCDATA := !hasFence && !isMarkup
	if oldWrapper == newWrapper || strayCDATA {
		p.old = oldText
		p.new = newText
		t.Repaired("dropped the " + wrapper + " around old_str or new_str")
	}
}

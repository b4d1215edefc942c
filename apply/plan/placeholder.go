package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/parse/change"
)

const maxPlaceholder = 160 // bytes of a line

// checkPlaceholder refuses a change that removes code, and brings in a comment
// that stands for it.
func (p *Planner) checkPlaceholder(f *file, c *change.Change, old, text string) {
	if p.AllowPlaceholder || c.Recorded || old == "" {
		return
	}
	var previous string
	rest, had := text, haystack{text: old}
	for whole := range strings.Lines(text) {
		line := strings.TrimSpace(whole)
		rest = rest[len(whole):]
		above := previous
		// The cheap questions go first: few lines get as far as their wording.
		if previous = line; len(line) > maxPlaceholder || !hasTelltale(line) || had.count(line) > 0 || !standsIn(line, above, rest) {
			continue
		}
		if line[0] == '#' && strings.HasSuffix(f.Path, ".md") && !strings.Contains(line, "...") { // a heading
			continue
		}
		if words, _ := comment(line); !removesCode(old, strings.Replace(text, words, "", 1)) {
			return
		}
		quoted := "a comment"
		if !f.Secret {
			quoted = "the line `" + line + "`"
		}
		p.refuse(change.Placeholder, "%s stands in for code that this change would remove; give that code in full, or pass --allow placeholder", quoted)
		return
	}
}

// removesCode reports whether old has a line that text lacks, or has less often.
func removesCode(old, text string) bool {
	stays, needed := haystack{text: text}, map[string]int{}
	for line := range strings.Lines(old) {
		line = strings.TrimSpace(line)
		if needed[line]++; line != "" && needed[line] > stays.count(line) {
			return true
		}
	}
	return false
}

// A haystack is a text to look many lines up in.
type haystack struct {
	text     string
	lines    map[string]int
	searched int // bytes
}

// count returns how many lines of the text are line, or 1 if it is only part of
// one. The search for parts is bounded by work.
func (h *haystack) count(line string) int {
	if h.lines == nil {
		h.lines = map[string]int{}
		for own := range strings.Lines(h.text) {
			h.lines[strings.TrimSpace(own)]++
		}
	}
	if h.lines[line] == 0 && h.searched < 64<<20 {
		if h.searched += len(h.text); strings.Contains(h.text, line) {
			return 1
		}
	}
	return h.lines[line]
}

var commentStarts = []string{"//", "#", "/*", "{/*", "<!--", "--", ";", "%", "(*", "{-", "{#", "{{/*", "<%#", "* ", "' ", "REM ", "rem ", `"""`, "::", "! "}

// comment returns the text of the comment that starts line, or that ends or interrupts it.
func comment(line string) (text string, alone bool) {
	for _, start := range commentStarts {
		if len(line) > 0 && line[0] == start[0] && strings.HasPrefix(line, start) {
			return line[len(start):], true
		}
	}
	if bare := strings.TrimLeft(line, "[("); strings.HasPrefix(bare, "...") || strings.HasPrefix(bare, "…") {
		if words := strings.TrimLeft(line, "[(.…"); strings.HasPrefix(words, " ") { // not a spread
			return line, true
		}
	}
	if strings.IndexByte(line, '/') < 0 && strings.IndexByte(line, '<') < 0 && strings.IndexByte(line, '#') < 0 { // far quicker than ContainsAny
		return "", false
	}
	for _, pair := range [...][2]string{{"/* ", "*/"}, {"<!--", "-->"}, {" // ", "\n"}, {" # ", "\n"}} {
		if _, after, ok := strings.Cut(line, pair[0]); ok && !strings.ContainsAny(after, "\"`") {
			text, _, _ = strings.Cut(after, pair[1])
			return text, false
		}
	}
	return "", false
}

// Every placeholder has dots, or one of these.
var telltales = []string{"...", "…", "rest of", "remain", "unchanged", "same", "exist", "omit", "brevity", "previous", "original", "other", "no change", "as before"}

func hasTelltale(line string) bool {
	text, _ := comment(line)
	text = strings.ToLower(text)
	return text != "" && slices.ContainsFunc(telltales, func(word string) bool { return strings.Contains(text, word) })
}

var placeholderWording = sync.OnceValue(func() (w struct{ dotted, plain *regexp.Regexp }) {
	const (
		code = `(code|file|contents?|implementations?|logic|functions?|methods?|class(es)?|components?|imports?|modules?|tests?|test cases|routes?|` +
			`styles?|css|html|markup|jsx|config(uration)?|settings|script|program|handlers?|props|properties|fields|definitions|lines|sections?|body|document|template|endpoints)`
		which = `(the |your |all |all the )?(rest of|remainder of|existing|remaining|previous|original|other|unchanged)( [\w.'()-]+){0,3}? `
		stays = `((is|are|remains?|stays?|goes|go|continues?|left|kept) )?(unchanged|untouched|the same|as (is|it is|they are|before|above)|intact|same as before|here|omitted|elided|truncated)`
		tail  = `( (as before|for brevity|below|above|here))?`
	)
	w.dotted = regexp.MustCompile(`^(keep |leave |include )?(the |your |all |all the )?(rest|remainder|existing|remaining|previous|original|unchanged|same as|no changes?)\b|` +
		`^(other|more|additional|similar)( \w+){0,2} ` + code + `\b|\b(unchanged|for brevity|(remains?|stays?) the same|same as before)\b|\bas before$|^\d+ (more|other) lines$|\b` + code + ` (omitted|elided|truncated|continues)\b`)
	w.plain = regexp.MustCompile(`^((keep|leave|include|insert) )?` + which + code + `( ` + stays + `)` + tail + `$|` +
		`^(the )?(rest|remainder) of (the |your )?(\w+ )?` + code + `$|^(keep|leave) (the |all )?(existing|rest|remaining|original|other)( \w+){0,3} ` + code + `( ` + stays + `| \(.*| from .*)?` + tail + `$|` +
		`^(the )?(rest|remainder) of( [\w.'-]+){1,4}? ((is|are|remains?|stays?) (exactly )?(the same|identical|unchanged|as (it was|is|before))|unchanged)$|` +
		`^(existing|unchanged|previous) (code|implementation|logic|contents?|methods|imports)$|\b(omitted|elided|truncated|skipped|removed) for brevity$|` +
		`^(everything else|the rest|rest|all else) ` + stays + `$|^(the )?(\w+ )?` + code + ` ((remains?|stays?) (unchanged|the same)|unchanged)$|^same (code |implementation )?as before$`)
	return w
})

// standsIn reports whether line, which has a telltale, is a placeholder. A line of a longer comment is
// none, unless its wording is unmistakable.
func standsIn(line, previous, rest string) bool {
	text, alone := comment(line)
	text = strings.ToLower(text)
	_, before := comment(previous)
	if before && text[0] == '\t' { // an example inside a longer comment
		return false
	}
	text = strings.Trim(text, " \t/*#;%-><}!\"')(][")
	leads, trails := strings.HasPrefix(text, "...") || strings.HasPrefix(text, "…"), strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")
	dotted := leads || trails
	words := strings.Join(strings.Fields(strings.Trim(text, " .…()[]")), " ")
	next, _, _ := strings.Cut(rest, "\n")
	_, after := comment(strings.TrimSpace(next))
	switch {
	case words == "":
		return dotted && alone && !before && !after && !strings.HasPrefix(line, ".")
	case placeholderWording().plain.MatchString(words):
		return dotted || !before || !after
	}
	return dotted && len(words) < 80 && !strings.HasPrefix(words, "if ") && !strings.HasPrefix(words, "when ") && (alone || leads) && (!before || leads && trails) && placeholderWording().dotted.MatchString(words)
}

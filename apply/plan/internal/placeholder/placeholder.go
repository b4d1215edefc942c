// Package placeholder finds comments such as "// ... rest of the code ...", which
// a model writes in place of code that it means to keep.
package placeholder

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const maxPlaceholder = 160 // bytes of a line

// Find returns the placeholder in text, which is to replace old in the file at
// path. A comment counts only if old lacks it, and some code of old would be lost.
func Find(path, old, text string) (line string, found bool) {
	if old == "" {
		return "", false
	}
	oldLines := haystack{text: old}
	rest := text
	isPage := strings.HasSuffix(path, ".md")
	inFence := false
	for whole := range strings.Lines(text) {
		above := line
		line = strings.TrimSpace(whole)
		rest = rest[len(whole):]
		if isPage && strings.HasPrefix(line, "```") {
			inFence = !inFence
		}
		// The cheap questions go first: few lines get as far as their wording.
		if len(line) > maxPlaceholder || !hasKeyword(line) || oldLines.count(line) > 0 {
			continue
		}
		isHeading := line[0] == '#' && isPage && !strings.Contains(line, "...")
		shortensExample := inFence && !strings.ContainsFunc(line, unicode.IsLetter) // as "// ..." does
		if isHeading || shortensExample || !isPlaceholder(line, above, firstLine(rest)) {
			continue
		}
		words, _ := comment(line)
		return line, removesCode(old, strings.Replace(text, words, "", 1))
	}
	return "", false
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// removesCode reports whether old has a line that text lacks, or has less often.
func removesCode(old, text string) bool {
	stays := haystack{text: text}
	needed := map[string]int{}
	for line := range strings.Lines(old) {
		line = strings.TrimSpace(line)
		needed[line]++
		if line != "" && needed[line] > stays.count(line) {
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
		h.searched += len(h.text)
		if strings.Contains(h.text, line) {
			return 1
		}
	}
	return h.lines[line]
}

var commentStarts = []string{
	"//", "#", "/*", "{/*", "<!--", "--", ";", "%", "(*", "{-", "{#", "{{/*", "<%#",
	"* ", "' ", "REM ", "rem ", `"""`, "::", "! ",
}

// comment returns the text of the comment that starts line, or that ends or interrupts
// it. alone says that the line has no code.
func comment(line string) (text string, alone bool) {
	for _, start := range commentStarts {
		if len(line) > 0 && line[0] == start[0] && strings.HasPrefix(line, start) {
			return line[len(start):], true
		}
	}
	if startsWithDots(strings.TrimLeft(line, "[(")) {
		if words := strings.TrimLeft(line, "[(.…"); strings.HasPrefix(words, " ") { // unlike the code "...rest"
			return line, true
		}
	}
	if words, ok := bracketed(line); ok {
		return words, true
	}
	// Three searches for a byte are far quicker than one ContainsAny.
	if strings.IndexByte(line, '/') < 0 && strings.IndexByte(line, '<') < 0 && strings.IndexByte(line, '#') < 0 {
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

// bracketed returns the words of a line such as "[rest of the page]" or "*(other notes unchanged)*".
// That is how a model leaves text out of a file that has no comments.
func bracketed(line string) (words string, ok bool) {
	line = strings.Trim(line, "*_")
	for _, brackets := range [...]string{"[]", "()", "<>", "{}"} {
		if len(line) > 2 && line[0] == brackets[0] && line[len(line)-1] == brackets[1] {
			words = line[1 : len(line)-1]
			return words, strings.Contains(words, " ") && !strings.ContainsAny(words, `<>=,:"`)
		}
	}
	return "", false
}

// Every placeholder has dots, or one of these.
var keywords = []string{
	"...", "…", "rest of", "remain", "unchanged", "same", "exist", "omit", "brevity",
	"previous", "original", "other", "no change", "as before",
}

func hasKeyword(line string) bool {
	text, _ := comment(line)
	text = strings.ToLower(text)
	inText := func(word string) bool { return strings.Contains(text, word) }
	return text != "" && slices.ContainsFunc(keywords, inText)
}

// The parts of a placeholder's wording, as in "the rest of the | code | remains unchanged | below".
const (
	determiner = `(the |your |all |all the )?`
	which      = determiner + `(rest of|remainder of|existing|remaining|previous|original|other|unchanged)` +
		`( [\w.'()-]+){0,3}? `
	code = `(code|file|contents?|implementations?|logic|functions?|methods?|class(es)?|components?|imports?|` +
		`modules?|tests?|test cases|routes?|styles?|css|html|markup|jsx|config(uration)?|settings|script|program|` +
		`handlers?|props|properties|fields|definitions|lines|sections?|body|document|template|endpoints|` +
		`text|page|notes|entries)`
	stays = `((is|are|remains?|stays?|goes|go|continues?|left|kept) )?` +
		`(unchanged|untouched|the same|as (is|it is|they are|before|above)|intact|same as before|here|` +
		`omitted|elided|truncated)`
	tail = `( (as before|for brevity|below|above|here))?`
)

// clearWording matches comments that are placeholders with or without dots.
var clearWording = anyOf(
	`^((keep|leave|include|insert) )?`+which+code+`( `+stays+`)`+tail+`$`,
	`^(the )?(rest|remainder) of (the |your )?(\w+ )?`+code+`$`,
	`^(keep|leave) (the |all )?(existing|rest|remaining|original|other)( \w+){0,3} `+code+
		`( `+stays+`| \(.*| from .*)?`+tail+`$`,
	`^(the )?(rest|remainder) of( [\w.'-]+){1,4}? `+
		`((is|are|remains?|stays?) (exactly )?(the same|identical|unchanged|as (it was|is|before))|unchanged)$`,
	`^(existing|unchanged|previous) (code|implementation|logic|contents?|methods|imports)$`,
	`\b(omitted|elided|truncated|skipped|removed) for brevity$`,
	`^(everything else|the rest|rest|all else) `+stays+`$`,
	`^(the )?(\w+ )?`+code+` ((remains?|stays?) (unchanged|the same)|unchanged)$`,
	`^same (code |implementation )?as before$`,
)

// dottedWording matches comments that are placeholders only with dots, as in "... other methods".
var dottedWording = anyOf(
	`^(keep |leave |include )?`+determiner+
		`(rest|remainder|existing|remaining|previous|original|unchanged|same as|no changes?)\b`,
	`^(other|more|additional|similar)( \w+){0,2} `+code+`\b`,
	`\b(unchanged|for brevity|(remains?|stays?) the same|same as before)\b`,
	`\bas before$`,
	`^\d+ (more|other) lines$`,
	`\b`+code+` (omitted|elided|truncated|continues)\b`,
)

// anyOf joins patterns into one, which is compiled on first use to keep start-up quick.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

func startsWithDots(text string) bool {
	return strings.HasPrefix(text, "...") || strings.HasPrefix(text, "…")
}

func endsWithDots(text string) bool {
	return strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")
}

// isPlaceholder judges a line that has a keyword, given the lines above and below it.
// A line of a longer comment is no placeholder, unless its wording is unmistakable.
func isPlaceholder(line, above, below string) bool {
	text, alone := comment(line)
	_, commentAbove := comment(above)
	_, commentBelow := comment(below)
	if commentAbove && text[0] == '\t' { // an example inside a longer comment
		return false
	}
	text = strings.Trim(strings.ToLower(text), " \t/*#;%-><}!\"')(][")
	leadingDots, trailingDots := startsWithDots(text), endsWithDots(text)
	dotted := leadingDots || trailingDots
	words := strings.Join(strings.Fields(strings.Trim(text, " .…()[]")), " ")
	if words == "" { // "// ..." counts, but a bare "..." is code in Python
		standsApart := alone && !commentAbove && !commentBelow
		return dotted && standsApart && !strings.HasPrefix(line, ".")
	}
	if clearWording().MatchString(words) {
		return dotted || !commentAbove || !commentBelow
	}
	isProse := len(words) >= 80 || strings.HasPrefix(words, "if ") || strings.HasPrefix(words, "when ")
	remarksOnCode := !alone && !leadingDots
	continuesComment := commentAbove && (!leadingDots || !trailingDots)
	if !dotted || isProse || remarksOnCode || continuesComment {
		return false
	}
	return dottedWording().MatchString(words)
}

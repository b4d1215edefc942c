package changefile

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/inlay/inlay/parse"
)

// An openString is a JSON string being read. Models leave quotes, newlines and tabs
// unescaped in code, so the first quote is not always the end.
type openString struct {
	role      role
	first     int  // the index of its opening quote
	copyStart int  // where its copy starts in scanner.json
	strays    int  // unescaped quotes that were taken for content
	braces    int  // how many { of its content are open
	passedKey bool // a quote was taken for content although a property's key followed it
}

// inInnerString reports whether the content has opened a string of its own.
func (str *openString) inInnerString() bool { return str.strays%2 == 1 }

// text reads a string.
func (s *scanner) text(of role) bool {
	str := openString{role: of, first: s.i, copyStart: len(s.json)}
	s.take('"')
	if !s.content(&str) {
		s.resume = str.first
		return false
	}
	if str.strays > 0 {
		s.repaired("unescaped quotes in a value")
	}
	s.take('"')
	return true
}

// content copies a string up to its closing quote.
func (s *scanner) content(str *openString) bool {
	for {
		switch b := s.plainRun(str); b {
		case parse.EOF:
			return s.fail(cutOff, "")
		case '\\':
			if !s.escape() {
				return false
			}
		case '\n', '\t', '\r':
			if b == '\n' && str.strays > 0 && !s.isPayload() { // too much guessing for what may be prose
				return s.fail(invalid, "a string is not closed")
			}
			s.repaired("raw newlines or tabs in a string")
			s.mend(str, escapes[b])
		case '"':
			if s.startsNextPayload(str) {
				return s.fail(invalid, "a string is not closed")
			}
			if !s.isStrayQuote(str) {
				return s.checkEnd(str)
			}
			str.strays++
			s.mend(str, `\"`)
		default:
			return s.fail(invalid, "a string holds a raw control character")
		}
	}
}

var escapes = [...]string{'\n': `\n`, '\t': `\t`, '\r': `\r`}

// mend copies an escape in place of the next byte.
func (s *scanner) mend(str *openString, escape string) {
	s.firstMended = cmp.Or(s.firstMended, str.first)
	s.json = append(s.json, escape...)
	s.i++
}

// startsNextPayload reports whether the quote at s.i opens the first key of a payload, as in
// {"action". Unless this object is an edit, its string was never closed and ran on into that.
func (s *scanner) startsNextPayload(str *openString) bool {
	if s.hasEdit {
		return false
	}
	before := s.i - 1
	for before > str.first && s.w.At(before) <= ' ' {
		before--
	}
	return s.w.At(before) == '{' && isCandidateKey(keyAt(s.w, s.i))
}

// isStrayQuote reports whether the quote at s.i is content, and not the string's end.
func (s *scanner) isStrayQuote(str *openString) bool {
	switch {
	case str.role == other: // only the payload's own values are mended
		return false
	case str.inInnerString() && str.braces > 0: // as the last quote in {"a": "b"}
		return true
	case !s.structureFollows(str.role):
		return true
	case str.role == inProperty && str.inInnerString() && s.optionalKeyFollows():
		// The content may have a "type" of its own. That is believed if its quotes pair up in the end.
		str.passedKey = true
		return true
	}
	return false
}

// swallowedProperty matches, in a mended string, the start of what was meant as another property.
var swallowedProperty = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\\"name\\"\s*:\s*\\"(` + strings.Join(propertyNames[:], "|") + `)\\"`)
})

// checkEnd fails if mending has made a string run on over the payload's structure.
func (s *scanner) checkEnd(str *openString) bool {
	if str.strays == 0 {
		return true
	}
	unpaired := str.passedKey && str.inInnerString()
	if unpaired || swallowedProperty().Match(s.json[str.copyStart:]) {
		return s.fail(invalid, "a value runs on into the next property, so a quote, comma or bracket is missing")
	}
	return true
}

// plainRun copies the bytes of a string that are valid as they are, and returns the next one.
func (s *scanner) plainRun(str *openString) int {
	for s.w.At(s.i) != parse.EOF {
		ahead := s.w.Buffered()[s.i:]
		n := 0
		for ; n < len(ahead); n++ {
			b := ahead[n]
			if !isSpecial[b] {
				continue
			}
			if b == '\\' && n+1 < len(ahead) && isShortEscape[ahead[n+1]] {
				n++
			} else if b == '{' {
				str.braces++
			} else if b == '}' {
				str.braces--
			} else {
				break
			}
		}
		s.json = parse.Append(s.json, ahead[:n])
		s.i += n
		if n < len(ahead) {
			return int(ahead[n])
		}
	}
	return parse.EOF
}

var (
	isSpecial     = byteSet(func(b byte) bool { return b < ' ' || strings.IndexByte(`"\{}`, b) >= 0 })
	isShortEscape = byteSet(func(b byte) bool { return strings.IndexByte(`"\/bfnrt`, b) >= 0 })
)

func byteSet(has func(byte) bool) (set [256]bool) {
	for b := range set {
		set[b] = has(byte(b))
	}
	return set
}

// escape copies the escape at s.i.
func (s *scanner) escape() bool {
	letter := s.w.At(s.i + 1)
	if letter == parse.EOF {
		return s.fail(cutOff, "")
	}
	end := s.i + len(`\n`)
	valid := isShortEscape[letter]
	if letter == 'u' {
		full := s.i + len(`\u0000`)
		for end < full && s.w.Is(end, "0123456789abcdefABCDEF") {
			end++
		}
		valid = end == full
		if !valid && s.w.At(end) == parse.EOF {
			return s.fail(cutOff, "")
		}
	}
	if !valid {
		return s.fail(invalid, `\`+string(rune(letter))+` is not a JSON escape (a backslash is written \\)`)
	}
	s.json = append(s.json, s.w.Buffered()[s.i:end]...)
	s.i = end
	return true
}

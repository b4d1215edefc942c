package changefile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse"
)

type failure int

const (
	invalid failure = iota + 1
	cutOff
	tooDeep
)

// A scanner finds the end of one candidate object, and copies it out as valid
// JSON. It mends only what has one reading.
type scanner struct {
	w        *parse.Window
	maxDepth int
	i        int    // the next byte
	json     []byte // the mended copy
	// items are the elements of the property list. They are taken out of json as
	// they end, which spares gjson two passes over the bulk of a payload.
	items []string

	repairs []string
	edit    bool // a known action has been seen
	listed  bool // a property list has begun
	hidden  bool // a known action stands deeper than the top level
	named   bool // a known property has been named
	doubt   int  // where the first string that needed mending starts, or 0

	failure failure
	cause   string
	resume  int // where prose starts again if this was no payload
}

// A role says what may follow a string.
type role int

const (
	other        role = iota
	topLevel          // a member of the payload
	list              // its property list
	inProperty        // a member of one property
	maxKeyLength = 64
)

func (s *scanner) fail(f failure, cause string) bool {
	if f == invalid && s.w.At(s.i) == parse.EOF {
		f = cutOff
	}
	s.failure, s.cause, s.resume = f, cause, s.i
	return false
}

// isPayload reports whether the object has shown that it is meant as an edit.
func (s *scanner) isPayload() bool { return s.edit || s.hidden || s.named }

// proseResumes returns how far an object that is no payload can be passed. A
// mended string may have run on over edits.
func (s *scanner) proseResumes(end int) int { return max(1, min(end, cmp.Or(s.doubt, end))) }

func (s *scanner) repaired(what string) {
	if !slices.Contains(s.repairs, what) {
		s.repairs = append(s.repairs, what)
	}
}

func (s *scanner) space() int {
	for {
		if b := s.w.At(s.i); !parse.IsSpace(b) {
			return b
		}
		s.i++
	}
}

func (s *scanner) take(b byte) { s.json, s.i = append(s.json, b), s.i+1 }

// container reads an object or array whose members have the given role.
func (s *scanner) container(depth int, members role) bool {
	if depth > s.maxDepth {
		return s.fail(tooDeep, "")
	}
	open := byte(s.w.At(s.i))
	closer := int(open) + 2 // } follows {, and ] follows [, by two
	s.take(open)
	for s.space() != closer {
		if open == '{' && !s.member(depth, members) || open == '[' && !s.element(depth, members) {
			return false
		}
		switch s.space() {
		case closer:
		case ',':
			if s.i++; s.space() == closer {
				s.repaired("a trailing comma")
			} else {
				s.json = append(s.json, ',')
			}
		default:
			return s.fail(invalid, "a comma or "+string(rune(closer))+" is missing")
		}
	}
	s.take(byte(closer))
	return true
}

func (s *scanner) element(depth int, of role) bool {
	start, ok := len(s.json), false
	if of == list && s.space() == '{' {
		ok = s.container(depth+1, inProperty)
	} else {
		ok = s.value(depth, other)
	}
	if ok && of == list {
		item, rest := parse.Detach(s.json, start)
		s.items = append(s.items, item)
		s.json = append(rest, '0')
	}
	return ok
}

func (s *scanner) member(depth int, of role) bool {
	start := len(s.json)
	if s.space() != '"' {
		return s.fail(invalid, "a key in double quotes is missing")
	}
	if !s.text(other) {
		return false
	}
	key := string(s.json[start:min(len(s.json), start+maxKeyLength)])
	if s.space() != ':' {
		return s.fail(invalid, "a colon is missing")
	}
	s.take(':')
	if s.space() == '[' && of == topLevel && strings.EqualFold(key, `"properties"`) {
		s.listed = true
		return s.container(depth+1, list)
	}
	start = len(s.json)
	ok := s.value(depth, of)
	if ok && strings.EqualFold(key, `"action"`) && len(s.json)-start < maxKeyLength && isEditAction(strings.Trim(string(s.json[start:]), `"`)) {
		s.edit, s.hidden = s.edit || of == topLevel, s.hidden || of != topLevel
	}
	if ok && of == inProperty && !s.isPayload() && len(s.json)-start < maxKeyLength {
		s.named = oneOf(strings.Trim(string(s.json[start:]), `"`), propertyNames[:description]...)
	}
	return ok
}

func (s *scanner) value(depth int, of role) bool {
	switch s.space() {
	case '"':
		return s.text(of)
	case '{', '[':
		return s.container(depth+1, other)
	}
	end := s.w.Past(s.i, "+-.0123456789Eaeflnrstu")
	if end == s.i {
		return s.fail(invalid, "a value is missing")
	}
	word := s.w.Buffered()[s.i:end]
	if s.json, s.i = append(s.json, word...), end; !gjson.ValidBytes(word) {
		return s.fail(invalid, "it holds a word or number that JSON does not have")
	}
	return true
}

// swallowedProperty shows that a string ran on over a broken piece of structure.
var swallowedProperty = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\\"name\\"\s*:\s*\\"(` + strings.Join(propertyNames[:], "|") + `)\\"`)
})

// text reads a string.
func (s *scanner) text(of role) bool {
	first, start, strays, braces := s.i, len(s.json), 0, 0
	passedKey := false
	s.take('"')
	for {
		b := s.plainRun(&braces)
		switch {
		case b == parse.EOF:
			s.fail(cutOff, "")
		case b == '\\':
			if s.escape() {
				continue
			}
		case b == '\n' && strays > 0 && !s.isPayload():
			s.fail(invalid, "a string is not closed")
		case b == '\n' || b == '\t' || b == '\r':
			s.doubt = cmp.Or(s.doubt, first)
			s.repaired("raw newlines or tabs in a string")
			s.json, s.i = append(s.json, '\\', "tn  r"[b-'\t']), s.i+1
			continue
		case b != '"':
			s.fail(invalid, "a string holds a raw control character")
		case !s.edit && s.w.At(pastSpaceBack(s.w, s.i, first)) == '{' && isCandidateKey(keyAt(s.w, s.i)):
			s.fail(invalid, "a string is not closed")
		// An odd quote inside an open brace closes a string of the content's own.
		case of != other && (strays%2 == 1 && braces > 0 || !s.structureFollows(of)):
			s.json, s.i, strays, s.doubt = append(s.json, '\\', '"'), s.i+1, strays+1, cmp.Or(s.doubt, first)
			continue
		// So does one before a key that the content may as well have, if the quotes pair up in the end.
		case of == inProperty && strays%2 == 1 && s.sideKeyFollows():
			s.json, s.i, strays, passedKey = append(s.json, '\\', '"'), s.i+1, strays+1, true
			continue
		case passedKey && strays%2 == 1, strays > 0 && swallowedProperty().Match(s.json[start:]):
			s.fail(invalid, "a value runs on into the next property, so a quote, comma or bracket is missing")
		default:
			if strays > 0 {
				s.repaired("unescaped quotes in a value")
			}
			s.take('"')
			return true
		}
		s.resume = first
		return false
	}
}

// plainRun copies bytes that need no thought, and returns the next one.
func (s *scanner) plainRun(braces *int) int {
	for s.w.At(s.i) != parse.EOF {
		ahead := s.w.Buffered()[s.i:]
		n := 0
		for ; n < len(ahead); n++ {
			b := ahead[n]
			if !notable[b] {
				continue
			}
			if b == '{' || b == '}' {
				*braces += '|' - int(b) // +1 or -1
			} else if b == '\\' && n+1 < len(ahead) && shortEscape[ahead[n+1]] {
				n++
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

var notable, shortEscape = func() (notable, shortEscape [256]bool) {
	for b := range 256 {
		notable[b] = b < ' ' || strings.IndexByte(`"\{}`, byte(b)) >= 0
		shortEscape[b] = strings.IndexByte(`"\/bfnrt`, byte(b)) >= 0
	}
	return notable, shortEscape
}()

func (s *scanner) escape() bool {
	end, b := s.i+2, s.w.At(s.i+1)
	if b == 'u' {
		for end < s.i+6 && s.w.At(end) != parse.EOF && strings.IndexByte("0123456789abcdefABCDEF", byte(s.w.At(end))) >= 0 {
			end++
		}
	}
	switch {
	case b == parse.EOF || b == 'u' && end < s.i+6 && s.w.At(end) == parse.EOF:
		return s.fail(cutOff, "")
	case shortEscape[b] || end == s.i+6:
		s.json, s.i = append(s.json, s.w.Buffered()[s.i:end]...), end
		return true
	}
	return s.fail(invalid, `\`+string(rune(b))+` is not a JSON escape (a backslash is written \\)`)
}

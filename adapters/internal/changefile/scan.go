package changefile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse"
)

// A failure is why an object could not be read.
type failure int

const (
	none failure = iota
	invalid
	cutOff
	tooDeep
)

const maxKeyLength = 64

// A scanner finds the end of one candidate object, and copies it out as valid
// JSON. It mends only what has one reading.
type scanner struct {
	w        *parse.Window
	maxDepth int
	i        int    // the next byte
	json     []byte // the mended copy
	// items are the elements of the property list. They are moved out of json as
	// they end, which saves gjson two passes over the bulk of a payload.
	items []string

	repairs     []string
	firstMended int // where the first string that needed mending starts, or 0

	hasEdit       bool // its action is an edit
	hasNestedEdit bool // an edit action stands deeper than the top level
	hasList       bool // a property list has begun
	hasProperty   bool // a known property has been named

	failure failure
	cause   string
	resume  int // where prose starts again if this was no payload
}

// A role says where in a payload a value stands, and so what may follow it.
type role int

const (
	other      role = iota
	topLevel        // a member of the payload
	list            // an element of its property list
	inProperty      // a member of one property
)

// fail records why reading stops at s.i, and returns false.
func (s *scanner) fail(f failure, cause string) bool {
	if f == invalid && s.w.At(s.i) == parse.EOF {
		f = cutOff
	}
	s.failure = f
	s.cause = cause
	s.resume = s.i
	return false
}

// isPayload reports whether the object has shown that it is meant as an edit.
func (s *scanner) isPayload() bool { return s.hasEdit || s.hasNestedEdit || s.hasProperty }

// proseLength returns how much of an object that is no payload can be passed over.
// That stops at a mended string, which may have run on over real edits.
func (s *scanner) proseLength() int {
	length := s.resume
	if s.firstMended > 0 {
		length = min(length, s.firstMended)
	}
	return max(1, length)
}

func (s *scanner) repaired(what string) {
	if !slices.Contains(s.repairs, what) {
		s.repairs = append(s.repairs, what)
	}
}

// peek passes white space, and returns the next byte.
func (s *scanner) peek() int {
	for {
		if b := s.w.At(s.i); !parse.IsSpace(b) {
			return b
		}
		s.i++
	}
}

// take copies the next byte, which is b.
func (s *scanner) take(b byte) {
	s.json = append(s.json, b)
	s.i++
}

// container reads an object or array whose members have the given role.
func (s *scanner) container(depth int, members role) bool {
	if depth > s.maxDepth {
		return s.fail(tooDeep, "")
	}
	opener := byte(s.w.At(s.i))
	closer := int('}')
	readNext := (*scanner).member
	if opener == '[' {
		closer = ']'
		readNext = (*scanner).element
	}
	s.take(opener)
	for s.peek() != closer {
		if !readNext(s, depth, members) {
			return false
		}
		switch s.peek() {
		case closer:
		case ',':
			s.i++
			if s.peek() == closer {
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

// element reads one element of an array.
func (s *scanner) element(depth int, of role) bool {
	if of != list {
		return s.value(depth, other)
	}
	start := len(s.json)
	var ok bool
	if s.peek() == '{' {
		ok = s.container(depth+1, inProperty)
	} else {
		ok = s.value(depth, other)
	}
	if ok {
		item, rest := parse.Detach(s.json, start)
		s.items = append(s.items, item)
		s.json = append(rest, '0') // stands in for the item, so that json stays valid
	}
	return ok
}

// member reads one key and value of an object.
func (s *scanner) member(depth int, of role) bool {
	start := len(s.json)
	if s.peek() != '"' {
		return s.fail(invalid, "a key in double quotes is missing")
	}
	if !s.text(other) {
		return false
	}
	key := string(s.json[start:min(len(s.json), start+maxKeyLength)])
	if s.peek() != ':' {
		return s.fail(invalid, "a colon is missing")
	}
	s.take(':')
	if s.peek() == '[' && of == topLevel && strings.EqualFold(key, `"properties"`) {
		s.hasList = true
		return s.container(depth+1, list)
	}
	start = len(s.json)
	if !s.value(depth, of) {
		return false
	}
	if value := s.json[start:]; len(value) < maxKeyLength {
		s.notice(key, bytes.Trim(value, `"`), of)
	}
	return true
}

// notice records what a member with a short value shows about the object.
func (s *scanner) notice(key string, value []byte, of role) {
	if strings.EqualFold(key, `"action"`) && isEditAction(string(value)) {
		if of == topLevel {
			s.hasEdit = true
		} else {
			s.hasNestedEdit = true
		}
	}
	if of == inProperty && !s.isPayload() {
		s.hasProperty = oneOf(string(value), editPropertyNames...)
	}
}

// literalBytes are the bytes of numbers, true, false and null.
const literalBytes = "+-.0123456789Eaeflnrstu"

func (s *scanner) value(depth int, of role) bool {
	switch s.peek() {
	case '"':
		return s.text(of)
	case '{', '[':
		return s.container(depth+1, other)
	}
	end := s.w.Past(s.i, literalBytes)
	if end == s.i {
		return s.fail(invalid, "a value is missing")
	}
	word := s.w.Buffered()[s.i:end]
	s.json = append(s.json, word...)
	s.i = end
	if !gjson.ValidBytes(word) {
		return s.fail(invalid, "it holds a word or number that JSON does not have")
	}
	return true
}

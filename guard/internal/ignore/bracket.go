package ignore

import "strings"

// A byteSet has one bit for each value of a byte.
type byteSet [4]uint64

func (s *byteSet) has(b byte) bool { return s[b/64]&(1<<(b%64)) != 0 }

func (s *byteSet) add(b byte) { s[b/64] |= 1 << (b % 64) }

func (s *byteSet) addRange(first, last byte) {
	for b := int(first); b <= int(last); b++ {
		s.add(byte(b))
	}
}

func (s *byteSet) invert() {
	for i := range s {
		s[i] = ^s[i]
	}
}

type byteRange struct{ first, last byte }

// classes are the sets that a bracket expression can name, as in "[[:digit:]]".
var classes = map[string][]byteRange{
	"alnum":  {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}},
	"alpha":  {{'A', 'Z'}, {'a', 'z'}},
	"blank":  {{' ', ' '}, {'\t', '\t'}},
	"cntrl":  {{0x00, 0x1f}, {0x7f, 0x7f}},
	"digit":  {{'0', '9'}},
	"graph":  {{'!', '~'}},
	"lower":  {{'a', 'z'}},
	"print":  {{' ', '~'}},
	"punct":  {{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}},
	"space":  {{' ', ' '}, {'\t', '\n'}, {'\r', '\r'}},
	"upper":  {{'A', 'Z'}},
	"xdigit": {{'0', '9'}, {'A', 'F'}, {'a', 'f'}},
}

// parseBracket reads a bracket expression such as "[a-z]", given the text after its "[".
// The length includes the "]". It is 0 if there is none, or if a class is unknown.
func parseBracket(text string) (set byteSet, length int) {
	negated := strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^")
	start := 0
	if negated {
		start = 1
	}
	var previous byte
	mayStartRange := false // the last member was the single byte previous
	for i := start; i < len(text); i++ {
		class, isClass := className(text[i:])
		hasRangeEnd := i+1 < len(text) && text[i+1] != ']'
		switch {
		case text[i] == ']' && i > start: // as the first member, "]" stands for itself
			if negated {
				set.invert()
			}
			return set, i + 1
		case isClass:
			if classes[class] == nil {
				return byteSet{}, 0
			}
			for _, r := range classes[class] {
				set.addRange(r.first, r.last)
			}
			i += len("[:") + len(class) + len(":")
			mayStartRange = false
		case text[i] == '-' && mayStartRange && hasRangeEnd:
			i = skipBackslash(text, i+1)
			set.addRange(previous, text[i])
			mayStartRange = false
		default:
			i = skipBackslash(text, i)
			set.add(text[i])
			previous = text[i]
			mayStartRange = true
		}
	}
	return byteSet{}, 0
}

// className returns "digit" for a text that starts with "[:digit:]".
func className(text string) (string, bool) {
	rest, ok := strings.CutPrefix(text, "[:")
	if !ok {
		return "", false
	}
	inner, _, _ := strings.Cut(rest, "]")
	return strings.CutSuffix(inner, ":")
}

// skipBackslash returns the index of the byte that is meant at i: the next one, if text[i] escapes it.
func skipBackslash(text string, i int) int {
	if text[i] == '\\' && i+1 < len(text) {
		return i + 1
	}
	return i
}

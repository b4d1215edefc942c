package ignore

import (
	"slices"
	"strings"
)

// A segment is the part of a pattern between two slashes.
type segment struct {
	tokens   []token
	anyDepth bool // it is "**"
}

// A token is a star, or a set of bytes.
type token struct {
	star bool
	set  [4]uint64
}

func (t *token) add(from, to byte) {
	for b := int(from); b <= int(to); b++ {
		t.set[b/64] |= 1 << (b % 64)
	}
}

func (t *token) takes(b byte) bool { return t.star || t.set[b/64]&(1<<(b%64)) != 0 }

func (s *segment) matches(name string) bool {
	// Most names fail at one of their ends.
	if last := len(s.tokens) - 1; name != "" && last >= 0 && (!s.tokens[0].takes(name[0]) || !s.tokens[last].takes(name[len(name)-1])) {
		return false
	}
	return glob(len(s.tokens), len(name),
		func(p int) bool { return s.tokens[p].star },
		func(p, n int) bool { return s.tokens[p].takes(name[n]) })
}

// glob matches a pattern of some items to a subject of some items. Going back
// only to the latest star keeps the cost at their product.
func glob(pattern, subject int, isStar func(p int) bool, fits func(p, n int) bool) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < subject {
		switch {
		case p < pattern && isStar(p):
			star, resume, p = p, n, p+1
		case p < pattern && fits(p, n):
			p, n = p+1, n+1
		case star >= 0:
			resume++
			p, n = star+1, resume
		default:
			return false
		}
	}
	for p < pattern && isStar(p) {
		p++
	}
	return p == pattern
}

// compile reports false for a pattern that git never matches.
func compile(pattern string) ([]segment, bool) {
	segments := []segment{{}}
	for i := 0; i < len(pattern); i++ {
		var t token
		switch b := pattern[i]; b {
		case '*':
			t.star = true
		case '?':
			t.add(0, 255)
		case '[':
			n := t.bracket(pattern[i+1:])
			if i += n; n == 0 {
				return nil, false
			}
		case '\\':
			if i++; i == len(pattern) {
				return nil, false
			}
			fallthrough
		default:
			if pattern[i] == '/' {
				if last := segments[len(segments)-1]; last.anyDepth && b == '\\' { // only a plain "**/" may stand for no folder
					segments = append(segments, segment{tokens: last.tokens})
				}
				segments = append(segments, segment{})
				continue
			}
			t.add(pattern[i], pattern[i])
		}
		s := &segments[len(segments)-1]
		s.tokens = append(s.tokens, t)
		s.anyDepth = len(s.tokens) > 1 && !slices.ContainsFunc(s.tokens, func(t token) bool { return !t.star })
	}
	if last := segments[len(segments)-1]; last.anyDepth { // "a/**" is what is inside a, not a itself
		segments = append(segments, segment{tokens: last.tokens})
	}
	return segments, true
}

// classes lists pairs of a first and a last byte.
var classes = [...][2]string{
	{"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"blank", "  \t\t"}, {"cntrl", "\x00\x1f\x7f\x7f"}, {"digit", "09"}, {"graph", "!~"},
	{"lower", "az"}, {"print", " ~"}, {"punct", "!/:@[`{~"}, {"space", "  \t\n\r\r"}, {"upper", "AZ"}, {"xdigit", "09AFaf"},
}

// bracket reads the set whose "[" stands before text, and returns its length, or 0.
func (t *token) bracket(text string) int {
	start, previous := 0, -1
	if strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^") {
		start = 1
	}
	for i := start; i < len(text); i++ {
		inner, _, _ := strings.Cut(text[i:], "]")
		switch b := text[i]; {
		case b == ']' && i > start:
			for w := range t.set[:4*start] {
				t.set[w] = ^t.set[w]
			}
			return i + 1
		case len(inner) > 2 && strings.HasPrefix(inner, "[:") && strings.HasSuffix(inner, ":"):
			if !t.class(inner[2 : len(inner)-1]) {
				return 0
			}
			i, previous = i+len(inner), -1
		case b == '-' && previous >= 0 && i+1 < len(text) && text[i+1] != ']':
			i = pastEscape(text, i+1)
			t.add(byte(previous), text[i])
			previous = -1
		default:
			i = pastEscape(text, i)
			t.add(text[i], text[i])
			previous = int(text[i])
		}
	}
	return 0
}

func pastEscape(text string, i int) int {
	if text[i] == '\\' && i+1 < len(text) {
		return i + 1
	}
	return i
}

func (t *token) class(name string) bool {
	for _, class := range classes {
		if class[0] == name {
			for ranges := class[1]; ranges != ""; ranges = ranges[2:] {
				t.add(ranges[0], ranges[1])
			}
			return true
		}
	}
	return false
}

package ignore

import (
	"math"
	"slices"
)

// A segment is the part of a pattern between two slashes.
type segment struct {
	tokens   []token
	anyDepth bool // it is "**"
}

// A token is a star, or matches one byte of a set.
type token struct {
	star bool
	set  byteSet
}

func (t *token) accepts(b byte) bool { return t.star || t.set.has(b) }

func (s *segment) add(t token) {
	s.tokens = append(s.tokens, t)
	onlyStars := !slices.ContainsFunc(s.tokens, func(t token) bool { return !t.star })
	s.anyDepth = onlyStars && len(s.tokens) > 1
}

func (s *segment) matches(name string) bool {
	// Most names fail at their first or last byte, which is quick to see.
	if name != "" && len(s.tokens) > 0 {
		first, last := &s.tokens[0], &s.tokens[len(s.tokens)-1]
		if !first.accepts(name[0]) || !last.accepts(name[len(name)-1]) {
			return false
		}
	}
	return glob(len(s.tokens), len(name),
		func(p int) bool { return s.tokens[p].star },
		func(p, n int) bool { return s.tokens[p].accepts(name[n]) })
}

// glob reports whether a pattern matches a subject. It serves both for tokens against
// the bytes of a name, and for segments against the names of a path, so it knows
// items only by their indexes: p in the pattern, and n in the subject.
//
// After a mismatch, the latest star takes one more item. Earlier stars are never
// tried again, so the cost is at most the product of the two lengths.
func glob(patternLen, subjectLen int, isStar func(p int) bool, fits func(p, n int) bool) bool {
	var p, n int
	star := -1   // the index of the latest star
	starEnd := 0 // where in the subject the items that it takes end
	for n < subjectLen {
		switch {
		case p < patternLen && isStar(p):
			star = p
			starEnd = n
			p++
		case p < patternLen && fits(p, n):
			p++
			n++
		case star >= 0:
			starEnd++
			p = star + 1
			n = starEnd
		default:
			return false
		}
	}
	for p < patternLen && isStar(p) {
		p++
	}
	return p == patternLen
}

// compile splits a pattern into segments. It reports false for one that git never matches.
func compile(pattern string) ([]segment, bool) {
	var segments []segment
	var current segment
	// With needsName, a "**" must stand for at least one name, so a "*" is put after it.
	endSegment := func(needsName bool) {
		segments = append(segments, current)
		if current.anyDepth && needsName {
			segments = append(segments, segment{tokens: current.tokens})
		}
		current = segment{}
	}
	for i := 0; i < len(pattern); i++ {
		var t token
		switch pattern[i] {
		case '*':
			t.star = true
		case '?':
			t.set.addRange(0, math.MaxUint8)
		case '[':
			set, length := parseBracket(pattern[i+1:])
			if length == 0 {
				return nil, false
			}
			t.set = set
			i += length
		default:
			escaped := pattern[i] == '\\'
			if escaped {
				i++
			}
			if i == len(pattern) {
				return nil, false
			}
			if pattern[i] == '/' {
				endSegment(escaped) // only a plain "**/" may stand for no folder
				continue
			}
			t.set.add(pattern[i])
		}
		current.add(t)
	}
	endSegment(true) // "a/**" is what is inside a, not a itself
	return segments, true
}

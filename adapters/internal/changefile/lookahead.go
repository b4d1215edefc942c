package changefile

import "github.com/inlay/inlay/parse"

// maxGap bounds the white space between two tokens of a look-ahead.
const maxGap = 256

// structureFollows reports whether the payload's own structure comes after the
// quote at s.i, which then ends its string. The end of the input counts: the
// payload is cut off either way.
func (s *scanner) structureFollows(of role) bool {
	look := lookAhead{s.w, s.i + 1}
	if of == inProperty { // the property's next key, the next property, or the end of the list
		if look.take(',') && !look.at('}') {
			return look.key(isPropertyKey)
		}
		if !look.take('}') {
			return look.atEnd()
		}
		if look.take(',') && !look.at(']') {
			if look.take('{') {
				return look.key(isPropertyKey)
			}
			return look.atEnd()
		}
		if !look.take(']') {
			return look.atEnd()
		}
	}
	// The payload's next key, or its end.
	if look.take(',') && !look.at('}') {
		return look.key(func(key string) bool { return key != "" })
	}
	return look.at('}') || look.atEnd()
}

// optionalKeyFollows reports whether the quote at s.i is followed by a key that a
// property does not need.
func (s *scanner) optionalKeyFollows() bool {
	look := lookAhead{s.w, s.i + 1}
	return look.take(',') && look.at('"') && oneOf(keyAt(s.w, look.i), "type", "description")
}

// A lookAhead steps over tokens, and the white space before each, without moving the scanner.
type lookAhead struct {
	w *parse.Window
	i int
}

func (l *lookAhead) at(b int) bool {
	l.i = l.w.PastSpace(l.i, maxGap)
	return l.w.At(l.i) == b
}

func (l *lookAhead) atEnd() bool { return l.at(parse.EOF) }

func (l *lookAhead) take(b int) bool {
	if !l.at(b) {
		return false
	}
	l.i++
	return true
}

// word takes a string that is one of words.
func (l *lookAhead) word(words ...string) bool {
	if !l.at('"') {
		return false
	}
	word := keyAt(l.w, l.i)
	l.i += len(word) + 1
	return oneOf(word, words...) && l.take('"')
}

// key reports whether a wanted key and its colon come next, or the input ends in them.
func (l *lookAhead) key(wanted func(string) bool) bool {
	if !l.at('"') {
		return l.atEnd()
	}
	key := keyAt(l.w, l.i)
	l.i += len(key) + 1
	if l.atEnd() {
		return true
	}
	if !wanted(key) || !l.take('"') {
		return false
	}
	return l.at(':') || l.atEnd()
}

// keyAt returns the short text that follows the quote at i, up to the next one.
func keyAt(w *parse.Window, i int) string {
	end := i + 1
	for end < i+maxKeyLength {
		if b := w.At(end); b < ' ' || b == '"' || b == '\'' { // EOF is below a space too
			break
		}
		end++
	}
	return w.Text(i+1, end)
}

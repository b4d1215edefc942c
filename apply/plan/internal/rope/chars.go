package rope

import "unicode/utf8"

// Chars returns how many characters start between two offsets. Any byte that
// could start one counts, so the text need not be valid UTF-8.
func (r *Rope) Chars(from, to int) (count int) {
	for i := r.locate(from); i < len(r.chunks) && r.chunks[i].start < to; i++ {
		c := &r.chunks[i]
		count += c.charsIn(c.text[max(from-c.start, 0):min(to-c.start, len(c.text))])
	}
	return count
}

// Advance returns where a character starts that has count others between from and
// itself; beyond the last, the end.
func (r *Rope) Advance(from, count int) int {
	const stride = 256
	for i := r.locate(from); i < len(r.chunks); i++ {
		c := &r.chunks[i]
		text := c.text[max(from-c.start, 0):]
		if count >= stride { // otherwise it is too near to count the whole chunk for
			if n := c.charsIn(text); n <= count {
				count -= n
				continue
			}
		}
		for count >= stride && len(text) >= stride {
			count -= countChars(text[:stride])
			text = text[stride:]
		}
		for at := range len(text) {
			if !utf8.RuneStart(text[at]) {
				continue
			}
			if count == 0 {
				return c.start + len(c.text) - len(text) + at
			}
			count--
		}
	}
	return r.size
}

// charsIn counts the characters in a part of c's text, and remembers the count of the whole.
func (c *chunk) charsIn(part string) int {
	if len(part) < len(c.text) {
		return countChars(part)
	}
	if c.chars == 0 {
		c.chars = countChars(part)
	}
	return c.chars
}

func countChars(text string) int {
	const word, highBits = 8, 0x8080808080808080
	count := len(text)
	for len(text) > 0 {
		if len(text) >= word && wordAt(text, 0)&highBits == 0 { // all ASCII
			text = text[word:]
			continue
		}
		if !utf8.RuneStart(text[0]) {
			count--
		}
		text = text[1:]
	}
	return count
}

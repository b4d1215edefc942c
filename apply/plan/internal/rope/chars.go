package rope

import "unicode/utf8"

// Chars returns how many characters the text has. Any byte that could start one
// counts, so the text need not be valid UTF-8.
func (r *Rope) Chars() (count int) {
	for i := range r.chunks {
		c := &r.chunks[i]
		if c.chars == 0 {
			c.chars = countChars(c.text)
		}
		count += c.chars
	}
	return count
}

func countChars(text string) (count int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

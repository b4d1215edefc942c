package textcall

import (
	"strings"

	"github.com/inlay/inlay/parse"
)

// These bound the look-ahead that decides whether a marker starts a call.
const (
	maxGap  = 256 // white space between two tokens
	maxName = 128
	maxLine = 512
)

// A pattern is a row of tokens, which white space may separate. NAME stands for the name that
// the pattern yields, perhaps in quotes, and WORD for any other. A token that ends in "?" may be absent.
type pattern []string

// A match is the outcome of looking for a pattern.
type match struct {
	ok   bool
	cut  bool // the input ends in what could have been a match
	end  int
	name string
}

// matchAt looks for p at index i, or after the white space there.
func (p pattern) matchAt(w *parse.Window, i int) match {
	m := match{end: i}
	for _, token := range p {
		token, optional := strings.CutSuffix(token, "?")
		found := matchToken(w, w.PastSpace(m.end, maxGap), token)
		switch {
		case found.ok:
			m.end = found.end
		case found.cut || !optional:
			return match{cut: found.cut}
		}
		if found.ok && token == "NAME" {
			m.name = found.name
		}
	}
	m.ok = true
	return m
}

func matchToken(w *parse.Window, i int, token string) match {
	if token != "NAME" && token != "WORD" {
		end := i + w.CommonPrefix(i, token)
		if end == i+len(token) {
			return match{ok: true, end: end}
		}
		return match{cut: w.At(end) == parse.EOF}
	}
	start := i
	if w.Is(i, quotes) {
		start++
	}
	end := wordEnd(w, start)
	isNumber := token == "NAME" && !w.Is(start, letters)
	switch {
	case w.At(end) == parse.EOF:
		return match{cut: end == start || !isNumber}
	case end == start || isNumber:
		return match{}
	case start == i:
		return match{ok: true, end: end, name: w.Text(start, end)}
	}
	return match{ok: w.At(end) == w.At(i), end: end + 1, name: w.Text(start, end)}
}

const (
	quotes    = `"'`
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	wordBytes = letters + "0123456789.:-"
)

func wordEnd(w *parse.Window, start int) int {
	end := start
	for end < start+maxName && w.Is(end, wordBytes) {
		end++
	}
	return end
}

// index returns the first index of text at or after from, or -1.
func index(w *parse.Window, from int, text string) int {
	for {
		i := w.IndexByte(from, text[0])
		if i < 0 || w.Has(i, text) {
			return i
		}
		from = i + 1
	}
}

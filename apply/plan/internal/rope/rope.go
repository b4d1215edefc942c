// Package rope holds a text in chunks, so that many edits to a large file cost
// neither a copy nor a search of all of it each.
package rope

import (
	"slices"
	"sort"
	"strings"
	"unsafe"
)

// A chunk has up to twice its Rope's chunk size, which lies between these.
const (
	minChunkSize = 1 << 10
	maxChunkSize = 32 << 10
)

// A Rope is an editable text. It always has at least one chunk.
type Rope struct {
	chunks         []chunk
	size, newlines int
	whole          string // the text in one piece, until it is edited
	chunkSize      int
	searched       [maxGram + 1]int // bytes searched so far, by the size of the needle's grams
	gramSizes      []int            // of the grams that the filters hold
	table          *filterTable     // where the next filter goes
}

type chunk struct {
	start, line int // the bytes and the newlines before it
	text        string
	// own holds text's bytes once the chunk has been edited. Further edits are
	// made in place, so no part of such a text may leave the package uncopied.
	own    []byte
	filter filter
	chars  int // in text; 0 until counted
}

// New returns a Rope of text.
func New(text string) *Rope {
	r := &Rope{size: len(text), whole: text, chunkSize: maxChunkSize}
	r.chunks, r.newlines = r.split(text, 0, 0)
	return r
}

// split cuts a text that stands at an offset on a line, and returns the line it ends on.
func (r *Rope) split(text string, start, line int) (chunks []chunk, end int) {
	for {
		n := len(text)
		if n > 2*r.chunkSize {
			n = r.chunkSize
		}
		chunks = append(chunks, chunk{start: start, line: line, text: text[:n]})
		start += n
		line += strings.Count(text[:n], "\n")
		text = text[n:]
		if text == "" {
			return chunks, line
		}
	}
}

// Len returns the text's length.
func (r *Rope) Len() int { return r.size }

// Newlines returns how many newlines the text holds.
func (r *Rope) Newlines() int { return r.newlines }

func (r *Rope) String() string {
	if len(r.chunks) == 1 {
		r.chunks[0].own = nil // giving up the buffer saves a copy
	}
	if r.whole != "" {
		return r.whole
	}
	r.whole = r.Slice(0, r.size)
	for i := range r.chunks { // so that the text is held only once
		c := &r.chunks[i]
		c.text = r.whole[c.start : c.start+len(c.text)]
		c.own = nil
	}
	return r.whole
}

// locate returns the index of the chunk that holds offset at.
func (r *Rope) locate(at int) int {
	return sort.Search(len(r.chunks)-1, func(i int) bool { return r.chunks[i+1].start > at })
}

// NewlineAt reports whether the byte at an offset is a newline.
func (r *Rope) NewlineAt(at int) bool {
	text, _ := r.view(at, at+1)
	return text == "\n"
}

// Slice returns the part of the text between two offsets, which are clamped to it.
func (r *Rope) Slice(from, to int) string {
	text, borrowed := r.view(from, to)
	if borrowed {
		return strings.Clone(text)
	}
	return text
}

// view is Slice, but a borrowed text lasts only until the next edit.
func (r *Rope) view(from, to int) (text string, borrowed bool) {
	from, to = max(from, 0), min(to, r.size)
	switch {
	case from >= to:
		return "", false
	case r.whole != "":
		return r.whole[from:to], false
	}
	i := r.locate(from)
	if c := &r.chunks[i]; to <= c.start+len(c.text) {
		return c.text[from-c.start : to-c.start], c.own != nil
	}
	var out strings.Builder
	out.Grow(to - from)
	for ; out.Len() < to-from; i++ {
		c := &r.chunks[i]
		out.WriteString(c.text[max(from-c.start, 0):min(to-c.start, len(c.text))])
	}
	return out.String(), false
}

// LineOf returns the line, counted from 0, that holds offset at.
func (r *Rope) LineOf(at int) int {
	c := &r.chunks[r.locate(at)]
	return c.line + strings.Count(c.text[:min(max(at-c.start, 0), len(c.text))], "\n")
}

// LineStart returns where a line, counted from 0, starts; beyond the last, the end.
func (r *Rope) LineStart(line int) int {
	if line > r.newlines {
		return r.size
	}
	c := &r.chunks[sort.Search(len(r.chunks)-1, func(i int) bool { return r.chunks[i+1].line >= line })]
	text := c.text
	line -= c.line // the newlines still to pass
	// Counting newlines in bulk is far quicker than finding them one by one.
	for _, stride := range [...]int{4096, 256} {
		for len(text) > stride {
			n := strings.Count(text[:stride], "\n")
			if n >= line {
				break
			}
			text = text[stride:]
			line -= n
		}
	}
	for ; line > 0; line-- {
		text = text[strings.IndexByte(text, '\n')+1:]
	}
	return c.start + len(c.text) - len(text)
}

// Splice replaces the part between two offsets with text.
func (r *Rope) Splice(from, to int, text string) {
	old, _ := r.view(from, to)
	grown := len(text) - len(old)
	gained := strings.Count(text, "\n") - strings.Count(old, "\n")
	first, last := r.locate(from), r.locate(max(from, to-1))
	r.size += grown
	r.newlines += gained
	r.whole = ""

	c := &r.chunks[first]
	next := first + 1 // the first chunk after the edit
	if first == last && len(c.text)+grown <= 2*r.chunkSize {
		c.splice(from-c.start, to-c.start, text)
	} else {
		// The old chunks are dropped, so the new ones may share their bytes.
		joined := c.text[:from-c.start] + text + r.chunks[last].text[to-r.chunks[last].start:]
		if len(joined) == r.size {
			r.whole = joined
		}
		parts, _ := r.split(joined, c.start, c.line)
		r.chunks = slices.Replace(r.chunks, first, last+1, parts...)
		next = first + len(parts)
	}
	for i := next; i < len(r.chunks); i++ {
		r.chunks[i].start += grown
		r.chunks[i].line += gained
	}
	r.updateFilters(first, from, from+len(text))
}

// splice edits c in place, in a buffer with some room to grow.
func (c *chunk) splice(from, to int, text string) {
	tail := c.text[to:]
	size := len(c.text) + len(text) - (to - from)
	if size > cap(c.own) {
		c.own = append(make([]byte, 0, size+size/16+256), c.text[:from]...)
	}
	c.own = c.own[:size]
	c.chars = 0
	copy(c.own[from+len(text):], tail)
	copy(c.own[from:], text)
	c.text = unsafe.String(unsafe.SliceData(c.own), size)
}

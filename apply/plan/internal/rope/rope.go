// Package rope holds a text in chunks, so that many edits to a large file cost
// neither a copy nor a search of all of it each.
package rope

import (
	"iter"
	"slices"
	"strings"
)

const chunkSize = 32 << 10

// A Rope is an editable text. It always has at least one chunk.
type Rope struct {
	chunks         []chunk
	size, newlines int
	whole          string // the text in one piece, until it is edited
	searched       int    // bytes searched without filters
}

type chunk struct {
	text     string
	newlines int
	grams    *filter // nil until needed
}

// New returns a Rope of text.
func New(text string) *Rope {
	r := &Rope{chunks: split(text), size: len(text), whole: text}
	for _, c := range r.chunks {
		r.newlines += c.newlines
	}
	return r
}

func split(text string) (chunks []chunk) {
	for {
		n := len(text)
		if n > 2*chunkSize {
			n = chunkSize
		}
		chunks = append(chunks, chunk{text: text[:n], newlines: strings.Count(text[:n], "\n")})
		if text = text[n:]; text == "" {
			return chunks
		}
	}
}

// Len returns the text's length.
func (r *Rope) Len() int { return r.size }

// Newlines returns how many newlines the text holds.
func (r *Rope) Newlines() int { return r.newlines }

func (r *Rope) String() string {
	r.whole = r.Slice(0, r.size)
	return r.whole
}

// locate returns the chunk that holds offset at, and where that chunk starts.
func (r *Rope) locate(at int) (i, start int) {
	for i < len(r.chunks)-1 && at >= start+len(r.chunks[i].text) {
		start += len(r.chunks[i].text)
		i++
	}
	return i, start
}

// Slice returns the part of the text between two offsets, which are clamped to it.
func (r *Rope) Slice(from, to int) string {
	from, to = max(from, 0), min(to, r.size)
	switch {
	case from >= to:
		return ""
	case r.whole != "":
		return r.whole[from:to]
	}
	i, start := r.locate(from)
	return r.read(i, from-start, to-from)
}

// read returns up to n bytes from offset at of chunk i on.
func (r *Rope) read(i, at, n int) string {
	if text := r.chunks[i].text[at:]; n <= len(text) || i == len(r.chunks)-1 {
		return text[:min(n, len(text))]
	}
	var out strings.Builder
	for out.Grow(n); i < len(r.chunks) && out.Len() < n; i, at = i+1, 0 {
		text := r.chunks[i].text[at:]
		out.WriteString(text[:min(len(text), n-out.Len())])
	}
	return out.String()
}

// LineOf returns the line, counted from 0, that holds offset at.
func (r *Rope) LineOf(at int) (line int) {
	for i := range r.chunks {
		c := &r.chunks[i]
		if at < len(c.text) {
			return line + strings.Count(c.text[:at], "\n")
		}
		at, line = at-len(c.text), line+c.newlines
	}
	return line
}

// LineStart returns where a line, counted from 0, starts; beyond the last, the end.
func (r *Rope) LineStart(line int) (at int) {
	for i := range r.chunks {
		c := &r.chunks[i]
		if line > c.newlines {
			at, line = at+len(c.text), line-c.newlines
			continue
		}
		const stride = 512
		text := c.text
		for len(text) > stride {
			n := strings.Count(text[:stride], "\n")
			if n >= line {
				break
			}
			text, line = text[stride:], line-n
		}
		for ; line > 0; line-- {
			text = text[strings.IndexByte(text, '\n')+1:]
		}
		return at + len(c.text) - len(text)
	}
	return at
}

// Splice replaces the part between two offsets with text.
func (r *Rope) Splice(from, to int, text string) {
	first, firstStart := r.locate(from)
	last, lastStart := r.locate(max(from, to-1))
	gained := strings.Count(text, "\n") - strings.Count(r.Slice(from, to), "\n")
	joined := r.chunks[first].text[:from-firstStart] + text + r.chunks[last].text[to-lastStart:]
	r.size, r.newlines, r.whole = r.size+len(text)-(to-from), r.newlines+gained, ""

	at := from - firstStart
	if c := &r.chunks[first]; first == last && len(joined) <= 2*chunkSize {
		if c.text, c.newlines = joined, c.newlines+gained; c.grams != nil {
			start := max(0, at-gramSize)
			c.grams.add(r.read(first, start, at-start+len(text)+gramSize))
		}
	} else {
		r.chunks = slices.Replace(r.chunks, first, last+1, split(joined)...)
	}
	for i := first - 1; i >= 0 && at < overlap; i-- { // their filters reach into the edit
		r.chunks[i].grams, at = nil, at+len(r.chunks[i].text)
	}
}

// Find yields where needle occurs at or after from, overlapping places included.
// The Rope must not be edited meanwhile.
func (r *Rope) Find(needle string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		var probe probe
		if len(r.chunks) > 4 && r.searched > filterAfter*r.size {
			probe = newProbe(needle)
		}
		i, start := r.locate(from)
		for i < len(r.chunks) {
			first, end := i, start
			for ; i < len(r.chunks) && end-start <= max(chunkSize, 2*len(needle)) && r.mayHold(i, probe); i++ {
				end += len(r.chunks[i].text)
			}
			if i == first {
				start, i = start+len(r.chunks[i].text), i+1
				continue
			}
			r.searched += end - start
			var text string
			if reach := end + len(needle) - 1; r.whole != "" {
				text = r.whole[start:min(reach, r.size)]
			} else {
				text = r.read(first, 0, reach-start)
			}
			for at := max(0, from-start); at < len(text); at++ {
				n := index(text[at:], needle)
				if n < 0 {
					break
				}
				if at += n; !yield(start + at) {
					return
				}
			}
			start = end
		}
	}
}

func (r *Rope) mayHold(i int, p probe) bool {
	if len(p) == 0 {
		return true
	}
	c := &r.chunks[i]
	if c.grams == nil {
		c.grams = new(filter)
		c.grams.add(r.read(i, 0, len(c.text)+overlap))
	}
	return c.grams.admits(p)
}

package rope

import "math"

const (
	gramSize = 8 // a gram is this many bytes in a row
	// A chunk's filter covers this much of the text after it too, so it knows the
	// start of every needle that starts in the chunk.
	overlap = 1024
	// Filters are made once the whole text has been searched this many times.
	filterAfter = 4
	filterBits  = 17
)

// A filter is a Bloom filter of the grams of a chunk. Edits only add to
// it: it may admit a needle that is not there, but never the reverse.
type filter struct {
	table  *filterTable // nil until needed
	column uint64       // one bit
}

// A filterTable holds 64 filters side by side, so that one read asks them all:
// bit c of rows[h] says that the chunk with column c has a gram whose hash is h.
type filterTable struct {
	rows [1 << filterBits]uint64
	free uint64 // the next unused column; 0 when all are taken
}

// wordAt returns the eight bytes at an offset as one number.
func wordAt(text string, i int) uint64 {
	t := text[i : i+8]
	return uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 |
		uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
}

// gramAt returns the hash of the gram at an offset.
func gramAt(text string, i int) uint32 {
	const goldenRatio = 0x9E3779B97F4A7C15 // Fibonacci hashing
	return uint32(wordAt(text, i) * goldenRatio >> (64 - filterBits))
}

// addGrams adds the text between two offsets to f.
func (r *Rope) addGrams(f filter, from, to int) {
	if f.table == nil {
		return
	}
	text, _ := r.view(from, to)
	for i := 0; i+gramSize <= len(text); i++ {
		f.table.rows[gramAt(text, i)] |= f.column
	}
}

// updateFilters tells the filters of new text between two offsets, which starts in chunk i.
func (r *Rope) updateFilters(i, from, to int) {
	r.addGrams(r.chunks[i].filter, from-gramSize, to+gramSize)
	for ; i > 0 && r.chunks[i].start+overlap > from; i-- { // the filter before reaches into the edit
		r.addGrams(r.chunks[i-1].filter, from-gramSize, r.chunks[i].start+overlap)
	}
}

// A probe is the grams of a needle's start. One without grams is admitted everywhere.
type probe struct {
	grams    []uint32
	table    *filterTable // the one last asked
	admitted uint64       // its answer
}

// probe gives every chunk a filter, if searches have come to cost more than that.
func (r *Rope) probe(needle string) (p probe) {
	if len(r.chunks) <= 4 || r.searched <= filterAfter*r.size {
		return p
	}
	for i := range r.chunks {
		if c := &r.chunks[i]; c.filter.table == nil {
			if r.table == nil || r.table.free == 0 {
				r.table = &filterTable{free: 1}
			}
			c.filter = filter{table: r.table, column: r.table.free}
			r.table.free <<= 1
			r.addGrams(c.filter, c.start, c.start+len(c.text)+overlap)
		}
	}
	for i := 0; i+gramSize <= min(len(needle), overlap); i++ {
		p.grams = append(p.grams, gramAt(needle, i))
	}
	return p
}

// admits reports whether the needle may start in f's chunk.
func (p *probe) admits(f filter) bool {
	if p.grams != nil && f.table != p.table {
		p.ask(f.table)
	}
	return p.grams == nil || p.admitted&f.column != 0
}

// ask finds the filters of a table that have all the grams. A gram that rules out
// the whole table moves to the front: it is likely to rule out much of the next one too.
func (p *probe) ask(s *filterTable) {
	p.table = s
	p.admitted = math.MaxUint64
	for i, gram := range p.grams {
		p.admitted &= s.rows[gram]
		if p.admitted == 0 {
			p.grams[0], p.grams[i] = p.grams[i], p.grams[0]
			return
		}
	}
}

package rope

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// A gram is some bytes in a row. Its size is 8, 4, 2 or 1.
	maxGram = 8
	// A chunk's filter covers this much of the text after it too, so it knows the
	// start of every needle that starts in the chunk.
	overlap = 512
	// Grams are indexed once searches that could use them have read the whole text
	// filterAfter times, and filterAfterBytes more. Until then, searching is cheaper.
	filterAfter      = 4
	filterAfterBytes = 1 << 20
	rowsPerByte      = 4 // of a chunk
)

// A filter is a Bloom filter of the grams of a chunk. Edits only add to
// it: it may admit a needle that is not there, but never the reverse.
type filter struct {
	table  *filterTable // nil until needed
	column uint64       // one bit
}

// A filterTable holds 64 filters side by side, so that one read asks them all:
// bit c of a row says that the chunk with column c has a gram whose hash leads to that row.
type filterTable struct {
	rows []uint64 // a power of two of them
	free uint64   // the next unused column; 0 when all are taken
}

// gramSizeFor returns the size of the grams by which a needle is looked up: the longest of
// which it has several. A filter admits any one gram too often by chance.
func gramSizeFor(needle string) int {
	size := maxGram
	for size > 1 && len(needle) < size+size/2 {
		size /= 2
	}
	return size
}

// eachGram calls use with the hash of each gram of a size in text.
func eachGram(text string, size int, use func(hash uint32)) {
	const goldenRatio = 0x9E3779B97F4A7C15 // Fibonacci hashing
	mask := uint64(math.MaxUint64) >> (64 - 8*size)
	var gram uint64
	for i := range len(text) {
		gram = gram<<8 | uint64(text[i])
		if i >= size-1 {
			use(uint32((gram & mask) * goldenRatio >> 44))
		}
	}
}

// addGrams adds the text between two offsets to f.
func (r *Rope) addGrams(f filter, from, to int) {
	if f.table == nil {
		return
	}
	text, _ := r.view(from, to)
	for _, size := range r.gramSizes {
		addEach(f.table.rows, f.column, text, size)
	}
}

// addEach sets a column for each gram of a size in text. Indexing spends its time here, so
// it takes plain values, which stay in registers.
func addEach(rows []uint64, column uint64, text string, size int) {
	eachGram(text, size, func(hash uint32) { rows[int(hash)&(len(rows)-1)] |= column })
}

// updateFilters tells the filters of new text between two offsets, which starts in chunk i.
func (r *Rope) updateFilters(i, from, to int) {
	r.addGrams(r.chunks[i].filter, from-maxGram, to+maxGram)
	for ; i > 0 && r.chunks[i].start+overlap > from; i-- { // the filter before reaches into the edit
		r.addGrams(r.chunks[i-1].filter, from-maxGram, r.chunks[i].start+overlap)
	}
}

// startIndexing makes the filters take grams of one more size, and cuts the text anew.
// An edit then costs a look at every chunk and a search of one, so the chunks' size
// follows the square root of the text's.
func (r *Rope) startIndexing(gramSize int) {
	balanced := 1 << bits.Len(uint(3*math.Sqrt(float64(r.size))))
	r.chunkSize = min(max(balanced, minChunkSize), maxChunkSize)
	var finer []chunk
	for _, c := range r.chunks { // the old chunks are dropped, so the new ones may share their bytes
		parts, _ := r.split(c.text, c.start, c.line)
		finer = append(finer, parts...)
	}
	r.chunks = finer
	r.gramSizes = append(r.gramSizes, gramSize)
	r.table = nil
}

// addFilters gives a filter to every chunk that has none.
func (r *Rope) addFilters() {
	for i := range r.chunks {
		c := &r.chunks[i]
		if c.filter.table != nil {
			continue
		}
		if r.table == nil || r.table.free == 0 {
			r.table = &filterTable{rows: make([]uint64, rowsPerByte*r.chunkSize), free: 1}
		}
		c.filter = filter{table: r.table, column: r.table.free}
		r.table.free <<= 1
		r.addGrams(c.filter, c.start, c.start+len(c.text)+overlap)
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
	size := gramSizeFor(needle)
	if r.size <= 4*minChunkSize {
		return p
	}
	if !slices.Contains(r.gramSizes, size) {
		if r.searched[size] <= filterAfter*r.size+filterAfterBytes {
			return p
		}
		r.startIndexing(size)
	}
	r.addFilters()
	start := needle[:min(len(needle), overlap)]
	p.grams = make([]uint32, 0, len(start))
	eachGram(start, size, func(hash uint32) { p.grams = append(p.grams, hash) })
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
		p.admitted &= s.rows[int(gram)&(len(s.rows)-1)]
		if p.admitted == 0 {
			p.grams[0], p.grams[i] = p.grams[i], p.grams[0]
			return
		}
	}
}

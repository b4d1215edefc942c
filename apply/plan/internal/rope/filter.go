package rope

const (
	gramSize = 8
	// A chunk's filter covers this much of the text after it too, so it knows the
	// start of every needle that starts in the chunk.
	overlap = 1024
	// Filters are made once the whole text has been searched this many times.
	filterAfter = 4
	filterBits  = 17
)

// A filter is a Bloom filter of the 8-byte runs of a chunk. Edits only add to
// it: it may admit a needle that is not there, but never the reverse.
type filter struct {
	sheet  *sheet // nil until needed
	column uint64 // one bit
}

// A sheet holds 64 filters side by side, so that one read asks them all.
type sheet struct {
	rows [1 << filterBits]uint64
	free uint64 // the next column
}

// wordAt returns the eight bytes at an offset as one number.
func wordAt(text string, i int) uint64 {
	t := text[i : i+8]
	return uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 |
		uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
}

func gramAt(text string, i int) uint32 {
	return uint32(wordAt(text, i) * 0x9E3779B97F4A7C15 >> (64 - filterBits))
}

// learn adds the text between two offsets to f.
func (r *Rope) learn(f filter, from, to int) {
	if f.sheet == nil {
		return
	}
	text, _ := r.view(from, to)
	for i := 0; i+gramSize <= len(text); i++ {
		f.sheet.rows[gramAt(text, i)] |= f.column
	}
}

// refilter tells the filters of new text between two offsets, which starts in chunk i.
func (r *Rope) refilter(i, from, to int) {
	r.learn(r.chunks[i].filter, from-gramSize, to+gramSize)
	for ; i > 0 && r.chunks[i].start+overlap > from; i-- { // the filter before reaches into the edit
		r.learn(r.chunks[i-1].filter, from-gramSize, r.chunks[i].start+overlap)
	}
}

// A probe is the grams of a needle's start. One without grams is admitted everywhere.
type probe struct {
	grams    []uint32
	sheet    *sheet // the one last asked
	admitted uint64 // its answer
}

// probe gives every chunk a filter, if searches have come to cost more than that.
func (r *Rope) probe(needle string) (p probe) {
	if len(r.chunks) <= 4 || r.searched <= filterAfter*r.size {
		return p
	}
	for i := range r.chunks {
		if c := &r.chunks[i]; c.filter.sheet == nil {
			if r.sheet == nil || r.sheet.free == 0 {
				r.sheet = &sheet{free: 1}
			}
			c.filter, r.sheet.free = filter{r.sheet, r.sheet.free}, r.sheet.free<<1
			r.learn(c.filter, c.start, c.start+len(c.text)+overlap)
		}
	}
	for i := 0; i+gramSize <= min(len(needle), overlap); i++ {
		p.grams = append(p.grams, gramAt(needle, i))
	}
	return p
}

func (p *probe) admits(f filter) bool {
	if p.grams != nil && f.sheet != p.sheet {
		p.ask(f.sheet)
	}
	return p.grams == nil || p.admitted&f.column != 0
}

// ask moves a gram that rules out the whole sheet to the front: it is likely to
// rule out much of the next one too.
func (p *probe) ask(s *sheet) {
	p.sheet, p.admitted = s, ^uint64(0)
	for i, gram := range p.grams {
		if p.admitted &= s.rows[gram]; p.admitted == 0 {
			p.grams[0], p.grams[i] = p.grams[i], p.grams[0]
			return
		}
	}
}

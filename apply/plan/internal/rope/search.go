package rope

import "strings"

const (
	gramSize = 8
	// A chunk's filter covers this much of the text after it too, so it knows the
	// start of every needle that starts in the chunk.
	overlap = 1024
	// Filters cost about as much as this many searches of the whole text.
	filterAfter = 4
	filterBits  = 17
)

// A filter is a Bloom filter of the 8-byte runs of a chunk. Edits only add to
// it: it may admit a needle that is not there, but never the reverse.
type filter [1 << filterBits / 64]uint64

func gramAt(text string, i int) uint32 {
	t := text[i : i+gramSize]
	gram := uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 | uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
	return uint32(gram * 0x9E3779B97F4A7C15 >> (64 - filterBits))
}

func (f *filter) add(text string) {
	for i := 0; i+gramSize <= len(text); i++ {
		bit := gramAt(text, i)
		f[bit/64] |= 1 << (bit % 64)
	}
}

// A probe is the grams of a needle's start.
type probe []uint32

func newProbe(needle string) (p probe) {
	for i := 0; i+gramSize <= min(len(needle), overlap); i++ {
		p = append(p, gramAt(needle, i))
	}
	return p
}

// admits moves a gram that rules the chunk out to the front: it is likely to
// rule out the next one too.
func (f *filter) admits(p probe) bool {
	for i, bit := range p {
		if f[bit/64]&(1<<(bit%64)) == 0 {
			p[0], p[i] = p[i], p[0]
			return false
		}
	}
	return true
}

// index is strings.Index, for needles that start with what code is full of:
// white space. It leads with a rarer byte for as long as that pays.
func index(text, needle string) int {
	lead := 0
	for i := range min(len(needle), 256) {
		if commonness(needle[i]) < commonness(needle[lead]) {
			lead = i
		}
	}
	at := 0
	for work := 0; work < 4*at+8*len(needle)+1024 && at+len(needle) <= len(text); at++ {
		n := strings.IndexByte(text[at+lead:len(text)-len(needle)+lead+1], needle[lead])
		if n < 0 {
			return -1
		}
		at, work = at+n, work+16
		if short := min(len(needle), lead+16); text[at:at+short] == needle[:short] {
			if work += len(needle) / 16; text[at:at+len(needle)] == needle {
				return at
			}
		}
	}
	if n := strings.Index(text[at:], needle); n >= 0 {
		return at + n
	}
	return -1
}

var commonBytes = func() (rank [256]uint8) {
	const rarestFirst = "wkyxb{}:\"=0v1hg_/m.,()fpdulcsoainrt\n\te "
	for i := range len(rarestFirst) {
		rank[rarestFirst[i]] = uint8(i + 1)
	}
	return rank
}()

func commonness(b byte) uint8 { return commonBytes[b] }

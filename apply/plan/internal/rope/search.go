package rope

import (
	"iter"
	"strings"
)

// Find yields where needle, which is not empty, occurs at or after from,
// overlapping places included. The Rope must not be edited meanwhile.
func (r *Rope) Find(needle string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		probe := r.probe(needle)
		for i := r.locate(from); i < len(r.chunks); {
			if !probe.admits(r.chunks[i].filter) {
				i++
				continue
			}
			// A window is at least as long as the needle, so no byte is read often.
			start, end := max(from, r.chunks[i].start), 0
			for ; i < len(r.chunks) && end-start < len(needle); i++ {
				end = r.chunks[i].start + len(r.chunks[i].text)
			}
			r.searched += end - start
			text, _ := r.view(start, end+len(needle)-1)
			for at := 0; at < len(text); at++ {
				n := index(text[at:], needle)
				if n < 0 {
					break
				}
				if at += n; !yield(start + at) {
					return
				}
			}
		}
	}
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

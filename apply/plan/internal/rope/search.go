package rope

import (
	"iter"
	"strings"
)

// Find yields where needle, which is not empty, occurs at or after from,
// overlapping places included. The Rope must not be edited or searched again meanwhile.
func (r *Rope) Find(needle string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		probe := r.probe(needle)
		for i := r.locate(from); i < len(r.chunks); {
			if !probe.admits(r.chunks[i].filter) {
				i++
				continue
			}
			// A window is at least as long as the needle, so no byte is read often.
			start := max(from, r.chunks[i].start)
			end := 0
			for ; i < len(r.chunks) && end-start < len(needle); i++ {
				end = r.chunks[i].start + len(r.chunks[i].text)
			}
			r.searched[gramSizeFor(needle)] += end - start
			text, _ := r.view(start, end+len(needle)-1)
			for at := 0; at < len(text); at++ {
				n := index(text[at:], needle)
				if n < 0 {
					break
				}
				at += n
				if !yield(start + at) {
					return
				}
			}
		}
	}
}

// index is strings.Index, for needles that start with what code is full of:
// white space. It looks for the needle's rarest byte first. If that brings too many
// false starts, it leaves the rest to strings.Index, so the time stays linear.
func index(text, needle string) int {
	lead := 0
	for i := range min(len(needle), 256) {
		if commonness(needle[i]) < commonness(needle[lead]) {
			lead = i
		}
	}
	const falseStartCost = 16                    // in bytes that could have been searched instead
	prefix := needle[:min(len(needle), lead+16)] // compared first, as the needle may be long
	lastStart := len(text) - len(needle)
	allowance := 8*len(needle) + 1024
	at, work := 0, 0
	for ; at <= lastStart && work < 4*at+allowance; at++ {
		n := strings.IndexByte(text[at+lead:lastStart+lead+1], needle[lead])
		if n < 0 {
			return -1
		}
		at += n
		work += falseStartCost
		if !strings.HasPrefix(text[at:], prefix) {
			continue
		}
		if strings.HasPrefix(text[at:], needle) {
			return at
		}
		work += len(needle) / 16 // comparing is that much quicker than searching
	}
	if n := strings.Index(text[at:], needle); n >= 0 {
		return at + n
	}
	return -1
}

// commonBytes ranks bytes by how often source code has them. Those not listed rank 0, the rarest.
var commonBytes = func() (rank [256]uint8) {
	const rarestFirst = "wkyxb{}:\"=0v1hg_/m.,()fpdulcsoainrt\n\te "
	for i := range len(rarestFirst) {
		rank[rarestFirst[i]] = uint8(i + 1)
	}
	return rank
}()

func commonness(b byte) uint8 { return commonBytes[b] }

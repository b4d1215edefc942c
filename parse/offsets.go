package parse

import "math/bits"

// An offsetSet holds offsets that are added and dropped in rising order. It takes
// one bit for each byte between its first and its last, however many it holds.
type offsetSet struct {
	start int64 // the offset of the first bit
	words []uint64
}

const wordBits = 64

func (s *offsetSet) add(offset int64) {
	if len(s.words) == 0 {
		s.start = offset
	}
	bit := offset - s.start
	for int64(len(s.words)) <= bit/wordBits {
		s.words = append(s.words, 0)
	}
	s.words[bit/wordBits] |= 1 << (bit % wordBits)
}

func (s *offsetSet) has(offset int64) bool {
	bit := offset - s.start
	if bit < 0 || bit/wordBits >= int64(len(s.words)) {
		return false
	}
	return s.words[bit/wordBits]&(1<<(bit%wordBits)) != 0
}

// dropBefore removes the offsets below end, and returns how many there were.
func (s *offsetSet) dropBefore(end int64) int64 {
	count := 0
	for len(s.words) > 0 && s.start+wordBits <= end {
		count += bits.OnesCount64(s.words[0])
		s.words = s.words[1:]
		s.start += wordBits
	}
	if len(s.words) > 0 && s.start < end {
		below := uint64(1)<<(end-s.start) - 1
		count += bits.OnesCount64(s.words[0] & below)
		s.words[0] &^= below
	}
	return int64(count)
}

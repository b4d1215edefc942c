package pack

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
)

const (
	probe     = 48 // bytes that must be equal for two texts to be in step again
	maxCopy   = 1<<24 - 1
	maxInsert = 127
)

// deltaOf returns git's instructions for making text from base, or nil if they
// would not save half of it. It follows the two texts side by side, which suits an
// edited file and takes a tenth of the time that go-git's general search does.
func deltaOf(base, text []byte) []byte {
	if len(text) < probe || len(base) > math.MaxInt32 {
		return nil
	}
	out := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(base))), uint64(len(text)))
	for from, rest := 0, text; len(rest) > 0; {
		fresh, start := nextShared(base, from, rest)
		if len(out)+fresh > len(text)/2 {
			return nil
		}
		for part := range slices.Chunk(rest[:fresh], maxInsert) {
			out = append(append(out, byte(len(part))), part...)
		}
		rest = rest[fresh:]
		n := sharedStart(base[start:], rest[:min(len(rest), maxCopy)])
		if n > 0 {
			out = append(binary.LittleEndian.AppendUint32(append(out, 0xFF), uint32(start)), byte(n), byte(n>>8), byte(n>>16))
		}
		from, rest = start+n, rest[n:]
	}
	return out
}

// nextShared returns how much of text comes before a stretch that base has near
// from, and where base has it. Each try skips and looks twice as far as the last,
// so the work follows what is skipped.
func nextShared(base []byte, from int, text []byte) (fresh, start int) {
	for skip := 0; skip+probe <= len(text); skip = 2*skip + probe {
		reach := 256 + 8*skip
		low := max(0, from-reach/4)
		if i := bytes.Index(base[low:min(len(base), from+reach)], text[skip:skip+probe]); i >= 0 {
			for fresh, start = skip, low+i; fresh > 0 && start > 0 && text[fresh-1] == base[start-1]; {
				fresh, start = fresh-1, start-1
			}
			return fresh, start
		}
	}
	return len(text), 0
}

func sharedStart(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for n+64 <= limit && bytes.Equal(a[n:n+64], b[n:n+64]) {
		n += 64
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

package rope

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomText(r *rand.Rand, size int) string {
	text := make([]byte, size)
	for i := range text {
		text[i] = "abcdefgh \t\n"[r.IntN(11)]
	}
	return string(text)
}

func occurrences(text, needle string, from int) (all []int) {
	for at := from; at < len(text); at++ {
		n := strings.Index(text[at:], needle)
		if n < 0 {
			break
		}
		at += n
		all = append(all, at)
	}
	return all
}

// The model is a plain string. Offsets cluster at the seams between chunks,
// where the filters have to reach across.
func TestAgreesWithAString(t *testing.T) {
	for seed, size := range []int{0, 100, 2 * maxChunkSize, 6 * maxChunkSize, 10 * maxChunkSize} {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		want := randomText(r, size)
		rope := New(want)
		length := func() int { return r.IntN([]int{1, 10, 10, 100, 100, 100, 2 * overlap, 2 * overlap}[r.IntN(8)]) }
		for step := range 400 {
			from, removed, added := r.IntN(len(want)+1), length(), length()
			if r.IntN(3) > 0 {
				from = min(max(rope.chunks[r.IntN(len(rope.chunks))].start+length()-length(), 0), len(want))
			}
			if step%50 == 49 {
				removed, added = r.IntN(3*maxChunkSize), r.IntN(3*maxChunkSize)
			}
			to, text := min(from+removed, len(want)), randomText(r, added)
			held, heldWant := rope.Slice(from-5, to+5), want[max(from-5, 0):min(to+5, len(want))]
			if step%16 == 0 {
				held, heldWant = rope.String(), want
			}
			rope.Splice(from, to, text)
			want = want[:from] + text + want[to:]
			if held != heldWant {
				t.Fatalf("size %d, step %d: a text taken before the edit is wrong after it", size, step)
			}

			at := min(max(from+length()-length(), 0), len(want))
			line := strings.Count(want[:at], "\n")
			got := []int{rope.Len(), rope.Newlines(), rope.LineOf(at), rope.LineStart(line),
				rope.LineStart(rope.Newlines() + 1)}
			if all := []int{len(want), strings.Count(want, "\n"), line, strings.LastIndexByte(want[:at], '\n') + 1,
				len(want)}; !slices.Equal(got, all) {
				t.Fatalf("size %d, step %d: got %v, want %v", size, step, got, all)
			}
			if rope.NewlineAt(at) != strings.HasPrefix(want[at:], "\n") {
				t.Fatalf("size %d, step %d: NewlineAt(%d) is wrong", size, step, at)
			}
			if needle := want[at:min(len(want), at+1+length()+length())]; needle != "" {
				start := r.IntN(2) * r.IntN(at+1)
				if got, all := slices.Collect(rope.Find(needle, start)),
					occurrences(want, needle, start); !slices.Equal(got, all) {
					t.Fatalf("size %d, step %d: found %v, want %v", size, step, got, all)
				}
			}
		}
		if size >= 10*maxChunkSize && rope.table == nil {
			t.Errorf("size %d: the filters were never used", size)
		}
	}
}

func TestFind(t *testing.T) {
	long := randomText(rand.New(rand.NewPCG(1, 0)), 70*maxChunkSize) // more chunks than one sheet has filters
	for name, c := range map[string]struct{ text, needle string }{
		"overlapping":         {"aaaa", "aa"},
		"longer than text":    {"ab", "abc"},
		"near misses":         {strings.Repeat("ab", 5000) + "b", strings.Repeat("ab", 40) + "b"},
		"longer than a chunk": {long, long[maxChunkSize-1 : 4*maxChunkSize]},
		"on the second sheet": {long, long[66*maxChunkSize-9 : 66*maxChunkSize+9]},
	} {
		rope, want := New(c.text), occurrences(c.text, c.needle, 0)
		for range filterAfter + 2 {
			if got := slices.Collect(rope.Find(c.needle, 0)); !slices.Equal(got, want) {
				t.Errorf("%s: found %v, want %v", name, got, want)
			}
		}
	}
}

package plan

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func (r *segment) depth() int {
	if r == nil {
		return 0
	}
	return 1 + max(r.left.depth(), r.right.depth())
}

func TestNumberingStaysShallowInAnyOrder(t *testing.T) {
	const count = 10_000
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(count)
	for name, nth := range map[string]func(int) int{
		"top-down":  func(i int) int { return i },
		"bottom-up": func(i int) int { return count - 1 - i },
		"shuffled":  func(i int) int { return shuffled[i] },
	} {
		n := numbering{lines: count}
		for i := range count {
			line, _ := n.placeOf(nth(i))
			n.record(shift{line: line, added: 1, before: nth(i) + 1})
		}
		if end, _ := n.placeOf(count); end != 2*count || n.segments.depth() > 100 {
			t.Errorf("%s: the end is at line %d, and the treap %d deep", name, end, n.segments.depth())
		}
	}
}

func TestSkeletonFollowsPartialSplices(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "bc", " ", "\t", "“", "\u00A0", "é", "\u0301", "한", "\xc3", "\xa9", "\n \n", "\n"}
	draw := func(count int, from []string) string {
		var text strings.Builder
		for range count {
			text.WriteString(from[r.IntN(len(from))])
		}
		return text.String()
	}
	for _, text := range []string{draw(20, pieces), draw(300, pieces), draw(3000, pieces[:len(pieces)-2])} {
		d := newDocument(text, false)
		for range 300 {
			d.prepareTolerantSearch()
			from := r.IntN(d.Len() + 1)
			d.replace(from, min(d.Len(), from+r.IntN(6)), draw(r.IntN(4), pieces))
			d.prepareTolerantSearch()
			s := d.skeleton
			if s.Slice(0, s.Len()) != skeletonOf(d.Slice(0, d.Len())) {
				t.Fatalf("the skeleton is out of step after a splice at %d", from)
			}
			at := r.IntN(s.Len())
			start, end, _ := s.origin(at)
			if !s.NewlineAt(at) && !strings.Contains(skeletonOf(d.Slice(start, end)), s.Slice(at, at+1)) {
				t.Fatalf("%q does not come from %q", s.Slice(at, at+1), d.Slice(start, end))
			}
		}
	}
}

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
	pieces := []string{"a", "bc", " ", "\t", "“", "\u00A0", "é", "\xa9", "\n"}
	draw := func(count int, from []string) string {
		var text strings.Builder
		for range count {
			text.WriteString(from[r.IntN(len(from))])
		}
		return text.String()
	}
	for _, text := range []string{draw(300, pieces), draw(100_000, pieces[:len(pieces)-1])} {
		d := newDocument(text, false)
		d.skeletonRope()
		for range 100 {
			from := d.Advance(r.IntN(d.Len()), 0)
			d.replace(from, d.Advance(from, r.IntN(4)), draw(r.IntN(4), pieces))
			if d.skeleton.Slice(0, d.skeleton.Len()) != skeletonOf(d.Slice(0, d.Len())) {
				t.Fatalf("the skeleton is out of step after a splice at %d", from)
			}
		}
	}
}

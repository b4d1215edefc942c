package pack

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// randomText has the more repeated lines, the fewer its kinds are.
func randomText(r *rand.Rand, lines, kinds int) (text []byte) {
	for range lines {
		text = fmt.Appendf(text, "line %d\n", r.IntN(kinds))
	}
	return text
}

func checkDelta(t *testing.T, base, text []byte) (size int) {
	t.Helper()
	delta := deltaOf(base, text)
	if delta == nil {
		return len(text)
	}
	if got, err := packfile.PatchDelta(base, delta); err != nil || !bytes.Equal(got, text) {
		t.Fatalf("the delta from %.200q to %.200q gives %.200q, %v", base, text, got, err)
	}
	return len(delta)
}

func TestDeltasGiveTheEditedText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	deltas := 0
	for range 3000 {
		kinds := 1 << r.IntN(20)
		base := randomText(r, r.IntN(1<<r.IntN(12)), kinds)
		text := slices.Clone(base)
		for range r.IntN(6) {
			at := r.IntN(len(text) + 1)
			end := min(len(text), at+r.IntN(1<<r.IntN(12)))
			text = slices.Replace(text, at, end, randomText(r, r.IntN(1<<r.IntN(8)), kinds)...)
		}
		if checkDelta(t, base, text) < len(text) {
			deltas++
		}
	}
	if deltas < 500 {
		t.Errorf("only %d texts got a delta", deltas)
	}
}

func TestDeltaOfALargeFileIsSmall(t *testing.T) {
	base := make([]byte, maxCopy+200_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(base)
	for name, text := range map[string][]byte{
		"appended": append(slices.Clone(base), "end"...),
		"inserted": slices.Concat(base[:1000], []byte("new"), base[1000:]),
		"cut":      slices.Concat(base[:1000], base[100_000:]),
	} {
		if size := checkDelta(t, base, text); size > 100 {
			t.Errorf("%s: the delta has %d bytes", name, size)
		}
	}
}

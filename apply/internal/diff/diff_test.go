package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/internal/diff"
)

func TestCountAndKept(t *testing.T) {
	for _, c := range []struct {
		a, b           string
		added, removed int
		kept           []int
	}{
		{"", "", 0, 0, nil},
		{"", "a\nb", 2, 0, []int{-1, -1}},
		{"a\nb\n", "", 0, 2, nil},
		{"a\nb", "a\nb", 0, 0, []int{0, 1}},
		{"a\nb", "a\nb\n", 1, 1, []int{0, -1}},
		{"a\r\n", "a\n", 1, 1, []int{-1}},
		{"a\nb\nc\n", "a\nx\ny\nc\n", 2, 1, []int{0, -1, -1, 2}},
		{"a\nb\nc\nd\n", "b\nc\nd\na\n", 1, 1, []int{1, 2, 3, -1}},
		{"\xff\nb\n\xfe\n", "\xfe\nb\n\xff\xff\n", 2, 2, nil},
	} {
		if added, removed := diff.Count(c.a, c.b); added != c.added || removed != c.removed {
			t.Errorf("Count(%q, %q) = %d, %d; want %d, %d", c.a, c.b, added, removed, c.added, c.removed)
		}
		if kept := diff.Kept(c.a, c.b); c.kept != nil && !slices.Equal(kept, c.kept) {
			t.Errorf("Kept(%q, %q) = %v; want %v", c.a, c.b, kept, c.kept)
		}
	}
}

// randomPair returns a text, and the same after some edits. The fewer kinds of
// line it has, the more ways there are to line the two up.
func randomPair(r *rand.Rand, size int) (a, b string) {
	kinds, endings := 1+r.IntN(4*size+1), [][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n", "\r", " \n", "\xff\n"}}[r.IntN(3)]
	lines := func(n int) (all []string) {
		for range n {
			all = append(all, []string{"", "-- ", "++ ", `\ `, "@@ é "}[r.IntN(kinds)%5]+fmt.Sprintf("%.0d",
				r.IntN(kinds))+endings[r.IntN(len(endings))])
		}
		return all
	}
	finish := func(all []string) string {
		return strings.TrimSuffix(strings.Join(all, ""), []string{"", "", "\n"}[r.IntN(3)])
	}
	old := lines(r.IntN(size + 1))
	edited := slices.Clone(old)
	for range r.IntN(6) {
		at, reach := r.IntN(len(edited)+1), 1+r.IntN(size+1)/(1+r.IntN(8))
		edited = slices.Replace(edited, at, min(len(edited), at+r.IntN(reach)), lines(r.IntN(reach))...)
	}
	return finish(old), finish(edited)
}

func checkEdits(t *testing.T, a, b string) {
	t.Helper()
	onLine := func(text string, at int) bool { return at == 0 || at == len(text) || text[at-1] == '\n' }
	var out strings.Builder
	at := 0
	for _, e := range diff.Lines(a, b) {
		out.WriteString(a[at:e.AStart])
		if out.Len() != e.BStart || !onLine(a, e.AStart) || !onLine(a, e.AEnd) ||
			!onLine(b, e.BStart) || !onLine(b, e.BEnd) {
			t.Fatalf("edit %+v is out of place between %.200q and %.200q", e, a, b)
		}
		out.WriteString(b[e.BStart:e.BEnd])
		at = e.AEnd
	}
	if out.String()+a[at:] != b {
		t.Fatalf("the edits do not turn %.200q into %.200q", a, b)
	}
}

func TestEditsTurnOneTextIntoTheOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for i := range 3000 {
		size := 1 + i%40
		if i%100 == 0 {
			size = 3000 // gaps too large to compare exactly
		}
		a, b := randomPair(r, size)
		checkEdits(t, a, b)
	}
}

func numbered(n int, format func(int) string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format(i), i)
	}
	return out.String()
}

// The exact comparison spells each distinct line as one character, and there are
// not so many of those below the surrogates.
func TestOneLineAgainstVeryMany(t *testing.T) {
	many := numbered(70_000, func(int) string { return "%d\n" })
	checkEdits(t, "x\n60000\ny\n", many)
	checkEdits(t, many, "x\n")
}

func TestScatteredChangesCountExactly(t *testing.T) {
	a := numbered(5000, func(int) string { return "line %d\n" })
	for _, gap := range []int{2, 5, 50} {
		b := numbered(5000, func(i int) string {
			if i%gap == 0 {
				return "changed %d\n"
			}
			return "line %d\n"
		})
		if added, removed := diff.Count(a, b); added != 5000/gap || removed != 5000/gap {
			t.Errorf("one line in %d changed: got +%d -%d", gap, added, removed)
		}
	}
}

func TestShortTextsGetTheShortestDiff(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range 3000 {
		a, b := randomPair(r, 8)
		linesA, linesB := slices.Collect(strings.Lines(a)), slices.Collect(strings.Lines(b))
		longest := make([]int, len(linesB)+1) // the longest common subsequence, row by row
		for _, line := range linesA {
			above := slices.Clone(longest)
			for j, other := range linesB {
				longest[j+1] = max(longest[j], above[j+1])
				if line == other {
					longest[j+1] = above[j] + 1
				}
			}
		}
		kept := longest[len(linesB)]
		if added, removed := diff.Count(a, b); added != len(linesB)-kept || removed != len(linesA)-kept {
			t.Fatalf("Count(%q, %q) = %d, %d, though %d lines can stay", a, b, added, removed, kept)
		}
	}
}

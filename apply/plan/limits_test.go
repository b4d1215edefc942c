package plan_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/plan"
)

func TestGrowthCountsOverAllFiles(t *testing.T) {
	files := tree{"f": "aaaa", "g": "aaaa", "big": strings.Repeat("x", 100) + "y"}
	triple := every("a", "aaa") // grows a file by 8
	for _, c := range []struct {
		name    string
		changes do
		refused bool
	}{
		{"one file", do{triple}, false},
		{"two files", do{triple, in("g", triple)}, true},
		{"a write too", do{triple, in("new", write("12345"))}, true},
		{"a moved file", do{triple, rename("f", "h"), in("g", triple)}, true},
		{"a deleted file", do{triple, remove("f"), in("g", triple)}, false},
		{"a large file that barely grows", do{in("big", replace("y", "zz"))}, false},
	} {
		_, verdict := fit(t, files, plan.Options{MaxTotal: 10}, c.changes...)
		if strings.Contains(codes(verdict), "too_large") != c.refused {
			t.Errorf("%s: got %q", c.name, codes(verdict))
		}
	}
	check(t, plan.Options{MaxFile: 10}, []rule{
		{"carriage returns count", "a\r\n", do{every("a", "\n\n\n\n\n")}, "", "too_large"},
	})
}

// TestMemoryFollowsTheText bounds all that a change allocates, as a multiple of the text at hand.
func TestMemoryFollowsTheText(t *testing.T) {
	const count = 1 << 19
	short, margin := strings.Repeat("a\n", count), strings.Repeat(" ", 1<<10)
	for _, c := range []struct {
		name, file string
		changes    do
		codes      string
	}{
		{"too many copies", short, do{every("a", margin)}, "too_large"},
		{"too much indentation", margin + "b\n", do{onLines("b\n", short)}, "too_large"},
		{"very many occurrences", short, do{every("a", "b")}, "(info)"},
		{"a huge file", short + "\tb\n", do{onLines("b\n", "c\n")}, "(tolerant)"},
		{"a huge search text", short + "b \n", do{onLines(short+"b\n", short+"c\n")}, "(tolerant)"},
		{"a huge miss", short, do{onLines(short+"b\n", "c\n")}, "no_match"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, verdict := fit(t, tree{"f": c.file}, plan.Options{}, c.changes...)
		runtime.ReadMemStats(&after)
		times := (after.TotalAlloc - before.TotalAlloc) / uint64(len(short))
		if codes(verdict) != c.codes || times > 12 {
			t.Errorf("%s: got %q, and %d times the text in memory", c.name, codes(verdict), times)
		}
	}
}

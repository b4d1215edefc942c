package plan_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

// work fits changes that must all fit, and counts their lines as a report does.
func work(b *testing.B, files tree, changes []change.Change) []plan.Step {
	steps, verdict := fit(b, files, plan.Options{}, changes...)
	if len(verdict.Problems) > 0 {
		b.Fatal(verdict.Problems[0])
	}
	for i := range steps {
		if added, removed := steps[i].Count(); added+removed == 0 {
			b.Fatalf("%s did not change", steps[i].Path)
		}
	}
	return steps
}

// BenchmarkMiss reports how many exact matches a refusal with its hint costs.
func BenchmarkMiss(b *testing.B) {
	for name, line := range map[string]func(int) string{
		"numbered": func(i int) string { return fmt.Sprintf("\ttable[%d] = lookUp(key, value)\n", i) },
		"identical": func(i int) string {
			return "\ttable[i] = lookUp(key, value)" + map[int]string{40_000: " // here"}[i] + "\n"
		},
	} {
		var lines []string
		for i := range 50_000 {
			lines = append(lines, line(i))
		}
		files, block := tree{"f": strings.Join(lines, "")}, strings.Join(lines[39_800:40_200], "")
		hit, miss := onLines(block, "done\n"), onLines(strings.Join(lines[39_800:40_100],
			"")+"\tinvented()\n"+strings.Join(lines[40_101:40_200], ""), "done\n")
		b.Run(name, func(b *testing.B) {
			hit.Path, miss.Path = "f", "f"
			var hits, misses time.Duration
			for b.Loop() {
				start := time.Now()
				found, _ := plan.New(files, plan.Options{}).Add(change.Event{Change: &hit})
				between := time.Now()
				missed, _ := plan.New(files, plan.Options{}).Add(change.Event{Change: &miss})
				hits, misses = hits+between.Sub(start), misses+time.Since(between)
				if len(found.Problems) > 0 || len(missed.Problems) != 1 ||
					!strings.Contains(missed.Problems[0].Message, "invented()") {
					b.Fatal(found, missed)
				}
			}
			b.ReportMetric(float64(misses)/float64(hits), "miss/match")
		})
	}
}

// BenchmarkOneEndlessLine bounds a search in which every word of the line is a candidate.
func BenchmarkOneEndlessLine(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		files := tree{"f": strings.Repeat(`say("a") `, megabytes<<20/9)}
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			for b.Loop() {
				if _, verdict := fit(b, files, plan.Options{}, replace("say(“a”)", "x")); len(verdict.Problems) == 0 {
					b.Fatal("not refused")
				}
			}
		})
	}
}

func BenchmarkLargeFile(b *testing.B) {
	const format = "\ttotal += weigh(items[%07d], scale) // as usual\n" // 50 bytes
	for _, megabytes := range []int{5, 50} {
		count := megabytes * 20_000
		files := tree{"f": numbered(format, count)}
		for _, edits := range []int{1000, 10_000} {
			var replaces, inserts []change.Change
			for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(count)[:edits] {
				replaces = append(replaces, onLines(fmt.Sprintf(format, n), fmt.Sprintf("\tskip(%d)\n", n)))
				inserts = append(inserts, insert(n+1, fmt.Sprintf("\ttrace(%d)\n", n)))
			}
			run := func(kind string, changes []change.Change) {
				b.Run(fmt.Sprintf("%s/%dMB/%d", kind, megabytes, edits), func(b *testing.B) {
					for b.Loop() {
						work(b, files, changes)
					}
				})
			}
			run("replace", replaces)
			run("insert", inserts)
		}
	}
}

func BenchmarkManyInserts(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		files := tree{"f": numbered("line %d\n", count)}
		var inserts []change.Change
		for n := range count {
			inserts = append(inserts, insert(n+1, "new\n"))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				work(b, files, inserts)
			}
		})
	}
}

// goSources returns the texts of the Go tree's packages whose size is in a range.
func goSources(b *testing.B, least, most int) (texts []string) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	for _, pattern := range []string{"src/*/*.go", "src/*/*/*.go"} {
		names, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), pattern))
		for _, name := range names {
			if data, err := os.ReadFile(name); err == nil && len(data) >= least && len(data) <= most {
				texts = append(texts, string(data))
			}
		}
	}
	return texts
}

// BenchmarkRewrite rewrites the same 20,000 lines as ten files and as one, so
// equal times mean linear growth.
func BenchmarkRewrite(b *testing.B) {
	const total = 20_000
	lines := strings.SplitAfter(strings.Join(goSources(b, 15_000, 25_000), ""), "\n")
	for _, kind := range []string{"unrelated", "reindented", "renamed"} {
		for _, count := range []int{total / 10, total} {
			files := tree{}
			var changes []change.Change
			for at := 0; at < total; at += count {
				name, old := fmt.Sprint(at), strings.Join(lines[at:at+count], "")
				files[name], changes = old, append(changes, in(name, write(map[string]string{
					"unrelated":  strings.Join(lines[total+at:total+at+count], ""),
					"reindented": strings.ReplaceAll(old, "\t", "  "),
					"renamed":    strings.ReplaceAll(old, "re", "RE"),
				}[kind])))
			}
			b.Run(fmt.Sprintf("%s/%dx%d", kind, total/count, count), func(b *testing.B) {
				for b.Loop() {
					for _, step := range work(b, files, changes) {
						step.Patch("")
					}
				}
			})
		}
	}
}

// BenchmarkOrdinary makes five small replacements in each of 200 real files.
func BenchmarkOrdinary(b *testing.B) {
	files, r := tree{}, rand.New(rand.NewPCG(1, 1))
	var changes []change.Change
	for i, text := range goSources(b, 14_000, 28_000)[:200] {
		name, lines := fmt.Sprint(i), strings.SplitAfter(text, "\n")
		files[name] = text
		for made := 0; made < 5; {
			at := r.IntN(len(lines) - 3)
			old := strings.Join(lines[at:at+3], "")
			if first := strings.Index(text, old); first >= 0 && first == strings.LastIndex(text, old) {
				c := in(name, replace(old, lines[at]+"\tchanged()\n\tadded()\n"+lines[at+2]))
				changes, text, made = append(changes, c), strings.Replace(text, c.Old, c.New, 1), made+1
			}
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		work(b, files, changes)
	}
}

// BenchmarkMinifiedLine makes tolerant edits all over one line, which grows with their number.
func BenchmarkMinifiedLine(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		files := tree{"f": numbered("say('%07d');"+strings.Repeat("x=é+1;", 20), count)}
		var edits []change.Change
		for n := range count {
			edits = append(edits, replace(fmt.Sprintf("say(‘%07d’)", n), fmt.Sprintf("tell(%d)", n)))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				work(b, files, edits)
			}
		})
	}
}

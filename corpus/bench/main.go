// Command bench times inlay beside its peers in one run, on edits to the source
// of the Go tree, checks that their results agree, and prints Markdown tables.
//
//	go run ./corpus/bench [-only parse,library,apply,large,scale,batch,agents,memory,recover] [-seed N]
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/inlay/inlay/corpus"
)

// A bench is one run's settings and scratch folder.
type bench struct {
	*rand.Rand
	work, inlay, codex, transcripts string
	runs                            int
	sources                         []source
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	only := flag.String("only", "parse,library,apply,large,scale,batch,agents,memory,recover,features",
		"the tables to print")
	seed := flag.Uint64("seed", 1, "chooses the files and the edits")
	peak := flag.Bool("peak", false, "run the arguments as a command, and print its peak memory")
	flag.IntVar(&b.runs, "runs", 9, "how often each command runs; the median counts")
	flag.StringVar(&b.codex, "codex", "", "Codex's native `binary`, for its apply_patch")
	flag.StringVar(&b.transcripts, "transcripts", "../shared/data/claude-code",
		"a `folder` of Claude Code transcripts")
	flag.StringVar(&b.work, "work", "", "keep the inputs in this new `folder`")
	flag.Parse()
	if *peak {
		printPeak(flag.Args())
		return
	}
	corpus.Isolate()
	if b.work == "" {
		b.work = must(os.MkdirTemp("", "inlay-bench"))
		defer func() { check(os.RemoveAll(b.work)) }()
	}
	b.work = must(filepath.Abs(b.work))
	b.inlay = filepath.Join(b.work, "inlay")
	job{args: []string{"go", "build", "-o", b.inlay, "github.com/inlay/inlay/cmd/inlay"}}.run()
	fmt.Printf("%s/%s, %d cores, %s, %s",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), git("", "version"))
	tables := []struct {
		name  string
		print func()
	}{
		{"parse", b.parse}, {"library", b.library}, {"apply", b.apply}, {"large", b.large},
		{"scale", b.scale}, {"batch", b.batch}, {"memory", b.memory}, {"recover", b.recover},
		{"agents", b.agents}, {"features", b.features},
	}
	for _, table := range tables {
		if slices.Contains(strings.Split(*only, ","), table.name) {
			b.Rand = rand.New(rand.NewPCG(*seed, 0))
			b.loadSources()
			table.print()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func header(cells ...string) {
	fmt.Println()
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func (b *bench) save(name, text string) string {
	name = filepath.Join(b.work, name)
	check(os.MkdirAll(filepath.Dir(name), 0o755))
	check(os.WriteFile(name, []byte(text), 0o644))
	return name
}

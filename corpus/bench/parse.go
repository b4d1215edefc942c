package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
)

// stats returns a job that parses text, after checking that it finds so many changes.
func (b *bench) stats(name, text string, changes int, flags ...string) job {
	j := job{args: append([]string{b.inlay, "parse", "--stats", b.save(name, text)}, flags...)}
	if stats := j.output(); gjson.Get(stats, "changes").Int() != int64(changes) {
		log.Panicf("%s: want %d changes, got %s", name, changes, stats)
	}
	return j
}

func (b *bench) parse() {
	edits := b.bulk(40e6)
	reply, patch := corpus.Spell("replit", edits), corpus.Spell("diff", edits)
	replit := b.stats("replit", reply, len(edits))
	numstat := job{dir: b.work, args: []string{"git", "apply", "--numstat", b.save("diff", patch)}}
	if n := strings.Count(numstat.output(), "\n"); n != len(edits) {
		log.Panicf("git finds %d edits, want %d", n, len(edits))
	}
	header("`inlay parse --stats`, about 40 MB of 2 KB edits", "rate", "beside", "its rate", "ratio")
	compare := func(name string, j job, size int, peerName string, peer job, peerSize int) {
		t := b.medians(j.run, peer.run)
		ours, theirs := rate(size, t[0]), rate(peerSize, t[1])
		row(name, mbs(ours), peerName, mbs(theirs), ratio(ours, theirs))
	}
	compare("replit", replit, len(reply), "`git apply --numstat`", numstat, len(patch))
	for _, s := range corpus.Spellers()[1:] {
		text := corpus.Spell(s.Format, edits)
		ours := b.stats(s.Format, text, len(edits), "--format=default,"+s.Format)
		compare(s.Format, ours, len(text), "replit", replit, len(reply))
	}
	ir := job{args: []string{b.inlay, "parse", b.save("replit", reply)}}.output()
	compare("ir", b.stats("ir", ir, len(edits)), len(ir), "replit", replit, len(reply))
	few := edits[:len(edits)/10]
	for _, p := range corpus.Providers() {
		stream, end := p.Frame(corpus.Spell("replit", few), 16)
		ours := b.stats(p.Name, stream+end, len(few))
		compare(p.Name+" stream, 16-byte deltas", ours, len(stream), "replit", replit, len(reply))
	}
	prose := b.prose(100e6)
	compare("100 MB of prose, all formats", b.stats("prose", prose, 0, "--format=all"), len(prose),
		"two formats", b.stats("prose", prose, 0, "--format=replit,change-file"), len(prose))
}

// prose is the comments of the Go tree, as paragraphs.
func (b *bench) prose(size int) string {
	var out strings.Builder
	for _, s := range b.sources {
		for line := range strings.Lines(s.text) {
			comment, ok := strings.CutPrefix(strings.TrimLeft(line, "\t"), "// ")
			if !ok {
				continue
			}
			mayOpenBlock := strings.ContainsAny(comment[:1], "-@~") || strings.HasPrefix(comment, "diff")
			if !mayOpenBlock {
				out.WriteString(comment)
			}
		}
	}
	return strings.Repeat(out.String(), size/out.Len()+1)[:size] + "\n"
}

func readAll(changes int, open func() io.Reader) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		found := 0
		for e := range adapters.Read("-", open(), adapters.Options{}) {
			if e.Change != nil {
				found++
			}
		}
		if found != changes {
			log.Panicf("found %d changes, want %d", found, changes)
		}
		return time.Since(start)
	}
}

func (b *bench) library() {
	header("the library", "16 bytes at a time", "one buffer", "ratio")
	compare := func(name, reply string, changes int) {
		inChunks := readAll(changes, func() io.Reader { return corpus.Chunks(reply, 16) })
		atOnce := readAll(changes, func() io.Reader { return strings.NewReader(reply) })
		t := b.medians(inChunks, atOnce)
		row(name, mbs(rate(len(reply), t[0])), mbs(rate(len(reply), t[1])), ratio(t[1].Seconds(), t[0].Seconds()))
	}
	edits := b.bulk(20e6)
	for _, format := range []string{"replit", "change-file"} {
		compare("`adapters.Read`, 2 KB edits, "+format, corpus.Spell(format, edits), len(edits))
	}
	for _, size := range []int{5e6, 50e6} {
		text := b.sources[0].text
		body := corpus.Edit{Path: "big.go", New: true, After: strings.Repeat(text, size/len(text))}
		compare(fmt.Sprintf("`adapters.Read`, one %d MB body", size/1e6), corpus.Spell("replit", []corpus.Edit{body}), 1)
	}
	edits = b.edits(200, 5)
	before, _ := trees(edits)
	reply := []byte(corpus.Spell("replit", edits))
	opts := apply.Options{Tree: before.FS()}
	push := func(size int) func() time.Duration {
		return func() time.Duration {
			start := time.Now()
			w := apply.NewWriter(context.Background(), opts)
			for chunk := range slices.Chunk(reply, size) {
				must(w.Write(chunk))
			}
			check(w.Close())
			return time.Since(start)
		}
	}
	t := b.medians(push(16), push(len(reply)))
	row("`apply.Writer`, a dry run of 1,000 edits in memory",
		ms(t[0]), ms(t[1]), ratio(t[1].Seconds(), t[0].Seconds()))
}

package main

import (
	"context"
	"fmt"
	"io"
	"log"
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
		compare(s.Format, b.stats(s.Format, text, len(edits), "--format=default,"+s.Format), len(text), "replit", replit, len(reply))
	}
	ir := job{args: []string{b.inlay, "parse", b.save("replit", reply)}}.output()
	compare("ir", b.stats("ir", ir, len(edits)), len(ir), "replit", replit, len(reply))
	few := edits[:len(edits)/10]
	for _, p := range corpus.Providers() {
		stream, end := p.Frame(corpus.Spell("replit", few), 16)
		compare(p.Name+" stream, 16-byte deltas", b.stats(p.Name, stream+end, len(few)), len(stream), "replit", replit, len(reply))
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
			if comment, ok := strings.CutPrefix(strings.TrimLeft(line, "\t"), "// "); ok && !strings.ContainsAny(comment[:1], "-@~") && !strings.HasPrefix(comment, "diff") {
				out.WriteString(comment)
			}
		}
	}
	return strings.Repeat(out.String(), size/out.Len()+1)[:size] + "\n"
}

func readAll(changes int, open func() io.Reader) func() time.Duration {
	return func() time.Duration {
		start, found := time.Now(), 0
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
		t := b.medians(readAll(changes, func() io.Reader { return corpus.Chunks(reply, 16) }), readAll(changes, func() io.Reader { return strings.NewReader(reply) }))
		row(name, mbs(rate(len(reply), t[0])), mbs(rate(len(reply), t[1])), ratio(t[1].Seconds(), t[0].Seconds()))
	}
	edits := b.bulk(20e6)
	for _, format := range []string{"replit", "change-file"} {
		compare("`adapters.Read`, 2 KB edits, "+format, corpus.Spell(format, edits), len(edits))
	}
	for _, size := range []int{5e6, 50e6} {
		body := corpus.Edit{Path: "big.go", New: true, After: strings.Repeat(b.sources[0].text, size/len(b.sources[0].text))}
		compare(fmt.Sprintf("`adapters.Read`, one %d MB body", size/1e6), corpus.Spell("replit", []corpus.Edit{body}), 1)
	}
	edits = b.edits(200, 5)
	before, _ := trees(edits)
	reply, opts := []byte(corpus.Spell("replit", edits)), apply.Options{Tree: before.FS()}
	push := func(size int) func() time.Duration {
		return func() time.Duration {
			start, w := time.Now(), apply.NewWriter(context.Background(), opts)
			for rest := reply; len(rest) > 0; {
				rest = rest[must(w.Write(rest[:min(size, len(rest))])):]
			}
			check(w.Close())
			return time.Since(start)
		}
	}
	t := b.medians(push(16), push(len(reply)))
	row("`apply.Writer`, a dry run of 1,000 edits in memory", ms(t[0]), ms(t[1]), ratio(t[1].Seconds(), t[0].Seconds()))
}

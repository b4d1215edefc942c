package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const jqFilter = `select(.type == "assistant") | .message.content[]? | ` +
	`select(.type == "tool_use" and (.name | IN("Edit", "Write", "MultiEdit"))) | .input`

// samples returns the transcripts to copy, or says that there are none.
func (b *bench) samples() (texts []string) {
	for _, name := range must(filepath.Glob(filepath.Join(b.transcripts, "*.jsonl"))) {
		texts = append(texts, string(must(os.ReadFile(name))))
	}
	if texts == nil {
		log.Printf("no transcripts in %s, so their rows are left out", b.transcripts)
	}
	return texts
}

// sample gives each copy ids of its own, since a repeated call counts once.
func sample(texts []string, n int) string {
	own := fmt.Sprintf("%07d", n)
	ids := strings.NewReplacer(`"toolu_`, `"toolu_`+own, `"msg_`, `"msg_`+own, `uid":"`, `uid":"`+own)
	return ids.Replace(texts[n%len(texts)])
}

func (b *bench) folderOf(texts []string, files int) (folder string, names []string) {
	for n := range files {
		names = append(names, b.save(fmt.Sprintf("transcripts%d/%d.jsonl", files, n), sample(texts, n)))
	}
	return filepath.Dir(names[0]), names
}

func (b *bench) batch() {
	texts := b.samples()
	if texts == nil {
		return
	}
	folder, names := b.folderOf(texts, 900)
	header("`inlay parse`, 900 Claude Code transcripts", "time", "beside", "its time", "times as fast")
	ours := job{args: []string{b.inlay, "parse", folder}}
	if _, err := exec.LookPath("jq"); err == nil {
		jq := job{args: append([]string{"jq", "-c", jqFilter}, names...)}
		lines := ours.output()
		failedCalls := strings.Count(lines, "left out a call of Edit") // inlay gives these as notes
		found := strings.Count(lines, `{"type":"change"`) + failedCalls
		if want := strings.Count(jq.output(), "\n"); found != want {
			log.Panicf("inlay finds %d edits, and jq %d", found, want)
		}
		t := b.medians(ours.run, jq.run)
		row("all cores", ms(t[0]), "`jq`", ms(t[1]), ratio(t[1].Seconds(), t[0].Seconds()))
	}
	twoCores := job{args: ours.args, env: []string{"GOMAXPROCS=2"}}
	oneCore := job{args: ours.args, env: []string{"GOMAXPROCS=1"}}
	t := b.medians(twoCores.run, oneCore.run)
	row("two cores", ms(t[0]), "one core", ms(t[1]), ratio(t[1].Seconds(), t[0].Seconds()))
}

func (b *bench) memory() {
	header("work", "peak memory")
	peak := func(name, stdin string, args ...string) {
		command := append([]string{must(os.Executable()), "-peak", "--", b.inlay}, args...)
		row(name, job{dir: b.work, stdin: stdin, args: command}.output())
	}
	peak("`apply --tee`, 300 MB of prose", b.save("prose", b.prose(300e6)), "apply", "--tee", "--allow=empty")
	texts := b.samples()
	if texts == nil {
		return
	}
	folder, _ := b.folderOf(texts, 10_000)
	peak("`parse`, 10,000 transcripts", "", "parse", folder)
	check(os.RemoveAll(folder))
	file := must(os.Create(filepath.Join(b.work, "long.jsonl")))
	for n, size := 0, int64(0); size < 2e9; n++ {
		size += int64(must(file.WriteString(sample(texts, n))))
	}
	check(file.Close())
	peak("`parse`, one 2 GB transcript", "", "parse", file.Name())
}

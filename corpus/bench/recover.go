package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// recoverProjects is how many projects the transcripts are spread over. More
// transcripts are then more sessions on the same files.
const recoverProjects = 30

// sessionsOn saves some transcripts, each with ids and a year of its own.
func (b *bench) sessionsOn(texts []string, count int) (folder string, names []string, size int) {
	for n := range count {
		round := n / len(texts)
		own := strings.NewReplacer(
			"/Users/dev/", fmt.Sprintf("/Users/dev%d/", round%recoverProjects),
			`"timestamp":"2026-`, fmt.Sprintf(`"timestamp":"%d-`, 2026+round/recoverProjects))
		text := own.Replace(sample(texts, n))
		size += len(text)
		names = append(names, b.save(fmt.Sprintf("sessions%d/%d.jsonl", count, n), text))
	}
	return filepath.Dir(names[0]), names, size
}

func (b *bench) recover() {
	texts := b.samples()
	if texts == nil {
		return
	}
	out := filepath.Join(b.work, "recovered")
	// The last run's files are moved away: ext4 is slow to make files just after many were deleted.
	clearOut := func() {
		check(os.MkdirAll(out, 0o755))
		check(os.Rename(out, filepath.Join(must(os.MkdirTemp(b.work, "old")), "files")))
	}
	header("`inlay recover --out`", "files", "peak memory", "time", "`jq`", "times as fast")
	for _, count := range []int{900, 9000} {
		folder, names, size := b.sessionsOn(texts, count)
		ours := job{args: []string{b.inlay, "recover", "--json", "--out", out, folder}, before: clearOut}
		files := strings.Count(ours.output(), `"written":true`)
		if files == 0 {
			log.Panic("inlay recovers no file")
		}
		peak := job{args: append([]string{must(os.Executable()), "-peak", "--"}, ours.args...), before: clearOut}
		cells := []string{fmt.Sprintf("%d transcripts, %d MB", count, size/1e6), fmt.Sprint(files), peak.output()}
		if _, err := exec.LookPath("jq"); err == nil && count == 900 {
			t := b.medians(ours.run, job{args: append([]string{"jq", "-c", jqFilter}, names...)}.run)
			cells = append(cells, ms(t[0]), ms(t[1]), ratio(t[1].Seconds(), t[0].Seconds()))
		} else {
			cells = append(cells, ms(ours.run()), "", "")
		}
		row(cells...)
	}
}

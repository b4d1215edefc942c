// Accuracy measures how often inlay lands a damaged edit rightly, and how often
// wrongly: edits that really failed, and damaged ones to the Go tree. It prints Markdown, and exits 1 if a
// target is missed. docs/accuracy.md gives the method.
//
//	go run ./corpus/accuracy [-seed N] [-count N] [-files N] [-mistakes FILE] [-alarms DIR] [-history H] [-v]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

const defaultMistakes = "../shared/data/real-mistakes.jsonl.gz"

type config struct {
	seed         uint64
	count, files int
	alarmsIn     string    // a folder to count false alarms in, and do nothing else
	mistakes     string    // a file of edits that really failed
	histories    []string  // to take whole rewrites and parts of files from
	misses       io.Writer // gets each case that went amiss
}

func main() {
	c := config{misses: io.Discard}
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the run")
	flag.IntVar(&c.count, "count", 20_000, "edits to send")
	flag.IntVar(&c.files, "files", 20_000, "most files to write whole, to count false alarms")
	flag.StringVar(&c.alarmsIn, "alarms", "", "only count false alarms, on the files below this `folder`")
	flag.StringVar(&c.mistakes, "mistakes", defaultMistakes, "a `file` of edits that really failed; skipped if absent")
	history := flag.String("history", "",
		"only try labelled code blocks, on these git `revisions` or MODULE@OLD..NEW, with commas between")
	verbose := flag.Bool("v", false, "print on standard error each case that went amiss")
	flag.Parse()
	if *verbose {
		c.misses = os.Stderr
	}
	report := run
	c.histories = defaultHistories
	if *history != "" {
		report = reportHistories
		c.histories = strings.Split(*history, ",")
	}
	if err := report(os.Stdout, c); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, c config) error {
	if c.alarmsIn != "" {
		tree, err := openTree(c.alarmsIn)
		if err != nil {
			return err
		}
		return reportAlarms(out, tree, c)
	}
	tree, err := openGoTree()
	if err != nil {
		return err
	}
	realErr := reportMistakes(out, c)
	scores, err := scoreEdits(tree, c)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s\n", scores)
	return errors.Join(err, realErr, scores.check(), reportAlarms(out, tree, c), reportHistories(out, c))
}

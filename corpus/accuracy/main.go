// Accuracy measures how often inlay lands a damaged edit rightly, and how often
// wrongly, on real source from the Go tree. It prints Markdown, and exits 1 if a
// target is missed. docs/matching.md gives the method.
//
//	go run ./corpus/accuracy [-seed N] [-count N] [-files N] [-v]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

type config struct {
	seed         uint64
	count, files int
	misses       io.Writer // gets each case that went amiss
}

func main() {
	c := config{misses: io.Discard}
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the run")
	flag.IntVar(&c.count, "count", 20_000, "edits to send")
	flag.IntVar(&c.files, "files", 20_000, "most files to write whole, to count false placeholder alarms")
	verbose := flag.Bool("v", false, "print on standard error each case that went amiss")
	flag.Parse()
	if *verbose {
		c.misses = os.Stderr
	}
	if err := run(os.Stdout, c); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, c config) error {
	tree, err := openGoTree()
	if err != nil {
		return err
	}
	scores, err := scoreEdits(tree, c)
	if err != nil {
		return err
	}
	alarms, err := countAlarms(tree, c)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s\n%s\n", scores, alarms)
	return errors.Join(err, scores.check(), alarms.check())
}

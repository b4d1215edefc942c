package corpus_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
)

func optionsOf(tb testing.TB, flags []string) (opts apply.Options) {
	tb.Helper()
	switches := map[string]*bool{
		"--unique": &opts.Unique, "--partial": &opts.Partial, "--dry-run": &opts.DryRun, "--fail-fast": &opts.FailFast,
		"--strict": &opts.Read.Strict, "--byte-exact": &opts.Read.ByteExact,
		"--allow=repeat": &opts.AllowRepeat, "--allow=placeholder": &opts.AllowPlaceholder,
	}
	for _, flag := range flags {
		var err error
		switch name, value, _ := strings.Cut(flag, "="); {
		case switches[flag] != nil:
			*switches[flag] = true
		case name == "--strip-prefix":
			opts.Read.StripPrefix = value
		case name == "--format":
			opts.Read.Formats, err = adapters.Select(strings.Split(value, ",")...)
		case name == "--turns":
			opts.Read.Turns, err = adapters.ParseTurns(value)
		default:
			tb.Fatalf("a case cannot have the flag %s", flag)
		}
		must(tb, err)
	}
	return opts
}

func TestCases(t *testing.T) {
	feeds := map[string]func(string) io.Reader{
		"whole":  func(reply string) io.Reader { return strings.NewReader(reply) },
		"bytes":  func(reply string) io.Reader { return corpus.Chunks(reply, 1) },
		"random": func(reply string) io.Reader { return corpus.RandomChunks(reply, uint64(len(reply))) },
	}
	if testing.Short() {
		delete(feeds, "whole")
		delete(feeds, "bytes")
	}
	for _, c := range allCases(t) {
		if c.Status == "" {
			continue // the fuzz targets take it as a seed
		}
		for name, feed := range feeds {
			t.Run(c.Name+"/"+name, func(t *testing.T) {
				t.Parallel()
				runCase(t, c, feed)
			})
		}
	}
}

func runCase(t *testing.T, c corpus.Case, feed func(string) io.Reader) {
	t.Helper()
	base, opts := scratch(t), optionsOf(t, c.Flags)
	opts.Root = filepath.Join(base, "root")
	outside := corpus.Tree{"keep.txt": corpus.Plain("keep\n")}
	must(t, outside.Write(filepath.Join(base, "outside")))
	must(t, c.Before.Write(opts.Root))
	var report *apply.Report
	for range c.Times {
		report, _ = apply.Stream(t.Context(), feed(strings.ReplaceAll(c.Reply, "{ROOT}", opts.Root)), opts)
	}
	if string(report.Status) != c.Status {
		t.Fatalf("the status is %s, want %s: %v", report.Status, c.Status, report.Err())
	}
	if c.Problem != "" && !slices.ContainsFunc(report.Problems, func(p *change.Problem) bool { return string(p.Code) == c.Problem && p.Line > 0 }) {
		t.Errorf("want a problem %s with its place, got: %v", c.Problem, report.Err())
	}
	if c.Note != "" && !slices.ContainsFunc(report.Notes, func(n *change.Note) bool { return string(n.Code) == c.Note }) {
		t.Errorf("want a note %s, got %d others", c.Note, len(report.Notes))
	}
	must(t, c.After.Expect(opts.Root))
	must(t, outside.Expect(filepath.Join(base, "outside")))
	if c.Before.Expect(opts.Root) != nil {
		undo(t, opts.Root)
		must(t, c.Before.Expect(opts.Root))
	} else if _, err := os.Stat(filepath.Join(opts.Root, ".git")); err == nil {
		t.Error("a repository was made though nothing was written")
	}
}

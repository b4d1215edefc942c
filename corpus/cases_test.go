package corpus_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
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
		"--unique":            &opts.Unique,
		"--partial":           &opts.Partial,
		"--dry-run":           &opts.DryRun,
		"--fail-fast":         &opts.FailFast,
		"--strict":            &opts.Read.Strict,
		"--byte-exact":        &opts.Read.ByteExact,
		"--allow=artifact":    &opts.AllowArtifact,
		"--allow=snippet":     &opts.AllowSnippet,
		"--allow=syntax":      &opts.AllowSyntax,
		"--allow=repeat":      &opts.AllowRepeat,
		"--allow=placeholder": &opts.AllowPlaceholder,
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
	for _, c := range allCases(t) {
		if c.Status == "" {
			continue // the fuzz targets take it as a seed
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			runCase(t, c)
		})
	}
}

// expectOneDryRun checks that a reply plans the same whole, byte by byte and in random chunks.
// A case then needs to be written to disk only once, which is what takes the time.
func expectOneDryRun(t *testing.T, reply string, opts apply.Options) {
	t.Helper()
	opts.DryRun = true
	dryRun := func(r io.Reader) string {
		report, _ := apply.Stream(t.Context(), r, opts) // the report holds any error
		encoded, err := json.Marshal(report)
		must(t, err)
		return string(encoded) + "\n" + report.Diff
	}
	whole := dryRun(strings.NewReader(reply))
	if got := dryRun(corpus.Chunks(reply, 1)); got != whole {
		t.Errorf("byte by byte:\n%s\nwhole:\n%s", got, whole)
	}
	if got := dryRun(corpus.RandomChunks(reply, uint64(len(reply)))); got != whole {
		t.Errorf("in random chunks:\n%s\nwhole:\n%s", got, whole)
	}
}

// skipUnlessPortable skips a test on Windows if that cannot hold the tree.
func skipUnlessPortable(t *testing.T, tree corpus.Tree) {
	t.Helper()
	if runtime.GOOS != "windows" {
		return
	}
	for name, f := range tree {
		if f != corpus.Plain(f.Text) || strings.ContainsAny(name, `<>:"|?*\`) {
			t.Skipf("%s needs a Unix mode, symlink or name", name)
		}
	}
}

func runCase(t *testing.T, c corpus.Case) {
	t.Helper()
	skipUnlessPortable(t, c.Before)
	skipUnlessPortable(t, c.After)
	base := scratch(t)
	opts := optionsOf(t, c.Flags)
	opts.Root = filepath.Join(base, "root")
	outside := corpus.Tree{"keep.txt": corpus.Plain("keep\n")}
	must(t, outside.Write(filepath.Join(base, "outside")))
	must(t, c.Before.Write(opts.Root))
	reply := strings.ReplaceAll(c.Reply, "{ROOT}", filepath.ToSlash(opts.Root))
	var report *apply.Report
	for range c.Times {
		expectOneDryRun(t, reply, opts)
		report, _ = apply.Stream(t.Context(), corpus.RandomChunks(reply, uint64(len(reply))), opts)
	}
	if string(report.Status) != c.Status {
		t.Fatalf("the status is %s, want %s: %v", report.Status, c.Status, report.Err())
	}
	isWantedProblem := func(p *change.Problem) bool { return string(p.Code) == c.Problem && p.Line > 0 }
	if c.Problem != "" && !slices.ContainsFunc(report.Problems, isWantedProblem) {
		t.Errorf("want a problem %s with its place, got: %v", c.Problem, report.Err())
	}
	isWantedNote := func(n *change.Note) bool { return string(n.Code) == c.Note }
	if c.Note != "" && !slices.ContainsFunc(report.Notes, isWantedNote) {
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

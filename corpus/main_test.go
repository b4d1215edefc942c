package corpus_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

func TestMain(m *testing.M) {
	corpus.Isolate()
	m.Run()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func allCases(tb testing.TB) []corpus.Case {
	tb.Helper()
	cases, err := corpus.Cases()
	must(tb, err)
	return cases
}

// scratch returns a temporary folder by its real path.
func scratch(tb testing.TB) string {
	tb.Helper()
	folder, err := filepath.EvalSymlinks(tb.TempDir())
	must(tb, err)
	return folder
}

func git(tb testing.TB, folder string, args ...string) string {
	tb.Helper()
	cmd := exec.Command("git", append([]string{"-C", folder}, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func undo(t *testing.T, root string) {
	t.Helper()
	g, err := guard.Open(guard.Options{Root: root})
	must(t, err)
	_, err = g.Undo(t.Context(), "", false)
	must(t, err)
	must(t, g.Close())
}

// parsed returns what `inlay parse` prints.
func parsed(t *testing.T, r io.Reader, opts adapters.Options) string {
	t.Helper()
	var out strings.Builder
	encoder := change.NewEncoder(&out)
	for e := range adapters.Read("-", r, opts) {
		must(t, encoder.Encode(e))
	}
	return out.String()
}

// publicData returns the path of public test files, which are not part of the project.
func publicData(t *testing.T, name string) string {
	t.Helper()
	name = filepath.Join("..", "..", "shared", "data", name)
	if _, err := os.Stat(name); err != nil {
		t.Skipf("the public test files are absent: %v", err)
	}
	return name
}

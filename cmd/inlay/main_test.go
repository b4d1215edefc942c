package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/inlay/inlay/corpus"
)

// TestMain puts the test binary on the PATH as inlay.
func TestMain(m *testing.M) {
	corpus.Isolate()
	// The race detector otherwise sleeps a second at the end of every child.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"inlay": main})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits CODE ARGS... runs inlay, and wants that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("inlay", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, want %s", got, args[0])
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rootWith(t *testing.T, tree corpus.Tree) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	noError(t, err)
	noError(t, tree.Write(root))
	return root
}

func inlayIn(t *testing.T, root string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "inlay", args...)
	cmd.Dir = root
	return cmd
}

func wantExit(t *testing.T, cmd *exec.Cmd, code int) {
	t.Helper()
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%v, want exit code %d", cmd.ProcessState, code)
	}
}

// swap is a reply that replaces old with new in the file f.
func swap(old, new string) string {
	return corpus.Spell("replit", []corpus.Edit{{Path: "f", Hunks: []corpus.Hunk{{Cut: old + "\n", Put: new + "\n"}}}})
}

func TestEveryCommandHasHelp(t *testing.T) {
	for _, cmd := range commands() {
		if text := commandHelp(
			newConsole(),
			cmd,
		); !strings.HasPrefix(text, "Usage: inlay "+cmd.name) ||
			!strings.Contains(helpText("inlay"), "\n  "+cmd.name+" ") {
			t.Errorf("the help of %s is missing: %q", cmd.name, text)
		}
	}
}

func TestEscaperAcrossWrites(t *testing.T) {
	const text, want = "é😀\r\n\x1b[2J\u009b\u202e\xff\ra\tb\n", "é😀\n" + `\x1b[2J\u009b\u202e\xff\x0d` + "a\tb\n"
	for size := 1; size <= len(text); size++ {
		var got strings.Builder
		e := &escaper{to: &got}
		for rest := text; rest != ""; rest = rest[min(size, len(rest)):] {
			_, _ = e.Write([]byte(rest[:min(size, len(rest))]))
		}
		if got.String() != want {
			t.Fatalf("in writes of %d: %q, want %q", size, &got, want)
		}
	}
}

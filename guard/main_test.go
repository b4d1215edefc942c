//go:build unix

package guard

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// cleanEnv is for the tests' own commands, whatever a test has set for the guard.
var cleanEnv []string

func TestMain(m *testing.M) {
	run := func() error { return runHermetic(m) }
	if filepath.Base(os.Args[0]) == "inlay" {
		run = func() error { return standIn(os.Args[1], os.Args[2:]) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runHermetic gives the tests a home of their own, with this program on the PATH as inlay.
func runHermetic(m *testing.M) error {
	home, err := os.MkdirTemp("", "guard-home")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.Symlink(self, filepath.Join(home, "inlay")); err != nil {
		return err
	}
	// Unlike init.defaultBranch, a template names the first branch for every git.
	template := filepath.Join(home, "template")
	if err := os.Mkdir(template, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(template, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600); err != nil {
		return err
	}
	config := "[user]\nname = Tester\nemail = tester@example.invalid\n[maintenance]\nauto = false\n" +
		"[init]\ndefaultBranch = main\ntemplateDir = " + template + "\n"
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600); err != nil {
		return err
	}
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return err
	}
	cleanEnv = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"HOME="+home, "XDG_CONFIG_HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "TMPDIR="+temp,
		"GIT_CEILING_DIRECTORIES="+temp, "LC_ALL=C",
		"PATH="+home+":"+os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0")
	os.Clearenv()
	for _, pair := range cleanEnv {
		name, value, _ := strings.Cut(pair, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	if _, err := exec.LookPath("git"); err != nil {
		return err
	}
	syscall.Umask(0o022)
	if m.Run() != 0 {
		return fmt.Errorf("the tests of guard failed")
	}
	return nil
}

// standIn carries out what [Guard.Command] prints: inlay undo|redo [-C DIR] ID.
func standIn(verb string, args []string) error {
	var opts Options
	if args[0] == "-C" {
		opts.Root, args = args[1], args[2:]
	}
	g, err := Open(opts)
	if err != nil {
		return err
	}
	restore := g.Undo
	if verb == "redo" {
		restore = g.Redo
	}
	_, err = restore(context.Background(), args[0], false)
	return err
}

// Package git asks the git program about the user's repository, and makes
// path-scoped commits in it. It runs plumbing only, and no hook.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/disk"
)

// A Repo is one work tree. Its paths are slash-separated, and relative to Top.
type Repo struct {
	Top   string
	Dir   string // the real git directory
	Fault disk.Fault
}

// Find returns the repository that holds folder, a real path. It does not start
// git, which would cost a tenth of a small run. A .git with no HEAD counts too if it
// holds an entry named claim: the guard makes that before it runs `git init`.
func Find(folder, claim string) (Repo, bool) {
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for {
		if repo, ok := at(folder, "HEAD", claim); ok {
			return repo, true
		}
		parent := filepath.Dir(folder)
		if parent == folder || slices.Contains(ceilings, parent) {
			return Repo{}, false
		}
		folder = parent
	}
}

// at returns the repository whose top is folder, if its git directory holds one of signs.
func at(folder string, signs ...string) (Repo, bool) {
	dir := filepath.Join(folder, ".git")
	info, err := os.Lstat(dir)
	if err != nil {
		return Repo{}, false
	}
	if !info.IsDir() {
		if link, err := os.ReadFile(dir); err == nil {
			dir = strings.TrimRight(strings.TrimPrefix(string(link), "gitdir: "), "\r\n")
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(folder, dir)
			}
		}
		dir, err = filepath.EvalSymlinks(dir)
		if err != nil {
			return Repo{}, false
		}
	}
	repo := Repo{Top: folder, Dir: dir}
	return repo, slices.ContainsFunc(signs, repo.has)
}

func (r Repo) has(name string) bool {
	_, err := os.Lstat(filepath.Join(r.Dir, name))
	return err == nil
}

// Made reports whether `git init` has run to its end.
func (r Repo) Made() bool { return r.has("objects") || r.has("commondir") }

// Installed returns an error if there is no git program.
func Installed() error {
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("the git program is not on the PATH, " +
			"and the guard needs it to check for staged work; install git")
	}
	return nil
}

// These would point git at another repository, or change how it reads paths.
var redirections = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_CONFIG",
	"GIT_IMPLICIT_WORK_TREE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// noHooks turns off the hooks in a folder, the file system monitor, and the hooks
// set in config for the two events that our commands cause.
var noHooks = []string{
	"core.hooksPath=" + os.DevNull,
	"core.fsmonitor=",
	"hook.reference-transaction.enabled=false",
	"hook.post-index-change.enabled=false",
}

// The oldest git that works is 2.oldestMinor.
const oldestMinor = 24

// usageError is git's exit code for an option that it does not know.
const usageError = 129

// tooOld returns an error if git is older than the oldest that works.
func tooOld() error {
	out, _ := exec.Command("git", "version").Output() // without an answer, git's own complaint stands
	var major, minor int
	if n, _ := fmt.Sscanf(string(out), "git version %d.%d", &major, &minor); n < 2 {
		return nil
	}
	if major > 2 || major == 2 && minor >= oldestMinor {
		return nil
	}
	return fmt.Errorf("git %d.%d is too old; install git 2.%d or later", major, minor, oldestMinor)
}

// A call is one run of git.
type call struct {
	args   []string
	config []string
	input  io.Reader
	env    []string
	hold   *os.File // stays open for as long as git runs
}

// An exitError says that git ran, and exited with a code other than 0.
type exitError struct {
	command, message string
	code             int
}

func (e *exitError) Error() string { return fmt.Sprintf("git %s failed: %s", e.command, e.message) }

// foundNothing reports whether git exited with 1, which is how its queries say that nothing matched.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.code == 1
}

// ask runs a git command that only reads, and returns its output.
func (r Repo) ask(args ...string) (string, error) { return r.run(call{args: args}) }

// askIndex is ask for a command that reads the index. Git writes trees as it
// expands a sparse one, and they must not land among the user's objects.
func (r Repo) askIndex(args ...string) (string, error) {
	if !r.has("info/sparse-checkout") {
		return r.ask(args...)
	}
	objects, err := r.ask("rev-parse", "--git-path", "objects")
	if err != nil {
		return "", err
	}
	aside, err := os.MkdirTemp("", "inlay-objects")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(aside) }()
	env := []string{
		"GIT_OBJECT_DIRECTORY=" + aside,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + quote(strings.TrimSuffix(objects, "\n")),
	}
	return r.run(call{args: args, env: env})
}

func (r Repo) run(c call) (string, error) {
	if err := r.Fault.Before("git " + c.args[0]); err != nil {
		return "", err
	}
	var args []string
	for _, setting := range slices.Concat(noHooks, c.config) {
		args = append(args, "-c", setting)
	}
	cmd := exec.Command("git", append(args, c.args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "GIT_") && slices.Contains(redirections, name)
	})
	cmd.Env = append(cmd.Env, c.env...)
	var out, complaint bytes.Buffer
	cmd.Dir = r.Top
	cmd.Stdin = c.input
	cmd.Stdout = &out
	cmd.Stderr = &complaint
	detach(cmd, c.hold)
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if exit.ExitCode() == usageError {
			if err := tooOld(); err != nil {
				return "", err
			}
		}
		message := strings.Join(strings.Fields(complaint.String()), " ")
		if message == "" {
			message = exit.String()
		}
		return out.String(), &exitError{c.args[0], message, exit.ExitCode()}
	}
	if errors.Is(err, exec.ErrNotFound) {
		err = Installed()
	}
	return out.String(), err
}

// fields splits the output of a command that was given -z.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

//go:build unix

package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
)

const ignoreFileName = "guarded-edit.ignore"

// A site is a root to test in. Its methods end the test when they fail.
type site struct {
	testing.TB
	root string
}

// newSite returns a new folder in which script has run.
func newSite(t testing.TB, script string) site {
	t.Helper()
	s := site{t, filepath.Join(t.TempDir(), "root")}
	s.ok(os.Mkdir(s.root, 0o777))
	if script != "" {
		s.sh(script)
	}
	return s
}

// newRepo is newSite with all that script made committed.
func newRepo(t testing.TB, script string) site {
	t.Helper()
	return newSite(t, "git init -q\n"+script+"\ngit add -A; git commit -q --allow-empty -m first")
}

func (s site) at(name string) site { return site{s.TB, s.path(name)} }

func (s site) path(name string) string { return filepath.Join(s.root, name) }

func (s site) copyFor(t testing.TB) site {
	t.Helper()
	to := newSite(t, "")
	to.run("cp", "-pPR", s.root+"/.", to.root)
	return to
}

func (s site) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) run(program string, args ...string) string {
	s.Helper()
	cmd := exec.Command(program, args...)
	var complaint strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = s.root, slices.Concat(cleanEnv, []string{"GIT_OPTIONAL_LOCKS=0"}), &complaint
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s%s", cmd, err, out, &complaint)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (s site) sh(script string) string {
	s.Helper()
	return s.run("sh", "-ec", script)
}

func (s site) git(args ...string) string {
	s.Helper()
	return s.run("git", args...)
}

func (s site) put(name, text string) {
	s.Helper()
	s.ok(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	s.ok(os.WriteFile(s.path(name), []byte(text), 0o666))
}

func (s site) text(name string) string {
	s.Helper()
	data, err := os.ReadFile(s.path(name))
	s.ok(err)
	return string(data)
}

// open returns a new Guard, as each command has.
func (s site) open() *Guard {
	s.Helper()
	g, err := Open(Options{Root: s.root})
	s.ok(err)
	s.Cleanup(func() { _ = g.Close() })
	return g
}

// gone stands for the text of a file to delete.
const gone = "\x00gone"

// batch takes pairs of a path and its new text.
func (s site) batch(policy Policy, pairs ...string) Batch {
	s.Helper()
	g, b := s.open(), Batch{Policy: policy, Comment: "test"}
	for pair := range slices.Chunk(pairs, 2) {
		before, err := g.Read(pair[0])
		s.ok(err)
		e := Edit{Path: pair[0], Before: before}
		if pair[1] != gone {
			if e.After = (File{Exists: true, Text: pair[1]}); before.Mode.IsRegular() {
				e.After.Mode = before.Mode
			}
		}
		b.Edits = append(b.Edits, e)
	}
	return b
}

var plain, committed = Policy{}, Policy{Commit: true}

// eachPolicy runs test with and without commits.
func eachPolicy(t *testing.T, test func(*testing.T, Policy)) {
	t.Parallel()
	for name, policy := range map[string]Policy{"plain": plain, "commit": committed} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, policy)
		})
	}
}

func (s site) done(o Outcome, err error) Outcome {
	s.Helper()
	s.ok(err)
	return o
}

func (s site) write(policy Policy, pairs ...string) Outcome {
	s.Helper()
	return s.done(s.open().Write(s.Context(), s.batch(policy, pairs...)))
}

func (s site) pre(policy Policy, paths ...string) Outcome {
	s.Helper()
	return s.done(s.open().Pre(s.Context(), "before", paths, policy))
}

func (s site) post(id string) Outcome {
	s.Helper()
	return s.done(s.open().Post(s.Context(), id, "after"))
}

func (s site) undo(id string) Outcome {
	s.Helper()
	return s.done(s.open().Undo(s.Context(), id, false))
}

func (s site) redo(id string) Outcome {
	s.Helper()
	return s.done(s.open().Redo(s.Context(), id, false))
}

// A listing has the mode and content of all that a folder holds.
type listing map[string]string

// tree lists the root, less any .git and store.
func (s site) tree() listing {
	s.Helper()
	l := listing{}
	s.ok(filepath.Walk(s.root, func(name string, info fs.FileInfo, err error) error {
		var text string
		switch {
		case err != nil || name == s.root:
			return err
		case info.IsDir() && (info.Name() == ".git" || info.Name() == store.Name):
			return filepath.SkipDir
		case info.Mode()&fs.ModeSymlink != 0:
			text, err = os.Readlink(name)
		case info.Mode().IsRegular():
			text = s.text(name[len(s.root):])
		}
		l[name[len(s.root)+1:]] = fmt.Sprintf("%v %q", info.Mode(), text)
		return err
	}))
	return l
}

func (l listing) against(want listing) string {
	var out strings.Builder
	all := maps.Clone(l)
	maps.Copy(all, want)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if l[name] != want[name] {
			fmt.Fprintf(&out, "\n%q is %.200s, want %.200s", name, l[name], want[name])
		}
	}
	return out.String()
}

func (s site) wantTree(want listing) {
	s.Helper()
	if differences := s.tree().against(want); differences != "" {
		s.Fatal("the tree differs:" + differences)
	}
}

func (s site) equal(got, want any) {
	s.Helper()
	if got, want := fmt.Sprint(got), fmt.Sprint(want); got != want {
		s.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (s site) mentions(got any, want string) {
	s.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		s.Fatalf("got %v, want it to mention %q", got, want)
	}
}

// reasonOf returns "" for no error, and the message of one that is no refusal.
func reasonOf(err error) Reason {
	if refusals, ok := errors.AsType[Refusals](err); ok {
		return refusals[0].Code
	} else if err != nil {
		return Reason(err.Error())
	}
	return ""
}

func errorOf[T any](_ T, err error) error { return err }

func (s site) refused(want Reason, err error) {
	s.Helper()
	if reasonOf(err) != want || want != "" && !errors.Is(err, want) {
		s.Fatalf("got %v, want the reason %q", err, want)
	}
}

// sound checks the repository and the store, and that nothing lies about in them.
func (s site) sound() {
	s.Helper()
	g := s.open()
	s.git("fsck", "--strict")
	if g.store.Has(store.StateName) {
		s.git("--git-dir", g.store.Path(""), "fsck", "--strict")
	}
	s.ok(filepath.WalkDir(g.tree.Repo.Dir, func(name string, _ fs.DirEntry, err error) error {
		base := filepath.Base(name)
		temporary := strings.HasSuffix(base, ".lock") || strings.HasSuffix(base, ".tmp") || strings.HasPrefix(base, "tmp_")
		if temporary || base == txn.JournalName || base == store.ScratchName {
			return fmt.Errorf("%s is left over", name)
		}
		return err
	}))
}

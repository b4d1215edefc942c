//go:build unix

package guard

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/inlay/inlay/guard/internal/store"
)

var errInjected = errors.New("injected fault")

// A tripwire fails one step. With kill it fails every later one too, so that
// the disk is left as by a process that died there.
type tripwire struct {
	at   int // from 1; 0 fails none
	kill bool

	mu    sync.Mutex
	steps []string
}

func (w *tripwire) fault(step string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.steps = append(w.steps, step); len(w.steps) == w.at || w.kill && len(w.steps) > w.at {
		return errInjected
	}
	return nil
}

func (s site) openWith(fault func(step string) error) *Guard {
	g := s.open()
	g.fault = fault
	g.tree.Dir.Fault = fault
	g.tree.Repo.Fault = fault
	return g
}

// world is all that a run changes: the tree, the index, the branch and the store.
func (s site) world() listing {
	s.Helper()
	l := s.tree()
	l["(status)"] = s.git("status", "--porcelain=v2", "-uall")
	l["(log)"] = s.git("log", "--all", "--format=%T %s")
	g := s.open()
	sessions, err := g.Sessions(s.Context(), 10)
	s.ok(err)
	for _, session := range sessions {
		l["(sessions)"] += fmt.Sprint(session.Status, session.Paths)
	}
	for _, folder := range []string{store.PackFolder, "refs/sessions", "sessions", "runs"} {
		names, _ := filepath.Glob(g.store.Path(folder) + "/*")
		l["("+folder+")"] = fmt.Sprint(len(names))
	}
	return l
}

// busyRepo has work of the user's, staged and not, beside what mixed changes.
func busyRepo(t testing.TB) site {
	s := newRepo(t, "mkdir old; for f in edit old/file staged unstaged; do echo $f >$f; done; chmod 750 old edit")
	s.sh("echo more | tee -a edit staged unstaged; git add staged")
	return s
}

var mixed = []string{"edit", "edited\n", "old/file", gone, "new/file", "new\n"}

type action func(site, *Guard) error

// A scenario is an action, and what has to happen before it.
type scenario struct {
	prepare func(site)
	do      action
}

func undoing(force bool) action {
	return func(s site, g *Guard) error { return errorOf(g.Undo(s.Context(), "", force)) }
}

func redoing(s site, g *Guard) error { return errorOf(g.Redo(s.Context(), "", false)) }

func writeMixed(policy Policy) action {
	return func(s site, g *Guard) error {
		b := s.batch(policy, mixed...)
		b.Run = "run"
		return errorOf(g.Write(s.Context(), b))
	}
}

func TestFaultAtEveryStep(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]scenario{
		"write":       {func(s site) { s.write(plain, "earlier", "x") }, writeMixed(plain)},
		"commit":      {func(site) {}, writeMixed(committed)},
		"undo commit": {func(s site) { s.write(committed, mixed...) }, undoing(true)},
		"forced undo": {func(s site) { s.write(plain, mixed...); s.put("edit", "mine") }, undoing(true)},
		"redo":        {func(s site) { s.write(plain, mixed...); s.undo("") }, redoing},
		"a shared stage": {func(site) {}, func(s site, g *Guard) error {
			return errorOf(g.Write(s.Context(), s.batch(plain, "edit", "edited\n", "old/file", "edited too\n")))
		}},
		"no repository": {func(s site) { s.sh("rm -rf .git") }, func(s site, g *Guard) error {
			return errorOf(g.Write(s.Context(), s.batch(committed, "edit", "edited\n")))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			start := busyRepo(t)
			c.prepare(start)
			tripEveryStep(t, start, c.do)
		})
	}
}

// wantNoTemporaryInGit asks git what even `git add --force` would take.
func (s site) wantNoTemporaryInGit() {
	s.Helper()
	if !s.open().tree.Repo.Made() {
		return
	}
	seen := s.sh("git status --porcelain --ignored; git add --all --force --dry-run")
	if strings.Contains(seen, ".inlay") || strings.Contains(seen, ".tmp") {
		s.Fatalf("git sees a temporary file:\n%s", seen)
	}
}

func tripEveryStep(t *testing.T, start site, do action) {
	untouched, whole, counted := start.copyFor(t), start.copyFor(t), &tripwire{}
	untouched.git("init", "-q")
	whole.ok(do(whole, whole.openWith(counted.fault)))
	before, after := untouched.world(), whole.world()
	if maps.Equal(before, after) || !slices.Contains(counted.steps, "rename") {
		t.Fatalf("the action changes nothing: %v", counted.steps)
	}
	for i, step := range counted.steps {
		for _, kill := range []bool{false, true} {
			t.Run(fmt.Sprintf("%d %s kill=%v", i+1, step, kill), func(t *testing.T) {
				t.Parallel()
				s := start.copyFor(t)
				want, err := before, do(s, s.openWith((&tripwire{at: i + 1, kill: kill}).fault))
				if err == nil {
					want = after
				} else if !errors.Is(err, errInjected) {
					t.Fatalf("the cause is lost: %v", err)
				}
				s.wantNoTemporaryInGit()
				if next := s.open(); !next.hasRepo {
					s.git("init", "-q")
				} else if kill || maps.Equal(want, after) || !next.tree.Repo.Made() {
					s.ok(next.Recover(t.Context()))
					s.ok(errorOf(next.Sessions(t.Context(), 1))) // taking the lock clears up after a commit point
				} else if next.Interrupted() {
					t.Fatalf("a mere failure left work for the next command: %v", err)
				}
				if differences := s.world().against(want); differences != "" {
					t.Fatalf("after %v:%s", err, differences)
				}
				s.sound()
			})
		}
	}
}

// killBeforeCommit runs do, which dies at its last rename. That is the journal's, so all else has been done.
func (s site) killBeforeCommit(do action) {
	s.Helper()
	trial, counted := s.copyFor(s.TB), &tripwire{}
	s.ok(do(trial, trial.openWith(counted.fault)))
	at := len(counted.steps)
	for counted.steps[at-1] != "rename" {
		at--
	}
	s.mentions(do(s, s.openWith((&tripwire{at: at, kill: true}).fault)), errInjected.Error())
}

func TestKillAtEveryStepOfRecovery(t *testing.T) {
	t.Parallel()
	start := busyRepo(t)
	start.write(plain, "earlier", "x")
	before := start.world()
	start.killBeforeCommit(writeMixed(committed))
	counted := &tripwire{}
	start.ok(start.copyFor(t).openWith(counted.fault).Recover(t.Context()))
	start.mentions(counted.steps, "git update-ref")
	for i, step := range counted.steps {
		t.Run(fmt.Sprint(i+1, " ", step), func(t *testing.T) {
			t.Parallel()
			s := start.copyFor(t)
			s.mentions(s.openWith((&tripwire{at: i + 1, kill: true}).fault).Recover(t.Context()), errInjected.Error())
			s.ok(s.open().Recover(t.Context()))
			s.equal(s.world().against(before), "")
			s.sound()
		})
	}
}

// A kill cannot show a missing sync, so this checks the order that a loss of power needs.
func TestSyncsSurroundTheRenames(t *testing.T) {
	t.Parallel()
	s, counted := busyRepo(t), &tripwire{}
	s.write(plain, "earlier", "x")
	s.ok(errorOf(s.openWith(counted.fault).Write(t.Context(), s.batch(plain, "edit", "new"))))
	steps := slices.DeleteFunc(counted.steps, func(step string) bool {
		return !slices.Contains([]string{"write", "sync", "rename", "remove"}, step)
	})
	rename := slices.Index(steps, "rename")
	s.equal(steps[:3], "[write sync sync]") // the journal, and its folder
	// The pack, its index and the staged file, each synced, and the packs' folder.
	s.equal(slices.Sorted(slices.Values(steps[3:rename])), "[sync sync sync sync write write write]")
	// The files, the records, the commit point, and only then what was set aside.
	s.equal(slices.Compact(steps[rename-1:]), "[sync rename write sync rename sync remove]")
}

func TestRollbackWithoutHardLinks(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.sh("ln -s edit link")
	s.write(plain, "earlier", "x")
	want, batch := s.world(), s.batch(committed, slices.Concat(mixed, []string{"link", gone})...)
	var full atomic.Bool
	g := s.openWith(func(step string) error {
		switch {
		case step == "hard link":
			return syscall.EPERM
		case step == "git update-ref":
			full.Store(true)
			return errInjected
		case full.Load() && (step == "create" || step == "link" || step == "mkdir"):
			return syscall.ENOSPC
		}
		return nil
	})
	s.equal(errors.Is(errorOf(g.Write(t.Context(), batch)), errInjected), true)
	s.equal(s.world().against(want), "")

	full.Store(false)
	s.ok(writeMixed(plain)(s, g))
	s.equal(s.text("edit"), "edited\n")
}

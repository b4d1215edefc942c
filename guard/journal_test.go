//go:build unix

package guard

import (
	"context"
	"errors"
	"os"
	"sync"
	"testing"
)

// recover returns what the next command announces.
func (s site) recover() (said string) {
	s.Helper()
	g := s.open()
	g.Announce = func(message string) { said += message }
	s.ok(g.Recover(s.Context()))
	s.sound()
	return said
}

// meanwhile returns a Guard that calls do just before its first step of a kind.
func (s site) meanwhile(kind string, do func()) *Guard {
	once := sync.OnceFunc(do)
	return s.openWith(func(step string) error {
		if step == kind {
			once()
		}
		return nil
	})
}

func TestRecoveryLeavesLaterChangesAlone(t *testing.T) {
	t.Parallel()
	const start = "mkdir -p top/old swap; echo 1 >edit; echo 2 >top/old/file; echo 3 >top/stays; echo 4 >swap/file; echo 5 >other"
	for name, c := range map[string]struct{ script, said string }{
		"edited":                    {script: "echo mine >edit", said: "edit"},
		"deleted":                   {script: "rm edit", said: "edit"},
		"made again":                {script: "mkdir -p top/old; echo mine >top/old/file", said: "top/old/file"},
		"added to a new folder":     {script: "mkdir -p new; echo mine >new/mine"},
		"file in a folder's place":  {script: "rm -rf top/old; echo mine >top/old", said: "top/old/file"},
		"file for a folder, edited": {script: "rm -r swap; echo mine >swap", said: "swap"},
		"folder in a file's place":  {script: "rm -f other; mkdir other", said: "other"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newRepo(t, start)
			s.killAt(beforeCommitPoint, func(s site, g *Guard) error {
				b := s.batch(plain, "edit", "x", "top/old/file", gone, "new/file", "x", "swap/file", gone, "swap", "x", "other", gone)
				return errorOf(g.Write(t.Context(), b))
			})
			s.sh(c.script)
			said := s.recover()
			s.mentions(said, "rolled back an interrupted apply")
			s.mentions(said, c.said)
			s.wantTree(newSite(t, start+";"+c.script).tree())
		})
	}
}

func TestRecoveryRescuesADeletedFileThatCannotGoBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, "git init -q; echo precious >a")
	s.pre(plain, "a")
	s.sh("rm a; mkdir -p a/b; echo x >a/b/c")
	s.post("")
	s.undo("")
	s.killAt(beforeCommitPoint, func(_ site, g *Guard) error { return errorOf(g.Redo(t.Context(), "", false)) })
	untouched := s.copyFor(t)
	untouched.recover()
	untouched.equal(untouched.text("a"), "precious\n")

	s.put("a/b/mine", "mine")
	s.mentions(s.recover(), "its old bytes are in")
	s.equal(s.sh("find a -type f; cat .git/.guarded-edit/rescued-*"), "a/b/mine\nprecious")
}

// The user makes by hand the very change that a run never got to.
func TestRecoveryBeforeTheSnapshotsExist(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "echo 1 >a; echo 2 >b")
	s.write(plain, "earlier", "x")
	g := s.open()
	dead := false
	var mu sync.Mutex
	g.fault = func(step string) error {
		mu.Lock()
		defer mu.Unlock()
		if dead = dead || step == "sync"; dead {
			return errInjected
		}
		return nil
	}
	s.mentions(errorOf(g.Write(t.Context(), s.batch(plain, "a", gone, "b", "new\n"))), errInjected.Error())
	s.sh("rm a; echo new >b")
	want := s.tree()
	s.mentions(s.recover(), "rolled back")
	s.wantTree(want)
}

func TestRecoveryLeavesAMovedBranchAlone(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.killAt(beforeCommitPoint, writeMixed(committed))
	s.git("commit", "-qm", "mine")
	s.mentions(s.recover(), "the branch has moved")
	s.equal(s.git("log", "-1", "--format=%s"), "mine")
}

func TestUndoStopsAfterRecovering(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.write(plain, "earlier", "x")
	want := s.tree()
	s.killAt("rename", writeMixed(plain))
	s.equal(errorOf(s.open().Undo(t.Context(), "", false)), ErrRecovered)
	s.wantTree(want)
	s.equal(s.undo("").Files, "[earlier]")
}

func TestTornJournal(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.write(plain, "a", "x")
	want := s.world()
	s.ok(os.WriteFile(s.open().storePath(journalName), []byte(`{"version":1,"what":"apply","files":[{"pa`), 0o600))
	s.mentions(s.recover(), "rolled back")
	s.equal(s.world().against(want), "")
}

func TestChangeJustBeforeTheRenameIsStale(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"edited":       "echo mine >edit",
		"appears":      "mkdir new; echo mine >new/file",
		"folder taken": "echo mine >new",
		"to be gone":   "echo mine >old/file",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := busyRepo(t)
			s.write(plain, "earlier", "x")
			want := s.copyFor(t)
			want.sh(script)
			s.refused(Stale, writeMixed(plain)(s, s.meanwhile("sync", func() { s.sh(script) })))
			s.wantTree(want.tree())
			s.sound()
		})
	}
}

func TestCancelBeforeTheRenames(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := busyRepo(t)
		want := s.world()
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := s.meanwhile("sync", cancel).Write(ctx, s.batch(policy, mixed...)); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		s.equal(s.world().against(want), "")
	})
}

func TestWaitForTheLockIsAnnouncedAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	holder, err := s.open().lock(t.Context())
	s.ok(err)
	defer holder.close()
	ctx, cancel := context.WithCancel(t.Context())
	g, said := s.open(), ""
	g.Announce = func(message string) { said = message; cancel() }
	s.equal(errorOf(g.Write(ctx, s.batch(plain, "a", "x"))), context.Canceled)
	s.mentions(said, "waiting")
	s.wantTree(listing{})
}

//go:build unix

package guard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"sync"
	"testing"

	"github.com/inlay/inlay/guard/internal/txn"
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
	const start = "mkdir -p top/old swap; echo 1 >edit; echo 2 >top/old/file; echo 3 >top/stays; " +
		"echo 4 >swap/file; echo 5 >other"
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
			s.killBeforeCommit(func(s site, g *Guard) error {
				b := s.batch(plain, "edit", "x", "top/old/file", gone, "new/file", "x", "swap/file", gone, "swap", "x",
					"other", gone)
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
	s.killBeforeCommit(func(_ site, g *Guard) error { return errorOf(g.Redo(t.Context(), "", false)) })
	untouched := s.copyFor(t)
	untouched.recover()
	untouched.equal(untouched.text("a"), "precious\n")

	s.put("a/b/mine", "mine")
	kept := s.keptIn(s.recover())
	s.equal(s.sh("find a -type f"), "a/b/mine")
	s.sh("rm -r a")
	s.undo(kept)
	s.equal(s.text("a"), "precious\n")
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
	s.killBeforeCommit(writeMixed(committed))
	s.git("commit", "-qm", "mine")
	s.mentions(s.recover(), "the branch has moved")
	s.equal(s.git("log", "-1", "--format=%s"), "mine")
}

func TestUndoStopsAfterRecovering(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.write(plain, "earlier", "x")
	want := s.tree()
	s.killBeforeCommit(writeMixed(plain))
	s.equal(errorOf(s.open().Undo(t.Context(), "", false)), ErrRecovered)
	s.wantTree(want)
	s.equal(s.undo("").Files, "[earlier]")
}

func TestTornJournal(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.write(plain, "a", "x")
	want := s.world()
	s.ok(os.WriteFile(s.open().store.Path(txn.JournalName), []byte(`{"version":1,"what":"apply","files":[{"pa`), 0o600))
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
	holder, err := s.open().Lock(t.Context())
	s.ok(err)
	defer holder.Unlock()
	ctx, cancel := context.WithCancel(t.Context())
	g, said := s.open(), ""
	g.Announce = func(message string) { said = message; cancel() }
	s.equal(errorOf(g.Write(ctx, s.batch(plain, "a", "x"))), context.Canceled)
	s.mentions(said, "waiting")
	s.wantTree(listing{})
}

var showCommand = regexp.MustCompile("`inlay show -C .* ([a-z0-9]+-[0-9]+)`, or")

// keptIn returns the session that a rollback's message says to show.
func (s site) keptIn(said string) string {
	s.Helper()
	found := showCommand.FindStringSubmatch(said)
	if found == nil {
		s.Fatalf("no command shows the old text: %s", said)
	}
	return found[1]
}

// wantKept checks that a session holds the old text of "edit" alone, and brings it back.
func (s site) wantKept(id, old string) {
	s.Helper()
	_, edits, err := s.open().Show(s.Context(), id)
	s.ok(err)
	s.equal(len(edits), 1)
	s.equal(edits[0].Before.Text, old)
	s.equal(s.text("edit"), "mine\n")
	s.done(s.open().Undo(s.Context(), id, true))
	s.equal(s.text("edit"), old)
	s.sound()
}

func TestRecoveryKeepsWhatItLeavesAlone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]scenario{
		"first write": {func(site) {}, writeMixed(plain)},
		"commit":      {func(s site) { s.write(plain, "earlier", "x") }, writeMixed(committed)},
		"undo":        {func(s site) { s.write(plain, mixed...) }, undoing(true)},
		"forced undo": {func(s site) { s.write(plain, mixed...); s.put("edit", "only copy") }, undoing(true)},
		"redo":        {func(s site) { s.write(plain, mixed...); s.undo("") }, redoing},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := busyRepo(t)
			c.prepare(s)
			old := s.text("edit")
			s.killBeforeCommit(c.do)
			s.put("edit", "mine\n")
			kept := s.keptIn(s.recover())
			s.write(plain, "later", "x") // must not take the kept session's id
			s.wantKept(kept, old)
		})
	}
}

func TestImmediateRollbackKeepsWhatItLeavesAlone(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.write(plain, "earlier", "x")
	old, said := s.text("edit"), ""
	g := s.openWith(func(step string) error {
		if step != "git update-ref" || said != "" {
			return nil
		}
		s.put("edit", "mine\n")
		return errInjected
	})
	g.Announce = func(message string) { said = message }
	s.mentions(writeMixed(committed)(s, g), errInjected.Error())
	s.equal(s.undo("").Files, "[earlier]") // a plain undo passes over the kept session
	s.wantKept(s.keptIn(said), old)
}

func TestKillAtEveryStepOfKeeping(t *testing.T) {
	t.Parallel()
	start := busyRepo(t)
	start.write(plain, "earlier", "x")
	old := start.text("edit")
	start.killBeforeCommit(writeMixed(plain))
	start.put("edit", "mine\n")
	whole, counted := start.copyFor(t), &tripwire{}
	start.ok(whole.openWith(counted.fault).Recover(t.Context()))
	want := whole.world()
	for i, step := range counted.steps {
		t.Run(fmt.Sprint(i+1, " ", step), func(t *testing.T) {
			t.Parallel()
			s := start.copyFor(t)
			dying := s.openWith((&tripwire{at: i + 1, kill: true}).fault)
			s.mentions(dying.Recover(t.Context()), errInjected.Error())
			s.wantNoTemporaryInGit()
			s.recover()
			s.equal(s.world().against(want), "")
			sessions, err := s.open().Sessions(t.Context(), 1)
			s.ok(err)
			s.wantKept(sessions[0].ID, old)
		})
	}
}

// A `git clean` may take the stages, and the snapshots then serve.
func TestRecoveryWithoutTheStages(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.write(plain, "earlier", "x")
	want := s.world()
	s.killBeforeCommit(writeMixed(plain))
	s.sh("rm -r .inlay-*")
	s.recover()
	s.equal(s.world().against(want), "")
}

func TestDeleteBelowAFolderThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	if os.Geteuid() == 0 {
		t.Skip("root can write anywhere")
	}
	s := newRepo(t, "mkdir -p locked/open; echo 1 >locked/open/a; chmod 555 locked")
	t.Cleanup(func() { _ = os.Chmod(s.path("locked"), 0o755) })
	want := s.tree()
	s.write(plain, "locked/open/a", gone)
	s.equal(s.sh("find locked"), "locked\nlocked/open")
	s.undo("")
	s.wantTree(want)
}

// The journal in store-v1 has deleted the file "kept".
func TestRecoveryKeepsFromAnOldJournal(t *testing.T) {
	t.Parallel()
	s := unpacked(t, "store-v1.txtar")
	s.put("kept", "mine")
	_, edits, err := s.open().Show(t.Context(), s.keptIn(s.recover()))
	s.ok(err)
	s.equal(edits[0].Before.Text, "kept\n")
	s.equal(s.text("kept"), "mine")
}

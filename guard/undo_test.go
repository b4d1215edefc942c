//go:build unix

package guard

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/inlay/inlay/guard/internal/store"
)

func TestUndoAndRedoWalkTheSessions(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "printf 0 >a")
	first := s.write(plain, "a", "1").Session.ID
	s.write(plain, "a", "2")
	s.refused(Stale, errorOf(s.open().Undo(t.Context(), first, false)))
	s.refused(Conflict, errorOf(s.open().Redo(t.Context(), first, false)))
	s.refused(Missing, errorOf(s.open().Redo(t.Context(), "", false)))
	s.refused(Missing, errorOf(s.open().Undo(t.Context(), "../state", false)))
	seen := ""
	for _, step := range []func(string) Outcome{s.undo, s.undo, s.redo, s.redo, s.undo, s.undo} {
		step("")
		seen += s.text("a")
	}
	s.equal(seen, "101210")
	s.refused(Conflict, errorOf(s.open().Undo(t.Context(), first, false)))
	s.refused(Missing, errorOf(s.open().Undo(t.Context(), "", false)))
}

func TestForcedUndoSavesWhatItOverwrites(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"echo mine >edit", "rm edit", "chmod 600 new/file", "mkdir old; echo mine >old/file", "ln -sf staged edit",
	} {
		t.Run(script, func(t *testing.T) {
			eachPolicy(t, func(t *testing.T, policy Policy) {
				s := busyRepo(t)
				s.sh("chmod 755 old") // a folder that is there keeps its mode
				before := s.tree()
				s.write(policy, mixed...)
				s.sh(script)
				mine := s.tree()
				s.refused(Stale, errorOf(s.open().Undo(t.Context(), "", false)))
				s.wantTree(mine)
				saved := s.done(s.open().Undo(t.Context(), "", true)).Saved
				s.wantTree(before)
				s.refused(Missing, errorOf(s.open().Undo(t.Context(), "", false)))
				s.undo(saved)
				s.wantTree(mine)
			})
		})
	}
}

func TestUndoKeepsWhatOthersPutInItsFolders(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir was-empty")
	s.write(plain, "new/deep/a", "x", "was-empty/a", "x")
	s.put("new/mine", "")
	s.undo("")
	s.wantTree(newSite(t, "mkdir new was-empty; touch new/mine").tree())
}

func TestForcedUndoNeverWritesThroughALinkOrOverAFolder(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"mv d moved; ln -s moved d", "rm d/a; mkdir d/a; touch d/a/mine"} {
		s := newRepo(t, "mkdir d; echo 1 >d/a")
		s.write(plain, "d/a", "2")
		s.sh(script)
		want := s.world()
		err := errorOf(s.open().Undo(t.Context(), "", true))
		s.refused(Stale, err)
		s.mentions(err, "move that away")
		s.equal(s.world().against(want), "")
	}
}

func TestDamagedSnapshotChangesNothing(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "echo original >a")
	s.write(plain, "a", "x", "b", "x")
	want := s.tree()
	s.sh(`for p in .git/.guarded-edit/objects/pack/*.pack; do
		sed s/original/0riginal/ $p >../damaged; mv ../damaged $p; done`)
	s.mentions(errorOf(s.open().Undo(t.Context(), "", false)), "the snapshot is damaged")
	s.wantTree(want)
}

// The two stores take turns, so that a busy machine slows both alike.
func BenchmarkApplyAndUndo(b *testing.B) {
	young, old := newRepo(b, "echo 1 >a"), newRepo(b, "echo 1 >a")
	young.age(10)
	old.age(10_000)
	edit := young.batch(plain, "a", "2")
	var took [2][]time.Duration
	for b.Loop() {
		for i, s := range []site{young, old} {
			began := time.Now()
			g, err := Open(Options{Root: s.root})
			s.ok(err)
			s.done(g.Write(b.Context(), edit))
			s.done(g.Undo(b.Context(), "", false))
			s.ok(g.Close())
			took[i] = append(took[i], time.Since(began))
		}
	}
	for i, unit := range []string{"median-ms/10-sessions", "median-ms/10000-sessions"} {
		slices.Sort(took[i])
		b.ReportMetric(took[i][len(took[i])/2].Seconds()*1000, unit)
	}
}

// age fills the store with copies of one real session, which is quicker than making each.
func (s site) age(sessions int) {
	id := s.write(plain, "old", "x").Session.ID
	files := s.store()
	var now store.State
	var m store.Manifest
	s.ok(json.Unmarshal([]byte(files.text(store.StateName)), &now))
	s.ok(json.Unmarshal([]byte(files.text(store.ManifestName(id))), &m))
	for now.Last < sessions {
		now.Last++
		m.ID = fmt.Sprintf("%s-%04d", now.Tag, now.Last)
		m.Packs = []string{store.PackName(m.ID, 1)}
		files.put(store.ManifestName(m.ID), store.Encode(m))
		files.put(store.RefName(m.ID), m.Post.ID+"\n")
		files.put(store.RunName(m.ID), m.ID)
		for _, kind := range []string{".pack", ".idx"} {
			s.ok(os.Link(files.path(store.PackName(id, 1)+kind), files.path(m.Packs[0]+kind)))
		}
	}
	files.put(store.StateName, store.Encode(now))
	s.run("sync")
}

//go:build unix

package guard

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
)

// version1Start is the tree from which the sessions of store-v1 were made.
const version1Start = "mkdir old; for f in edit old/file kept; do echo $f >$f; done; chmod 700 old; " +
	"chmod 755 old/file; ln -s edit link"

func unpacked(t *testing.T, store string) site {
	s := newSite(t, "git init -q")
	archive, err := txtar.ParseFile("testdata/" + store)
	s.ok(err)
	for _, f := range archive.Files {
		name, encoded := strings.CutSuffix(f.Name, ".base64")
		if encoded {
			f.Data, err = base64.StdEncoding.DecodeString(string(f.Data))
			s.ok(err)
		}
		s.put(name, string(f.Data))
	}
	return s
}

func TestVersion1StoreOpens(t *testing.T) {
	t.Parallel()
	s := unpacked(t, "store-v1.txtar")
	s.sh("git add committed; git commit -qm first")
	s.mentions(s.recover(), "rolled back an interrupted apply")
	s.equal(s.redo("").Files, "[undone]")
	s.equal(s.text("undone"), "undone\n")
	for _, want := range []string{"[open/made]", "[undone]", "[committed]", "[edit old/file new/file link]"} {
		s.equal(s.undo("").Files, want)
	}
	s.wantTree(newSite(t, version1Start).tree())
	s.equal(s.git("log", "--format=%s"), "guard(undo): test\nfirst")
	s.mentions(s.write(plain, "a", "x").Session.ID, "-0005")
	s.mentions(s.text(".git/"+store.Name+"/"+store.StateName), `"version":3`)
	s.sound()
}

func TestVersion2StoreOpens(t *testing.T) {
	t.Parallel()
	s := unpacked(t, "store-v2.txtar")
	before := s.text("edit")
	s.redo("")
	s.equal(s.text("edit"), strings.Replace(before, "30", "thirty", 1))
	s.undo("")
	s.equal(s.text("edit"), before)
	s.sound()
}

func TestVersion3StoreOpens(t *testing.T) {
	t.Parallel()
	s := unpacked(t, "store-v3.txtar")
	before := s.text("edit")
	s.redo("")
	s.equal(s.text("edit"), before+"more\n")
	s.undo("")
	s.undo("")
	s.equal(s.text("deleted"), "secret\n")
	s.put("open", "x")
	s.equal(s.post("").Files, "[open]")
	s.sound()
}

// A text that is one file's result may be another's start, so deltas could chain or loop.
func TestSimilarTextsTradePlaces(t *testing.T) {
	t.Parallel()
	s, common := newRepo(t, ""), strings.Repeat("a line that stays\n", 100)
	for _, name := range []string{"a", "b", "c", "emptied"} {
		s.put(name, common+name)
	}
	before := s.tree()
	s.write(plain, "a", common+"b", "b", common+"a", "c", common+"new", "emptied", "", "made", common+"new")
	after := s.tree()
	s.sound()
	s.undo("")
	s.wantTree(before)
	s.redo("")
	s.wantTree(after)
}

func TestNewerStoreIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, name := range []string{store.StateName, "session", txn.JournalName} {
		s := newRepo(t, "")
		if id := s.write(plain, "a", "x").Session.ID; name == "session" {
			name = store.ManifestName(id)
		}
		s.store().put(name, `{"last":"another shape","files":7,"version":4}`+"\n")
		before := s.store().tree()
		const want = "is in format 4, and this inlay reads up to 3; upgrade inlay"
		s.mentions(errorOf(s.open().Undo(t.Context(), "", false)), want)
		s.mentions(errorOf(s.open().Prune(t.Context(), 0, time.Now().Add(time.Hour))), want)
		s.equal(s.text("a"), "x")
		s.store().wantTree(before)
	}
}

func TestOldSessionsMixWithNewOnes(t *testing.T) {
	t.Parallel()
	s := unpacked(t, "store-v1.txtar")
	s.sh("git add committed; git commit -qm first")
	s.recover()
	s.equal(s.post("").Files, "[open/made]")
	id := s.write(plain, "a", "x").Session.ID
	sessions, err := s.open().Sessions(t.Context(), 10)
	s.ok(err)
	for _, session := range sessions {
		_, edits, err := s.open().Show(t.Context(), session.ID)
		s.ok(err)
		s.equal(len(edits) > 0, true)
	}
	s.equal(s.undo("").Session.ID, id)
	s.equal(s.undo("").Files, "[open/made]")
	s.equal(s.redo("").Files, "[open/made]")
	s.equal(len(s.pruneAll()), len(sessions))
	s.equal(s.store().sh("find objects refs runs sessions -type f"), "")
}

// An inlay of format 2 began a new series of ids when it found no state.
func TestSessionsOfTwoSeriesAreFound(t *testing.T) {
	t.Parallel()
	s, later := unpacked(t, "store-v1.txtar"), unpacked(t, "store-v2.txtar")
	s.store().sh("rm journal")
	s.run("cp", "-R", later.store().root, ".git")
	s.equal(s.listed(), "3w6h-0001 undone, gg2l-0005 closed, gg2l-0004 open, "+
		"gg2l-0003 undone, gg2l-0002 closed, gg2l-0001 closed")
	s.equal(s.write(plain, "a", "x").Session.ID, "3w6h-0002")
	s.equal(len(s.pruneAll()), 6)
}

func TestNewRepositoryIsToldOnce(t *testing.T) {
	t.Parallel()
	for name, do := range map[string]func(site, *Guard) (Outcome, error){
		"write": func(s site, g *Guard) (Outcome, error) { return g.Write(s.Context(), s.batch(plain, "a", "x")) },
		"pre":   func(s site, g *Guard) (Outcome, error) { return g.Pre(s.Context(), "why", []string{"a"}, plain) },
		"refused": func(s site, g *Guard) (Outcome, error) {
			b := s.batch(plain, "a", "x")
			s.put("a", "saved meanwhile")
			s.refused(Stale, errorOf(g.Write(s.Context(), b)))
			return Outcome{}, nil
		},
	} {
		s := newSite(t, "")
		var announced []string
		g := s.open()
		g.Announce = func(message string) { announced = append(announced, message) }
		notices := s.done(do(s, g)).Notices
		if name == "refused" {
			s.mentions(announced, "one was made in "+s.root)
		} else {
			s.mentions(notices, "one was made in "+s.root)
		}
		s.equal(len(notices)+len(announced), 1)
		s.equal(s.write(plain, "b", "x").Notices, "[]")
	}
}

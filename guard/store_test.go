//go:build unix

package guard

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// version1Start is the tree from which the sessions of store-v1 were made.
const version1Start = "mkdir old; for f in edit old/file kept; do echo $f >$f; done; chmod 700 old; chmod 755 old/file; ln -s edit link"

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
	s.mentions(s.text(".git/"+storeName+"/"+stateName), `"version":3`)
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

func TestNewerOrDamagedStoreIsLeftAlone(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"last":"another shape","files":7,"version":4}`: "is in format 4, and this inlay reads up to 3; upgrade inlay",
		`{"version":1,"la`: "is damaged",
	} {
		for _, name := range []string{stateName, "session", journalName} {
			if name == journalName && want == "is damaged" {
				continue // a torn journal is what a kill leaves
			}
			s := newRepo(t, "")
			if id := s.write(plain, "a", "x").Session.ID; name == "session" {
				name = manifestName(id)
			}
			store := s.at(".git/" + storeName)
			store.put(name, text+"\n")
			before := store.tree()
			s.mentions(errorOf(s.open().Undo(t.Context(), "", false)), want)
			s.equal(s.text("a"), "x")
			store.wantTree(before)
		}
	}
}

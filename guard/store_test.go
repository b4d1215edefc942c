//go:build unix

package guard

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// version1Start is the tree from which the sessions in testdata were made.
const version1Start = "mkdir old; for f in edit old/file kept; do echo $f >$f; done; chmod 700 old; chmod 755 old/file; ln -s edit link"

func version1(t *testing.T) site {
	s := newSite(t, "git init -q")
	archive, err := txtar.ParseFile("testdata/store-v1.txtar")
	s.ok(err)
	for _, f := range archive.Files {
		name, encoded := strings.CutSuffix(f.Name, ".base64")
		if encoded {
			f.Data, err = base64.StdEncoding.DecodeString(string(f.Data))
			s.ok(err)
		}
		s.put(name, string(f.Data))
	}
	s.sh("git add committed; git commit -qm first")
	return s
}

func TestVersion1StoreOpens(t *testing.T) {
	t.Parallel()
	s := version1(t)
	s.mentions(s.recover(), "rolled back an interrupted apply")
	s.equal(s.redo("").Files, "[undone]")
	s.equal(s.text("undone"), "undone\n")
	for _, want := range []string{"[open/made]", "[undone]", "[committed]", "[edit old/file new/file link]"} {
		s.equal(s.undo("").Files, want)
	}
	s.wantTree(newSite(t, version1Start).tree())
	s.equal(s.git("log", "--format=%s"), "guard(undo): test\nfirst")
	s.mentions(s.write(plain, "a", "x").Session.ID, "-0005")
	s.sound()
}

func TestNewerOrDamagedStoreIsLeftAlone(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"last":"another shape","files":7,"version":2}`: "is in format 2, and this inlay reads up to 1; upgrade inlay",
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

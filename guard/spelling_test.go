//go:build unix

package guard

import (
	"cmp"
	"os"
	"testing"
)

// newCaselessRepo is newRepo on a file system that ignores case.
func newCaselessRepo(t *testing.T, script string) site {
	t.Helper()
	root, err := os.MkdirTemp(cmp.Or(os.Getenv("INLAY_TEST_CASELESS"), t.TempDir()), "root")
	s := site{t, root}
	s.ok(err)
	t.Cleanup(func() { s.ok(os.RemoveAll(root)) })
	s.sh("git init -q")
	if _, err := os.Stat(s.path(".GIT")); err != nil {
		t.Skip("set INLAY_TEST_CASELESS to a folder on a file system that ignores case")
	}
	s.sh(script + "\ngit add -A; git commit -q --allow-empty -m first")
	return s
}

func (s site) resolved(g *Guard, name string, follow bool) string {
	s.Helper()
	target, err := g.Resolve(name, follow)
	s.ok(err)
	return target.Path
}

func TestSpellingsAreOneFileWhereCaseIsIgnored(t *testing.T) {
	t.Parallel()
	s := newCaselessRepo(t, "mkdir Src Vault; touch Src/Main.go; echo /Vault/ >guarded-edit.ignore")
	g := s.open()
	for _, c := range [][2]string{
		{"src/main.GO", "Src/Main.go"},
		{"New.txt", "New.txt"}, {"new.TXT", "New.txt"},
		{"Docs/a", "Docs/a"}, {"docs/A", "Docs/a"}, {"DOCS/b", "Docs/b"},
	} {
		s.equal(s.resolved(g, c[0], true), c[1])
	}
	s.refused(Excluded, errorOf(g.Resolve("vault/x", true)))
	s.refused(Excluded, s.writeEdits(plain, creation("vault/x")))
	s.refused(Conflict, s.writeEdits(plain, creation("one"), creation("ONE")))
	s.refused(Stale, s.writeEdits(plain, creation("Src/MAIN.go")))

	s.equal(s.resolved(g, "Src/Main.go", false), "Src/Main.go")
	s.refused(Conflict, errorOf(g.Resolve("src/Main.go", false)))
}

func TestSpellingsAreTwoFilesWhereCaseMatters(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "touch a")
	if _, err := os.Stat(s.path("A")); err == nil {
		t.Skip("this file system ignores case")
	}
	s.sh("ln a A")
	g := s.open()
	for _, name := range []string{"a", "A", "new", "NEW", "Docs/x", "docs/x", "docs/X"} {
		s.equal(s.resolved(g, name, true), name)
		s.equal(s.resolved(g, name, false), name)
	}
	s.equal(s.write(plain, "new", "1", "NEW", "2").Files, "[new NEW]")
}

func TestCaseOnlyRename(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newCaselessRepo(t, "mkdir d; echo 1 >d/readme")
		g := s.open()
		from := s.resolved(g, "d/readme", false)
		to := s.resolved(g, "d/README", false)
		b := s.batch(policy, from, gone, to, "1\n")
		b.Edits[1].From = from
		wantName := func(name string) {
			t.Helper()
			s.equal(s.run("ls", "-A", "d")+s.text("d/"+name), name+"1\n")
			if policy.Commit {
				s.equal(s.git("ls-tree", "-r", "--name-only", "HEAD"), "d/"+name)
				s.equal(s.git("ls-files")+s.git("status", "--porcelain"), "d/"+name)
			}
		}

		s.killBeforeCommit(func(_ site, g *Guard) error { return errorOf(g.Write(t.Context(), b)) })
		s.recover()
		wantName("readme")
		s.done(g.Write(t.Context(), b))
		wantName("README")
		s.undo("")
		wantName("readme")
		s.redo("")
		wantName("README")
	})
}

func TestCaseOnlyRenameByAnotherTool(t *testing.T) {
	t.Parallel()
	s := newCaselessRepo(t, "echo 1 >readme")
	s.pre(committed, "readme")
	s.sh("mv readme between; mv between README")
	s.post("")
	s.equal(s.git("ls-files"), "README")
	s.undo("")
	s.equal(s.run("ls"), "readme")
}

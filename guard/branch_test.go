//go:build unix

package guard

import (
	"strings"
	"testing"
)

func TestCleanHeadIsReusedAndUndoAddsACommit(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "echo 1 >a")
	head := s.git("rev-parse", "HEAD")
	b := s.batch(committed, "a", "2")
	b.Comment = "two\nlines\x1b"
	s.equal(s.done(s.open().Write(t.Context(), b)).Session.Pre, head)
	s.equal(s.undo("").Commit.ID, s.git("rev-parse", "HEAD"))
	s.equal(s.git("log", "--format=%s"), "guard(undo): two lines\nguard(post): two lines\nfirst")
	s.equal(s.git("diff-index", head)+s.git("for-each-ref", "--format=%(refname)"), "refs/heads/main")
}

func TestAnchorCommitAndIdentity(t *testing.T) {
	s := newSite(t, "")
	t.Setenv("HOME", t.TempDir())
	s.write(committed, "a", "x")
	s.equal(s.git("log", "--format=%an %ae %s"),
		"inlay inlay@local.invalid guard(post): test\ninlay inlay@local.invalid guard(pre): test")
	s.equal(s.git("ls-tree", "HEAD^")+s.git("config", "--local", "user.name"), "inlay")
}

func TestHeldLocksOfGit(t *testing.T) {
	t.Parallel()
	for _, lock := range []string{"index.lock", "refs/heads/main.lock"} {
		s := busyRepo(t)
		want := s.world()
		hold := func() { s.put(".git/"+lock, "") }
		s.mentions(writeMixed(committed)(s, s.meanwhile("rename", hold)), lock)
		s.equal(s.world().against(want), "")
		s.mentions(writeMixed(committed)(s, s.open()), lock)
		s.equal(s.world().against(want), "")
		s.write(plain, mixed...)
	}
}

func TestCommitMadeMeanwhileIsKept(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	want := s.tree()
	s.mentions(writeMixed(committed)(s, s.meanwhile("rename", func() { s.git("commit", "-qm", "mine") })),
		"update-ref failed")
	s.wantTree(want)
	s.equal(s.git("log", "--format=%s"), "mine\nfirst")
}

func TestFailingFilterChangesNothing(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.sh("echo 'new/* filter=no' >.gitattributes; git config filter.no.clean false; git config filter.no.required true")
	want := s.world()
	s.mentions(writeMixed(committed)(s, s.open()), "filter")
	s.equal(s.world().against(want), "")
	s.sound()
}

func TestNoCommitDuringAMerge(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.sh("git checkout -qb side; git commit -q --allow-empty -m side; git checkout -q main; " +
		"git merge -q --no-ff --no-commit side")
	s.refused(Conflict, errorOf(s.open().Write(t.Context(), s.batch(committed, "a", "x"))))
	s.equal(s.write(plain, "a", "x").Files, "[a]")
}

func TestHiddenFilesStayOutOfCommits(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "touch assumed skipped a")
	s.sh("git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped; " +
		"echo local | tee assumed skipped")
	want := s.tree()
	s.equal(len(s.write(committed, "assumed", "x", "skipped", gone, "a", "x").Notices), 2)
	s.equal(s.git("diff", "--name-only", "HEAD^", "HEAD"), "a")
	s.undo("")
	s.wantTree(want)
	s.equal(s.git("ls-files", "-v"), "H a\nh assumed\nS skipped")
}

// Git would drop whatever stands in a new entry's way.
func TestCommitDisplacesNoOtherEntry(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, path string }{
		"submodule not checked out": {"mkdir sub; " +
			"git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; git commit -qm sub", "sub/deep/x"},
		"staged file above":        {"echo work >sub; git add sub; rm sub", "sub/x"},
		"staged, with an odd name": {"echo work >'é [*]'; git add .; rm é*", "é [*]/x"},
		"deleted file above":       {"rm file", "file/x"},
		"deleted folder below":     {"rm -r folder", "folder"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newRepo(t, "mkdir folder; touch file folder/x")
			s.sh(c.script)
			want := s.git("ls-files", "-s")
			o := s.write(committed, c.path, "x")
			s.equal(s.git("ls-files", "-s"), want)
			s.mentions(o.Notices, "left out of the commits")
		})
	}
}

func TestIntentToAdd(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.sh("touch empty; echo 1 >full; git add -N empty full")
	add := func(s site, g *Guard) error {
		return errorOf(g.Write(t.Context(), s.batch(committed, "empty", "x", "full", "x")))
	}
	s.killBeforeCommit(add)
	s.recover()
	s.equal(s.git("diff", "--cached", "--ita-invisible-in-index", "--name-only"), "")
	s.equal(s.git("ls-files"), "empty\nfull")
	s.ok(add(s, s.open()))
	s.equal(s.git("ls-tree", "--name-only", "HEAD^"), "empty\nfull")
}

func TestSecretsNeverReachTheRepository(t *testing.T) {
	t.Parallel()
	tracked := func(script string, paths ...string) func(site) {
		return func(s site) {
			s.pre(committed, paths...)
			s.sh(script + "; echo x >>a")
			s.post("")
		}
	}
	for name, do := range map[string]func(site){
		"edited":  func(s site) { s.write(committed, ".env", "SECRET 2", "sub/.env.prod", "SECRET 3", "a", "x") },
		"deleted": func(s site) { s.write(committed, ".env", gone, "a", "x") },
		"ignored": func(s site) { s.write(committed, "local.json", "SECRET 2", "a", "x") },
		"renamed": func(s site) { s.write(committed, ".env", gone, "notes", s.text(".env"), "a", "x") },
		"renamed and edited": func(s site) {
			b := s.batch(committed, ".env", gone, "prod.env", "SECRET 2", "local.json", gone, "shared.json", "SECRET 3",
				"a", "x")
			b.Edits[1].From, b.Edits[3].From = ".env", "local.json"
			s.done(s.open().Write(s.Context(), b))
		},
		"in a folder":     tracked("echo SECRET 2 >.env; echo SECRET 3 >id_rsa; echo SECRET 4 >local.json", "."),
		"named":           tracked("echo SECRET 2 | tee .env local.json", ".env", "local.json", "a"),
		"copied":          tracked("cp .env copy", "."),
		"backed up":       tracked("cp .env .env.bak; echo SECRET 2 >.env", "."),
		"behind its link": tracked("echo SECRET 2 >.env.link", ".env.link", "a"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newRepo(t, "echo local.json >.gitignore; touch a")
			s.sh("echo SECRET >.env; echo SECRET 0 >local.json; echo SECRET 1 >values; ln -s values .env.link")
			want := s.tree()
			do(s)
			s.equal(s.git("diff", "--name-only", "HEAD^", "HEAD"), "a")
			s.undo("")
			if name == "in a folder" {
				s.sh("rm id_rsa; echo SECRET 0 >local.json") // a folder covers neither
			}
			s.wantTree(want)
			s.redo("")
			s.equal(strings.Count(s.git("cat-file", "--batch-all-objects", "--batch"), "SECRET"), 0)
			s.equal(s.sh("find .git/.guarded-edit -perm -004 -o -perm -040"), "")
		})
	}
}

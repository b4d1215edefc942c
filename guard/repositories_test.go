//go:build unix

package guard

import (
	"os"
	"strings"
	"testing"
)

const (
	someFiles = "mkdir old; for f in edit old/file staged unstaged; do echo $f >$f; done; chmod 750 old edit\n"
	commitAll = "git add -A; git commit -qm first\n"
	usualRepo = "git init -q\n" + someFiles + commitAll
	userWork  = "echo more | tee -a edit staged unstaged untracked; git add staged; echo again >>staged\n"
)

// An oddRepository is a script that leaves someFiles in a folder.
type oddRepository struct {
	script string
	root   string // of the guard
	folder string // of the files, from the root
	minor  int    // the oldest git that can make it is 2.minor
}

var oddRepositories = map[string]oddRepository{
	"usual":    {script: usualRepo},
	"unborn":   {script: "git init -q\n" + someFiles},
	"detached": {script: usualRepo + "git checkout -q --detach"},
	"below the top": {root: "a b/[c]",
		script: "git init -q; mkdir -p 'a b/[c]'; cd 'a b/[c]'\n" + someFiles + commitAll},
	"linked worktree": {root: "linked",
		script: "mkdir main; cd main\n" + usualRepo + "git worktree add -q ../linked"},
	"in a submodule":    {root: "super/sub", script: withSubmodule},
	"above a submodule": {root: "super", folder: "sub/", script: withSubmodule},
	"above a nested one": {folder: "sub/",
		script: "git init -q; git commit -q --allow-empty -m first; mkdir sub; cd sub\n" + usualRepo},
	"SHA-256":         {minor: 29, script: "git init -q --object-format=sha256\n" + someFiles + commitAll},
	"SHA-256, unborn": {minor: 29, script: "git init -q --object-format=sha256\n" + someFiles},
	"split index":     {script: usualRepo + "git config core.splitIndex true; git update-index --split-index"},
	"reftable":        {minor: 45, script: "git init -q --ref-format=reftable --template=\n" + someFiles + commitAll},
	"sparse index": {minor: 34, root: "in",
		script: "git init -q; mkdir in out; echo x >out/x; cd in\n" + someFiles + commitAll +
			"cd ..; git sparse-checkout set --cone --sparse-index in"},
	"autocrlf": {script: usualRepo + "git config core.autocrlf true; git config core.safecrlf warn; " +
		"rm edit old/file; git checkout -q ."},
	"clean filter": {
		script: "git init -q; git config filter.up.clean 'tr a-z A-Z'; echo '* filter=up' >attributes; " +
			"git config core.attributesFile \"$PWD/attributes\"\n" + someFiles + commitAll},
	"failing hooks": {script: usualRepo + `mkdir .git/hooks
		for h in pre-commit prepare-commit-msg commit-msg post-commit reference-transaction post-index-change; do
			printf '#!/bin/sh\n[ -n "$GIT_OPTIONAL_LOCKS" ] || { touch hook-ran; exit 1; }\n' >.git/hooks/$h
			chmod +x .git/hooks/$h
		done`}, // only the test's own commands set that variable
	"signing asked for": {script: usualRepo + "git config commit.gpgSign true; git config gpg.program false"},
}

const withSubmodule = "mkdir lib; cd lib\n" + usualRepo +
	"cd ..; git init -q super; cd super; git -c protocol.file.allow=always submodule -q add ../lib sub; " +
	"git commit -qm first"

func TestOddRepositories(t *testing.T) {
	t.Parallel()
	for name, odd := range oddRepositories {
		t.Run(name, func(t *testing.T) { eachPolicy(t, odd.roundTrip) })
	}
}

func (odd oddRepository) roundTrip(t *testing.T, policy Policy) {
	needsGit(t, odd.minor)
	all := newSite(t, odd.script)
	s := all.at(odd.root)
	files := s.at(odd.folder)
	files.sh(userWork)
	others := func() string { return files.git("status", "--porcelain=v2", "--", "staged", "unstaged", "untracked") }
	before, work, gitFiles := all.tree(), others(), all.gitFiles()
	onBranch := policy.Commit && odd.folder == ""
	settled := func(want listing) {
		t.Helper()
		all.wantTree(want)
		s.equal(others(), work)
		if onBranch {
			s.equal(s.git("status", "--porcelain", "--", "edit", "old", "new"), "")
		}
	}

	s.refused(Staged, errorOf(s.open().Write(t.Context(), s.batch(policy, odd.folder+"staged", "x"))))
	o := s.write(policy, odd.folder+"edit", "edited\r\n", odd.folder+"old/file", gone, odd.folder+"new/file", "new\n")
	s.equal(files.text("edit")+files.text("new/file"), "edited\r\nnew\n")
	after := all.tree()
	s.equal(after["hook-ran"], "")
	settled(after)
	if onBranch {
		s.equal(s.git("rev-parse", "HEAD", "HEAD^"), o.Session.Post+"\n"+o.Session.Pre)
		s.equal(s.git("diff", "--relative", "--no-renames", "--name-status", "HEAD^", "HEAD"),
			"M\tedit\nA\tnew/file\nD\told/file")
		s.equal(s.git("rev-parse", "HEAD:./edit"), s.git("hash-object", "edit"))
	} else {
		s.equal(all.gitFiles().against(gitFiles), "")
	}

	s.git("gc", "-q", "--prune=now")
	gitFiles = all.gitFiles()
	s.undo("")
	settled(before)
	s.redo("")
	settled(after)
	if !onBranch {
		s.equal(all.gitFiles().against(gitFiles), "")
	}
	s.sound()
}

// gitFiles lists every .git folder below the root, less the guard's store.
func (s site) gitFiles() listing {
	l := listing{}
	for dir := range strings.Lines(s.run("find", ".", "-type", "d", "-name", ".git")) {
		dir = strings.TrimSpace(dir)
		for name, content := range s.at(dir).tree() {
			l[dir+"/"+name] = content
		}
	}
	return l
}

func TestInheritedGitVariables(t *testing.T) {
	other := newRepo(t, "echo x >edit")
	want := other.gitFiles()
	for name, value := range map[string]string{
		"GIT_DIR": other.path(".git"), "GIT_WORK_TREE": other.root, "GIT_INDEX_FILE": other.path(".git/index"),
		"GIT_OBJECT_DIRECTORY": other.path(".git/objects"), "GIT_LITERAL_PATHSPECS": "1",
	} {
		t.Setenv(name, value)
	}
	oddRepositories["usual"].roundTrip(t, plain)
	oddRepositories["usual"].roundTrip(t, committed)
	other.equal(other.gitFiles().against(want), "")
}

func TestNoRepository(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newSite(t, someFiles)
		before := s.tree()
		s.ok(errorOf(s.open().Check(policy, []string{"edit"})))
		s.equal(s.write(policy, "edit", "edit\n").Session == nil, true)
		s.refused(Missing, errorOf(s.open().Undo(t.Context(), "", false)))
		s.mentions(errorOf(os.Lstat(s.path(".git"))), "no such file")

		s.write(policy, mixed...)
		if policy.Commit {
			s.equal(s.git("log", "--format=%s"), "guard(post): test\nguard(pre): test")
			s.equal(s.git("ls-files"), "edit\nnew/file")
		} else {
			s.equal(s.git("for-each-ref")+s.git("ls-files"), "")
		}
		s.git("gc", "-q", "--prune=now")
		s.undo("")
		s.wantTree(before)
		s.sound()
	})
}

func TestNoRepositoryIsMadeInTheHomeFolder(t *testing.T) {
	s := newSite(t, "")
	t.Setenv("HOME", s.root)
	s.refused(UnsafePath, errorOf(s.open().Check(plain, []string{"a"})))
	s.refused(UnsafePath, errorOf(s.open().Write(t.Context(), s.batch(plain, "a", "x"))))
	s.equal(s.run("ls", "-A"), "")
}

func TestMissingGitProgram(t *testing.T) {
	sites := []site{newSite(t, someFiles), busyRepo(t)}
	t.Setenv("PATH", t.TempDir())
	for _, s := range sites {
		want := s.tree()
		s.mentions(writeMixed(plain)(s, s.open()), "install git")
		s.wantTree(want)
	}
}

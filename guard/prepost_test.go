//go:build unix

package guard

import "testing"

func TestFolderIsUndoneExactly(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"files": "echo x >>d/a; rm d/deep/b; mkdir -p d/new/empty; echo x >d/new/c; " +
			"chmod 755 d/same; ln -sf same d/link",
		"removed":              "rm -r d",
		"renamed":              "mv d later",
		"made":                 "mkdir -p later/deep; echo x >later/deep/x",
		"only folders":         "rmdir d/empty; mkdir d/other",
		"folder becomes file":  "rm -r d; echo x >d",
		"folder becomes link":  "rm -r d/deep; ln -s ../elsewhere d/deep",
		"file becomes folder":  "rm d/a; mkdir d/a; echo x >d/a/x",
		"link becomes file":    "rm d/link; printf a >d/link",
		"names of other kinds": `echo x >'d/"quoted'; echo x >"d/$(printf 'new\nline')"; echo x >'d/back\slash'`,
	} {
		t.Run(name, func(t *testing.T) {
			eachPolicy(t, func(t *testing.T, policy Policy) {
				s := newRepo(t, "mkdir -p d/deep d/empty elsewhere; for f in d/a d/deep/b d/same elsewhere/b; "+
					"do echo $f >$f; done; ln -s a d/link; chmod 700 d/deep")
				before := s.tree()
				s.pre(policy, "d", "later")
				s.sh(script)
				after := s.tree()
				s.post("")
				if policy.Commit {
					s.equal(s.git("status", "--porcelain"), "")
				}
				s.undo("")
				s.wantTree(before)
				s.equal(s.git("status", "--porcelain"), "")
				s.redo("")
				s.wantTree(after)
				s.sound()
			})
		})
	}
}

func TestPreCommitsOnlyItsTargets(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	s.sh("rm old/file; echo x >old/untracked")
	o := s.pre(committed, "old/", "edit")
	s.equal(s.git("show", "--name-status", "--format=%H %s"),
		o.Session.Pre+" guard(pre): before\n\nM\tedit\nD\told/file\nA\told/untracked")
	s.put("outside", "x")
	closed := s.post("").Session
	s.equal([]any{closed.Status, closed.Post, closed.PostComment},
		[]any{Closed, "", "no POST commit was needed: nothing changed"})
	s.equal(s.git("status", "--porcelain"), "M  staged\n M unstaged\n?? outside")
}

func TestPreCommitsASwapMadeBeforeIt(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir folder elsewhere; touch file folder/x elsewhere/x")
	s.sh("rm -r file folder; mkdir file; touch file/x; ln -s elsewhere folder")
	s.pre(committed, ".")
	s.equal(s.git("status", "--porcelain"), "")
}

func TestWhatWasLeftOutIsNeverDeleted(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "echo build >.gitignore; mkdir build node_modules; touch build/x")
	s.put("node_modules/x", "")
	want := s.tree()
	s.mentions(s.pre(plain, ".").Notices, "not protected")
	s.sh("rm .gitignore")
	s.equal(s.post("").Files, "[.gitignore]")
	s.undo("")
	s.wantTree(want)
}

func TestPreRefusals(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir node_modules")
	for path, want := range map[string]Reason{
		"node_modules": Excluded, "venv/": Excluded, "id_rsa": Excluded, "../x": UnsafePath, ".git": UnsafePath,
	} {
		s.refused(want, errorOf(s.open().Pre(t.Context(), "x", []string{"fine", path}, committed)))
	}
	s.refused(Missing, errorOf(s.open().Pre(t.Context(), "x", nil, committed)))
	s.refused(Missing, errorOf(s.open().Post(t.Context(), "", "x")))
}

func TestPostRefusesStagedTargets(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.pre(committed, "a")
	s.sh("echo x >a; git add a")
	s.refused(Staged, errorOf(s.open().Post(t.Context(), "", "x")))
	s.git("reset", "-q")
	s.equal(s.post("").Files, "[a]")
	s.refused(Conflict, errorOf(s.open().Post(t.Context(), "", "x")))
}

func TestOverlappingSessions(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newRepo(t, "touch a b")
		first, second := s.pre(policy, "a").Session.ID, s.pre(policy, "b").Session.ID
		s.sh("echo x | tee a b")
		s.refused(Conflict, errorOf(s.open().Post(t.Context(), "", "x")))
		_, _, err := s.open().RollbackHelp(t.Context(), "")
		s.mentions(err, first+", "+second)
		s.equal(s.post(first).Files, "[a]")
		s.equal(s.post("").Session.ID, second)
		s.undo(first)
		s.equal(s.text("a")+"|"+s.text("b"), "|x\n")
	})
}

func TestKillDuringPreOrPost(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	for _, do := range []action{
		func(_ site, g *Guard) error { return errorOf(g.Pre(t.Context(), "x", []string{"edit"}, committed)) },
		func(_ site, g *Guard) error { return errorOf(g.Post(t.Context(), "", "x")) },
	} {
		s.sh("echo more >>edit")
		want := s.world()
		s.killBeforeCommit(do)
		s.mentions(s.recover(), "interrupted guard p")
		s.equal(s.world().against(want), "")
		s.ok(do(s, s.open()))
	}
}

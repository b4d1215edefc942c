//go:build unix

package guard

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestModesAndLinksSurvive(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newRepo(t, "mkdir d; for f in private setuid d/file shared; do echo $f >$f; done; chmod 600 private; "+
			"chmod 4755 setuid; chmod 700 d; ln -s private link; ln shared twin")
		before := s.tree()
		b := s.batch(policy, "private", "x", "setuid", "x", "d/file", gone, "link", gone, "shared", "x", "new", "",
			"script", "x", "new link", "nowhere")
		b.Edits[6].After.Mode, b.Edits[7].After.Mode = 0o100, fs.ModeSymlink
		o := s.done(s.open().Write(t.Context(), b))
		s.mentions(o.Notices, "hard links")
		after := listing{
			"private": `-rw------- "x"`, "setuid": `urwxr-xr-x "x"`, "shared": `-rw-r--r-- "x"`, "twin": before["twin"],
			"new": `-rw-r--r-- ""`, "script": `-rwxr-xr-x "x"`, "new link": s.tree()["new link"],
		}
		s.wantTree(after)
		s.equal(s.run("readlink", "new link"), "nowhere")
		s.undo("")
		s.wantTree(before)
		s.redo("")
		s.wantTree(after)
		s.sound()
	})
}

func TestOwnersSurvive(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("only root can give a file away")
	}
	s := newRepo(t, "touch edited deleted moved; ln -s edited link; chown -h 1234:5678 edited deleted moved link")
	owners := func(names string) string { return s.sh("ls -ln " + names + " | awk '{print $3, $4}' | sort -u") }
	b := s.batch(plain, "edited", "x", "deleted", gone, "link", gone, "moved", gone, "target", "")
	b.Edits[4].From, b.Edits[4].After = "moved", b.Edits[3].Before
	s.done(s.open().Write(t.Context(), b))
	s.equal(owners("edited target"), "1234 5678")
	s.undo("")
	s.equal(owners("edited deleted moved link"), "1234 5678")
}

func TestUnwritableFolderChangesNothing(t *testing.T) {
	t.Parallel()
	if os.Getuid() == 0 {
		t.Skip("root can write anywhere")
	}
	s := newRepo(t, "mkdir shut; touch a shut/b; chmod 555 shut")
	defer s.sh("chmod 755 shut")
	want := s.tree()
	for _, text := range []string{"x", gone} {
		s.mentions(errorOf(s.open().Write(t.Context(), s.batch(plain, "a", gone, "shut/b", text))),
			"shut/b cannot be written: permission denied")
		s.wantTree(want)
		s.sound()
	}
}

func TestFileAndFolderTradeNames(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newRepo(t, "mkdir -p folder/deep; echo 1 >folder/deep/x; echo 2 >file; chmod 700 folder/deep")
		before := s.world()
		swap := func(s site, g *Guard) error {
			return errorOf(g.Write(t.Context(),
				s.batch(policy, "folder/deep/x", gone, "folder", "3", "file", gone, "file/deep/y", "4")))
		}
		tree := s.tree()
		s.killBeforeCommit(swap)
		s.recover()
		s.equal(s.world().against(before), "")
		s.ok(swap(s, s.open()))
		s.equal(s.text("folder")+s.text("file/deep/y"), "34")
		s.undo("")
		s.wantTree(tree)
		s.equal(s.git("status", "--porcelain"), "")
		s.sound()
	})
}

func TestChangeSinceReadIsFittedAgain(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "echo old >a")
	b := s.batch(plain, "a", "edit")
	s.put("a", "saved")
	fresh := s.batch(plain, "a", "saved edit")
	lock, err := s.open().Lock(t.Context())
	s.ok(err)
	s.refused(Stale, errorOf(lock.Write(t.Context(), b)))
	s.done(lock.Write(t.Context(), fresh))
	lock.Unlock()
	s.equal(s.text("a"), "saved edit")
	s.undo("")
	s.equal(s.text("a"), "saved")
}

func TestChangeOfTheSameSizeIsSeen(t *testing.T) {
	t.Parallel()
	for _, size := range []int{0, 64<<10 - 1, 64 << 10, 200_000} {
		s, start := newRepo(t, "echo old >a"), strings.Repeat("x", size)
		s.put("a", start+"1")
		b := s.batch(plain, "a", "edit")
		s.put("a", start+"2")
		s.refused(Stale, errorOf(s.open().Write(t.Context(), b)))
		s.equal(s.text("a"), start+"2")
	}
}

func TestStagedTargets(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "echo 1 >i.ts; echo 1 >'[id].ts'")
	s.sh("echo 2 >i.ts; git add i.ts")
	s.write(plain, "[id].ts", "not a glob")
	many := []string{"i.ts", "3"}
	for i := range 250 { // more than go into pathspecs, or wait for one sync
		many = append(many, fmt.Sprint("many/", i), "x")
	}
	for _, policy := range []Policy{plain, committed, {Commit: true, AllowStaged: true}} {
		s.refused(Staged, errorOf(s.open().Check(policy, []string{"i.ts"})))
		s.refused(Staged, errorOf(s.open().Write(t.Context(), s.batch(policy, many...))))
		s.refused(Staged, errorOf(s.open().Pre(t.Context(), "x", []string{"."}, policy)))
	}
	s.write(committed, many[2:]...)
	s.write(Policy{AllowStaged: true}, "i.ts", "3")
	s.equal(s.git("status", "--porcelain"), " M [id].ts\nMM i.ts")
	s.equal(s.git("show", ":i.ts"), "2")
}

func TestIgnoredFileIsEditedWithANotice(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newRepo(t, "echo '*.log' >.gitignore; touch tracked.log; git add -f tracked.log")
		o := s.write(policy, "a.log", "x", "tracked.log", "x")
		s.mentions(o.Notices[0], "a.log git ignores")
		s.equal(o.Notices[len(o.Notices)-1].Path, "a.log")
		s.equal(s.git("ls-files"), ".gitignore\ntracked.log")
		s.equal(s.undo("").Files, "[a.log tracked.log]")
	})
}

func TestInPlace(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir sub")
	b := s.batch(plain, "a", "x")
	b.Run = "request"
	id := s.done(s.open().Write(t.Context(), b)).Session.ID
	s.equal(fmt.Sprint(s.open().InPlace("request")), id+"[a]")
	s.equal(fmt.Sprint(s.open().InPlace("another")), "[]")
	s.equal(fmt.Sprint(s.at("sub").open().InPlace("request")), "[]")
	s.put("a", "changed")
	s.equal(fmt.Sprint(s.open().InPlace("request")), "[]")
}

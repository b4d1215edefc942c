//go:build unix

package guard

import (
	"strings"
	"testing"
)

const fiveLines = `printf '1\n2\n3\n4\n5\n' >a`

func TestUndoAndRedoKeepLaterChanges(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newRepo(t, fiveLines)
		s.write(policy, "a", "one\n2\n3\n4\n5\n", "new", "x")
		s.sh(`printf 'one\n2\n3\n4\nmine' >a; chmod 755 a`)

		undone := s.undo("")
		s.wantTree(newSite(t, `printf '1\n2\n3\n4\nmine' >a; chmod 755 a`).tree())
		s.equal(undone.Saved, "")
		s.mentions(undone.Notices, "they are kept")
		if policy.Commit {
			s.equal(s.git("show", "--format=", "--numstat", "HEAD"), "1\t1\ta\n0\t1\tnew")
			s.equal(s.git("status", "--porcelain"), "")
		}

		s.put("a", "1\n2\nmore\n4\nmine")
		s.redo("")
		s.equal(s.text("a"), "one\n2\nmore\n4\nmine")
		s.sound()
	})
}

func TestUndoOfAnEarlierSessionKeepsALaterOne(t *testing.T) {
	t.Parallel()
	crlf := func(lines string) string { return strings.ReplaceAll(lines, " ", "\r\n") }
	s := newRepo(t, "")
	s.put("a", crlf("1 2 3 \xe9 5 "))
	first := s.write(plain, "a", crlf("one 2 3 \xe9 5 ")).Session.ID
	s.write(plain, "a", crlf("one 2 3 \xe9 five "))
	s.undo(first)
	s.equal(s.text("a"), crlf("1 2 3 \xe9 five "))
	s.undo("")
	s.equal(s.text("a"), crlf("1 2 3 \xe9 5 "))
}

func TestOverlapIsStale(t *testing.T) {
	t.Parallel()
	for _, later := range []string{"mine\n2\n3\n4\n5\n", "one\nmine\n3\n4\n5\n", "one\n2\n3\n4\n\x00\n"} {
		s := newRepo(t, fiveLines+"; cp a b")
		s.write(plain, "a", "one\n2\n3\n4\n5\n", "b", "one\n2\n3\n4\n5\n")
		s.put("a", later)
		s.put("b", "one\n2\n3\n4\nmine\n")
		want := s.tree()
		s.refused(Stale, errorOf(s.open().Undo(t.Context(), "", false)))
		s.wantTree(want)

		saved := s.done(s.open().UndoAnyway(t.Context(), "")).Saved
		s.equal(s.text("a")+s.text("b"), "1\n2\n3\n4\n5\n"+"1\n2\n3\n4\nmine\n")
		s.undo(saved)
		s.wantTree(want)
	}
}

func TestForcedUndoIsExact(t *testing.T) {
	t.Parallel()
	s := newRepo(t, fiveLines)
	before := s.tree()
	s.write(plain, "a", "one\n2\n3\n4\n5\n")
	s.put("a", "one\n2\n3\n4\nmine\n")
	s.done(s.open().Undo(t.Context(), "", true))
	s.wantTree(before)
}

func TestAmendedSessionUndoesWhole(t *testing.T) {
	eachPolicy(t, func(t *testing.T, policy Policy) {
		s := newRepo(t, "echo 1 >a")
		before := s.tree()
		id := s.write(policy, "a", "2 \n", "new", "x", "scratch", "x").Session.ID
		s.sh("echo 2 >a; echo x >new; rm scratch")
		formatted := s.tree()
		s.equal(s.done(s.open().Amend(t.Context(), id)).Files, []string{"a", "new", "scratch"})
		s.undo("")
		s.wantTree(before)
		s.redo("")
		s.wantTree(formatted)
		s.sound()
	})
}

func TestAmendLeavesOutALaterSession(t *testing.T) {
	t.Parallel()
	s := newRepo(t, fiveLines)
	id := s.write(plain, "a", "one\n2\n3\n4\n5\n").Session.ID
	s.write(plain, "a", "one\n2\n3\n4\nfive\n")
	s.equal(len(s.done(s.open().Amend(t.Context(), id)).Files), 0)
	s.undo(id)
	s.equal(s.text("a"), "1\n2\n3\n4\nfive\n")
}

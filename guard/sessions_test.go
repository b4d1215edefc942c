//go:build unix

package guard

import (
	"testing"
	"time"
)

func TestShow(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "printf 1 >a; printf 2 >b; touch same")
	s.pre(plain, ".")
	s.sh("printf 3 >a; mv b c")
	for _, status := range []Status{Opened, Closed} {
		session, edits, err := s.open().Show(t.Context(), "")
		s.ok(err)
		got := string(session.Status)
		for _, e := range edits {
			got += " " + e.Path + ":" + e.Before.Text + ">" + e.After.Text
		}
		s.equal(got, status+" a:1>3 b:2> c:>2")
		if status == Opened {
			s.post("")
		}
	}
}

func TestGitReadsTheSnapshots(t *testing.T) {
	t.Parallel()
	// In a tree, a folder sorts as if its name ended in a slash.
	s := newRepo(t, "mkdir a; printf old >a/b; touch a.b a0 other")
	session := s.write(plain, "a0", "x", "a/b", "new", "a.b", "x", "a-b/c", "x").Session
	files := s.store()
	files.equal(files.git("show", session.Pre+":a/b", "refs/sessions/"+session.ID+":a/b"), "oldnew")
	files.equal(files.git("ls-tree", "-r", "--name-only", session.Post), "a-b/c\na.b\na/b\na0")
	s.sound()
}

func TestPrune(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	open := s.pre(plain, "open").Session.ID
	var ids []string
	for _, name := range []string{"a", "b", "c"} {
		b := s.batch(plain, name, "same bytes")
		b.Run = name
		ids = append(ids, s.done(s.open().Write(t.Context(), b)).Session.ID)
	}
	s.undo(ids[0])
	files := s.store()
	files.git("gc", "-q", "--prune=now")
	prune := func(keep int, age time.Duration) []string {
		pruned, err := s.open().Prune(t.Context(), keep, time.Now().Add(-age))
		s.ok(err)
		s.sound()
		return pruned
	}
	s.equal(prune(0, time.Hour), "[]")
	s.equal(prune(1, -time.Hour), []string{ids[1], ids[0]})
	s.refused(Missing, errorOf(s.open().Undo(t.Context(), ids[1], false)))
	s.refused(Missing, errorOf(s.open().Redo(t.Context(), "", false)))
	s.equal(s.undo("").Files, "[c]")
	s.equal(prune(0, -time.Hour), ids[2:])
	s.equal(files.sh("find objects/pack refs runs sessions -type f | grep -v "+open+" || true"), "")
	s.equal(s.post("").Session.ID, open)
}

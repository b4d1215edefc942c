//go:build unix

package guard

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/inlay/inlay/guard/internal/store"
)

func (s site) store() site { return s.at(".git/" + store.Name) }

// listed returns each session's id and status.
func (s site) listed() string {
	s.Helper()
	sessions, err := s.open().Sessions(s.Context(), 100)
	s.ok(err)
	var lines []string
	for _, session := range sessions {
		lines = append(lines, session.ID+" "+string(session.Status))
	}
	return strings.Join(lines, ", ")
}

func (s site) pruneAll() []string {
	s.Helper()
	pruned, err := s.open().Prune(s.Context(), 0, time.Now().Add(time.Hour))
	s.ok(err)
	return pruned
}

// history returns a site with an open, a closed and an undone session, and their ids.
func history(t *testing.T) (site, []string) {
	s := newRepo(t, "seq 100 >a")
	ids := []string{s.pre(plain, "open").Session.ID}
	for _, text := range []string{"closed", "undone"} {
		b := s.batch(plain, "a", s.text("a")+text)
		b.Run = text
		ids = append(ids, s.done(s.open().Write(t.Context(), b)).Session.ID)
	}
	s.undo("")
	return s, ids
}

// flipped returns text with one bit changed.
func flipped(text string, bit int) string {
	data := []byte(text)
	data[bit/8] ^= 1 << (bit % 8)
	return string(data)
}

// eachFlip reads a session once for every bit of its manifest, with that bit changed.
func (s site) eachFlip(id string, check func(text string, m *store.Manifest, err error)) {
	st, err := store.Open(s.open().store, nil)
	s.ok(err)
	defer st.Close()
	whole := s.store().text(store.ManifestName(id))
	f, err := os.OpenFile(s.store().path(store.ManifestName(id)), os.O_WRONLY, 0)
	s.ok(err)
	defer func() { _ = f.Close() }()
	for bit := range 8 * len(whole) {
		text := flipped(whole, bit)
		s.ok(errorOf(f.WriteAt([]byte(text), 0)))
		m, err := st.Session(id)
		_, damaged := errors.AsType[*store.Damage](err)
		if err != nil && !damaged && !errors.Is(err, store.ErrTooNew) {
			s.Fatalf("%s gives %v", text, err)
		}
		check(text, m, err)
	}
}

func TestEveryFlipOfAManifestIsFound(t *testing.T) {
	t.Parallel()
	s, ids := history(t)
	s.eachFlip(ids[2], func(text string, _ *store.Manifest, err error) {
		if err == nil {
			t.Fatalf("%s passes", text)
		}
	})
}

func TestNoFlipOfAnOldManifestChangesItsFiles(t *testing.T) {
	t.Parallel()
	unpacked(t, "store-v2.txtar").eachFlip("3w6h-0001", func(text string, m *store.Manifest, err error) {
		if err != nil {
			return
		}
		e := m.Files[0]
		got := strings.Join([]string{string(m.Status), string(e.Path), e.Pre.Blob, e.Post.Blob}, " ")
		if got != "undone edit fcd87345e00673ff10adeb5c83e620d50bb0d62a e1680eb7cf744c8951e7daafd7f744ba59a20216" {
			t.Fatalf("%s passes", text)
		}
	})
}

func TestFlipsOfTheStateAreMended(t *testing.T) {
	t.Parallel()
	current, _ := history(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range []site{current, unpacked(t, "store-v2.txtar")} {
		whole, want := s.store().text(store.StateName), s.listed()
		lists := func() string {
			_, lists, _ := strings.Cut(s.store().text(store.StateName), `"last":`)
			lists, _, _ = strings.Cut(lists, `,"checksum":`)
			return strings.TrimLeft(lists, "0123456789")
		}
		wantLists := lists()
		for i := range len(whole) {
			text := flipped(whole, 8*i+random.IntN(8))
			s.store().put(store.StateName, text)
			if _, err := s.open().Sessions(t.Context(), 1); !errors.Is(err, store.ErrTooNew) {
				s.equal(s.listed(), want)
				s.equal(lists(), wantLists)
			}
		}
	}
}

func TestStateThatIsBehindCatchesUp(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.write(plain, "a", "1")
	old := s.store().text(store.StateName)
	s.write(plain, "a", "2")
	id := s.write(plain, "a", "3").Session.ID
	s.store().put(store.StateName, old)
	s.equal(s.undo("").Session.ID, id)

	s.ok(errorOf(s.open().Prune(t.Context(), 1, time.Now().Add(time.Hour))))
	s.store().put(store.StateName, old)
	s.equal(s.redo("").Session.ID, id)

	first, second := s.pre(plain, "a").Session.ID, s.pre(plain, "b").Session.ID
	old = s.store().text(store.StateName)
	s.post(first)
	s.store().put(store.StateName, old)
	s.equal(s.post("").Session.ID, second)
}

func TestEachPartOfTheStoreIsRemoved(t *testing.T) {
	t.Parallel()
	start, ids := history(t)
	want, whole := start.listed(), start.store().tree()
	for _, name := range slices.Sorted(maps.Keys(whole)) {
		s := start.copyFor(t)
		s.ok(os.RemoveAll(s.store().path(name)))
		derived := !strings.HasPrefix(name, "sessions") && !strings.HasSuffix(name, ".pack") &&
			name != "objects" && name != store.PackFolder
		if derived {
			s.equal(s.listed(), want)
			s.store().wantTree(whole)
			s.equal(s.redo("").Session.ID, ids[2])
		} else {
			s.mentions(s.listed(), string(Damaged))
		}
		s.mentions(s.write(plain, "b", "x").Session.ID, "-0004")
		s.equal(len(s.pruneAll()), 3)
	}
}

func TestEmptyFoldersAreRemoved(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.write(plain, "a", "1")
	s.pruneAll()
	s.store().sh("find . -type d -empty -delete")
	s.write(plain, "a", "2")
	s.undo("")
	s.equal(s.text("a"), "1")
	s.sound()
}

func TestDamagedSessionIsNamedAndBlocksNothingElse(t *testing.T) {
	t.Parallel()
	for _, harm := range []string{"rm $0", ": >$0", "sed s/files/filer/ $0 >x; mv x $0"} {
		s := newRepo(t, "")
		older, id := s.write(plain, "a", "x").Session.ID, s.write(plain, "b", "x").Session.ID
		s.store().run("sh", "-ec", harm, store.ManifestName(id))
		err := errorOf(s.open().Undo(t.Context(), "", true))
		s.mentions(err, "session "+id+" is damaged")
		s.mentions(err, "name another session")
		s.equal(s.text("a"), "x")
		s.equal(s.listed(), id+" damaged, "+older+" closed")
		s.equal(s.undo(older).Files, "[a]")

		// Until it is pruned itself, git can still read its snapshots.
		s.ok(errorOf(s.open().Prune(t.Context(), 1, time.Now().Add(time.Hour))))
		s.equal(s.store().git("show", store.RefName(id)+":b"), "x")
		s.equal(s.pruneAll(), []string{id})
	}
}

func TestOlderSessionsAreNotRead(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	old := s.write(plain, "a", "1").Session.ID
	s.write(plain, "a", "2")
	s.store().put(store.ManifestName(old), `{"version":99}`) // which fails whatever reads it
	s.write(plain, "a", "3")
	s.undo("")
	s.redo("")
	s.equal(s.text("a"), "3")
}

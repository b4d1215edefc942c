package guard

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/pack"
)

// spareID returns the id under which a rollback keeps what it leaves alone. The
// records must have been restored.
func (s *store) spareID(j *journal) string {
	if j.Spare != "" {
		return j.Spare
	}
	// Formats 1 and 2 name none. Their transactions took at most one new number.
	var before state
	_ = s.load(stateName, &before) // without one, the transaction was the first
	for _, r := range j.Records {
		if named, ok := parseID(strings.TrimSuffix(path.Base(r.Name), ".json")); ok && before.Tag == "" {
			before.Tag = named.Tag
		}
	}
	return before.id(before.Last + 2)
}

// keepLeft stores a session of the moves that a rollback could not take back, and
// returns its id, or "" if there is nothing to keep. If an interrupted rollback
// has stored it already, that one stands: the transaction's own pack may be gone.
func (s *store) keepLeft(j *journal, left *landing) (string, error) {
	id := s.spareID(j)
	if s.load(manifestName(id), &manifest{}) != nil {
		written, err := s.writeKept(id, j, left)
		if !written {
			return "", err
		}
	}
	var now state
	if s.load(stateName, &now) != nil {
		return id, nil //nolint:nilerr // the state is rebuilt from the sessions
	}
	if kept, _ := parseID(id); kept.Tag == now.Tag {
		now.Last = max(now.Last, kept.Last)
	}
	return id, s.Write(stateName, encode(now))
}

// writeKept writes the manifest last, so that one that loads has its snapshots.
func (s *store) writeKept(id string, j *journal, left *landing) (written bool, err error) {
	name := packName(id, 1)
	for _, remnant := range []string{manifestName(id), refName(id), name + ".idx", name + ".pack"} {
		if !s.g.inStore(remnant) {
			continue
		}
		if err := s.Remove(remnant); err != nil {
			return false, err
		}
	}
	if len(left.Moves) == 0 {
		return false, nil
	}
	m := &manifest{
		stored:  stored{Version: formatVersion},
		ID:      id,
		Comment: "left in place by an unfinished " + j.What,
		Time:    time.Now().UTC().Truncate(time.Second),
		Status:  Closed,
		Saved:   true,
		Packs:   []string{name},
		Made:    left.Make,
		Removed: left.Drop,
	}
	var sides []move
	for _, moved := range left.Moves {
		m.Files = append(m.Files, entry{Path: moved.Path, Pre: moved.From, Post: moved.To, Private: moved.Private})
		sides = append(sides, move{To: moved.From}, move{To: moved.To})
	}
	s.g.markSecrets(m.Files)
	err = s.loadTexts(sides, j.Packs)
	if errors.Is(err, pack.ErrIncomplete) || errors.Is(err, pack.ErrDamaged) {
		return false, nil // no file is touched before its snapshot is whole
	} else if err != nil {
		return false, err
	}
	t := &transaction{snapshots: &pack.Pack{}}
	for _, side := range sides {
		t.keep(side.To, side.text)
	}
	err = inOrder(
		func() error { return m.snapshotBoth(t.snapshots) },
		func() error { return s.writePack(name, t.snapshots) },
		func() error { return s.Write(refName(id), m.Post.ID+"\n") },
		func() error { return disk.Sync(s.Dir) },
		func() error { return s.Write(manifestName(id), encode(m)) },
	)
	return err == nil, err
}

// tellLeft returns the end of a sentence on the files that a rollback left alone,
// and on the session that keeps them, if there is one.
func (g *Guard) tellLeft(left []move, kept string) string {
	var names []string
	for _, m := range left {
		names = append(names, Quote(g.shown(string(m.Path))))
	}
	told := ""
	if names != nil {
		told = "; left alone, since something else has changed them: " + strings.Join(names, ", ")
	}
	if kept != "" {
		told += fmt.Sprintf("; session %s keeps the old text: see it with `%s`, or bring it back with `%s`",
			kept, g.Command("show", kept), g.Command("undo", kept))
	}
	return told
}

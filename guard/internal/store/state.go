package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
)

// maxUndone is how many undone sessions a redo finds without being given an id.
const maxUndone = 100

// State is an index of the sessions, so that a command need not read them all. It
// can be rebuilt from them.
type State struct {
	Header
	series
	// Earlier are the series before this one, the newest first. A store of format 1 or
	// 2 began a new one whenever it lost its state.
	Earlier []series `json:"earlier,omitempty"`
	Open    []string `json:"open,omitempty"`
	Undone  []string `json:"undone,omitempty"` // the latest last
}

// A series is the sessions numbered from 1 to Last.
type series struct {
	// Tag starts each session's id, so that an id means nothing in another repository.
	Tag  string `json:"tag"`
	Last int    `json:"last"`
}

func (s series) id(number int) string { return fmt.Sprintf("%s-%04d", s.Tag, number) }

// parseID splits an id such as ab12-0007 into its tag and its number, which it returns as Last.
func parseID(id string) (series, bool) {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	tag, number, _ := strings.Cut(id, "-")
	if !consistsOf(tag, letters+digits, 1, 32) || !consistsOf(number, digits, 4, 9) {
		return series{}, false
	}
	last, err := strconv.Atoi(number)
	return series{tag, last}, err == nil
}

// consistsOf reports whether text has from shortest to longest characters, all of them in alphabet.
func consistsOf(text, alphabet string, shortest, longest int) bool {
	return len(text) >= shortest && len(text) <= longest && strings.Trim(text, alphabet) == ""
}

// ids yields every id that was given out, the newest first.
func (s State) ids() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, series := range slices.Concat([]series{s.series}, s.Earlier) {
			for number := series.Last; number > 0; number-- {
				if !yield(series.id(number)) {
					return
				}
			}
		}
	}
}

// NextID returns the id that the next session will get.
func (s State) NextID() string { return s.id(s.Last + 1) }

// SetStatus gives a session a new status, and keeps the lists of open and undone sessions in step.
func (s *State) SetStatus(m *Manifest, status Status) {
	m.Status = status
	isThis := func(id string) bool { return id == m.ID }
	s.Open = slices.DeleteFunc(s.Open, isThis)
	s.Undone = slices.DeleteFunc(s.Undone, isThis)
	switch status {
	case Opened:
		s.Open = append(s.Open, m.ID)
	case Undone:
		s.Undone = append(s.Undone, m.ID)
		s.trimUndone()
	}
}

func (s *State) trimUndone() {
	excess := max(0, len(s.Undone)-maxUndone)
	s.Undone = s.Undone[excess:]
}

// MarkUsed makes sure, in the saved state, that an id is not given out again.
func (s *Store) MarkUsed(id string) error {
	var saved State
	if s.Load(StateName, &saved) != nil {
		return nil //nolint:nilerr // the state will be rebuilt from the sessions
	}
	if used, _ := parseID(id); used.Tag == saved.Tag {
		saved.Last = max(saved.Last, used.Last)
	}
	return s.Write(StateName, Encode(saved))
}

// IDAfterNext returns the id that follows the next one, going by the saved state. If
// no state is saved, it takes the tag from names, which are files of the store.
func (s *Store) IDAfterNext(names []string) string {
	var saved State
	_ = s.Load(StateName, &saved) // without one, no id has been used yet
	for _, name := range names {
		named, ok := parseID(strings.TrimSuffix(path.Base(name), ".json"))
		if ok && saved.Tag == "" {
			saved.Tag = named.Tag
		}
	}
	return saved.id(saved.Last + 2)
}

// LoadState reads the state. It goes through all the sessions only if the state
// cannot be trusted, or if other parts of the store were lost.
func (s *Store) LoadState() error {
	err := s.Load(StateName, &s.State)
	if errors.Is(err, ErrTooNew) {
		return err
	}
	if err != nil {
		s.State = State{}
	}
	if s.incomplete || s.State.Version < checksumVersion || s.stateIsBehind() {
		return s.rebuildState()
	}
	return nil
}

// stateIsBehind reports whether the sessions have gone on without the state, as
// they have when it comes from an older backup.
func (s *Store) stateIsBehind() bool {
	if s.HasSession(s.State.NextID()) {
		return true
	}
	for _, id := range s.State.Open {
		if !s.HasSession(id) {
			return true
		}
	}
	if s.HasSession(s.State.id(s.State.Last)) {
		return false
	}
	// The last session that it knows of is pruned, and the next few may be too.
	found, err := s.findSeries()
	if err != nil {
		return true
	}
	return slices.ContainsFunc(found, func(other series) bool {
		known := other.Tag == s.State.Tag && other.Last <= s.State.Last
		return !known && !slices.Contains(s.State.Earlier, other)
	})
}

// findSeries returns the series that the store has sessions of, the newest first.
func (s *Store) findSeries() ([]series, error) {
	byTag := map[string]series{}
	for _, folder := range []string{sessionFolder, refFolder} {
		entries, err := s.List(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			found, ok := parseID(strings.TrimSuffix(entry.Name(), ".json"))
			if ok && found.Last > byTag[found.Tag].Last {
				byTag[found.Tag] = found
			}
		}
	}
	ended := map[string]time.Time{}
	for tag, found := range byTag {
		ended[tag] = s.modTime(found.id(found.Last))
		if m, err := s.Session(found.id(found.Last)); err == nil {
			ended[tag] = m.Time
		}
	}
	return slices.SortedFunc(maps.Values(byTag), func(a, b series) int {
		return cmp.Or(ended[b.Tag].Compare(ended[a.Tag]), strings.Compare(a.Tag, b.Tag))
	}), nil
}

// rebuildState derives the state from the sessions. From the state that it
// replaces, it takes only what they cannot tell.
func (s *Store) rebuildState() error {
	old := s.State
	found, err := s.findSeries()
	if err != nil {
		return err
	}
	s.State = State{Header: Header{Version: FormatVersion}}
	if len(found) == 0 {
		s.State.Tag = strings.ToLower(rand.Text()[:4])
		return s.syncParent() // the store may be new; its first session writes the state
	}
	if i := slices.IndexFunc(found, func(f series) bool { return f.Tag == old.Tag }); i >= 0 {
		// The old state's series stays the newest, and the id of a pruned session is not given out again.
		current := series{old.Tag, max(old.Last, found[i].Last)}
		found = slices.Insert(slices.Delete(found, i, i+1), 0, current)
	}
	s.State.series = found[0]
	s.State.Earlier = found[1:]
	if err := s.rebuildLists(old); err != nil {
		return err
	}
	// A command that only reads must work on a full disk, and the next one can rebuild the state again.
	if s.Write(StateName, Encode(s.State)) == nil {
		_ = disk.Sync(s.Dir)
	}
	return nil
}

// rebuildLists finds the sessions that are open and undone. A damaged one stays where old had it.
func (s *Store) rebuildLists(old State) error {
	undoneAt := map[string]time.Time{}
	for m, err := range s.NewestFirst() {
		d, damaged := errors.AsType[*Damage](err)
		switch {
		case damaged && slices.Contains(old.Open, d.ID):
			s.State.Open = append(s.State.Open, d.ID)
		case damaged && slices.Contains(old.Undone, d.ID):
			s.State.Undone = append(s.State.Undone, d.ID)
		case damaged: // it was in neither list
		case err != nil:
			return err
		case m.Status == Opened:
			s.State.Open = append(s.State.Open, m.ID)
		case m.Status == Undone:
			s.State.Undone = append(s.State.Undone, m.ID)
			undoneAt[m.ID] = s.modTime(m.ID)
		}
	}
	slices.Reverse(s.State.Open)
	// The sessions that old lists keep their order. The others follow by the time of their
	// manifest, which an undo writes. On a tie, the newer session counts as undone first.
	slices.SortStableFunc(s.State.Undone, func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(old.Undone, a), rank(old.Undone, b)), undoneAt[a].Compare(undoneAt[b]))
	})
	s.State.trimUndone()
	return nil
}

// rank returns the place of id in a list, or one past the end.
func rank(list []string, id string) int {
	if i := slices.Index(list, id); i >= 0 {
		return i
	}
	return len(list)
}

package guard

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
)

// state spares every command a listing of the sessions, from which it can be rebuilt.
type state struct {
	stored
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

var idPattern = regexp.MustCompile(`^([a-z0-9]{1,32})-([0-9]{4,9})$`)

// parseID returns the series that ends with a session.
func parseID(id string) (series, bool) {
	parts := idPattern.FindStringSubmatch(id)
	if parts == nil {
		return series{}, false
	}
	number, err := strconv.Atoi(parts[2])
	return series{parts[1], number}, err == nil
}

// ids yields every id that was given out, the newest first.
func (s state) ids() iter.Seq[string] {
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

// loadState reads the state. It goes through all the sessions only if the state
// cannot be trusted, or if suspect says that other parts of the store were lost.
func (s *store) loadState(suspect bool) error {
	err := s.load(stateName, &s.state)
	if errors.Is(err, errTooNew) {
		return err
	}
	if err != nil {
		s.state = state{}
	}
	if suspect || s.state.Version < checksumVersion || s.stateIsBehind() {
		return s.rebuildState()
	}
	return nil
}

// stateIsBehind reports whether the sessions have gone on without the state, as
// they have when it comes from an older backup.
func (s *store) stateIsBehind() bool {
	if s.has(s.state.id(s.state.Last + 1)) {
		return true
	}
	for _, id := range s.state.Open {
		if !s.has(id) {
			return true
		}
	}
	if s.has(s.state.id(s.state.Last)) {
		return false
	}
	// The last session that it knows of is pruned, and the next few may be too.
	found, err := s.findSeries()
	return err != nil || slices.ContainsFunc(found, func(other series) bool {
		known := other.Tag == s.state.Tag && other.Last <= s.state.Last
		return !known && !slices.Contains(s.state.Earlier, other)
	})
}

// findSeries returns the series that the store has sessions of, the newest first.
func (s *store) findSeries() ([]series, error) {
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
		ended[tag] = s.written(found.id(found.Last))
		if m, err := s.session(found.id(found.Last)); err == nil {
			ended[tag] = m.Time
		}
	}
	return slices.SortedFunc(maps.Values(byTag), func(a, b series) int {
		return cmp.Or(ended[b.Tag].Compare(ended[a.Tag]), strings.Compare(a.Tag, b.Tag))
	}), nil
}

// rebuildState derives the state from the sessions. From the state that it
// replaces, it takes only what they cannot tell.
func (s *store) rebuildState() error {
	old := s.state
	found, err := s.findSeries()
	if err != nil {
		return err
	}
	s.state = state{stored: stored{formatVersion}}
	if len(found) == 0 {
		s.state.Tag = strings.ToLower(rand.Text()[:4])
		return syncParent(s.g.repo.Dir) // the store may be new; its first session writes the state
	}
	if i := slices.IndexFunc(found, func(f series) bool { return f.Tag == old.Tag }); i >= 0 {
		// It stays the newest, and the id of a pruned session is not given out again.
		current := series{old.Tag, max(old.Last, found[i].Last)}
		found = slices.Insert(slices.Delete(found, i, i+1), 0, current)
	}
	s.state.series = found[0]
	s.state.Earlier = found[1:]
	if err := s.rebuildLists(old); err != nil {
		return err
	}
	// A command that only reads must work on a full disk, and the next one can rebuild the state again.
	if s.Write(stateName, encode(s.state)) == nil {
		_ = disk.Sync(s.Dir)
	}
	return nil
}

// rebuildLists finds the sessions that are open and undone. A damaged one stays where old had it.
func (s *store) rebuildLists(old state) error {
	undoneAt := map[string]time.Time{}
	for m, err := range s.newestFirst() {
		d, damaged := errors.AsType[*damage](err)
		switch {
		case damaged && slices.Contains(old.Open, d.id):
			s.state.Open = append(s.state.Open, d.id)
		case damaged && slices.Contains(old.Undone, d.id):
			s.state.Undone = append(s.state.Undone, d.id)
		case damaged:
		case err != nil:
			return err
		case m.Status == Opened:
			s.state.Open = append(s.state.Open, m.ID)
		case m.Status == Undone:
			s.state.Undone = append(s.state.Undone, m.ID)
			undoneAt[m.ID] = s.written(m.ID)
		}
	}
	slices.Reverse(s.state.Open)
	// An undo writes the manifest, so its time gives the order where old does not.
	// Within one tick of the clock, the newer session is taken to be undone first.
	slices.SortStableFunc(s.state.Undone, func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(old.Undone, a), rank(old.Undone, b)), undoneAt[a].Compare(undoneAt[b]))
	})
	s.state.Undone = s.state.Undone[max(0, len(s.state.Undone)-maxUndone):]
	return nil
}

// rank returns the place of id in a list, or one past the end.
func rank(list []string, id string) int {
	if i := slices.Index(list, id); i >= 0 {
		return i
	}
	return len(list)
}

package store

import (
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/refusal"
)

// NoSession returns the refusal of an id that names no session. The id "" is for a store without any.
func NoSession(id string) error {
	if id == "" {
		none := refusal.New(refusal.Missing, "",
			"there is no session here yet; start one with inlay apply or inlay guard pre, or check the root")
		return refusal.WithRemedy(none, refusal.NameRoot)
	}
	return refusal.New(refusal.Missing, "", "there is no session %q here; inlay guard sessions lists them", id)
}

// NewSession returns a manifest with the next id. A transaction stores it.
func (s *Store) NewSession(comment string) *Manifest {
	m := NewManifest(s.State.NextID(), comment)
	s.State.Last++
	return m
}

// HasSession reports whether a session is in the store, whole or damaged.
func (s *Store) HasSession(id string) bool {
	return s.Has(ManifestName(id)) || s.Has(RefName(id))
}

// Session reads a session, and repairs what is derived from it. The error is a
// refusal if there is no such session, and a [*Damage] if it cannot be trusted.
func (s *Store) Session(id string) (*Manifest, error) {
	if _, ok := parseID(id); !ok {
		return nil, NoSession(id)
	}
	m := &Manifest{}
	err := s.Load(ManifestName(id), m)
	// Prune removes the ref first, so a ref without a manifest is damage.
	if errors.Is(err, fs.ErrNotExist) && !s.Has(RefName(id)) {
		return nil, NoSession(id)
	}
	if errors.Is(err, ErrTooNew) {
		return nil, err
	}
	if err == nil {
		err = s.verify(id, m)
	}
	if err != nil {
		return nil, &Damage{ID: id, Time: s.modTime(id), Cause: err, at: s.Location}
	}
	m.Version = FormatVersion // if it is saved again, then in the current format
	return m, nil
}

// SessionOfRun returns the latest session that carried out a run.
func (s *Store) SessionOfRun(run string) (*Manifest, error) {
	id, err := s.Root.ReadFile(RunName(run))
	if err != nil {
		return nil, err
	}
	return s.Session(string(id))
}

// NewestFirst yields the sessions, and reads only as many as are asked for.
func (s *Store) NewestFirst() iter.Seq2[*Manifest, error] {
	return func(yield func(*Manifest, error) bool) {
		for id := range s.State.ids() {
			m, err := s.Session(id)
			if errors.Is(err, refusal.Missing) { // it was pruned
				continue
			}
			if !yield(m, err) {
				return
			}
		}
	}
}

// Find returns the session named by id. For the id "" it returns the newest one
// that matches, or else the error none.
func (s *Store) Find(id string, matches func(*Manifest) bool, none error) (*Manifest, error) {
	if id != "" {
		return s.Session(id)
	}
	for m, err := range s.NewestFirst() {
		if err != nil || matches(m) {
			return m, err
		}
	}
	return nil, none
}

// Newest returns the session named by id, or else the newest that is not Saved.
func (s *Store) Newest(id string) (*Manifest, error) {
	return s.Find(id, func(m *Manifest) bool { return !m.Saved }, NoSession(""))
}

// Current returns the session named by id, or else the open one, or else the newest.
func (s *Store) Current(id string) (*Manifest, error) {
	stateIsBehind := slices.ContainsFunc(s.State.Open, s.isClosed)
	if stateIsBehind {
		if err := s.rebuildState(); err != nil {
			return nil, err
		}
	}
	open := s.State.Open
	if id != "" || len(open) == 0 {
		return s.Newest(id)
	}
	if len(open) > 1 {
		ambiguous := refusal.New(refusal.Conflict, "", "%d sessions are open (%s)", len(open), strings.Join(open, ", "))
		return nil, refusal.WithRemedy(ambiguous, refusal.NameSession)
	}
	return s.Newest(open[0])
}

func (s *Store) isClosed(id string) bool {
	m, err := s.Session(id)
	return err == nil && m.Status != Opened
}

// Prune removes the closed sessions that are beyond the newest keep of them and
// were made before cutoff, and returns their ids.
func (s *Store) Prune(keep int, cutoff time.Time) ([]string, error) {
	pruned := []string{}
	closed := 0
	for m, err := range s.NewestFirst() {
		if d, ok := errors.AsType[*Damage](err); ok {
			m = &Manifest{ID: d.ID, Time: d.Time}
			if slices.Contains(s.State.Open, d.ID) {
				m.Status = Opened
			}
		} else if err != nil {
			return pruned, err
		}
		if m.Status == Opened {
			continue
		}
		closed++
		if closed <= keep || !m.Time.Before(cutoff) {
			continue
		}
		if err := s.removeSession(m); err != nil {
			return pruned, err
		}
		pruned = append(pruned, m.ID)
	}
	return pruned, s.removeUnusedPacks()
}

// removeSession removes all of a session but its packs.
func (s *Store) removeSession(m *Manifest) error {
	if latest, _ := s.Root.ReadFile(RunName(m.Run)); string(latest) == m.ID {
		if err := s.Remove(RunName(m.Run)); err != nil {
			return err
		}
	}
	if err := s.Remove(RefName(m.ID)); err != nil {
		return err
	}
	return s.Remove(ManifestName(m.ID))
}

// removeUnusedPacks removes the packs of sessions that are gone. It syncs first,
// so that a loss of power cannot bring back a session without its packs.
func (s *Store) removeUnusedPacks() error {
	if err := disk.Sync(s.Dir); err != nil {
		return err
	}
	files, err := s.List(PackFolder)
	if err != nil {
		return err
	}
	for _, f := range files {
		name := strings.TrimPrefix(f.Name(), "pack-") // such as ab12-0007-1.idx
		endOfID := strings.LastIndexByte(name, '-')
		if endOfID <= 0 || s.HasSession(name[:endOfID]) {
			continue
		}
		if err := s.Remove(PackFolder + "/" + f.Name()); err != nil {
			return err
		}
	}
	return nil
}

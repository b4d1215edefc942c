package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/inlay/inlay/guard/internal/pack"
)

// A Damage is the error of a session that is in the store, but cannot be trusted.
type Damage struct {
	ID string
	// Time is when the session was last written.
	Time  time.Time
	Cause error

	at Location
}

func (d *Damage) Error() string {
	return fmt.Sprintf("session %s is damaged (%v); "+
		"restore it from a backup, name another session, or give it up by removing %s and %s",
		d.ID, d.Cause, d.at.Path(ManifestName(d.ID)), d.at.Path(RefName(d.ID)))
}

// modTime returns when a session was last written, as its files tell.
func (s *Store) modTime(id string) time.Time {
	for _, name := range []string{ManifestName(id), RefName(id)} {
		if info, err := s.Root.Lstat(name); err == nil {
			return info.ModTime().UTC()
		}
	}
	return time.Time{}
}

// verify returns an error if m, which was read as the session id, does not fit the
// rest of the store. Under the lock, it also repairs the files that are derived
// from m: the indexes of its packs, its ref and its run file.
func (s *Store) verify(id string, m *Manifest) error {
	if m.ID != id {
		return fmt.Errorf("its manifest is that of %q", m.ID)
	}
	for _, name := range m.Packs {
		if err := s.repairIndex(name); err != nil {
			return err
		}
	}
	if m.Version < checksumVersion {
		if err := s.checkSnapshots(m); err != nil {
			return err
		}
	}
	if s.lock == nil {
		return nil
	}
	// The session can be used without these two, so a failure to write them stops nothing.
	tip := m.Tip() + "\n"
	if ref, _ := s.Root.ReadFile(RefName(id)); string(ref) != tip {
		_ = s.Write(RefName(id), tip)
	}
	if m.Run != "" && !s.Has(RunName(m.Run)) {
		_ = s.Write(RunName(m.Run), id)
	}
	return nil
}

// repairIndex returns an error if a pack is missing, and writes its index if that is.
func (s *Store) repairIndex(name string) error {
	if _, err := s.Root.Lstat(name + ".pack"); err != nil {
		return err
	}
	if s.lock == nil || pack.Indexed(s.Root, name) {
		return nil
	}
	index, err := pack.Reindex(s.Root, name)
	if err != nil {
		return fmt.Errorf("%s.pack cannot be indexed: %w", name, err)
	}
	return s.Write(name+".idx", index)
}

// checkSnapshots finds damage in a manifest that has no checksum: it must list
// just the files that its snapshots hold.
func (s *Store) checkSnapshots(m *Manifest) error {
	if !slices.Contains([]Status{Opened, Closed, Undone}, m.Status) {
		return fmt.Errorf("its status is %q", m.Status)
	}
	objects, err := s.OpenPacks(m.Packs)
	if err != nil {
		return err
	}
	defer objects.Close()
	if err := m.checkSnapshot(objects, Pre, m.Pre.ID); err != nil {
		return err
	}
	if m.Status == Opened {
		return nil
	}
	return m.checkSnapshot(objects, Post, m.Tip())
}

func (m *Manifest) checkSnapshot(objects *pack.Reader, side Side, commit string) error {
	held, err := objects.Files(commit)
	if err != nil {
		return err
	}
	listed := map[string]pack.File{}
	for _, f := range m.packFiles(side) {
		// Only the type counts: some file systems do not give a new file the execute bit asked for.
		f.Mode = f.Mode.Type()
		listed[f.Path] = f
	}
	if !maps.Equal(listed, held) {
		return errors.New("its manifest lists other files than its snapshot holds")
	}
	return nil
}

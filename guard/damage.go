package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/inlay/inlay/guard/internal/pack"
)

// A damage is the error of a session that is in the store, but cannot be trusted.
type damage struct {
	id     string
	time   time.Time
	cause  error
	advice string
}

func (s *store) damaged(id string, cause error) *damage {
	advice := fmt.Sprintf("restore it from a backup, name another session, or give it up by removing %s and %s",
		s.g.storePath(manifestName(id)), s.g.storePath(refName(id)))
	return &damage{id, s.written(id), cause, advice}
}

func (d *damage) Error() string {
	return fmt.Sprintf("session %s is damaged (%v); %s", d.id, d.cause, d.advice)
}

func (d *damage) describe() *Session {
	return &Session{ID: d.id, Comment: d.cause.Error(), Status: Damaged, Time: d.time, Paths: []string{}}
}

// written returns when a session was last written, as its files tell.
func (s *store) written(id string) time.Time {
	for _, name := range []string{manifestName(id), refName(id)} {
		if info, err := s.Root.Lstat(name); err == nil {
			return info.ModTime().UTC()
		}
	}
	return time.Time{}
}

// examine returns an error if m, which was read as the session id, does not fit the
// rest of the store. Under the lock, it writes again what is lost of the files
// that follow from m: the indexes of its packs, its ref and its run.
func (s *store) examine(id string, m *manifest) error {
	if m.ID != id {
		return fmt.Errorf("its manifest is that of %q", m.ID)
	}
	for _, name := range m.Packs {
		if err := s.mendIndex(name); err != nil {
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
	tip := cmp.Or(m.Post.ID, m.Pre.ID) + "\n"
	if ref, _ := s.Root.ReadFile(refName(id)); string(ref) != tip {
		_ = s.Write(refName(id), tip)
	}
	if m.Run != "" && !s.g.inStore(runName(m.Run)) {
		_ = s.Write(runName(m.Run), id)
	}
	return nil
}

func (s *store) mendIndex(name string) error {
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

// checkSnapshots stands in for a checksum: m must list just the files that its snapshots hold.
func (s *store) checkSnapshots(m *manifest) error {
	if !slices.Contains([]Status{Opened, Closed, Undone}, m.Status) {
		return fmt.Errorf("its status is %q", m.Status)
	}
	objects, err := pack.Open(s.Root, m.Packs)
	if err != nil {
		return err
	}
	defer objects.Close()
	if err := m.checkSnapshot(objects, pre, m.Pre.ID); err != nil || m.Status == Opened {
		return err
	}
	return m.checkSnapshot(objects, post, cmp.Or(m.Post.ID, m.Pre.ID)) // without a POST, nothing changed
}

func (m *manifest) checkSnapshot(objects *pack.Reader, side func(entry) version, commit string) error {
	held, err := objects.Files(commit)
	if err != nil {
		return err
	}
	// Of a mode only the type counts: some file systems do not give a new file the execute bit asked for.
	listed := map[string]pack.File{}
	for _, e := range m.Files {
		if v := side(e); v.exists() {
			listed[string(e.Path)] = pack.File{Path: string(e.Path), Mode: fs.FileMode(v.Mode).Type(), Blob: v.Blob}
		}
	}
	if !maps.Equal(listed, held) {
		return errors.New("its manifest lists other files than its snapshot holds")
	}
	return nil
}

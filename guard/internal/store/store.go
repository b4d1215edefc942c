// Package store keeps the sessions in .git/.guarded-edit, a bare repository of the
// guard's own. docs/store.md describes the format.
//
// A session is a [Manifest] and the packs that hold its files' bytes. All else is
// derived from those, and is rebuilt when it is lost: the [State], the refs, the
// pack indexes and the run files. A session that cannot be trusted is reported as
// a [Damage], and never used in part. Nothing is written without the lock.
//
// The store knows nothing of the work tree. Package txn changes the two together.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/pack"
)

// Name is the store's folder in the git folder.
const Name = ".guarded-edit"

// The names of the store's files and folders.
const (
	StateName = "state.json"
	// ScratchName is the folder for git's temporary files. It exists only while git is at work.
	ScratchName = "scratch"
	PackFolder  = "objects/pack"

	refFolder     = "refs/sessions"
	sessionFolder = "sessions"
	runFolder     = "runs"
)

// ManifestName returns the name of a session's manifest.
func ManifestName(id string) string { return sessionFolder + "/" + id + ".json" }

// RefName returns the name of the ref to a session's latest snapshot.
func RefName(id string) string { return refFolder + "/" + id }

// RunName returns the name of the file that has the id of a run's latest session.
func RunName(run string) string { return runFolder + "/" + run }

// PackName returns the name, without an extension, of a session's nth pack.
func PackName(id string, n int) string { return fmt.Sprintf("%s/pack-%s-%d", PackFolder, id, n) }

// A Location is where a repository's store is, or would be.
type Location struct{ GitDir string }

// Path returns the absolute path of a file in the store. The name "" is the store itself.
func (l Location) Path(name string) string { return filepath.Join(l.GitDir, Name, name) }

// Has reports whether a file is in the store.
func (l Location) Has(name string) bool {
	_, err := os.Lstat(l.Path(name))
	return err == nil
}

// A Store is an open store. A writer calls Lock, Init and LoadState, in that order.
type Store struct {
	Location
	*disk.Dir
	// State is valid after LoadState. A change to it is saved by the next transaction.
	State State

	lock *flock.Flock
	// incomplete says that Init found parts missing, so the state may be outdated too.
	incomplete bool
}

// Open opens a store that exists, without taking the lock. Only tests give a fault.
func Open(at Location, fault disk.Fault) (*Store, error) {
	dir, err := disk.Open(at.Path(""))
	if err != nil {
		return nil, err
	}
	dir.Fault = fault
	return &Store{Location: at, Dir: dir}, nil
}

// Create is [Open], but first makes the store's folder if there is none.
func Create(at Location, fault disk.Fault) (*Store, error) {
	if err := os.Mkdir(at.Path(""), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("the guard cannot make its folder: %w", err)
	}
	return Open(at, fault)
}

// Lock takes the lock, which lasts until Close. If it has to wait, it calls onWait first.
func (s *Store) Lock(ctx context.Context, onWait func()) error {
	s.lock = flock.New(s.Path("lock"))
	locked, err := s.lock.TryLock()
	if err != nil {
		return fmt.Errorf("the lock cannot be taken: %w", err)
	}
	if locked {
		return nil
	}
	onWait()
	_, err = s.lock.TryLockContext(ctx, 2*time.Millisecond)
	return err
}

// Close releases the store and its lock.
func (s *Store) Close() {
	s.Abandon()
	_ = s.Root.Close()
	if s.lock != nil {
		_ = s.lock.Close()
	}
}

// gitConfig stops a `git gc` in the store from merging or indexing the sessions'
// packs and refs, which Prune removes one by one.
const gitConfig = "[core]\n\trepositoryformatversion = 1\n\tbare = true\n" +
	"[extensions]\n\tpreciousObjects = true\n" +
	"[gc]\n\tpackRefs = false\n\twriteCommitGraph = false\n"

// skeleton is what makes the store a bare repository. An entry without a text is a folder.
var skeleton = []struct{ name, text string }{
	{name: "objects"},
	{name: PackFolder},
	{name: "refs"},
	{name: refFolder},
	{name: sessionFolder},
	{name: runFolder},
	{name: "config", text: gitConfig},
	{name: "HEAD", text: "ref: refs/heads/unused\n"},
}

// Init makes whatever is missing of an empty store. An old store may need it too,
// since many tools that copy or clean a tree drop empty folders.
func (s *Store) Init() error {
	for _, part := range skeleton {
		info, err := s.Root.Lstat(part.name)
		if err == nil && (info.IsDir() || info.Size() > 0) {
			continue
		}
		s.incomplete = true
		if part.text == "" {
			err = s.Mkdir(part.name, 0o700)
		} else {
			err = s.Write(part.name, part.text)
		}
		if err != nil {
			return fmt.Errorf("the guard cannot complete its folder %s: %w", s.Path(""), err)
		}
	}
	return nil
}

// syncParent makes the store's own entry in the git folder durable.
func (s *Store) syncParent() error {
	parent, err := disk.Open(s.GitDir)
	if err != nil {
		return err
	}
	defer func() { _ = parent.Root.Close() }()
	parent.Touch(Name)
	return disk.Sync(parent)
}

// WritePack writes a pack and its index.
func (s *Store) WritePack(name string, p *pack.Pack) error {
	s.Touch(name)
	return s.Fill(name+".pack", os.O_TRUNC, 0o600, func(f *os.File) error {
		index, err := p.Encode(&disk.Stream{File: f})
		if err != nil {
			return err
		}
		return s.Fill(name+".idx", os.O_TRUNC, 0o600, func(f *os.File) error { return pack.EncodeIndex(f, index) })
	})
}

// OpenPacks returns a reader of the objects in some packs.
func (s *Store) OpenPacks(names []string) (*pack.Reader, error) { return pack.Open(s.Root, names) }

package guard

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

const (
	storeName   = ".guarded-edit"
	stateName   = "state.json"
	journalName = "journal"
	scratchName = "scratch"
	packFolder  = "objects/pack"
)

func manifestName(id string) string { return "sessions/" + id + ".json" }
func refName(id string) string      { return "refs/sessions/" + id }
func runName(run string) string     { return "runs/" + run }

// A store is the guard's own folder.
type store struct {
	*disk.Dir
	g     *Guard
	lock  *flock.Flock
	state state
	// recovered says that taking the lock rolled an interrupted run back.
	recovered bool
}

// state spares every command a listing of the sessions.
type state struct {
	stored
	// Tag starts each session's id, so that an id means nothing in another repository.
	Tag    string   `json:"tag"`
	Last   int      `json:"last"`
	Open   []string `json:"open,omitempty"`
	Undone []string `json:"undone,omitempty"` // the latest last
}

func (s state) id(number int) string { return fmt.Sprintf("%s-%04d", s.Tag, number) }

func (g *Guard) storePath(name string) string { return filepath.Join(g.repo.Dir, storeName, name) }

func (g *Guard) inStore(name string) bool {
	_, err := os.Lstat(g.storePath(name))
	return err == nil
}

// openStore opens the store for reading, without the lock.
func (g *Guard) openStore() (*store, error) {
	dir, err := disk.Open(g.storePath(""))
	dir.Fault = g.fault
	return &store{Dir: dir, g: g}, err
}

// lock waits for its turn, makes what is missing of the store and the
// repository, and rolls back an interrupted run.
func (g *Guard) lock(ctx context.Context) (_ *store, err error) {
	if !g.found {
		if err := g.claimRoot(); err != nil {
			return nil, err
		}
	}
	if err := os.Mkdir(g.storePath(""), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("the guard cannot make its folder: %w", err)
	}
	s, err := g.openStore()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	s.lock = flock.New(g.storePath("lock"))
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("the lock cannot be taken: %w", err)
	} else if !locked {
		g.announce("waiting for another inlay in this repository to finish; Ctrl-C cancels")
		if _, err := s.lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
			return nil, err
		}
	}
	g.paths = pathCache{}
	if err := git.Settle(ctx, g.storePath(scratchName)); err != nil {
		return nil, err
	}
	if !g.repo.Made() {
		if err := s.withGit((*git.Work).Init); err != nil {
			return nil, err
		}
	}
	if err := s.recover(); err != nil {
		return nil, err
	}
	if err = s.load(stateName, &s.state); errors.Is(err, fs.ErrNotExist) {
		err = s.furnish()
	}
	return s, err
}

// claimRoot starts a repository in the root. `git init` finishes it under the lock.
func (g *Guard) claimRoot() error {
	if err := g.mayClaimRoot(); err != nil {
		return err
	}
	if err := git.Installed(); err != nil {
		return err
	}
	if err := g.tree.Mkdir(".git", 0o777); err != nil {
		return err
	}
	g.found = true
	return nil
}

func (g *Guard) mayClaimRoot() error {
	home, _ := os.UserHomeDir()
	if real, _ := realPath(home); home != "" && real == g.root || filepath.Dir(g.root) == g.root {
		return refuse(UnsafePath, "", "there is no repository, and none is made in %s; work in a project's folder, or name one with -C", g.root)
	}
	return nil
}

// furnish makes the store a bare repository. The first session's state marks that as done.
func (s *store) furnish() error {
	s.state = state{stored: stored{formatVersion}, Tag: strings.ToLower(rand.Text()[:4])}
	for _, folder := range []string{"objects", packFolder, "refs", "refs/sessions", "sessions", "runs"} {
		if err := s.Mkdir(folder, 0o700); err != nil {
			return err
		}
	}
	// A `git gc` here must not merge or index the sessions' packs and refs, which Prune removes one by one.
	return errors.Join(
		s.Write("config", "[core]\n\trepositoryformatversion = 1\n\tbare = true\n[extensions]\n\tpreciousObjects = true\n"+
			"[gc]\n\tpackRefs = false\n\twriteCommitGraph = false\n"),
		s.Write("HEAD", "ref: refs/heads/unused\n"),
		syncParent(s.g.repo.Dir))
}

func syncParent(gitDir string) error {
	parent, err := disk.Open(gitDir)
	if err != nil {
		return err
	}
	defer func() { _ = parent.Root.Close() }()
	parent.Touch(storeName)
	return disk.Sync(parent)
}

func (s *store) close() {
	s.Abandon()
	s.g.tree.Abandon()
	_ = s.Root.Close()
	if s.lock != nil {
		_ = s.lock.Close()
	}
}

func (s *store) withGit(do func(*git.Work) error) error {
	work, err := s.g.repo.Begin(s.g.storePath(scratchName))
	if err != nil {
		return err
	}
	defer work.End()
	return do(work)
}

type document interface{ format() int }

func (s stored) format() int { return s.Version }

func (s *store) load(name string, into document) error {
	data, err := s.Root.ReadFile(name)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	if newer := s.tooNew(name, into); newer != nil {
		return newer
	}
	if err != nil {
		return fmt.Errorf("%s is damaged (%w); restore it from a backup, or move it away", s.g.storePath(name), err)
	}
	return nil
}

func (s *store) tooNew(name string, d document) error {
	if d.format() > formatVersion {
		return fmt.Errorf("%s is in format %d, and this inlay reads up to %d; upgrade inlay", s.g.storePath(name), d.format(), formatVersion)
	}
	return nil
}

func encode(d document) string {
	data, _ := json.Marshal(d) // plain data always marshals
	return string(data) + "\n"
}

func packName(id string, number int) string {
	return fmt.Sprintf("%s/pack-%s-%d", packFolder, id, number)
}

func (s *store) writePack(name string, p *pack.Pack) error {
	s.Touch(name)
	return s.Fill(name+".pack", os.O_TRUNC, 0o600, func(f *os.File) error {
		index, err := p.Encode(&disk.Stream{File: f})
		if err != nil {
			return err
		}
		return s.Fill(name+".idx", os.O_TRUNC, 0o600, func(f *os.File) error { return pack.EncodeIndex(f, index) })
	})
}

// Recover rolls back a run that was interrupted, if there is one. Every method
// that takes the lock does so too.
func (g *Guard) Recover(ctx context.Context) error {
	if !g.Interrupted() {
		return nil
	}
	s, err := g.lock(ctx)
	if err == nil {
		s.close()
	}
	return err
}

// Interrupted reports whether a run is writing, or died while it was.
func (g *Guard) Interrupted() bool {
	return g.found && (g.inStore(journalName) || g.inStore(scratchName) || !g.repo.Made())
}

package guard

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
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

const (
	storeName   = ".guarded-edit"
	stateName   = "state.json"
	journalName = "journal"
	scratchName = "scratch"

	packFolder    = "objects/pack"
	refFolder     = "refs/sessions"
	sessionFolder = "sessions"
)

func manifestName(id string) string { return sessionFolder + "/" + id + ".json" }
func refName(id string) string      { return refFolder + "/" + id }
func runName(run string) string     { return "runs/" + run }

// A store is the guard's own folder.
type store struct {
	*disk.Dir
	g     *Guard
	lock  *flock.Flock
	state state
	// recovered says that taking the lock rolled an interrupted run back.
	recovered bool
	news      news
}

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
		s.news = news{{Message: "there was no git repository, so one was made in " + g.repo.Top}}
	}
	lacked, err := s.furnish()
	if err != nil {
		return nil, fmt.Errorf("the guard cannot complete its folder %s: %w", g.storePath(""), err)
	}
	if err := s.recover(); err != nil {
		return nil, err
	}
	return s, s.loadState(lacked)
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
		return refuse(UnsafePath, "",
			"there is no repository, and none is made in %s; work in a project's folder, or name one with -C", g.root)
	}
	return nil
}

// skeleton is what makes the store a bare repository. An entry without a text is a folder.
var skeleton = []struct{ name, text string }{
	{name: "objects"},
	{name: packFolder},
	{name: "refs"},
	{name: refFolder},
	{name: sessionFolder},
	{name: "runs"},
	// A `git gc` here must not merge or index the sessions' packs and refs, which Prune removes one by one.
	{"config", "[core]\n\trepositoryformatversion = 1\n\tbare = true\n[extensions]\n\tpreciousObjects = true\n" +
		"[gc]\n\tpackRefs = false\n\twriteCommitGraph = false\n"},
	{"HEAD", "ref: refs/heads/unused\n"},
}

// furnish makes what the store lacks of its skeleton, and reports whether it
// lacked anything. Many a tool that copies or cleans a tree drops empty folders.
func (s *store) furnish() (lacked bool, err error) {
	for _, part := range skeleton {
		info, err := s.Root.Lstat(part.name)
		if err == nil && (info.IsDir() || info.Size() > 0) {
			continue
		}
		lacked = true
		if part.text == "" {
			err = s.Mkdir(part.name, 0o700)
		} else {
			err = s.Write(part.name, part.text)
		}
		if err != nil {
			return true, err
		}
	}
	return lacked, nil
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

// news is what taking the lock did that a person should know. It is told once:
// in the outcome of a new session, or else when the lock is released.
type news []Notice

func (n *news) take() []Notice {
	if n == nil {
		return nil
	}
	notices := *n
	*n = nil
	return notices
}

func (s *store) close() {
	for _, notice := range s.news.take() {
		s.g.announce("%s", notice.Message)
	}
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
	if !g.found {
		return false
	}
	return g.inStore(journalName) || g.inStore(landedName) || g.inStore(scratchName) || !g.repo.Made()
}

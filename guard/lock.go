package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// A lockedStore is the store while this Guard holds its lock.
type lockedStore struct {
	*store.Store
	engine *txn.Engine
	// recovered says that taking the lock rolled an interrupted run back.
	recovered bool
	// notices say what else taking the lock did. They go in the outcome of a new
	// session, or else are announced when the lock is released.
	notices []Notice
}

// takeNotices returns the notices, so that they are not announced.
func (s *lockedStore) takeNotices() []Notice {
	notices := s.notices
	s.notices = nil
	return notices
}

// lock waits for its turn, makes what is missing of the store and the
// repository, and rolls back an interrupted run. The caller must unlock.
func (g *Guard) lock(ctx context.Context) (*lockedStore, error) {
	if !g.hasRepo {
		if err := g.makeGitFolder(); err != nil {
			return nil, err
		}
	}
	opened, err := store.Create(g.store, g.fault)
	if err != nil {
		return nil, err
	}
	s := &lockedStore{Store: opened}
	s.engine = &txn.Engine{
		Tree:        g.tree,
		Store:       opened,
		MarkSecrets: g.markSecrets,
		OnRollback:  g.announceRollback,
		OnStageKept: g.announceStageKept,
	}
	err = s.Lock(ctx, func() { g.announce("waiting for another inlay in this repository to finish; Ctrl-C cancels") })
	if err == nil {
		err = g.prepareStore(ctx, s)
	}
	if err != nil {
		g.unlock(s)
		return nil, err
	}
	return s, nil
}

// prepareStore makes a store that has just been locked ready for use.
func (g *Guard) prepareStore(ctx context.Context, s *lockedStore) error {
	g.rules.Reset() // the lock's last holder may have changed the tree
	if err := git.Settle(ctx, s.Path(store.ScratchName)); err != nil {
		return err
	}
	if !g.tree.Repo.Made() {
		if err := s.engine.WithGit((*git.Work).Init); err != nil {
			return err
		}
		s.notices = []Notice{{Message: "there was no git repository, so one was made in " + g.tree.Repo.Top}}
	}
	if err := s.Init(); err != nil {
		return err
	}
	start := time.Now()
	rolledBack, err := s.engine.Recover()
	if rolledBack {
		s.recovered = true
		g.recovery = period{start: start, end: time.Now()}
	}
	if err != nil {
		return err
	}
	return s.LoadState()
}

func (g *Guard) unlock(s *lockedStore) {
	for _, notice := range s.takeNotices() {
		g.announce("%s", notice.Message)
	}
	g.tree.Dir.Abandon()
	s.Close()
}

func (g *Guard) hasStore() bool { return g.hasRepo && g.store.Has("") }

// lockForSession is lock for a call that needs a session, and so makes no store.
func (g *Guard) lockForSession(ctx context.Context, id string) (*lockedStore, error) {
	if !g.hasStore() {
		return nil, store.NoSession(id)
	}
	return g.lock(ctx)
}

// makeGitFolder makes an empty .git in the root, to hold the lock. `git init` follows under the lock.
func (g *Guard) makeGitFolder() error {
	if err := g.checkNewRepository(); err != nil {
		return err
	}
	if err := git.Installed(); err != nil {
		return err
	}
	if err := g.tree.Dir.Mkdir(".git", 0o777); err != nil {
		return err
	}
	g.hasRepo = true
	return nil
}

// checkNewRepository refuses to make a repository of the home folder, or of a whole file system.
func (g *Guard) checkNewRepository() error {
	root := g.tree.Root
	home, _ := os.UserHomeDir()
	realHome, _ := worktree.RealPath(home)
	isHome := home != "" && realHome == root
	if !isHome && filepath.Dir(root) != root {
		return nil
	}
	refused := refusal.New(UnsafePath, "",
		"there is no repository, and none is made in %s; work in a project's folder", root)
	return refusal.WithRemedy(refused, NameRoot)
}

// Recover rolls back a run that was interrupted, if there is one. Every method
// that takes the lock does so too.
func (g *Guard) Recover(ctx context.Context) error {
	if !g.Interrupted() {
		return nil
	}
	s, err := g.lock(ctx)
	if err != nil {
		return err
	}
	g.unlock(s)
	return nil
}

// Interrupted reports whether a run is writing, or died while it was.
func (g *Guard) Interrupted() bool {
	if !g.hasRepo {
		return false
	}
	return txn.Unfinished(g.store) || !g.tree.Repo.Made()
}

// announceRollback tells of a rollback, unless the error of the failed call says all there is to say.
func (g *Guard) announceRollback(r txn.Rollback) {
	details := ""
	if r.BranchMoved {
		details += "; the branch has moved since, and was left alone"
	}
	if len(r.LeftAlone) > 0 {
		var names []string
		for _, p := range r.LeftAlone {
			names = append(names, Quote(g.tree.FromRoot(p)))
		}
		details += "; left alone, since something else has changed them: " + strings.Join(names, ", ")
	}
	if r.Rescue != "" {
		details += fmt.Sprintf("; session %s keeps the old text: see it with `%s`, or bring it back with `%s`",
			r.Rescue, g.Command("show", r.Rescue), g.Command("undo", r.Rescue))
	}
	if r.Interrupted {
		g.announce("rolled back an interrupted %s%s", r.What, details)
	} else if details != "" {
		g.announce("rolled back the %s%s", r.What, details)
	}
}

func (g *Guard) announceStageKept(stage string) {
	g.announce("something was saved in a folder as inlay removed it; it is now below %s", Quote(g.tree.FromRoot(stage)))
}

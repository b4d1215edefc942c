package guard

import (
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// A restorePlan is the operation of an undo or redo.
type restorePlan struct {
	*operation
	// merges and overwrites say whether some file's later changes are kept, and discarded.
	merges, overwrites bool
	// saved is the session that keeps those files as they were, or nil if there are none.
	saved *store.Manifest
	// commit is set to what the operation adds to the branch.
	commit Commit
}

// planRestore gives m its new status, and plans to take its files to PRE for an undo, or to POST for a redo.
func (g *Guard) planRestore(s *lockedStore, m *store.Manifest, how strategy, dir direction) (*restorePlan, error) {
	plan := &restorePlan{operation: newOperation(string(dir), m)}
	plan.Packs = slices.Clone(m.Packs)
	// In files, Pre is how each file is expected to be now, and Post how it is to be.
	files := m.ChangedFiles()
	if dir == undo {
		s.State.SetStatus(m, Undone)
		plan.Make = m.Removed
		plan.Drop = m.Made
		for i := range files {
			files[i].Pre, files[i].Post = files[i].Post, files[i].Pre
		}
	} else {
		s.State.SetStatus(m, Closed)
		plan.Make = m.Made
		plan.Drop = m.Removed
	}
	now, err := g.tree.Scan(store.Paths(files), worktree.NoLimit)
	if err != nil {
		return nil, err
	}
	for _, f := range slices.Concat(plan.Make, plan.Drop) {
		if err := g.tree.StatFolder(now, string(f.Path)); err != nil {
			return nil, err
		}
	}
	diverged := plan.addMoves(files, now)
	plan.PlanFolders(now, m.ID)
	if err := txn.LoadTexts(s.Store, plan.Moves, m.Packs); err != nil {
		return nil, err
	}
	if len(diverged) > 0 {
		if err := g.reconcile(s, plan, m, diverged, how); err != nil {
			return nil, err
		}
		if err := plan.addSavedSession(s, m); err != nil {
			return nil, err
		}
	}
	if m.Branch == nil {
		return plan, nil
	}
	for i := range files {
		files[i].Pre = now.Files[i].Version
	}
	return plan, g.addRestoreCommits(plan, m, files)
}

// addMoves adds a move for each file that is not yet at its Post, and returns
// those that are no longer at their Pre either.
func (p *restorePlan) addMoves(files []store.Entry, now *worktree.Scan) (diverged []divergence) {
	p.Moves = make([]txn.Move, 0, len(files)) // never reallocated, so a divergence may point into it
	for i, e := range files {
		f := now.Files[i]
		if f.Same(e.Post) {
			continue
		}
		to := e.Post
		to.Owner = restoredOwner(e.Pre, f.Version, e.Post)
		p.Moves = append(p.Moves, txn.Move{Path: e.Path, From: f.Version, To: to, Found: f.Observation})
		if !f.Same(e.Pre) {
			diverged = append(diverged, divergence{move: &p.Moves[len(p.Moves)-1], base: e.Pre})
		}
	}
	return diverged
}

// restoredOwner returns the owner for a file that goes from current to wanted. It
// was expected to be as the session left it; an owner that has changed since then stays.
func restoredOwner(expected, current, wanted worktree.Version) *disk.Owner {
	switch {
	case !current.Exists() || !wanted.Exists():
		return wanted.Owner
	case current.Owner.Equal(expected.Owner) && wanted.Owner != nil:
		return wanted.Owner
	case current.Mode != wanted.Mode:
		// The ACL goes with the mode. With an ACL, a mode's group bits are only a limit,
		// and without it they would become the group's rights.
		return current.Owner.WithACLOf(wanted.Owner)
	}
	return current.Owner
}

// reconcile merges, overwrites or refuses each file that has changed since m left it.
func (g *Guard) reconcile(s *lockedStore, p *restorePlan, m *store.Manifest, files []divergence, how strategy) error {
	if how.merge {
		if err := mergeAll(s, files, m.Packs); err != nil {
			return err
		}
	}
	var stale Refusals
	for _, d := range files {
		path := g.tree.FromRoot(string(d.move.Path))
		switch {
		case d.merged:
			p.merges = true
			p.notices = append(p.notices, Notice{path, "the file had other changes since, and they are kept"})
		case how.overwrite:
			p.overwrites = true
			p.notices = append(p.notices, Notice{path, "the file had other changes since, and they are overwritten"})
		default:
			message := "the file has changed since session " + m.ID + " left it, " +
				"and those changes overlap the session's own, or cannot be merged; undo any later session first"
			stale = append(stale, Refusal{Code: Stale, Path: path, Message: message, Remedy: Force})
		}
	}
	return refusal.OrNil(stale)
}

// addSavedSession records p as a session of its own, whose undo brings back exactly what p replaces.
func (p *restorePlan) addSavedSession(s *lockedStore, restored *store.Manifest) error {
	how := "merged "
	if p.overwrites {
		how = "forced "
	}
	p.saved = newSession(s, how+p.What+" of "+restored.ID)
	p.saved.Saved = true
	p.Sessions = []*store.Manifest{p.saved, restored}
	p.Snapshots = &pack.Pack{}
	for _, move := range p.Moves {
		p.saved.Files = append(p.saved.Files, store.Entry{Path: move.Path, Pre: move.From, Post: move.To})
		store.AddBlob(p.Snapshots, move.From, move.Found.Text)
		store.AddBlob(p.Snapshots, move.To, move.Text)
	}
	p.AfterSwap = func() {
		p.saved.Made = p.Make
		p.saved.Removed = p.Drop
	}
	return p.saved.SnapshotBoth(p.Snapshots)
}

// addRestoreCommits puts p on the branch. Later changes that a merge keeps get
// a commit before it, so that p's own holds nothing else.
func (g *Guard) addRestoreCommits(p *restorePlan, m *store.Manifest, files []store.Entry) error {
	commits := txn.Commits{
		PostSubject: "guard(" + p.What + "): " + m.Comment,
		OnStored:    func(_, post Commit) { p.commit = post },
	}
	if p.merges {
		commits.PreSubject = "guard(pre): " + p.What + " of " + m.Comment
	}
	g.addCommits(p.operation, files, commits)
	return g.checkCommits(p.operation)
}

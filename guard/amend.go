package guard

import (
	"context"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// Amend makes what has been done to a closed session's files since, as by a
// formatter, a part of the session. A file that a later session names is left
// out: its changes are that session's to undo. The outcome's Files are those that it added.
func (g *Guard) Amend(ctx context.Context, id string) (Outcome, error) {
	s, err := g.lockForSession(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	defer g.unlock(s)
	m, err := s.Session(id)
	if err != nil {
		return Outcome{}, err
	}
	op := newOperation("check", m)
	op.Snapshots = &pack.Pack{}
	amended, err := g.updatePost(s, m, op.Snapshots)
	if err != nil || len(amended) == 0 {
		return Outcome{Session: g.describe(m)}, err
	}
	if err := m.SnapshotPost(op.Snapshots, m.Post.Subject); err != nil {
		return Outcome{}, err
	}
	if m.Branch != nil {
		g.addCommits(op, amended, txn.Commits{
			PostSubject: "guard(check): " + m.Comment,
			OnStored:    func(_, post Commit) { m.Branch.Check = post },
		})
		if err := g.checkCommits(op); err != nil {
			return Outcome{}, err
		}
	}
	o, err := g.run(ctx, s, op, m)
	if err != nil {
		return Outcome{}, err
	}
	o.Files = g.fromRoot(store.Paths(amended))
	return o, nil
}

// updatePost sets the Post of a closed session's files to how they are now. It adds
// their new text to blobs, and returns the entries that it changed.
func (g *Guard) updatePost(s *lockedStore, m *store.Manifest, blobs *pack.Pack) ([]store.Entry, error) {
	if m.Status != Closed {
		return nil, nil
	}
	later, err := pathsAfter(s, m)
	if err != nil {
		return nil, err
	}
	now, err := g.tree.Scan(store.Paths(m.Files), worktree.NoLimit)
	if err != nil {
		return nil, err
	}
	var amended []store.Entry
	for i, f := range now.Files {
		e := &m.Files[i]
		if f.Same(e.Post) || later.Covers(string(e.Path)) {
			continue
		}
		e.Post = f.Version
		store.AddBlob(blobs, f.Version, f.Text)
		amended = append(amended, *e)
	}
	return amended, nil
}

// pathsAfter returns the paths that the sessions after m protect.
func pathsAfter(s *lockedStore, m *store.Manifest) (git.Scope, error) {
	var paths []string
	for later, err := range s.NewestFirst() {
		if err != nil {
			return nil, err
		}
		if later.ID == m.ID {
			break
		}
		paths = append(paths, later.Protected()...)
	}
	return git.ScopeOf(paths), nil
}

package guard

import (
	"context"
	"errors"
	"slices"

	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/store"
)

// ErrRecovered is the error of an undo or redo that found an interrupted run,
// rolled that back, and stopped there: that may be all that was wanted.
var ErrRecovered = errors.New("an interrupted run was rolled back, and nothing more was done")

// A direction is which way a restore goes. Its value names it in messages.
type direction string

const (
	undo direction = "undo" // to PRE
	redo direction = "redo" // to POST
)

// A strategy says what an undo or redo does with a file that has changed since
// the session left it. With neither field set, it would refuse the file.
type strategy struct {
	merge     bool // keep the later changes, if they do not overlap the session's
	overwrite bool // discard them otherwise, after saving the file in a session of its own
}

// strategyFor returns the strategy of a plain undo or redo, which merges, or of a forced one, which does not.
func strategyFor(force bool) strategy { return strategy{merge: !force, overwrite: force} }

// Undo takes a session's changes back. The id "" means the newest session that
// is not undone, and has a path in the root if one was named.
//
// Later changes to its files stay. If they overlap the session's own, the undo is
// refused as stale. With force, every file becomes exactly what it was at PRE,
// and what that overwrites is saved in a session of its own.
func (g *Guard) Undo(ctx context.Context, id string, force bool) (Outcome, error) {
	return g.restore(ctx, id, strategyFor(force), undo)
}

// UndoAnyway is an [Guard.Undo] that keeps later changes where it can, and uses
// force only on the files where it cannot.
func (g *Guard) UndoAnyway(ctx context.Context, id string) (Outcome, error) {
	return g.restore(ctx, id, strategy{merge: true, overwrite: true}, undo)
}

// Redo takes an undo back, on the same terms. The id "" means the session undone last.
func (g *Guard) Redo(ctx context.Context, id string, force bool) (Outcome, error) {
	return g.restore(ctx, id, strategyFor(force), redo)
}

// restore is an undo or a redo.
func (g *Guard) restore(ctx context.Context, id string, how strategy, dir direction) (Outcome, error) {
	s, err := g.lockForSession(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	defer g.unlock(s)
	if s.recovered {
		return Outcome{}, ErrRecovered
	}
	m, err := g.sessionToRestore(s, id, dir)
	if err != nil {
		return Outcome{}, err
	}
	if m.Status == Opened {
		if _, err := g.closeSession(ctx, s, m, m.Comment); err != nil {
			return Outcome{}, err
		}
	}
	plan, err := g.planRestore(s, m, how, dir)
	if err != nil {
		return Outcome{}, err
	}
	o, err := g.run(ctx, s, plan.operation, m)
	if err != nil {
		return Outcome{}, err
	}
	o.Commit = plan.commit
	if plan.overwrites {
		o.Saved = plan.saved.ID
	}
	return o, nil
}

// touchesRoot reports whether a session may be picked without its id: a root that
// was named leaves out the sessions that lie wholly outside it.
func (g *Guard) touchesRoot(m *store.Manifest) bool {
	return !g.rootNamed || overlap(m.Protected(), g.pathsFromTop([]string{"."}))
}

func (g *Guard) sessionToRestore(s *lockedStore, id string, dir direction) (*store.Manifest, error) {
	if dir == redo {
		return g.sessionToRedo(s, id)
	}
	return g.sessionToUndo(s, id)
}

func (g *Guard) sessionToUndo(s *lockedStore, id string) (*store.Manifest, error) {
	undoable := func(m *store.Manifest) bool { return m.Status != Undone && !m.Saved && g.touchesRoot(m) }
	none := refusal.New(Missing, "", "there is nothing to undo here; inlay log lists the sessions")
	m, err := s.Find(id, undoable, none)
	if err == nil && m.Status == Undone {
		return nil, refusal.New(Conflict, "", "session %s is undone already; inlay redo brings it back", m.ID)
	}
	return m, err
}

func (g *Guard) sessionToRedo(s *lockedStore, id string) (*store.Manifest, error) {
	if id == "" {
		id = g.lastUndone(s)
	}
	if id == "" {
		return nil, refusal.New(Missing, "", "there is nothing to redo here; inlay log lists the sessions")
	}
	m, err := s.Session(id)
	if err == nil && m.Status != Undone {
		return nil, refusal.New(Conflict, "", "session %s is not undone, so there is nothing to redo", m.ID)
	}
	return m, err
}

// lastUndone returns the id of the root's session that was undone last, or "". It
// does not pass over a damaged session, so that the redo reports the damage.
func (g *Guard) lastUndone(s *lockedStore) string {
	for _, id := range slices.Backward(s.State.Undone) {
		if !s.HasSession(id) {
			continue // it was pruned
		}
		if m, err := s.Session(id); err != nil || g.touchesRoot(m) {
			return id
		}
	}
	return ""
}

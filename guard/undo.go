package guard

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// ErrRecovered is the error of an undo or redo that found an interrupted run,
// rolled that back, and stopped there: that may be all that was wanted.
var ErrRecovered = errors.New("an interrupted run was rolled back, and nothing more was done")

// maxUndone is how many undone sessions a redo finds without being given an id.
const maxUndone = 100

// A strategy says what an undo or redo does with a file that has changed since
// the session left it. With neither field set, it would refuse the file.
type strategy struct {
	merge     bool // keep the later changes, if they do not overlap the session's
	overwrite bool // discard them otherwise, after saving the file in a session of its own
}

// Undo takes a session's changes back. The id "" means the newest session that
// is not undone, and has a path in the root if one was named.
//
// Later changes to its files stay. If they overlap the session's own, the undo is
// refused as stale. With force, every file becomes exactly what it was at PRE,
// and what that overwrites is saved in a session of its own.
func (g *Guard) Undo(ctx context.Context, id string, force bool) (Outcome, error) {
	return g.restore(ctx, id, strategy{merge: !force, overwrite: force}, true)
}

// UndoAnyway is an [Guard.Undo] that keeps later changes where it can, and uses
// force only on the files where it cannot.
func (g *Guard) UndoAnyway(ctx context.Context, id string) (Outcome, error) {
	return g.restore(ctx, id, strategy{merge: true, overwrite: true}, true)
}

// Redo takes an undo back, on the same terms. The id "" means the session undone last.
func (g *Guard) Redo(ctx context.Context, id string, force bool) (Outcome, error) {
	return g.restore(ctx, id, strategy{merge: !force, overwrite: force}, false)
}

// restore is an undo if back is set, and otherwise a redo.
func (g *Guard) restore(ctx context.Context, id string, how strategy, back bool) (Outcome, error) {
	s, err := g.lockSessions(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	if s.recovered {
		return Outcome{}, ErrRecovered
	}
	pick := s.toRedo
	if back {
		pick = s.toUndo
	}
	m, err := pick(id)
	if err == nil && m.Status == Opened {
		_, err = s.finish(ctx, m, m.Comment)
	}
	if err != nil {
		return Outcome{}, err
	}
	r, err := s.planRestore(m, how, back)
	if err != nil {
		return Outcome{}, err
	}
	if err := s.run(ctx, r.transaction); err != nil {
		return Outcome{}, err
	}
	o := g.outcome(m, r.transaction, r.notices)
	o.Commit = r.commit
	if r.overwrites {
		o.Saved = r.sessions[0].ID
	}
	return o, nil
}

// concerns reports whether a session may be picked without its id: a root that
// was named leaves out the sessions that lie wholly outside it.
func (g *Guard) concerns(m *manifest) bool {
	return !g.named || slices.ContainsFunc(m.protected(), func(p string) bool {
		return p == "." || strings.HasPrefix(p+"/", g.prefix) || strings.HasPrefix(g.prefix, p+"/")
	})
}

func (s *store) toUndo(id string) (*manifest, error) {
	m, err := s.newest(id, func(m *manifest) bool { return m.Status != Undone && !m.Saved && s.g.concerns(m) },
		refuse(Missing, "", "there is nothing to undo here; inlay guard sessions lists the sessions"))
	if err == nil && m.Status == Undone {
		err = refuse(Conflict, "", "session %s is undone already; inlay redo brings it back", m.ID)
	}
	return m, err
}

func (s *store) toRedo(id string) (*manifest, error) {
	for _, undone := range slices.Backward(s.state.Undone) {
		if id != "" {
			break
		}
		if m, err := s.session(undone); s.has(undone) && (err != nil || s.g.concerns(m)) {
			id = undone
		}
	}
	if id == "" {
		return nil, refuse(Missing, "", "there is nothing to redo here; inlay guard sessions lists the sessions")
	}
	m, err := s.session(id)
	if err == nil && m.Status != Undone {
		err = refuse(Conflict, "", "session %s is not undone, so there is nothing to redo", m.ID)
	}
	return m, err
}

// steps returns the files that m changed, with Post as where they are to go.
func (m *manifest) steps(back bool) (files []entry) {
	for _, e := range m.Files {
		if back {
			e.Pre, e.Post = e.Post, e.Pre
		}
		if !e.Pre.same(e.Post) {
			files = append(files, e)
		}
	}
	return files
}

package guard

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/pack"
)

// ErrRecovered is the error of an undo or redo that found an interrupted run,
// rolled that back, and stopped there: that may be all that was wanted.
var ErrRecovered = errors.New("an interrupted run was rolled back, and nothing more was done")

// maxUndone is how many undone sessions a redo finds without being given an id.
const maxUndone = 100

// Undo puts a session's files back as they were at PRE. The id "" means the
// newest session that is not undone, and has a path in the root if one was named. A file that has changed since POST is
// refused, unless force is set: then it is saved in a session of its own first.
func (g *Guard) Undo(ctx context.Context, id string, force bool) (Outcome, error) {
	return g.travel(ctx, id, force, true)
}

// Redo takes an undo back. The id "" means the session undone last.
func (g *Guard) Redo(ctx context.Context, id string, force bool) (Outcome, error) {
	return g.travel(ctx, id, force, false)
}

func (g *Guard) travel(ctx context.Context, id string, force, back bool) (Outcome, error) {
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
	t, err := s.plot(m, force, back)
	if err != nil {
		return Outcome{}, err
	}
	var added Commit
	if m.Branch != nil {
		if t.commits, err = g.planTravel(m, back); err != nil {
			return Outcome{}, err
		}
		t.commits.after, t.commits.made = "guard("+t.What+"): "+m.Comment, func(_, after Commit) { added = after }
	}
	if err := s.run(ctx, t); err != nil {
		return Outcome{}, err
	}
	o := g.outcome(m, t, nil)
	if o.Commit, o.Notices = added, nil; len(t.sessions) > 1 {
		o.Saved = t.sessions[0].ID
	}
	return o, nil
}

// concerns reports whether a session may be picked without its id: a root that
// was named leaves out the sessions that lie wholly outside it.
func (g *Guard) concerns(m *manifest) bool {
	return g.Root == "." || slices.ContainsFunc(m.protected(), func(p string) bool {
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
		if m, err := s.session(undone); s.g.inStore(manifestName(undone)) && (err != nil || s.g.concerns(m)) {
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

// plot returns the transaction that takes m's files back or forth.
func (s *store) plot(m *manifest, force, back bool) (*transaction, error) {
	t := &transaction{journal: journal{What: "redo", Packs: slices.Clone(m.Packs)}, sessions: []*manifest{m}}
	s.state.Undone = slices.DeleteFunc(s.state.Undone, func(id string) bool { return id == m.ID })
	if m.Status, t.Make, t.Drop = Closed, m.Made, m.Removed; back {
		m.Status, t.Make, t.Drop, t.What = Undone, m.Removed, m.Made, "undo"
		s.state.Undone = append(s.state.Undone[max(0, len(s.state.Undone)-maxUndone+1):], m.ID)
	}
	files := &manifest{Files: m.steps(back)}
	now, err := s.g.survey(files.filePaths(), noLimit)
	for _, f := range slices.Concat(t.Make, t.Drop) {
		if err == nil {
			err = now.addFolder(s.g.tree, string(f.Path))
		}
	}
	if err != nil {
		return nil, err
	}
	var stale Refusals
	for i, e := range files.Files {
		f := now.files[i]
		if f.same(e.Post) {
			continue
		}
		if !f.same(e.Pre) {
			stale = append(stale, refuse(Stale, s.g.shown(string(e.Path)),
				"the file has changed since session %s left it; undo any later session first, or pass --force, which saves what it overwrites", m.ID)...)
		}
		if e.Post.exists() && f.exists() {
			e.Post.Owner = f.Owner
		}
		t.Moves = append(t.Moves, move{Path: e.Path, From: f.version, To: e.Post, sight: f.Sight})
	}
	if stale != nil && !force {
		return nil, stale
	}
	if err := s.loadTexts(t.Moves, m.Packs); err != nil {
		return nil, err
	}
	if t.arrange(now, m.ID); stale != nil {
		return t, s.save(t, m)
	}
	return t, nil
}

// save records t as a session of its own, whose undo brings back what t overwrites.
func (s *store) save(t *transaction, of *manifest) error {
	saved := s.newSession("forced " + t.What + " of " + of.ID)
	saved.Saved, t.snapshots, t.sessions = true, &pack.Pack{}, []*manifest{saved, of}
	for _, m := range t.Moves {
		saved.Files = append(saved.Files, entry{Path: m.Path, Pre: m.From, Post: m.To})
		t.keep(m.From, m.sight.Text)
		t.keep(m.To, m.text)
	}
	t.landed = func() { saved.Made, saved.Removed = t.Make, t.Drop }
	return saved.snapshotBoth(t.snapshots)
}

func (g *Guard) planTravel(m *manifest, back bool) (*commitPlan, error) {
	c := g.planCommits(m.steps(back))
	_, err := g.inspect(Policy{Commit: true}, c.paths, nil)
	return c, err
}

package guard

import (
	"context"
	"slices"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// Amend makes what has been done to a closed session's files since, as by a
// formatter, a part of the session. A file that a later session names is left
// out: its changes are that session's to undo. The outcome's Files are those that joined.
func (g *Guard) Amend(ctx context.Context, id string) (Outcome, error) {
	s, err := g.lockSessions(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	m, err := s.session(id)
	if err != nil {
		return Outcome{}, err
	}
	t := &transaction{sessions: []*manifest{m}, snapshots: &pack.Pack{}}
	t.What = "check"
	joined, err := s.takeIn(t, m)
	if err != nil || len(joined) == 0 {
		return Outcome{Session: g.describe(m)}, err
	}
	m.Post, err = m.snapshot(t.snapshots, post, m.Post.Subject)
	if err != nil {
		return Outcome{}, err
	}
	if m.Branch != nil {
		t.commits = g.planCommits(joined)
		t.commits.after = "guard(check): " + m.Comment
		t.commits.made = func(_, after Commit) { m.Branch.Check = after }
		if _, err := g.inspect(Policy{Commit: true}, t.commits.paths, nil); err != nil {
			return Outcome{}, err
		}
	}
	if err := s.run(ctx, t); err != nil {
		return Outcome{}, err
	}
	o := g.outcome(m, t, nil)
	for _, e := range joined {
		o.Files = append(o.Files, g.shown(string(e.Path)))
	}
	return o, nil
}

// takeIn gives m's files their present state for their POST, and returns those that it changed.
func (s *store) takeIn(t *transaction, m *manifest) (joined []entry, err error) {
	if m.Status != Closed {
		return nil, nil
	}
	others, err := s.pathsAfter(m)
	if err != nil {
		return nil, err
	}
	now, err := s.g.survey(m.filePaths(), noLimit)
	if err != nil {
		return nil, err
	}
	for i, f := range now.files {
		e := &m.Files[i]
		if f.same(e.Post) || others.Covers(string(e.Path)) {
			continue
		}
		e.Post = f.version
		t.keep(f.version, f.Text)
		joined = append(joined, *e)
	}
	return joined, nil
}

// pathsAfter returns the paths that the sessions after m protect.
func (s *store) pathsAfter(m *manifest) (git.Scope, error) {
	var paths []string
	for later, err := range s.newestFirst() {
		if err != nil {
			return nil, err
		}
		if later.ID == m.ID {
			break
		}
		paths = slices.Concat(paths, later.protected())
	}
	return git.ScopeOf(paths), nil
}

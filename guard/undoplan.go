package guard

import (
	"slices"

	"github.com/inlay/inlay/guard/internal/pack"
)

// A restoration is the transaction of an undo or redo.
type restoration struct {
	*transaction
	notices []Notice
	// merges and overwrites say whether some file's later changes are kept, and discarded.
	merges, overwrites bool
	// commit is what the transaction has added to the branch.
	commit Commit
}

// planRestore returns the transaction that takes m's files back to PRE, or else forth to POST.
func (s *store) planRestore(m *manifest, how strategy, back bool) (*restoration, error) {
	r := &restoration{transaction: s.beginRestore(m, back)}
	files := m.steps(back)
	now, err := s.g.survey((&manifest{Files: files}).filePaths(), noLimit)
	if err != nil {
		return nil, err
	}
	for _, f := range slices.Concat(r.Make, r.Drop) {
		if err := now.addFolder(s.g.tree, string(f.Path)); err != nil {
			return nil, err
		}
	}
	diverged := r.addMoves(files, now)
	if err := s.loadTexts(r.Moves, m.Packs); err != nil {
		return nil, err
	}
	if err := s.reconcile(r, m, diverged, how); err != nil {
		return nil, err
	}
	r.arrange(now, m.ID)
	if len(diverged) > 0 {
		if err := s.save(r, m); err != nil {
			return nil, err
		}
	}
	if m.Branch == nil {
		return r, nil
	}
	for i := range files {
		files[i].Pre = now.files[i].version
	}
	return r, s.g.planRestoreCommits(r, m, files)
}

// beginRestore gives m its new status, and returns a transaction that has its folders but no files yet.
func (s *store) beginRestore(m *manifest, back bool) *transaction {
	t := &transaction{sessions: []*manifest{m}}
	t.Packs = slices.Clone(m.Packs)
	s.state.Undone = slices.DeleteFunc(s.state.Undone, func(id string) bool { return id == m.ID })
	if !back {
		m.Status = Closed
		t.What = "redo"
		t.Make, t.Drop = m.Made, m.Removed
		return t
	}
	m.Status = Undone
	t.What = "undo"
	t.Make, t.Drop = m.Removed, m.Made
	forgotten := max(0, len(s.state.Undone)+1-maxUndone)
	s.state.Undone = append(s.state.Undone[forgotten:], m.ID)
	return t
}

// addMoves adds a move for each file that is not yet at its Post, and returns
// those that are no longer at their Pre either.
func (r *restoration) addMoves(files []entry, now *survey) (diverged []divergence) {
	r.Moves = make([]move, 0, len(files)) // never grows, so a divergence may point into it
	for i, e := range files {
		f := now.files[i]
		if f.same(e.Post) {
			continue
		}
		e.Post.Owner = ownerAfter(e.Pre, f.version, e.Post)
		r.Moves = append(r.Moves, move{Path: e.Path, From: f.version, To: e.Post, sight: f.Sight})
		if !f.same(e.Pre) {
			diverged = append(diverged, divergence{move: &r.Moves[len(r.Moves)-1], base: e.Pre})
		}
	}
	return diverged
}

// reconcile merges, overwrites or refuses each file that has changed since m left it.
func (s *store) reconcile(r *restoration, m *manifest, diverged []divergence, how strategy) error {
	if how.merge && len(diverged) > 0 {
		if err := s.mergeAll(diverged, m.Packs); err != nil {
			return err
		}
	}
	var stale Refusals
	for _, d := range diverged {
		path := s.g.shown(string(d.move.Path))
		switch {
		case d.merged:
			r.merges = true
			r.notices = append(r.notices, Notice{path, "the file had other changes since, and they are kept"})
		case how.overwrite:
			r.overwrites = true
			r.notices = append(r.notices, Notice{path, "the file had other changes since, and they are overwritten"})
		default:
			stale = append(stale, refuse(Stale, path,
				"the file has changed since session %s left it, and those changes overlap the session's own; "+
					"undo any later session first, or pass --force, which saves what it overwrites", m.ID)...)
		}
	}
	return stale.orNil()
}

// save records r as a session of its own, whose undo brings back exactly what r replaces.
func (s *store) save(r *restoration, of *manifest) error {
	how := "merged "
	if r.overwrites {
		how = "forced "
	}
	saved := s.newSession(how + r.What + " of " + of.ID)
	saved.Saved = true
	r.sessions = []*manifest{saved, of}
	r.snapshots = &pack.Pack{}
	for _, m := range r.Moves {
		saved.Files = append(saved.Files, entry{Path: m.Path, Pre: m.From, Post: m.To})
		r.keep(m.From, m.sight.Text)
		r.keep(m.To, m.text)
	}
	r.landed = func() { saved.Made, saved.Removed = r.Make, r.Drop }
	return saved.snapshotBoth(r.snapshots)
}

// planRestoreCommits puts r on the branch. Later changes that a merge keeps get
// a commit before it, so that r's own holds nothing else.
func (g *Guard) planRestoreCommits(r *restoration, m *manifest, files []entry) error {
	r.commits = g.planCommits(files)
	if r.merges {
		r.commits.before = "guard(pre): " + r.What + " of " + m.Comment
	}
	r.commits.after = "guard(" + r.What + "): " + m.Comment
	r.commits.made = func(_, after Commit) { r.commit = after }
	_, err := g.inspect(Policy{Commit: true}, r.commits.paths, nil)
	return err
}

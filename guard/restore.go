package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// restoreFiles is the tree's part of a rollback. It returns the part of the
// transaction that it left alone, since something else has changed those files
// or taken their place.
func (s *store) restoreFiles(j *journal) (left *landing, err error) {
	g := s.g
	j.nameStaged()
	r, err := g.newRetreat(j)
	if err != nil {
		return nil, err
	}
	back, left := r.folderLandings(j)
	passing := git.Scope{}
	for _, f := range slices.Concat(j.Make, j.Drop) {
		passing[string(f.Path)] = r.made[string(f.Path)] || !r.isFolder(string(f.Path))
	}
	// The moves that have nothing set aside go back by the snapshots.
	var rebuilt landing
	var rebuiltFrom []move
	for i, m := range j.Moves {
		now, name := r.files[i], string(m.Path)
		reverse := move{Path: m.Path, From: now.version, To: m.From, sight: now.Sight, staged: m.aside}
		hasPlace := func() bool { return now.exists() || r.stands(path.Dir(name)) && r.clears(name) }
		switch {
		case now.same(m.From):
		case !now.same(m.To) || !hasPlace():
			left.Moves = append(left.Moves, m)
		case m.From.exists() && r.asides.files[i].same(m.From):
			back.Moves = append(back.Moves, reverse)
		default:
			reverse.stage = j.stageFor(m.Path, passing)
			reverse.staged = disk.InStage(reverse.stage, fmt.Sprint("back-", i))
			rebuilt.Moves = append(rebuilt.Moves, reverse)
			rebuiltFrom = append(rebuiltFrom, m)
		}
	}
	if err := s.restage(rebuilt.Moves, j.Packs); errors.Is(err, pack.ErrIncomplete) {
		// No file is touched without its snapshot, so these changes are someone else's.
		left.Moves = append(left.Moves, rebuiltFrom...)
	} else if err != nil {
		return nil, err
	} else {
		back.Moves = append(back.Moves, rebuilt.Moves...)
	}
	return left, inOrder(
		func() error { return back.swap(g) },
		func() error { return j.removeStages(g) },
		func() error { return disk.Sync(g.tree) }, // before the snapshots go
	)
}

// restage writes the staged files of moves from the snapshots.
func (s *store) restage(moves []move, packs []string) error {
	if err := s.loadTexts(moves, packs); err != nil {
		return err
	}
	tree := s.g.tree
	for i := range moves {
		m := &moves[i]
		if !m.To.exists() {
			continue
		}
		err := inOrder(
			func() error { return tree.MakeStage(m.stage) },
			func() error { return tree.Remove(m.staged) }, // an interrupted rollback may have begun it
			func() error { return m.write(tree) },
		)
		if err != nil {
			return m.failed(err)
		}
	}
	return disk.Sync(tree)
}

// folderLandings returns the landing that takes the folders back, and that of
// the folders which may have to stay as the transaction left them.
func (r *retreat) folderLandings(j *journal) (back, left *landing) {
	back = &landing{Drop: j.Make, returning: map[git.Path]string{}}
	left = &landing{Make: j.Make}
	for _, f := range j.Drop {
		if !r.stands(string(f.Path)) {
			left.Drop = append(left.Drop, f)
			continue
		}
		back.Make = append(back.Make, f)
		if r.asides.isFolder(j.asides[f.Path].name) && !r.isFolder(string(f.Path)) {
			back.returning[f.Path] = j.asides[f.Path].name
		}
	}
	return back, left
}

// A retreat is the tree as a rollback finds it, and tells what can go back.
type retreat struct {
	*survey
	g    *Guard
	tree *disk.Dir
	// asides is what the transaction set aside, by move.
	asides *survey
	// What the transaction created and is still as it left it, and its folders.
	created, made, dropped git.Scope
}

// newRetreat removes the new files that were never put in place, and surveys the rest.
func (g *Guard) newRetreat(j *journal) (_ *retreat, err error) {
	r := &retreat{g: g, tree: g.tree, created: git.Scope{}, made: git.Scope{}, dropped: git.Scope{}}
	var paths, asides []string
	for _, m := range j.Moves {
		paths = append(paths, string(m.Path))
		asides = append(asides, m.aside)
	}
	if r.asides, err = g.survey(asides, noLimit); err != nil {
		return nil, err
	}
	for _, m := range j.Moves {
		if m.Temp != "" {
			err = g.tree.Remove(string(m.Temp))
		} else if m.To.exists() && r.asides.isFolder(path.Dir(m.staged)) {
			err = g.tree.Remove(m.staged)
		}
		if err != nil {
			return nil, err
		}
	}
	if r.survey, err = g.survey(paths, noLimit); err != nil {
		return nil, err
	}
	for i, m := range j.Moves {
		r.created[paths[i]] = !m.From.exists() && r.files[i].same(m.To)
	}
	for _, f := range j.Make {
		r.made[string(f.Path)] = true
	}
	for _, f := range j.Drop {
		r.dropped[string(f.Path)] = true
		err = errors.Join(err, r.addFolder(g.tree, string(f.Path)), r.asides.addFolder(g.tree, j.asides[f.Path].name))
	}
	return r, err
}

// stands reports whether a folder is there, or can be made again.
func (r *retreat) stands(name string) bool {
	return r.isFolder(name) || r.dropped[name] && r.stands(path.Dir(name)) && r.clears(name)
}

// clears reports whether nothing is at name once what the transaction added is gone.
func (r *retreat) clears(name string) bool {
	if !r.isFolder(path.Dir(name)) && !r.made[path.Dir(name)] || r.created[name] {
		return true
	}
	if r.created[r.g.listedAs(name)] { // the other end of a case-only rename
		return true
	}
	info, err := r.tree.Root.Lstat(name)
	if err != nil || !info.IsDir() || !r.made[name] {
		return disk.Absent(err)
	}
	entries, err := r.tree.List(name)
	stays := func(e fs.DirEntry) bool { return !r.clears(path.Join(name, e.Name())) }
	return err == nil && !slices.ContainsFunc(entries, stays)
}

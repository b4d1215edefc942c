package guard

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// restoreFiles is the tree's part of a rollback. It returns the files that it
// left alone, since something else has changed them or taken their place.
func (s *store) restoreFiles(j *journal) (changed []string, err error) {
	g := s.g
	r, err := g.newRetreat(j)
	if err != nil {
		return nil, err
	}
	back := landing{Make: slices.DeleteFunc(slices.Clone(j.Drop), func(f folder) bool { return !r.stands(string(f.Path)) }), Drop: j.Make}
	for i, m := range j.Moves {
		switch f := r.files[i]; {
		case f.same(m.From):
		case f.same(m.To):
			back.Moves = append(back.Moves, move{Path: m.Path, From: f.version, To: m.From, Temp: m.Temp, sight: f.Sight})
		default:
			changed = append(changed, g.shown(string(m.Path)))
		}
	}
	if err := s.loadTexts(back.Moves, j.Packs); errors.Is(err, pack.ErrIncomplete) {
		// No file is touched without its snapshot, so these changes are someone else's.
		for _, m := range back.Moves {
			changed = append(changed, g.shown(string(m.Path)))
		}
		back.Moves = nil
	} else if err != nil {
		return nil, err
	}
	var possible []move
	for _, m := range back.Moves {
		if name := string(m.Path); m.From.exists() || r.stands(path.Dir(name)) && r.clears(name) {
			possible = append(possible, m)
			continue
		}
		// The snapshot is about to go, and may be the only copy of this deleted file.
		rescue := "rescued-" + m.To.Blob
		if err := s.Write(rescue, m.text); err != nil {
			return nil, err
		}
		changed = append(changed, g.shown(string(m.Path))+" (its old bytes are in "+g.storePath(rescue)+")")
	}
	back.Moves = possible
	if err := back.prepare(g.tree); err != nil {
		return nil, err
	}
	if err := disk.Sync(g.tree); err != nil {
		return nil, err
	}
	if err := back.swap(g); err != nil {
		return nil, err
	}
	return changed, disk.Sync(g.tree, s.Dir) // before the snapshots go
}

// A retreat is the tree as a rollback finds it, and tells what can go back.
type retreat struct {
	*survey
	tree *disk.Dir
	// What the transaction created and is still as it left it, and its folders.
	created, made, dropped git.Scope
}

// newRetreat removes the transaction's temporary files, and surveys the rest.
func (g *Guard) newRetreat(j *journal) (_ *retreat, err error) {
	r := &retreat{tree: g.tree, created: git.Scope{}, made: git.Scope{}, dropped: git.Scope{}}
	paths := make([]string, len(j.Moves))
	for i, m := range j.Moves {
		paths[i] = string(m.Path)
		if err := g.tree.Remove(string(m.Temp)); err != nil {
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
		r.dropped[string(f.Path)], err = true, errors.Join(err, r.addFolder(g.tree, string(f.Path)))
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
	info, err := r.tree.Root.Lstat(name)
	if err != nil || !info.IsDir() || !r.made[name] {
		return disk.Absent(err)
	}
	entries, err := r.tree.List(name)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !r.clears(path.Join(name, e.Name())) })
}

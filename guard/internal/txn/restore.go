package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// restoreFiles is the tree's part of a rollback. It returns the changes that it left
// alone, since something else has changed those files or taken their place.
func (e *Engine) restoreFiles(j *journal) (leftAlone *Changes, err error) {
	j.assignStagePaths()
	j.findSharedBackups(e.Tree.Dir)
	found, err := scanForRollback(e.Tree, j)
	if err != nil {
		return nil, err
	}
	reverse, leftAlone := found.planFolders(j)
	transient := map[string]bool{}
	for _, f := range slices.Concat(j.Make, j.Drop) {
		name := string(f.Path)
		transient[name] = found.made[name] || !found.targets.IsFolder(name)
	}
	// A file without a backup is staged again from the snapshots.
	var fromSnapshots, withoutBackup []Move
	for i, m := range j.Moves {
		now := found.targets.Files[i]
		back := Move{Path: m.Path, From: now.Version, To: m.From, Found: now.Observation, staged: m.backup}
		switch {
		case now.Same(m.From): // it was never swapped, or is back already
		case !now.Same(m.To): // something else has changed it
			leftAlone.Moves = append(leftAlone.Moves, m)
		case !now.Exists() && !found.hasRoomFor(string(m.Path)):
			leftAlone.Moves = append(leftAlone.Moves, m)
		case m.From.Exists() && found.backups.Files[i].Same(m.From):
			reverse.Moves = append(reverse.Moves, back)
		default:
			back.stage = j.stageFor(m.Path, transient)
			back.staged = disk.InStage(back.stage, fmt.Sprint("back-", i))
			fromSnapshots = append(fromSnapshots, back)
			withoutBackup = append(withoutBackup, m)
		}
	}
	err = e.stageFromSnapshots(fromSnapshots, j.Packs)
	switch {
	case errors.Is(err, pack.ErrIncomplete):
		// No file is swapped before the snapshot is whole, so these changes are someone else's.
		leftAlone.Moves = append(leftAlone.Moves, withoutBackup...)
	case err != nil:
		return nil, err
	default:
		reverse.Moves = append(reverse.Moves, fromSnapshots...)
	}
	if err := reverse.swap(e.Tree); err != nil {
		return nil, err
	}
	if err := e.removeStages(&j.Changes); err != nil {
		return nil, err
	}
	return leftAlone, disk.Sync(e.Tree.Dir) // before the snapshots are removed
}

// stageFromSnapshots writes the staged files of moves, with their text from some packs.
func (e *Engine) stageFromSnapshots(moves []Move, packs []string) error {
	if err := LoadTexts(e.Store, moves, packs); err != nil {
		return err
	}
	for i := range moves {
		m := &moves[i]
		if err := m.restage(e.Tree.Dir); err != nil {
			return m.wrapError(err)
		}
	}
	return disk.Sync(e.Tree.Dir)
}

// restage writes the staged file, in place of any that an interrupted rollback has begun.
func (m *Move) restage(tree *disk.Dir) error {
	if !m.To.Exists() {
		return nil
	}
	if err := tree.MakeStage(m.stage); err != nil {
		return err
	}
	if err := tree.Remove(m.staged); err != nil {
		return err
	}
	return m.writeStaged(tree)
}

// A rollbackScan is the tree as a rollback finds it.
type rollbackScan struct {
	tree *worktree.Tree
	// targets and backups each have a file for every move of the journal.
	targets, backups *worktree.Scan
	// created has the files that the transaction created, and nothing has changed since.
	created map[string]bool
	// made and dropped have the folders of the journal's Make and Drop.
	made, dropped map[string]bool
}

// scanForRollback removes the staged files that were never put in place, and scans the rest.
func scanForRollback(tree *worktree.Tree, j *journal) (*rollbackScan, error) {
	var targetPaths, backupPaths []string
	for _, m := range j.Moves {
		targetPaths = append(targetPaths, string(m.Path))
		backupPaths = append(backupPaths, m.backup)
	}
	backups, err := tree.Scan(backupPaths, worktree.NoLimit)
	if err != nil {
		return nil, err
	}
	for _, m := range j.Moves {
		if m.Temp != "" {
			err = tree.Dir.Remove(string(m.Temp))
		} else if m.To.Exists() && backups.IsFolder(path.Dir(m.staged)) {
			err = tree.Dir.Remove(m.staged)
		}
		if err != nil {
			return nil, err
		}
	}
	targets, err := tree.Scan(targetPaths, worktree.NoLimit)
	if err != nil {
		return nil, err
	}
	r := &rollbackScan{
		tree: tree, targets: targets, backups: backups,
		created: map[string]bool{}, made: map[string]bool{}, dropped: map[string]bool{},
	}
	for i, m := range j.Moves {
		r.created[string(m.Path)] = !m.From.Exists() && targets.Files[i].Same(m.To)
	}
	for _, f := range j.Make {
		r.made[string(f.Path)] = true
	}
	for _, f := range j.Drop {
		r.dropped[string(f.Path)] = true
		if err := tree.StatFolder(targets, string(f.Path)); err != nil {
			return nil, err
		}
		if err := tree.StatFolder(backups, j.folderBackups[f.Path].name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// planFolders returns the changes that take the folders back, and the journal's
// changes to folders that may have to stay.
func (r *rollbackScan) planFolders(j *journal) (reverse, leftAlone *Changes) {
	reverse = &Changes{Drop: j.Make, restoreFrom: map[git.Path]string{}}
	leftAlone = &Changes{Make: j.Make}
	for _, f := range j.Drop {
		if !r.canHaveFolder(string(f.Path)) {
			leftAlone.Drop = append(leftAlone.Drop, f)
			continue
		}
		reverse.Make = append(reverse.Make, f)
		backup := j.folderBackups[f.Path].name
		if r.backups.IsFolder(backup) && !r.targets.IsFolder(string(f.Path)) {
			reverse.restoreFrom[f.Path] = backup
		}
	}
	return reverse, leftAlone
}

// hasRoomFor reports whether a file or folder that was removed can come back.
func (r *rollbackScan) hasRoomFor(name string) bool {
	return r.canHaveFolder(path.Dir(name)) && r.willBeFree(name)
}

// canHaveFolder reports whether a folder is there, or can be made again.
func (r *rollbackScan) canHaveFolder(name string) bool {
	if r.targets.IsFolder(name) {
		return true
	}
	return r.dropped[name] && r.hasRoomFor(name)
}

// willBeFree reports whether nothing is at name once what the transaction added is gone.
func (r *rollbackScan) willBeFree(name string) bool {
	parent := path.Dir(name)
	if !r.targets.IsFolder(parent) && !r.made[parent] {
		return true
	}
	// After a case-only rename, the created file is listed under its other spelling.
	if r.created[name] || r.created[r.tree.ListedAs(name)] {
		return true
	}
	info, err := r.tree.Dir.Root.Lstat(name)
	if err != nil {
		return disk.Absent(err)
	}
	if !info.IsDir() || !r.made[name] {
		return false
	}
	entries, err := r.tree.Dir.List(name)
	stays := func(e fs.DirEntry) bool { return !r.willBeFree(path.Join(name, e.Name())) }
	return err == nil && !slices.ContainsFunc(entries, stays)
}

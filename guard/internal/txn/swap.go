package txn

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// swap puts the staged files in place. Removals come first, since a file and a
// folder may be trading a name.
func (c *Changes) swap(tree *worktree.Tree) error {
	if err := c.removeFiles(tree); err != nil {
		return err
	}
	if err := c.dropFolders(tree.Dir); err != nil {
		return err
	}
	if err := c.makeFolders(tree); err != nil {
		return err
	}
	if err := c.placeFiles(tree); err != nil {
		return err
	}
	// A folder gets its mode last, since that may forbid writing in it.
	for _, f := range slices.Backward(c.Make) {
		if f.Mode == 0 {
			continue
		}
		if err := tree.Dir.Root.Chmod(string(f.Path), fs.FileMode(f.Mode)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Changes) removeFiles(tree *worktree.Tree) error {
	return disk.Each(len(c.Moves), disk.MaxConcurrentIO, func(i int) error {
		m := &c.Moves[i]
		if m.To.Exists() {
			return nil
		}
		if err := m.checkUnchanged(tree); err != nil {
			return err
		}
		return m.wrapError(tree.Dir.Remove(string(m.Path)))
	})
}

func (c *Changes) placeFiles(tree *worktree.Tree) error {
	return disk.Each(len(c.Moves), disk.MaxConcurrentIO, func(i int) error {
		m := &c.Moves[i]
		if !m.To.Exists() {
			return nil
		}
		if err := m.checkUnchanged(tree); err != nil {
			return err
		}
		return m.wrapError(tree.Dir.Place(m.staged, string(m.Path)))
	})
}

// checkUnchanged refuses the move if its path is no longer as it was read.
func (m *Move) checkUnchanged(tree *worktree.Tree) error {
	expected := m.Found
	message := "something else changed this path just as inlay was about to; run the command again"
	if !m.From.Exists() && m.Found.Info != nil {
		// What was read is no file, but a folder for example. It has to be gone by now.
		expected = disk.Observation{}
		message = "this has to be a file, but something else is there now; move that away"
	}
	if tree.Dir.Still(string(m.Path), expected) {
		return nil
	}
	return refusal.New(refusal.Stale, tree.FromRoot(string(m.Path)), "%s", message)
}

// dropFolders removes the folders of Drop that are empty, and leaves just those in Drop.
func (c *Changes) dropFolders(tree *disk.Dir) error {
	var dropped []worktree.Folder
	for _, f := range slices.Backward(c.Drop) {
		if !isFolder(tree, string(f.Path)) {
			continue
		}
		err := c.dropFolder(tree, f.Path)
		if isErrno(err) {
			continue // it holds something, or is in use
		}
		if err != nil {
			return err
		}
		dropped = append(dropped, f)
	}
	worktree.SortFolders(dropped)
	c.Drop = dropped
	return nil
}

// dropFolder removes an empty folder. If it can, it moves it to a stage instead,
// from where it comes back whole and without taking space.
func (c *Changes) dropFolder(tree *disk.Dir, name git.Path) error {
	backup, hasBackup := c.folderBackups[name]
	entries, err := tree.List(string(name))
	isEmpty := err == nil && len(entries) == 0
	if hasBackup && isEmpty {
		if err := tree.Rename(string(name), backup.name); !isErrno(err) {
			return err
		}
	}
	return tree.Remove(string(name))
}

func (c *Changes) makeFolders(tree *worktree.Tree) error {
	for i := range c.Make {
		f := &c.Make[i]
		if err := c.makeFolder(tree.Dir, f.Path); err != nil {
			return err
		}
		if !isFolder(tree.Dir, string(f.Path)) {
			return refusal.New(refusal.Stale, tree.FromRoot(string(f.Path)),
				"this has to be a folder, but something else is there now; move that away")
		}
		if err := restoreFolderOwner(tree.Dir, f); err != nil {
			return fmt.Errorf("the owner or ACL of %s cannot be restored: %w", f.Path, err)
		}
	}
	return nil
}

// makeFolder makes a folder, or brings back the one that dropFolder moved to a stage.
func (c *Changes) makeFolder(tree *disk.Dir, name git.Path) error {
	if backup, ok := c.restoreFrom[name]; ok {
		if err := tree.Place(backup, string(name)); !isErrno(err) {
			return err
		}
	}
	return tree.Mkdir(string(name), 0o777)
}

package txn

import (
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// Changes take the tree from one state to another. They are stored in the journal.
type Changes struct {
	Moves []Move `json:"files,omitempty"`
	// Make has the folders to make, and Drop those to remove if they end up empty.
	Make []worktree.Folder `json:"make,omitempty"`
	Drop []worktree.Folder `json:"drop,omitempty"`
	// Stage is the name that every stage of the transaction has.
	Stage string `json:"stage,omitempty"`

	// folderBackups says where each folder of Drop is kept until the commit point.
	folderBackups map[git.Path]folderBackup
	// restoreFrom has, in a rollback, the backup of each folder of Make that has one.
	restoreFrom map[git.Path]string
}

type folderBackup struct{ stage, name string }

// A Move takes one path from one version to another. It is a write, a create or a
// delete; a rename is two moves.
type Move struct {
	Path    git.Path         `json:"path"`
	From    worktree.Version `json:"from,omitzero"`
	To      worktree.Version `json:"to,omitzero"`
	Private bool             `json:"private,omitempty"`
	// Temp is the temporary file in a journal of format 1 or 2.
	Temp git.Path `json:"temp,omitempty"`

	// Found is what was read at Path. The swap refuses the move if that has changed.
	Found disk.Observation `json:"-"`
	// Text is the bytes of To.
	Text string `json:"-"`

	stage  string // the folder that holds the next two
	staged string // the new file
	backup string // the old file; "" if only the snapshot has it
}

// wrapError names the move's path in err, which may be nil.
func (m *Move) wrapError(err error) error {
	if err == nil {
		return nil
	}
	//nolint:errorlint // a bare PathError names the staged file, which means nothing to the user
	if pathErr, ok := err.(*fs.PathError); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s cannot be written: %w", m.Path, err)
}

// PlanFolders completes c from a scan of its paths. Make gets every folder that is
// needed and missing, and Drop loses those that are needed or gone already. The
// stages are named after the session.
func (c *Changes) PlanFolders(scan *worktree.Scan, session string) {
	needed := map[git.Path]bool{}
	need := func(name string) {
		for name != "." && !needed[git.Path(name)] {
			needed[git.Path(name)] = true
			name = path.Dir(name)
		}
	}
	requested := map[git.Path]worktree.Folder{}
	for _, f := range c.Make {
		requested[f.Path] = f
		need(string(f.Path))
	}
	for _, m := range c.Moves {
		if m.To.Exists() {
			need(path.Dir(string(m.Path)))
		}
	}
	c.Make = nil
	for name := range needed {
		if !scan.IsFolder(string(name)) {
			f := requested[name]
			f.Path = name
			c.Make = append(c.Make, f)
		}
	}
	c.Drop = slices.DeleteFunc(slices.Clone(c.Drop), func(f worktree.Folder) bool {
		return needed[f.Path] || !scan.IsFolder(string(f.Path))
	})
	for i, f := range c.Drop {
		c.Drop[i].Mode = worktree.Mode(scan.Folders[string(f.Path)].Mode())
	}
	worktree.SortFolders(c.Make)
	worktree.SortFolders(c.Drop)
	c.Stage = stageName(session)
}

// limitDropToEmptied takes out of Drop the folders that will not end up empty.
// Their files can then be backed up close by, on the same mount.
func (c *Changes) limitDropToEmptied(tree *disk.Dir) {
	removed := map[string]bool{}
	for _, m := range c.Moves {
		removed[string(m.Path)] = !m.To.Exists()
	}
	var emptied []worktree.Folder
	for _, f := range slices.Backward(c.Drop) {
		name := string(f.Path)
		entries, _ := tree.List(name) // if it cannot be listed, the attempt to remove it will tell
		stays := func(e fs.DirEntry) bool { return !removed[path.Join(name, e.Name())] }
		if !slices.ContainsFunc(entries, stays) {
			removed[name] = true
			emptied = append(emptied, f)
		}
	}
	worktree.SortFolders(emptied)
	c.Drop = emptied
}

// LoadTexts sets the Text of each move from the snapshots in some packs.
func LoadTexts(s *store.Store, moves []Move, packs []string) error {
	if len(moves) == 0 {
		return nil
	}
	blobs, err := s.OpenPacks(packs)
	if err != nil {
		return err
	}
	defer blobs.Close()
	return disk.Each(len(moves), runtime.GOMAXPROCS(0), func(i int) (err error) {
		m := &moves[i]
		if m.To.Exists() {
			m.Text, err = blobs.Blob(m.To.Blob)
		}
		return err
	})
}

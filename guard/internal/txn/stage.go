package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/worktree"
)

func stageName(session string) string { return ".inlay-" + session + ".tmp" }

// stageFor returns the stage that serves name. It is in the nearest folder above
// name that is not transient, which is to say made or removed along the way.
func (c *Changes) stageFor(name git.Path, transient map[string]bool) string {
	parent := path.Dir(string(name))
	for transient[parent] {
		parent = path.Dir(parent)
	}
	return path.Join(parent, c.Stage)
}

// assignStagePaths names the staged files and the backups. The names follow from
// what is in the journal, so that a rollback finds them again.
func (c *Changes) assignStagePaths() {
	transient := map[string]bool{}
	for _, f := range slices.Concat(c.Make, c.Drop) {
		transient[string(f.Path)] = true
	}
	for i := range c.Moves {
		m := &c.Moves[i]
		m.stage = c.stageFor(m.Path, transient)
		m.staged = disk.InStage(m.stage, fmt.Sprint("new-", i))
		m.backup = disk.InStage(m.stage, fmt.Sprint("old-", i))
	}
	c.folderBackups = map[git.Path]folderBackup{}
	for i, f := range c.Drop {
		stage := c.stageFor(f.Path, transient)
		c.folderBackups[f.Path] = folderBackup{stage: stage, name: disk.InStage(stage, fmt.Sprint("folder-", i))}
	}
}

// stageFiles writes the new files and backs up the old ones. After it, neither
// the swap nor a rollback needs more disk space for them.
func (c *Changes) stageFiles(tree *disk.Dir) error {
	// Each stage is made by the first that needs it, so that they are made side by side.
	makeStage := map[string]func() error{}
	for _, stage := range c.stages() {
		makeStage[stage] = sync.OnceValue(func() error { return tree.MakeStage(stage) })
	}
	for _, backup := range c.folderBackups {
		if err := makeStage[backup.stage](); err != nil && !isForbidden(err) {
			return err
		}
	}
	return disk.Each(len(c.Moves), min(runtime.GOMAXPROCS(0), disk.MaxConcurrentIO), func(i int) error {
		m := &c.Moves[i]
		err := makeStage[m.stage]()
		if isForbidden(err) && !m.To.Exists() {
			// The stage may be in a read-only folder further up, which does not prevent a delete.
			m.backup = ""
		} else if err != nil {
			return m.wrapError(err)
		}
		if err := m.writeStaged(tree); err != nil {
			return m.wrapError(err)
		}
		return m.wrapError(m.backUp(tree))
	})
}

// stages returns the stages that assignStagePaths has named, some of them more than once.
func (c *Changes) stages() (stages []string) {
	for _, m := range c.Moves {
		stages = append(stages, m.stage)
	}
	for _, backup := range c.folderBackups {
		stages = append(stages, backup.stage)
	}
	return stages
}

func isForbidden(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// isErrno reports whether the file system itself turned a step down, so that another way is worth a try.
func isErrno(err error) bool {
	_, ok := errors.AsType[syscall.Errno](err)
	return ok
}

// writeStaged makes the new file in its stage.
func (m *Move) writeStaged(tree *disk.Dir) error {
	switch {
	case !m.To.Exists():
		return nil
	case m.To.IsLink():
		err := tree.Symlink(m.Text, m.staged)
		if err == nil && m.To.Owner != nil {
			_ = tree.Root.Lchown(m.staged, m.To.Owner.User, m.To.Owner.Group) // a link's owner grants nothing
		}
		return err
	case m.To.Umask:
		return tree.Fill(m.staged, os.O_EXCL, worktree.CreatePerm(fs.FileMode(m.To.Mode)), m.fill)
	}
	return tree.Fill(m.staged, os.O_EXCL, 0o600, m.fill)
}

// backUp keeps the old file in the stage, so that one rename brings it back: as a
// hard link, or as a copy on a file system that has none.
func (m *Move) backUp(tree *disk.Dir) error {
	if !m.From.Exists() || m.backup == "" {
		return nil
	}
	err := tree.Link(string(m.Path), m.backup)
	if errors.Is(err, syscall.EXDEV) {
		return nil // its whole mount is being emptied, so only the snapshot can bring it back
	}
	if !isErrno(err) {
		return err
	}
	duplicate := Move{Path: m.Path, To: m.From, Text: m.Found.Text, staged: m.backup}
	return duplicate.writeStaged(tree)
}

// removeStages removes the stages of c, and of any attempt to roll it back.
func (e *Engine) removeStages(c *Changes) error {
	stages, err := c.findStages(e.Tree)
	if err != nil {
		return err
	}
	occupied := make([]bool, len(stages))
	err = disk.Each(len(stages), disk.MaxConcurrentIO, func(i int) error {
		err := e.Tree.Dir.RemoveStage(stages[i])
		occupied[i] = errors.Is(err, fs.ErrExist)
		if occupied[i] {
			return nil
		}
		return err
	})
	for i, stage := range stages {
		if occupied[i] {
			e.OnStageKept(stage)
		}
	}
	return err
}

// findStages looks for a stage in every folder above the paths of c.
func (c *Changes) findStages(tree *worktree.Tree) ([]string, error) {
	if c.Stage == "" {
		return nil, nil
	}
	var names []git.Path
	for _, m := range c.Moves {
		names = append(names, m.Path)
	}
	for _, f := range c.Drop {
		names = append(names, f.Path)
	}
	above := worktree.NewScan()
	for _, name := range names {
		if err := tree.StatFolder(above, path.Dir(string(name))); err != nil {
			return nil, err
		}
	}
	var stages []string
	for _, folder := range append(slices.Collect(maps.Keys(above.Folders)), ".") {
		if !above.IsFolder(folder) {
			continue
		}
		stage := path.Join(folder, c.Stage)
		if isFolder(tree.Dir, stage) {
			stages = append(stages, stage)
		}
	}
	return stages, nil
}

func isFolder(tree *disk.Dir, name string) bool {
	info, err := tree.Root.Lstat(name)
	return err == nil && info.IsDir()
}

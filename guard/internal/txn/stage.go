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
		m.setStage(c.stageFor(m.Path, transient), i)
	}
	c.folderBackups = map[git.Path]folderBackup{}
	for i, f := range c.Drop {
		stage := c.stageFor(f.Path, transient)
		c.folderBackups[f.Path] = folderBackup{stage: stage, name: disk.InStage(stage, fmt.Sprint("folder-", i))}
	}
}

// setStage names the two files of the ith move in a stage.
func (m *Move) setStage(stage string, i int) {
	m.stage = stage
	m.staged = disk.InStage(stage, fmt.Sprint("new-", i))
	m.backup = backupIn(stage, i)
}

func backupIn(stage string, i int) string { return disk.InStage(stage, fmt.Sprint("old-", i)) }

// sharedStage is the stage that a file uses in place of its own where it can, since
// making and removing a stage costs more than writing a file. It is the first file's.
func (c *Changes) sharedStage() string { return c.Moves[0].stage }

// inheritsNothing reports whether m's new file will be the same in whatever folder it
// is made. That holds for a replacement, which is given the old file's mode, owner
// and attributes, if the group is the user's own and so may be set anywhere. Only
// on Linux do those attributes include all that a folder hands down.
func (m *Move) inheritsNothing() bool {
	isReplacement := m.From.Exists() && m.To.Exists() && !m.To.Umask && m.To.Owner != nil
	return runtime.GOOS == "linux" && isReplacement && m.To.Owner.Group == os.Getegid()
}

// backUpShared backs up the ith file in the shared stage, and reports whether it could.
// If the link can be made, the two are on one mount, so the renames will work as well.
func (c *Changes) backUpShared(tree *disk.Dir, i int, makeShared func() error) (bool, error) {
	m := &c.Moves[i]
	if m.stage == c.sharedStage() || !m.inheritsNothing() {
		return false, nil
	}
	err := makeShared()
	if err == nil {
		err = tree.Link(string(m.Path), backupIn(c.sharedStage(), i))
	}
	if err == nil {
		m.setStage(c.sharedStage(), i)
		return true, nil
	}
	if isErrno(err) {
		return false, nil
	}
	return false, err
}

// findSharedBackups tells a rollback which files went to the shared stage.
func (c *Changes) findSharedBackups(tree *disk.Dir) {
	for i := range c.Moves {
		if _, err := tree.Root.Lstat(backupIn(c.sharedStage(), i)); err == nil {
			c.Moves[i].setStage(c.sharedStage(), i)
		}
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
		isShared, err := c.backUpShared(tree, i, makeStage[c.sharedStage()])
		if err != nil {
			return m.wrapError(err)
		}
		if isShared {
			return m.wrapError(m.writeStaged(tree))
		}
		err = makeStage[m.stage]()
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

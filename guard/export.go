package guard

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/worktree"
	"github.com/inlay/inlay/guard/secret"
)

// Export makes a new folder that holds the After side of each edit, whole or not
// at all. It overwrites nothing, so it needs no session. It refuses what
// [Guard.Write] would refuse of the paths, and only its owner can read a secret.
func (g *Guard) Export(folder string, edits []Edit) error {
	if err := g.admitEdits(edits); err != nil {
		return err
	}
	edits = slices.Clone(edits)
	for i, e := range edits {
		edits[i].Private = e.Private || g.rules.HoldsSecret(g.tree.Prefix+e.Path)
	}
	folder = filepath.Clean(folder)
	parent, name := filepath.Dir(folder), filepath.Base(folder)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	dir, err := disk.Open(parent)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Root.Close() }()
	if _, err := dir.Root.Lstat(name); err == nil {
		refused := refusal.New(Exists, "", "%s is there already, and is never overwritten; remove it", folder)
		return refusal.WithRemedy(refused, NameOutFolder)
	}
	temp := ".inlay-" + rand.Text() + ".tmp"
	err = exportInto(dir, temp, edits)
	if err == nil {
		err = dir.Rename(temp, name)
	}
	if err != nil {
		_ = dir.Root.RemoveAll(temp)
		return err
	}
	return disk.Sync(dir)
}

func exportInto(parent *disk.Dir, folder string, edits []Edit) error {
	if err := parent.Mkdir(folder, 0o777); err != nil {
		return err
	}
	// With the new folder as the root, no link among the edits can lead another out of it.
	dir, err := disk.Open(filepath.Join(parent.Root.Name(), folder))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Root.Close() }()
	defer dir.Abandon()
	// A caller may run an export on every core at once, and they share the limit on open files.
	dir.MaxOpen = max(1, dir.MaxOpen/2/runtime.GOMAXPROCS(0))
	for _, e := range edits {
		if !e.After.Exists {
			continue
		}
		if err := dir.Root.MkdirAll(path.Dir(e.Path), 0o777); err != nil {
			return err
		}
		if err := exportFile(dir, e); err != nil {
			return err
		}
		for name := e.Path; name != "."; name = path.Dir(name) {
			dir.Touch(name)
		}
	}
	return disk.Sync(dir)
}

func exportFile(dir *disk.Dir, e Edit) error {
	name := e.Path
	f := e.After
	perm := f.Mode.Perm()
	switch {
	case f.Mode&fs.ModeSymlink != 0:
		return dir.Symlink(f.Text, name)
	case worktree.FollowsUmask(f.Mode):
		perm = worktree.CreatePerm(f.Mode)
	}
	if e.Private || secret.Path(name) || secret.Path(e.From) {
		perm &= 0o700
	}
	return dir.Fill(name, os.O_EXCL, perm, func(file *os.File) error {
		_, err := file.WriteString(f.Text)
		return err
	})
}

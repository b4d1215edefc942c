package guard

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/inlay/inlay/guard/internal/disk"
)

// Export makes a new folder that holds the After side of each edit, whole or not
// at all. It overwrites nothing, so it needs no session.
func Export(folder string, edits []Edit) error {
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
	dir.MaxOpen = max(1, dir.MaxOpen/2/runtime.GOMAXPROCS(0)) // a batch exports on every core at once
	if _, err := dir.Root.Lstat(name); err == nil {
		return refuse(Exists, "", "%s is there already, and is never overwritten; remove it, or name another folder with --out", folder)
	}
	temp := ".inlay-" + rand.Text() + ".tmp"
	if err = exportInto(dir, temp, edits); err == nil {
		err = dir.Rename(temp, name)
	}
	if err != nil {
		dir.Abandon()
		_ = dir.Root.RemoveAll(temp)
		return err
	}
	return disk.Sync(dir)
}

func exportInto(dir *disk.Dir, folder string, edits []Edit) error {
	if err := dir.Mkdir(folder, 0o777); err != nil {
		return err
	}
	for _, e := range edits {
		if !e.After.Exists {
			continue
		}
		name := path.Join(folder, e.Path)
		if err := dir.Root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		if err := exportFile(dir, name, e.After); err != nil {
			return err
		}
		for ; name != folder; name = path.Dir(name) {
			dir.Touch(name)
		}
	}
	return disk.Sync(dir)
}

func exportFile(dir *disk.Dir, name string, f File) error {
	perm := f.Mode.Perm()
	switch {
	case f.Mode&fs.ModeSymlink != 0:
		return dir.Symlink(f.Text, name)
	case f.followsUmask():
		perm = widest(f.Mode)
	}
	return dir.Fill(name, os.O_EXCL, perm, func(file *os.File) error {
		_, err := file.WriteString(f.Text)
		return err
	})
}

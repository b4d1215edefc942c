package guard

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"

	"github.com/inlay/inlay/guard/internal/pathrules"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/secret"
)

// A NewFile is a file for [AddFiles].
type NewFile struct {
	Path string // relative and clean, with forward slashes
	Text string
	// Private lets only the owner read the file. So does the name of a secret.
	Private bool
}

// AddFiles makes files below a folder, which need not be in a repository and is made if it is missing.
// It overwrites nothing, so it needs no session and waits for no sync. It follows no symlink below the folder.
//
// It returns, for each file, why it was refused, or nil if it is there with its text. An error means
// that the disk failed or ctx ended; the files made until then stay, and none of them is partial.
func AddFiles(ctx context.Context, folder string, files []NewFile) (refusals []error, err error) {
	if len(files) == 0 {
		return nil, nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	a := adder{root: root, folders: map[string]bool{".": true}}
	refusals = make([]error, len(files))
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return refusals, err
		}
		err := a.add(f)
		if errors.Is(err, syscall.ENAMETOOLONG) {
			err = refusal.New(UnsafePath, f.Path, "the path is too long for this file system")
		}
		if _, isRefusal := errors.AsType[refusal.List](err); err != nil && !isRefusal {
			return refusals, err
		}
		refusals[i] = err
	}
	return refusals, nil
}

// An adder makes new files in one folder.
type adder struct {
	root    *os.Root
	folders map[string]bool // known to be real folders
}

func (a *adder) add(f NewFile) error {
	if err := pathrules.CheckResolved(f.Path); err != nil {
		return err
	}
	if err := a.makeFolder(path.Dir(f.Path), f.Path); err != nil {
		return err
	}
	perm := fs.FileMode(0o666)
	if f.Private || secret.Path(f.Path) {
		perm = 0o600
	}
	file, err := a.root.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	switch {
	case errors.Is(err, fs.ErrExist) && a.holds(f):
		return nil
	case errors.Is(err, fs.ErrExist):
		return refusal.New(Exists, f.Path, "something else is there, and is never overwritten; move it away")
	case err != nil:
		return err
	}
	_, err = file.WriteString(f.Text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, a.root.Remove(f.Path))
	}
	return nil
}

// makeFolder makes a folder and those above it, for a file.
func (a *adder) makeFolder(folder, file string) error {
	if a.folders[folder] {
		return nil
	}
	if err := a.makeFolder(path.Dir(folder), file); err != nil {
		return err
	}
	if err := a.root.Mkdir(folder, 0o777); err != nil {
		info, statErr := a.root.Lstat(folder)
		if statErr != nil {
			return err
		}
		if info.Mode().Type() != fs.ModeDir {
			return refusal.New(UnsafePath, file, "%s is a symlink or a file, and not a folder; move it away", folder)
		}
	}
	a.folders[folder] = true
	return nil
}

// holds reports whether f is there already, as a plain file with its text.
func (a *adder) holds(f NewFile) bool {
	info, err := a.root.Lstat(f.Path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(f.Text)) {
		return false
	}
	text, err := a.root.ReadFile(f.Path)
	return err == nil && string(text) == f.Text
}

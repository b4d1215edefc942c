package worktree

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"

	"github.com/inlay/inlay/guard/internal/disk"
)

// NoLimit is the size limit that admits every file. A reader may still add 1 to it.
const NoLimit = math.MaxInt64 - 1

// A Scan is the state of some paths, and of the folders above them, at one moment.
type Scan struct {
	// Files are in the order of the paths asked for.
	Files []File
	// Folders has nil for a path that is missing or is no folder. Everything below
	// such a path counts as absent, so that no symlink is ever followed.
	Folders map[string]fs.FileInfo
}

// A File is what a scan found at one path: its text and stat data, and its version.
type File struct {
	disk.Observation
	Version
}

// NewScan returns an empty scan, for [Tree.StatFolder] to fill.
func NewScan() *Scan { return &Scan{Folders: map[string]fs.FileInfo{}} }

// IsFolder reports whether the scan found a folder at a path.
func (s *Scan) IsFolder(name string) bool { return name == "." || s.Folders[name] != nil }

// Scan reads some paths, and refuses a file of more than limit bytes.
func (t *Tree) Scan(paths []string, limit int64) (*Scan, error) {
	return t.ScanExpecting(paths, limit, make([]string, len(paths)))
}

// ScanExpecting is Scan for a caller that has read the files before. It keeps no
// second copy of a file that still has its expected text.
func (t *Tree) ScanExpecting(paths []string, limit int64, expected []string) (*Scan, error) {
	s := NewScan()
	s.Files = make([]File, len(paths))
	for _, p := range paths {
		if err := t.StatFolder(s, path.Dir(p)); err != nil {
			return nil, err
		}
	}
	err := disk.Each(len(paths), runtime.GOMAXPROCS(0), func(i int) (err error) {
		if s.IsFolder(path.Dir(paths[i])) {
			s.Files[i], err = t.scanFile(paths[i], limit, expected[i])
		}
		return err
	})
	return s, err
}

func (t *Tree) scanFile(name string, limit int64, expected string) (File, error) {
	found, err := t.Read(name, limit, expected)
	if err != nil || found.Info == nil {
		return File{Observation: found}, err
	}
	owner, err := t.Dir.Owner(name, found.Info)
	return File{Observation: found, Version: NewVersion(found.Info.Mode(), found.Text, owner)}, err
}

// StatFolder adds a folder, and those above it, to a scan.
func (t *Tree) StatFolder(s *Scan, name string) error {
	if _, known := s.Folders[name]; known || name == "." {
		return nil
	}
	s.Folders[name] = nil
	parent := path.Dir(name)
	if err := t.StatFolder(s, parent); err != nil {
		return err
	}
	if !s.IsFolder(parent) {
		return nil
	}
	// No folder above is a symlink, so the whole path will do. Dir.Root would open each of them again.
	info, err := os.Lstat(t.Abs(name))
	if disk.Absent(err) {
		return nil
	}
	if err == nil && info.IsDir() {
		s.Folders[name] = info
	}
	return err
}

// ReadOwners fills in the Owner of each folder, so that one which is removed can
// come back with no wider access than it had.
func (t *Tree) ReadOwners(folders []Folder) error {
	for i, f := range folders {
		info, err := t.Dir.Root.Lstat(string(f.Path))
		if err == nil {
			folders[i].Owner, err = t.Dir.Owner(string(f.Path), info)
		}
		if err != nil && !disk.Absent(err) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

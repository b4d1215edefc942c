package plan

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/inlay/inlay/guard/secret"
	"github.com/inlay/inlay/parse/change"
)

// A Tree is the read-only file system that changes are fitted to. An error that
// is a [*change.Problem] refuses the change; any other fails the plan.
type Tree interface {
	// Resolve returns the canonical form of a path that a reply gives. With follow,
	// a symlink at its end resolves too.
	Resolve(name string, follow bool) (Target, error)
	// Read returns what is at a resolved path, without following a symlink.
	Read(path string) (File, error)
}

// A Surveyor is a [Tree] that can list its files. A problem can then name the file
// that a wrong path was likely meant for.
type Surveyor interface {
	// Survey returns the resolved paths of regular files, the shallowest first, and none
	// that is secret, excluded or ignored. It looks at about limit entries at most.
	Survey(limit int) []string
}

// A Target is a resolved path.
type Target struct {
	Path string
	// Secret says that the file's text must not be quoted.
	Secret bool
}

// A File is what is at a path. The zero File is nothing.
type File struct {
	Exists bool
	// Mode has no permission bits for a new file, which follows the umask, other
	// than 0o100 if it is to be executable.
	Mode fs.FileMode
	Text string // its bytes, or a symlink's target
}

// FS returns a Tree for a file system without symlinks, such as an fstest.MapFS.
// It tells secret files by their names.
func FS(files fs.FS) Tree { return fsTree{files} }

type fsTree struct{ files fs.FS }

func (fsTree) Resolve(name string, _ bool) (Target, error) {
	name = path.Clean(name)
	if !fs.ValidPath(name) {
		return Target{}, change.Problemf(change.UnsafePath, "the path leads outside the root; give one relative to it")
	}
	return Target{Path: name, Secret: secret.Path(name)}, nil
}

func (t fsTree) Read(name string) (File, error) {
	info, err := fs.Stat(t.files, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{}, t.checkFolders(name)
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{Exists: true, Mode: info.Mode()}, nil
	}
	data, err := fs.ReadFile(t.files, name)
	return File{Exists: true, Mode: info.Mode(), Text: string(data)}, err
}

// Survey leaves out hidden folders, such as .git, since there are no rules to say what is ignored.
func (t fsTree) Survey(limit int) []string {
	var files []string
	for folders := []string{"."}; len(folders) > 0 && limit > 0; folders = folders[1:] {
		entries, _ := fs.ReadDir(t.files, folders[0]) // what cannot be read is left out
		entries = entries[:min(len(entries), limit)]
		limit -= len(entries)
		for _, e := range entries {
			name := path.Join(folders[0], e.Name())
			switch {
			case e.IsDir() && !strings.HasPrefix(e.Name(), "."):
				folders = append(folders, name)
			case e.Type().IsRegular() && !secret.Path(name):
				files = append(files, name)
			}
		}
	}
	return files
}

// checkFolders refuses a path that leads through a file.
func (t fsTree) checkFolders(name string) error {
	for end := range len(name) {
		if name[end] != '/' {
			continue
		}
		info, err := fs.Stat(t.files, name[:end])
		if err != nil { // the folder is missing, and so is all below it
			break
		}
		if !info.IsDir() {
			return change.Problemf(change.NotText,
				"%s is a file, so nothing can go inside it; give another path", name[:end])
		}
	}
	return nil
}

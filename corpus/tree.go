package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing/fstest"
)

// A Tree is some files by their slash-separated paths.
type Tree map[string]File

// A File is a file's mode and bytes, a symlink and its target, or an empty folder.
type File struct {
	Mode fs.FileMode
	Text string
}

// Plain returns an ordinary file.
func Plain(text string) File { return File{0o644, text} }

// Write lays the tree out under root.
func (t Tree) Write(root string) error {
	errs := []error{os.MkdirAll(root, 0o755)}
	for name, f := range t {
		name = filepath.Join(root, name)
		errs = append(errs, os.MkdirAll(filepath.Dir(name), 0o755))
		if f.Mode&fs.ModeSymlink != 0 {
			errs = append(errs, os.Symlink(f.Text, name))
		} else {
			errs = append(errs, os.WriteFile(name, []byte(f.Text), f.Mode), os.Chmod(name, f.Mode))
		}
	}
	return errors.Join(errs...)
}

// FS returns the tree's plain files as a file system in memory.
func (t Tree) FS() fs.FS {
	files := fstest.MapFS{}
	for name, f := range t {
		files[name] = &fstest.MapFile{Data: []byte(f.Text), Mode: f.Mode}
	}
	return files
}

// ReadTree returns all that is under root, but its own .git.
func ReadTree(root string) (Tree, error) {
	t := Tree{}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		below := filepath.ToSlash(strings.TrimPrefix(name, root+string(filepath.Separator)))
		switch {
		case err != nil || name == root:
			return err
		case below == ".git" && entry.IsDir():
			return fs.SkipDir
		}
		delete(t, filepath.ToSlash(filepath.Dir(below))) // a Tree lists a folder only if it is empty
		t[below], err = readFile(name, entry)
		return err
	})
	return t, err
}

func readFile(name string, entry fs.DirEntry) (File, error) {
	switch kind := entry.Type(); kind {
	case fs.ModeDir:
		return File{Mode: kind}, nil
	case fs.ModeSymlink:
		target, err := os.Readlink(name)
		return File{kind, filepath.ToSlash(target)}, err
	}
	info, err := entry.Info()
	if err != nil {
		return File{}, err
	}
	data, err := os.ReadFile(name)
	if runtime.GOOS == "windows" {
		return Plain(string(data)), err // it keeps no Unix modes, and calls every writable file 0666
	}
	return File{info.Mode(), string(data)}, err
}

// Expect returns an error that lists how what is under root differs from t.
func (t Tree) Expect(root string) error {
	got, err := ReadTree(root)
	errs := []error{err}
	both := maps.Clone(got)
	maps.Copy(both, t)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if got[name] != t[name] {
			errs = append(errs, fmt.Errorf("%s is %v, want %v", name, got[name], t[name]))
		}
	}
	return errors.Join(errs...)
}

func (f File) String() string {
	if f == (File{}) {
		return "absent"
	}
	return fmt.Sprintf("%v %.400q", f.Mode, f.Text)
}

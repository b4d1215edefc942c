// Package worktree locates a repository's work tree and reads it: what a file
// holds, who owns it, and how its name is spelled. It writes nothing, and has no
// opinion on which paths may be changed.
//
// Two folders matter. The top is that of the work tree. The root, at or below the
// top, is where the user works. Unless a comment says otherwise, a path is
// slash-separated and relative to the top, so that it means the same in every root.
package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/refusal"
)

// A Tree is a work tree, and a root in it.
type Tree struct {
	// Root is the root's absolute path, without symlinks.
	Root string
	// Prefix is the root's path with a final slash, or "" if the root is the top.
	Prefix string
	Repo   git.Repo
	// Dir is the top, opened so that no path can lead out of it.
	Dir *disk.Dir

	listings listings
}

// Open returns the tree of repo, with a root that [RealPath] has returned.
func Open(repo git.Repo, root string) (*Tree, error) {
	dir, err := disk.Open(repo.Top)
	if err != nil {
		return nil, err
	}
	t := &Tree{Root: root, Repo: repo, Dir: dir}
	if below, _ := Within(repo.Top, root); below != "." {
		t.Prefix = below + "/"
	}
	return t, nil
}

// Close releases the tree.
func (t *Tree) Close() error { return t.Dir.Root.Close() }

// Abs returns a path as an absolute one of the operating system.
func (t *Tree) Abs(path string) string { return filepath.Join(t.Repo.Top, path) }

// FromRoot returns a path as relative to the root, which is how users see it.
func (t *Tree) FromRoot(path string) string {
	if rest, ok := strings.CutPrefix(path, t.Prefix); ok {
		return rest
	}
	relative, _ := filepath.Rel(t.Prefix, path) // it cannot fail on two relative paths
	return filepath.ToSlash(relative)
}

// Read returns what is at a path, without following a symlink, and refuses a file
// of more than limit bytes. If the file holds the expected text, the result shares
// that string's memory. A file that is listed under another spelling is absent.
func (t *Tree) Read(path string, limit int64, expected string) (disk.Observation, error) {
	if t.ListedAs(path) != path {
		return disk.Observation{}, nil
	}
	found, err := t.Dir.Read(path, limit, expected)
	if disk.Absent(err) { // it was removed during the read
		return disk.Observation{}, nil
	}
	if errors.Is(err, disk.ErrTooLarge) {
		return found, refusal.List{{
			Code:    refusal.TooLarge,
			Path:    t.FromRoot(path),
			Message: fmt.Sprintf("the file is larger than %d bytes", limit),
			Remedy:  refusal.RaiseMaxFile,
		}}
	}
	return found, err
}

// RealPath makes a path of the operating system absolute, and resolves its symlinks.
func RealPath(name string) (string, error) {
	if !filepath.IsAbs(name) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// filepath.Join would shorten "link/.." to ".", which is another folder.
		name = here + string(filepath.Separator) + name
	}
	return filepath.EvalSymlinks(name)
}

// Within returns the slash-separated path from folder to name, and whether name
// is inside folder. Both are clean paths of the operating system.
func Within(folder, name string) (string, bool) {
	if name == folder {
		return ".", true
	}
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(folder, separator)+separator)
	return filepath.ToSlash(rest), ok
}

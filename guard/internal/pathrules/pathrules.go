// Package pathrules decides which paths may be changed, and which hold secrets.
// It reads the tree, and never writes.
//
// A path that it admits is inside the root, leads through no symlink, is not in
// a .git or system folder, and is not excluded. It has one spelling, so two equal
// files are two equal strings. What the rules have learnt of the disk is cached
// until [Rules.Reset].
//
// As in package worktree, a path is from the top unless a comment says otherwise.
package pathrules

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/worktree"
)

const (
	maxNameLen = 255
	maxPathLen = 4000
)

// Rules are the path rules of one root. They are not safe for concurrent use.
type Rules struct {
	tree       *worktree.Tree
	exclusions exclusions

	// The rest is the cache.
	folders   map[string]bool // absolute paths that are folders, and not symlinks
	admitted  map[string]bool // resolved paths, from the root, that have passed the rules
	spellings spellings
	links     secretLinks
}

// New returns the rules of a tree. If ignoreFile is "", the exclusion file is
// looked for at the top, and then in the root.
func New(tree *worktree.Tree, ignoreFile string) (*Rules, error) {
	exclusions, err := loadExclusions(tree, ignoreFile)
	if err != nil {
		return nil, err
	}
	r := &Rules{tree: tree, exclusions: exclusions}
	r.Reset()
	return r, nil
}

// Reset empties the cache. It is called whenever the tree may have changed.
func (r *Rules) Reset() {
	r.folders = map[string]bool{}
	r.admitted = map[string]bool{}
	r.spellings = newSpellings()
	r.links = secretLinks{targets: git.Scope{}, subfolders: map[string][]string{}}
}

// Admit refuses a path from the root that [Rules.Resolve] would not return now.
func (r *Rules) Admit(name string) error {
	if r.admitted[name] {
		return nil
	}
	if err := CheckResolved(name); err != nil {
		return err
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if r.isLink(r.tree.Prefix + folder) {
			return refusal.New(refusal.UnsafePath, name, "%s is a symlink; give the path that it leads to", folder)
		}
	}
	fromTop := r.tree.Prefix + name
	if err := r.checkLocation(name, false, fromTop, r.tree.SpelledOnDisk(fromTop)); err != nil {
		return err
	}
	r.admitted[name] = true
	return nil
}

// isLink reports whether a path is a symlink, or a junction on Windows.
func (r *Rules) isLink(name string) bool {
	abs := r.tree.Abs(name)
	if r.folders[abs] {
		return false
	}
	if info, err := os.Lstat(abs); err == nil && info.Mode().Type() == fs.ModeDir {
		r.folders[abs] = true
		return false
	}
	_, err := os.Readlink(abs)
	return err == nil
}

// CheckResolved refuses a path that cannot have come from [Rules.Resolve], whatever the disk holds.
func CheckResolved(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	switch {
	case !filepath.IsLocal(name):
		return unsafePath(name, "the path leads outside the root; give a path inside it")
	case path.Clean(filepath.ToSlash(name)) != name:
		return unsafePath(name, "the path is not resolved; give it as Guard.Resolve returns it")
	case inGitFolder(name):
		return unsafePath(name, insideGit)
	}
	return nil
}

// checkName refuses a name that no file should have.
func checkName(name string) error {
	tooLong := func(part string) bool { return len(part) > maxNameLen }
	switch {
	case strings.ContainsFunc(name, unicode.IsControl):
		return unsafePath(name, "the name holds a control character; give one without")
	case len(name) > maxPathLen || slices.ContainsFunc(strings.Split(name, "/"), tooLong):
		return unsafePath(name, "the name is longer than a file system takes; give a shorter one")
	}
	return nil
}

// checkLocation refuses a file if any of the paths that lead to it is protected or
// excluded. The refusal calls it by name.
func (r *Rules) checkLocation(name string, isDir bool, paths ...string) error {
	paths = slices.Compact(paths)
	for _, p := range paths {
		abs := r.tree.Abs(p)
		_, inGitDir := worktree.Within(r.tree.Repo.Dir, abs)
		switch {
		case inGitDir || inGitFolder(p):
			return unsafePath(name, insideGit)
		case inSystemFolder(abs):
			return unsafePath(name, "the path is inside a system folder; edit a copy somewhere else")
		case r.exclusions.isReserved(abs):
			return unsafePath(name, "this is the exclusion file, which only the user may change")
		}
	}
	for _, p := range paths {
		if r.exclusions.match(p, isDir) {
			excluded := refusal.New(refusal.Excluded, name, "%s", r.exclusions.explain(p, isDir))
			return refusal.WithRemedy(excluded, refusal.AdmitPath)
		}
	}
	return nil
}

const insideGit = "the path is inside a .git folder, which only git may change"

func unsafePath(name, message string) refusal.List {
	return refusal.New(refusal.UnsafePath, name, "%s", message)
}

// ignoredByHFS has the invisible characters that macOS's HFS+ drops from a name.
var ignoredByHFS = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x200C, Hi: 0x200F, Stride: 1},
	{Lo: 0x202A, Hi: 0x202E, Stride: 1},
	{Lo: 0x206A, Hi: 0x206F, Stride: 1},
	{Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1},
}}

// IsGitFolder reports whether one part of a path is ".git", or a spelling that
// Windows or macOS takes for it, such as ".GIT", ".git. " or "git~1".
func IsGitFolder(name string) bool {
	name, _, _ = strings.Cut(name, ":") // what follows names an NTFS stream
	name = strings.TrimRight(name, ". ")
	name = strings.Map(func(r rune) rune {
		if unicode.Is(ignoredByHFS, r) {
			return -1
		}
		return r
	}, name)
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

func inGitFolder(name string) bool {
	parts := strings.Split(path.Clean(filepath.ToSlash(name)), "/")
	return slices.ContainsFunc(parts, IsGitFolder)
}

var unixSystemFolders = []string{
	"/etc", "/private/etc", "/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/lib", "/lib", "/lib64",
	"/boot", "/proc", "/sys", "/System",
}

func inSystemFolder(abs string) bool {
	if runtime.GOOS == "windows" {
		_, inside := worktree.Within(strings.ToLower(os.Getenv("SystemRoot")), strings.ToLower(abs))
		return inside
	}
	return slices.ContainsFunc(unixSystemFolders, func(folder string) bool {
		_, inside := worktree.Within(folder, abs)
		return inside
	})
}

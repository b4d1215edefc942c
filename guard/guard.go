// Package guard is the only code that writes to a tree or runs git. It confines
// paths to a root, writes a batch of files all or not at all, and records each
// batch as a session that can be undone. It takes whole files, and knows no edit format.
//
// Sessions are kept in .git/.guarded-edit, a bare repository of the guard's own.
// The user's HEAD, index, refs and objects change only when commits are asked for.
//
// An error that is a [Refusals] means that a rule said no; any other, that the
// disk, git or the lock failed. Either way the tree is as it was, unless the
// message says what is left to do. errors.Is finds a refusal by its [Reason].
//
// This package has the sessions: write, pre and post, undo, and the reports. Below
// internal, worktree reads the tree, pathrules says what may be changed, store keeps
// the sessions, and txn changes the tree and the store together.
package guard

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pathrules"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// Options say where a Guard works.
type Options struct {
	// Root is the folder that paths are relative to and confined to; "." by default.
	Root string
	// IgnoreFile is the exclusion file. By default it is guarded-edit.ignore at the
	// top of the repository, or else in the root.
	IgnoreFile string
	// MaxFile is how many bytes a target may have; 64 MiB if 0.
	MaxFile int
	// Announce, if set, is told what a person should know at once: that the lock
	// is being waited for, or that an interrupted run was rolled back.
	Announce func(message string)
}

// Validate returns an error if the root or the exclusion file that o names is not there.
func (o Options) Validate() error {
	if info, err := os.Stat(o.Root); o.Root != "" && (err != nil || !info.IsDir()) {
		return fmt.Errorf("the root %s is not a folder that exists", o.Root)
	}
	if _, err := os.Stat(o.IgnoreFile); o.IgnoreFile != "" && err != nil {
		return fmt.Errorf("the exclusion file cannot be read: %w", err)
	}
	return nil
}

// A Guard protects one root. It is not safe for concurrent use, but any number
// of Guards, in any processes, may work on one repository.
type Guard struct {
	Options
	tree  *worktree.Tree
	rules *pathrules.Rules
	store store.Location

	rootNamed bool       // the root was given, and is not merely the current folder
	hasRepo   bool       // the repository exists; otherwise it would be made in the root
	recovery  period     // when this Guard rolled an interrupted run back
	fault     disk.Fault // set by tests, to make steps in the store fail
}

// Open returns the Guard of a root. It writes nothing.
func Open(opts Options) (*Guard, error) {
	rootNamed := opts.Root != ""
	opts.Root = cmp.Or(opts.Root, ".")
	opts.MaxFile = cmp.Or(opts.MaxFile, 64<<20)
	root, err := worktree.RealPath(opts.Root)
	if err != nil {
		return nil, fmt.Errorf("the root cannot be used: %w; name a folder that exists", err)
	}
	repo, hasRepo := git.Find(root, store.Name)
	if !hasRepo {
		repo = git.Repo{Top: root, Dir: filepath.Join(root, ".git")}
	}
	tree, err := worktree.Open(repo, root)
	if err != nil {
		return nil, err
	}
	rules, err := pathrules.New(tree, opts.IgnoreFile)
	if err != nil {
		_ = tree.Close()
		return nil, err
	}
	return &Guard{
		Options:   opts,
		tree:      tree,
		rules:     rules,
		store:     store.Location{GitDir: repo.Dir},
		rootNamed: rootNamed,
		hasRepo:   hasRepo,
	}, nil
}

// Close releases the Guard.
func (g *Guard) Close() error { return g.tree.Close() }

// Repository returns the top of the repository's work tree, and the root's path
// from there: "" or one that ends in a slash.
func (g *Guard) Repository() (top, prefix string) { return g.tree.Repo.Top, g.tree.Prefix }

// ExclusionFile returns the active exclusion file, and whether it exists. If
// none does, it returns where one would go.
func (g *Guard) ExclusionFile() (string, bool) { return g.rules.ExclusionFile() }

func (g *Guard) announce(format string, args ...any) {
	if g.Announce != nil {
		g.Announce(fmt.Sprintf(format, args...))
	}
}

// A Target is a path that the rules admit.
type Target struct {
	// Path is slash-separated, relative to the root, and leads through no symlink.
	Path string
	// Secret says that the file's text must not be shown or committed.
	Secret bool
}

// Resolve returns the one spelling of the path of a file, or refuses it. With
// follow, a symlink at its end resolves too; ask without it for a delete and for
// both ends of a rename, the source first.
func (g *Guard) Resolve(name string, follow bool) (Target, error) {
	resolved, isSecret, err := g.rules.Resolve(name, follow)
	return Target{Path: resolved, Secret: isSecret}, err
}

// A File is what is at a path. The zero File is nothing.
type File struct {
	Exists bool
	// Mode has no permission bits for a file to be made that follows the umask,
	// other than 0o100 if it is to be executable.
	Mode fs.FileMode
	Text string // its bytes, or a symlink's target
}

func fileOf(found disk.Observation) File {
	if found.Info == nil {
		return File{}
	}
	return File{Exists: true, Mode: found.Info.Mode(), Text: found.Text}
}

// version returns f as it is stored, without an owner.
func (f File) version() worktree.Version {
	if !f.Exists {
		return worktree.Version{}
	}
	return worktree.NewVersion(f.Mode, f.Text, nil)
}

// Read returns what is at a resolved path, without following a symlink. It
// refuses a file that may not be changed.
func (g *Guard) Read(path string) (File, error) {
	if err := g.rules.Admit(path); err != nil {
		return File{}, err
	}
	found, err := g.tree.Read(g.tree.Prefix+path, int64(g.MaxFile), "")
	if err != nil {
		return File{}, err
	}
	f := fileOf(found)
	return f, checkWritable(path, f)
}

// Package guard is the only code that writes to a tree or runs git. It confines
// paths to a root, writes a batch of files all or not at all, and records each
// batch as a session that can be undone. It knows nothing of edits.
//
// Sessions are kept in .git/.guarded-edit, a bare repository of the guard's own.
// The user's HEAD, index, refs and objects change only when commits are asked for.
//
// An error that is a [Refusals] means that a rule said no; any other, that the
// disk, git or the lock failed. Either way the tree is as it was, unless the
// message says what is left to do.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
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
	root   string // its real path
	named  bool   // the root was given, and is not merely the current folder
	prefix string // its path from the top, with a final slash; "" if it is the top
	repo   git.Repo
	found  bool // the repository exists; otherwise it would be made in the root
	tree   *disk.Dir
	rules  rules
	paths  pathCache
	fault  disk.Fault

	listings listings
	// recovery is when this Guard rolled an interrupted run back.
	recovery period
}

// Open returns the Guard of a root. It writes nothing.
func Open(opts Options) (*Guard, error) {
	named := opts.Root != ""
	opts.Root = cmp.Or(opts.Root, ".")
	opts.MaxFile = cmp.Or(opts.MaxFile, 64<<20)
	root, err := realPath(opts.Root)
	if err != nil {
		return nil, fmt.Errorf("the root cannot be used: %w; name a folder that exists", err)
	}
	g := &Guard{Options: opts, root: root, named: named}
	if g.repo, g.found = git.Find(root, storeName); !g.found {
		g.repo = git.Repo{Top: root, Dir: filepath.Join(root, ".git")}
	}
	if below, _ := within(g.repo.Top, root); below != "." {
		g.prefix = below + "/"
	}
	if err := g.loadRules(); err != nil {
		return nil, err
	}
	if g.tree, err = disk.Open(g.repo.Top); err != nil {
		return nil, err
	}
	return g, nil
}

func realPath(name string) (string, error) {
	if !filepath.IsAbs(name) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = here + string(filepath.Separator) + name // not cleaned: ".." may follow a link
	}
	return filepath.EvalSymlinks(name)
}

// Close releases the Guard.
func (g *Guard) Close() error { return g.tree.Root.Close() }

// Repository returns the top of the repository's work tree, and the root's path
// from there: "" or one that ends in a slash.
func (g *Guard) Repository() (top, prefix string) { return g.repo.Top, g.prefix }

func (g *Guard) announce(format string, args ...any) {
	if g.Announce != nil {
		g.Announce(fmt.Sprintf(format, args...))
	}
}

// fromTop returns a path from the top as one for the system.
func (g *Guard) fromTop(path string) string { return filepath.Join(g.repo.Top, path) }

// shown returns a path from the top as one from the root.
func (g *Guard) shown(path string) string {
	if rest, ok := strings.CutPrefix(path, g.prefix); ok {
		return rest
	}
	relative, _ := filepath.Rel(g.prefix, path) // both are relative
	return filepath.ToSlash(relative)
}

// A File is what is at a path. The zero File is nothing.
type File struct {
	Exists bool
	// Mode has no permission bits for a file to be made that follows the umask,
	// other than 0o100 if it is to be executable.
	Mode fs.FileMode
	Text string // its bytes, or a symlink's target
}

func (f File) followsUmask() bool { return f.Mode&^0o100 == 0 }

// widest returns the permissions to make a file with, for the umask to narrow.
func widest(mode fs.FileMode) fs.FileMode {
	if mode&0o100 != 0 {
		return 0o777
	}
	return 0o666
}

func fileOf(s disk.Sight) File {
	if s.Info == nil {
		return File{}
	}
	return File{true, s.Info.Mode(), s.Text}
}

// Read returns what is at a resolved path, without following a symlink. It
// refuses a file that may not be changed.
func (g *Guard) Read(path string) (File, error) {
	if err := g.admit(path); err != nil {
		return File{}, err
	}
	sight, err := g.look(g.prefix+path, int64(g.MaxFile), "")
	if err != nil {
		return File{}, err
	}
	f := fileOf(sight)
	return f, checkWritable(path, f)
}

// look reads a path from the top. A file that is listed under another spelling is absent.
func (g *Guard) look(path string, limit int64, expected string) (disk.Sight, error) {
	if g.listedAs(path) != path {
		return disk.Sight{}, nil
	}
	sight, err := g.tree.Read(path, limit, expected)
	if disk.Absent(err) { // it went between the look at its name and the read
		return disk.Sight{}, nil
	}
	if errors.Is(err, disk.ErrTooLarge) {
		err = refuse(TooLarge, g.shown(path), "the file is larger than %d bytes; raise --max-block if it is meant", limit)
	}
	return sight, err
}

// A Reason is a kind of refusal.
type Reason string

// The reasons.
const (
	UnsafePath Reason = "unsafe_path"
	Excluded   Reason = "excluded"
	Staged     Reason = "staged"
	Stale      Reason = "stale"
	TooLarge   Reason = "too_large"
	NotText    Reason = "not_text" // the path cannot be a file
	Conflict   Reason = "conflict" // the repository or the session is in no state for this
	Missing    Reason = "missing"  // there is no such session
	Exists     Reason = "exists"   // the folder to export to is there already
)

// A Refusal is one rule saying no.
type Refusal struct {
	Code    Reason `json:"code"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	// Remedy, if set, is how the user could lift the refusal.
	Remedy Remedy `json:"remedy,omitempty"`
}

// Refusals is the error of something that the guard will not do.
type Refusals []Refusal

func refuse(code Reason, path, format string, args ...any) Refusals {
	return Refusals{{Code: code, Path: path, Message: fmt.Sprintf(format, args...)}}
}

func (rs Refusals) Error() string {
	lines := make([]string, len(rs))
	for i, r := range rs {
		lines[i] = string(r.Code) + ": " + strings.TrimPrefix(r.Path+": ", ": ") + r.Message
	}
	return strings.Join(lines, "\n")
}

// gather adds err to rs if it is a refusal, and otherwise returns it.
func (rs *Refusals) gather(err error) error {
	if more, ok := errors.AsType[Refusals](err); ok {
		*rs = append(*rs, more...)
		return nil
	}
	return err
}

// orNil keeps an empty list from becoming an error.
func (rs Refusals) orNil() error {
	if len(rs) == 0 {
		return nil
	}
	return rs
}

package store

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// Status is where a session stands.
type Status string

// The statuses that are stored.
const (
	Opened Status = "open"
	Closed Status = "closed"
	Undone Status = "undone"
)

// A Commit is a commit's id, and the first line of its message.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// A Manifest is a session as it is stored. Its paths are from the top of the work tree.
type Manifest struct {
	Header
	ID      string    `json:"id"`
	Comment string    `json:"comment"`
	Time    time.Time `json:"time"`
	Status  Status    `json:"status"`
	// Saved marks a session that the guard made by itself, to keep text that an
	// undo, a redo or a rollback would have lost. It is only ever picked by its id.
	Saved bool `json:"saved,omitempty"`
	// Run is a hash of the request that the session carried out, if one was named.
	Run   string   `json:"run,omitempty"`
	Packs []string `json:"packs"`

	// Commits are the snapshots in the store, and Branch those on the user's branch, if any.
	Commits
	Branch *Commits `json:"branch,omitempty"`

	Files   []Entry           `json:"files"`
	Made    []worktree.Folder `json:"made,omitempty"`
	Removed []worktree.Folder `json:"removed,omitempty"`

	// Targets are the paths given to `guard pre`.
	Targets []git.Path `json:"targets,omitempty"`
	// While the session is open, Folders are those that existed at PRE, and LeftOut
	// the paths that existed but were ignored or excluded.
	Folders []worktree.Folder `json:"folders,omitempty"`
	LeftOut []git.Path        `json:"left_out,omitempty"`
}

// Commits are the snapshots of a session's files from before and after its changes.
type Commits struct {
	Pre  Commit `json:"pre"`
	Post Commit `json:"post,omitzero"`
	// Check, on the branch only, holds what a passing check did to the files after Post.
	Check Commit `json:"check,omitzero"`
}

// An Entry is one file of a session, before and after its changes.
type Entry struct {
	Path git.Path         `json:"path"`
	Pre  worktree.Version `json:"pre,omitzero"`
	Post worktree.Version `json:"post,omitzero"`
	// Private keeps the file out of commits on the branch.
	Private bool `json:"private,omitempty"`
}

// Changed reports whether the session changed the file.
func (e Entry) Changed() bool { return !e.Pre.Same(e.Post) }

// A Side picks one of an entry's two versions: it is [Pre] or [Post].
type Side func(Entry) worktree.Version

// Pre is the side from before a session's changes.
func Pre(e Entry) worktree.Version { return e.Pre }

// Post is the side from after a session's changes.
func Post(e Entry) worktree.Version { return e.Post }

// Paths returns the path of each entry.
func Paths(files []Entry) []string {
	paths := make([]string, len(files))
	for i, e := range files {
		paths[i] = string(e.Path)
	}
	return paths
}

// NewManifest returns a closed session of this moment, with no files yet.
func NewManifest(id, comment string) *Manifest {
	return &Manifest{
		Header:  Header{Version: FormatVersion},
		ID:      id,
		Comment: comment,
		Time:    time.Now().UTC().Truncate(time.Second),
		Status:  Closed,
	}
}

// Protected returns the paths that the session was asked to protect.
func (m *Manifest) Protected() []string {
	if m.Targets == nil {
		return Paths(m.Files)
	}
	return ConvertPaths[string](m.Targets)
}

// ConvertPaths converts between plain strings and the [git.Path] that is stored.
func ConvertPaths[To, From ~string](from []From) []To {
	to := make([]To, len(from))
	for i, s := range from {
		to[i] = To(s)
	}
	return to
}

// ChangedFiles returns a copy of the entries that the session changed.
func (m *Manifest) ChangedFiles() []Entry {
	return slices.DeleteFunc(slices.Clone(m.Files), func(e Entry) bool { return !e.Changed() })
}

// AddFiles adds an entry for each path that has none, and sorts the entries by path.
func (m *Manifest) AddFiles(paths []string) {
	for _, p := range paths {
		m.Files = append(m.Files, Entry{Path: git.Path(p)})
	}
	// The sort is stable, so of two entries with one path, the old one is kept.
	slices.SortStableFunc(m.Files, func(a, b Entry) int { return cmp.Compare(a.Path, b.Path) })
	m.Files = slices.CompactFunc(m.Files, func(a, b Entry) bool { return a.Path == b.Path })
}

// Tip returns the id of the session's latest snapshot.
func (m *Manifest) Tip() string { return cmp.Or(m.Post.ID, m.Pre.ID) }

// AddBlob adds the bytes of a version to p, unless that version is no file.
func AddBlob(p *pack.Pack, v worktree.Version, text string) {
	if v.Exists() {
		p.Blob(v.Blob, text)
	}
}

// SnapshotPre adds the commit of the files' Pre side to p, and makes it m.Pre.
func (m *Manifest) SnapshotPre(p *pack.Pack) (err error) {
	m.Pre, err = m.snapshot(p, Pre, "guard(pre): "+m.Comment)
	return err
}

// SnapshotPost adds the commit of the files' Post side to p, and makes it m.Post.
func (m *Manifest) SnapshotPost(p *pack.Pack, subject string) (err error) {
	m.Post, err = m.snapshot(p, Post, subject)
	return err
}

// SnapshotBoth is SnapshotPre and then SnapshotPost, both with the session's comment.
func (m *Manifest) SnapshotBoth(p *pack.Pack) error {
	if err := m.SnapshotPre(p); err != nil {
		return err
	}
	return m.SnapshotPost(p, "guard(post): "+m.Comment)
}

func (m *Manifest) snapshot(p *pack.Pack, side Side, subject string) (Commit, error) {
	parent := m.Pre.ID // "" for the PRE snapshot itself
	id, err := p.Snapshot(m.packFiles(side), subject, parent, time.Now())
	return Commit{ID: id, Subject: subject}, err
}

// packFiles returns the files that exist on one side.
func (m *Manifest) packFiles(side Side) []pack.File {
	var files []pack.File
	for _, e := range m.Files {
		if v := side(e); v.Exists() {
			files = append(files, pack.File{Path: string(e.Path), Mode: fs.FileMode(v.Mode), Blob: v.Blob})
		}
	}
	return files
}

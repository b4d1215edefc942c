package worktree

import (
	"os"
	"path"
	"strings"
	"sync"
	"time"
)

// On a file system that ignores case, a file has one name for the guard: the one
// that its folder lists. Any other spelling is absent. So a rename from a.txt to
// A.txt is a delete and a create like any other, which is safe because a
// transaction removes files before it adds any.

// listings caches what folders list. It is safe for concurrent use.
type listings struct {
	mu      sync.Mutex
	folders map[string]folderListing
}

type folderListing struct {
	modified time.Time
	exact    map[string]bool
	byFolded map[string]string
}

// Fold returns the form that all spellings of a name share if case is ignored.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// otherCase returns another spelling of name, or name itself if it has no letters.
func otherCase(name string) string {
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

// get returns what a folder lists now. A folder that cannot be read lists nothing.
func (l *listings) get(folder string) folderListing {
	info, err := os.Stat(folder)
	if err != nil {
		return folderListing{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if known, ok := l.folders[folder]; ok && known.modified.Equal(info.ModTime()) {
		return known
	}
	// A folder that has just changed could change again and keep its timestamp, so
	// its listing is not cached. Timestamps in whole seconds may be FAT's, of two.
	tick := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	settled := time.Since(info.ModTime()).Abs() > tick
	listing := folderListing{modified: info.ModTime(), exact: map[string]bool{}, byFolded: map[string]string{}}
	entries, _ := os.ReadDir(folder)
	for _, e := range entries {
		listing.exact[e.Name()] = true
		listing.byFolded[Fold(e.Name())] = e.Name()
	}
	if l.folders == nil {
		l.folders = map[string]folderListing{}
	}
	if settled {
		l.folders[folder] = listing
	}
	return listing
}

// Exists reports whether anything is at a path, under any spelling.
func (t *Tree) Exists(name string) bool {
	_, err := os.Lstat(t.Abs(name))
	return err == nil
}

// ListedAs returns name with its last part as the folder lists it. Where case
// matters, that costs one system call and no listing.
func (t *Tree) ListedAs(name string) string {
	folder, base := path.Split(name)
	other := otherCase(base)
	bothExist := other != base && t.Exists(folder+other) && t.Exists(name)
	if !bothExist {
		return name
	}
	listing := t.listings.get(t.Abs(folder))
	if listed, ok := listing.byFolded[Fold(base)]; ok && !listing.exact[base] {
		return folder + listed
	}
	return name
}

// SpelledOnDisk returns name with each part that exists as its folder lists it.
func (t *Tree) SpelledOnDisk(name string) string {
	if name == "." {
		return name
	}
	return t.ListedAs(path.Join(t.SpelledOnDisk(path.Dir(name)), path.Base(name)))
}

// IgnoresCase reports whether a folder, which need not exist, takes two spellings
// for one name. It tries a name that is there, or else asks the folder above.
func (t *Tree) IgnoresCase(folder string) bool {
	listing := t.listings.get(t.Abs(folder))
	for name := range listing.exact {
		if other := otherCase(name); other != name {
			return !listing.exact[other] && t.Exists(path.Join(folder, other))
		}
	}
	above := path.Join(folder, "..")
	return t.Abs(above) != t.Abs(folder) && t.IgnoresCase(above)
}

package pack

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// A File is one path of a snapshot.
type File struct {
	Path string
	Mode fs.FileMode
	Blob string
}

// Snapshot adds a commit of exactly these files, and returns its name. The
// parent may be "".
func (p *Pack) Snapshot(files []File, message, parent string, when time.Time) (string, error) {
	// Sorting whole paths also puts each tree's entries in the order that git requires.
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range files {
		if strings.Contains(f.Path, "\x00") {
			return "", fmt.Errorf("git cannot store the name %q", f.Path)
		}
	}
	commit := encodeCommit(p.tree(files, 0), parent, message, when)
	return p.addEncoded(plumbing.CommitObject, commit).String(), nil
}

// tree adds the tree of one folder, and the trees below it. The files are sorted, and
// the first skip bytes of each path name that folder.
func (p *Pack) tree(files []File, skip int) plumbing.Hash {
	var entries []treeEntry
	for len(files) > 0 {
		first := files[0]
		n := 1 // how many of the files this entry covers
		name, _, isFolder := strings.Cut(first.Path[skip:], "/")
		entry := treeEntry{name: name, mode: filemode.Regular, id: plumbing.NewHash(first.Blob)}
		switch {
		case isFolder:
			folder := first.Path[:skip+len(name)+1]
			for n < len(files) && strings.HasPrefix(files[n].Path, folder) {
				n++
			}
			entry.mode = filemode.Dir
			entry.id = p.tree(files[:n], len(folder))
		case first.Mode&fs.ModeSymlink != 0:
			entry.mode = filemode.Symlink
		case first.Mode&0o100 != 0:
			entry.mode = filemode.Executable
		}
		entries = append(entries, entry)
		files = files[n:]
	}
	return p.addEncoded(plumbing.TreeObject, encodeTree(entries))
}

// addEncoded adds a tree or a commit, and returns its id.
func (p *Pack) addEncoded(kind plumbing.ObjectType, data []byte) plumbing.Hash {
	return p.add(item{kind: kind, id: hashOf(kind, data), data: data}).id
}

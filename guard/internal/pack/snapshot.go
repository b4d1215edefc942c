package pack

import (
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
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
	tree, err := p.tree(files, 0)
	if err != nil {
		return "", err
	}
	who := object.Signature{Name: "inlay", Email: "inlay@local.invalid", When: when}
	commit := &object.Commit{Author: who, Committer: who, Message: message + "\n", TreeHash: tree}
	if parent != "" {
		commit.ParentHashes = []plumbing.Hash{plumbing.NewHash(parent)}
	}
	id, err := p.encoded(commit)
	return id.String(), err
}

// tree adds the tree of one folder, and the trees below it. The files are sorted, and
// the first skip bytes of each path name that folder.
func (p *Pack) tree(files []File, skip int) (plumbing.Hash, error) {
	var tree object.Tree
	for len(files) > 0 {
		first := files[0]
		n := 1 // how many of the files this entry covers
		name, _, isFolder := strings.Cut(first.Path[skip:], "/")
		entry := object.TreeEntry{Name: name, Mode: filemode.Regular, Hash: plumbing.NewHash(first.Blob)}
		switch {
		case isFolder:
			folder := first.Path[:skip+len(name)+1]
			for n < len(files) && strings.HasPrefix(files[n].Path, folder) {
				n++
			}
			id, err := p.tree(files[:n], len(folder))
			if err != nil {
				return id, err
			}
			entry.Mode = filemode.Dir
			entry.Hash = id
		case first.Mode&fs.ModeSymlink != 0:
			entry.Mode = filemode.Symlink
		case first.Mode&0o100 != 0:
			entry.Mode = filemode.Executable
		}
		tree.Entries = append(tree.Entries, entry)
		files = files[n:]
	}
	return p.encoded(&tree)
}

// encoded adds a tree or a commit, and returns its id.
func (p *Pack) encoded(o object.Object) (plumbing.Hash, error) {
	var buffer plumbing.MemoryObject
	if err := o.Encode(&buffer); err != nil {
		return plumbing.ZeroHash, err
	}
	r, _ := buffer.Reader() // in memory
	data, err := io.ReadAll(r)
	id := hashOf(o.Type(), data)
	p.add(item{kind: o.Type(), id: id, data: data})
	return id, err
}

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
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) }) // which is git's order, too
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

// tree adds the folder whose path is the first skip bytes of each file's.
func (p *Pack) tree(files []File, skip int) (plumbing.Hash, error) {
	var tree object.Tree
	for len(files) > 0 {
		first, n := files[0], 1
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
			entry.Mode, entry.Hash = filemode.Dir, id
		case first.Mode&fs.ModeSymlink != 0:
			entry.Mode = filemode.Symlink
		case first.Mode&0o100 != 0:
			entry.Mode = filemode.Executable
		}
		tree.Entries, files = append(tree.Entries, entry), files[n:]
	}
	return p.encoded(&tree)
}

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

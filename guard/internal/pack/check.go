package pack

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// Indexed reports whether a pack has an index that matches its own checksum.
func Indexed(root *os.Root, name string) bool {
	data, err := root.ReadFile(name + ".idx")
	if err != nil || len(data) < sha1.Size {
		return false
	}
	sum := sha1.Sum(data[:len(data)-sha1.Size])
	return bytes.HasSuffix(data, sum[:])
}

// Reindex reads a whole pack, and returns the content of its index file.
func Reindex(root *os.Root, name string) (string, error) {
	f, err := root.Open(name + ".pack")
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	var entries idxfile.Writer
	parser, err := packfile.NewParser(packfile.NewScanner(f), &entries)
	if err != nil {
		return "", err
	}
	if _, err := parser.Parse(); err != nil {
		return "", err
	}
	index, err := entries.Index()
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = EncodeIndex(&out, index)
	return out.String(), err
}

// Files returns the files of a snapshot, by their paths. Each Mode has only the type.
func (r *Reader) Files(commitID string) (map[string]File, error) {
	commit, err := r.object(plumbing.CommitObject, plumbing.NewHash(commitID))
	if err != nil {
		return nil, err
	}
	files := map[string]File{}
	return files, r.addFiles(files, "", treeOf(commit))
}

func (r *Reader) addFiles(files map[string]File, folder string, id plumbing.Hash) error {
	tree, err := r.object(plumbing.TreeObject, id)
	if err != nil {
		return err
	}
	entries, err := decodeTree(tree)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.name)
		switch entry.mode {
		case filemode.Dir:
			if err := r.addFiles(files, name, entry.id); err != nil {
				return err
			}
		case filemode.Symlink:
			files[name] = File{name, fs.ModeSymlink, entry.id.String()}
		default:
			files[name] = File{name, 0, entry.id.String()}
		}
	}
	return nil
}

// object reads a commit or a tree, which is never a delta.
func (r *Reader) object(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	at, ok := r.places[id]
	if !ok {
		return nil, fmt.Errorf("the snapshot lacks the %s %s", kind, id)
	}
	data, _, err := at.read()
	if err != nil || hashOf(kind, data) != id {
		return nil, fmt.Errorf("the %s %s in %s cannot be read", kind, id, at.file.Name())
	}
	return data, nil
}

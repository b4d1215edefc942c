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
	"github.com/go-git/go-git/v5/plumbing/object"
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
	var commit object.Commit
	if err := r.decode(plumbing.NewHash(commitID), &commit); err != nil {
		return nil, err
	}
	files := map[string]File{}
	return files, r.addFiles(files, "", commit.TreeHash)
}

func (r *Reader) addFiles(files map[string]File, folder string, id plumbing.Hash) error {
	var tree object.Tree
	if err := r.decode(id, &tree); err != nil {
		return err
	}
	for _, entry := range tree.Entries {
		name := path.Join(folder, entry.Name)
		switch entry.Mode {
		case filemode.Dir:
			if err := r.addFiles(files, name, entry.Hash); err != nil {
				return err
			}
		case filemode.Symlink:
			files[name] = File{name, fs.ModeSymlink, entry.Hash.String()}
		default:
			files[name] = File{name, 0, entry.Hash.String()}
		}
	}
	return nil
}

// decode reads a commit or a tree, which is never a delta.
func (r *Reader) decode(id plumbing.Hash, into object.Object) error {
	at, ok := r.places[id]
	if !ok {
		return fmt.Errorf("the snapshot lacks the %s %s", into.Type(), id)
	}
	data, _, err := at.read()
	if err != nil || hashOf(into.Type(), data) != id {
		return fmt.Errorf("the %s %s in %s cannot be read", into.Type(), id, at.file.Name())
	}
	var encoded plumbing.MemoryObject
	encoded.SetType(into.Type())
	_, _ = encoded.Write(data) // in memory
	return into.Decode(&encoded)
}

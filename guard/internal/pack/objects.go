package pack

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Trees and commits are written and read here, and not by go-git's package object. That one
// links in OpenPGP and a config parser, which every run would pay for as it starts.

// A treeEntry is a file or a folder in a tree. It is stored as "MODE NAME\x00" and the raw bytes of its id.
type treeEntry struct {
	mode filemode.FileMode
	name string
	id   plumbing.Hash
}

func encodeTree(entries []treeEntry) []byte {
	var data []byte
	for _, e := range entries {
		data = fmt.Appendf(data, "%o %s\x00", uint32(e.mode), e.name)
		data = append(data, e.id[:]...)
	}
	return data
}

func decodeTree(data []byte) ([]treeEntry, error) {
	var entries []treeEntry
	for len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		octal, name, _ := bytes.Cut(head, []byte(" "))
		mode, err := filemode.New(string(octal))
		e := treeEntry{mode: mode, name: string(name)}
		if err != nil || len(rest) < len(e.id) {
			return nil, errors.New("a tree of the snapshot is malformed")
		}
		copy(e.id[:], rest)
		entries = append(entries, e)
		data = rest[len(e.id):]
	}
	return entries, nil
}

// encodeCommit returns a commit by inlay. The parent may be "".
func encodeCommit(tree plumbing.Hash, parent, message string, when time.Time) []byte {
	data := fmt.Appendf(nil, "tree %s\n", tree)
	if parent != "" {
		data = fmt.Appendf(data, "parent %s\n", parent)
	}
	who := fmt.Sprintf("inlay <inlay@local.invalid> %d %s", max(when.Unix(), 0), when.Format("-0700"))
	return fmt.Appendf(data, "author %s\ncommitter %s\n\n%s\n", who, who, message)
}

// treeOf returns the tree that a commit's first line names.
func treeOf(commit []byte) plumbing.Hash {
	line, _, _ := bytes.Cut(commit, []byte("\n"))
	return plumbing.NewHash(string(bytes.TrimPrefix(line, []byte("tree "))))
}

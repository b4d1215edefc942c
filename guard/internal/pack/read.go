package pack

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"unsafe"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
	"github.com/go-git/go-git/v5/utils/sync"
)

// ErrIncomplete is the error of a pack that is not there, or has no whole index.
var ErrIncomplete = errors.New("it is missing or incomplete")

// ErrDamaged is the error of a blob that is missing from the packs, or is not what its name says.
var ErrDamaged = errors.New("the snapshot is damaged")

// A Reader reads blobs from some packs. It is safe for concurrent use.
type Reader struct {
	files  []*os.File
	places map[plumbing.Hash]place
}

// A place is where an object starts in a pack.
type place struct {
	file   *os.File
	offset int64
}

// Open opens packs by their names less ".pack" and ".idx".
func Open(root *os.Root, names []string) (*Reader, error) {
	r := &Reader{places: map[plumbing.Hash]place{}}
	for _, name := range names {
		if err := r.open(root, name); err != nil {
			r.Close()
			if !isFileError(err) || errors.Is(err, fs.ErrNotExist) {
				err = fmt.Errorf("%w (%w)", ErrIncomplete, err)
			}
			return nil, fmt.Errorf("the snapshot %s cannot be read: %w", name, err)
		}
	}
	return r, nil
}

func (r *Reader) open(root *os.Root, name string) error {
	f, err := root.Open(name + ".idx")
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(f).Decode(index); err != nil {
		return err
	}
	file, err := root.Open(name + ".pack")
	if err != nil {
		return err
	}
	r.files = append(r.files, file)
	entries, err := index.Entries()
	if err != nil {
		return err
	}
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		r.places[entry.Hash] = place{file, int64(entry.Offset)}
	}
}

// isFileError reports whether err comes from the file system, and not from what a file holds.
func isFileError(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok
}

// Blob returns the bytes that id names, having checked them against it.
func (r *Reader) Blob(id string) (string, error) {
	at, ok := r.places[plumbing.NewHash(id)]
	if !ok {
		return "", fmt.Errorf("%w: it lacks the blob %s", ErrDamaged, id)
	}
	data, err := at.blob()
	text := unsafe.String(unsafe.SliceData(data), len(data))
	if err == nil && BlobID(text) != id {
		err = errors.New("its checksum is wrong")
	}
	if isFileError(err) {
		return "", fmt.Errorf("the snapshot cannot be read: %w", err)
	}
	if err != nil {
		return "", fmt.Errorf("%w: blob %s in %s: %w", ErrDamaged, id, at.file.Name(), err)
	}
	return text, nil
}

// blob returns an object's data, having applied it to its base if it is a delta.
func (at place) blob() ([]byte, error) {
	data, distance, err := at.read()
	if err != nil || distance == 0 {
		return data, err
	}
	base, _, err := place{at.file, at.offset - distance}.read()
	if err != nil {
		return nil, err
	}
	return packfile.PatchDelta(base, data)
}

// read returns an object's data and, for a delta, how far before it its base is.
// It does without go-git's scanner, which hashes the pack a second time.
func (at place) read() (data []byte, distance int64, err error) {
	in := bufio.NewReader(io.NewSectionReader(at.file, at.offset, 1<<62))
	kind, size, err := readHeader(in)
	if err == nil && kind == plumbing.OFSDeltaObject {
		distance, err = gitbinary.ReadVariableWidthInt(in)
	}
	if err != nil {
		return nil, 0, err
	}
	plain, err := sync.GetZlibReader(in)
	if err != nil {
		return nil, 0, err
	}
	defer sync.PutZlibReader(plain)
	data = make([]byte, min(size, math.MaxInt32)) // a damaged header can claim any size
	_, err = io.ReadFull(plain.Reader, data)
	return data, distance, err
}

// Close closes the packs.
func (r *Reader) Close() {
	for _, f := range r.files {
		_ = f.Close()
	}
}

// Package pack writes snapshots as git packs that stock git can read, and reads
// their blobs back. Objects are stored uncompressed: a snapshot is on the path of
// every edit, and compressing it would cost more than all the rest.
package pack

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math"
	"unsafe"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
)

// A Pack collects objects. The zero Pack is empty.
type Pack struct {
	objects []*item
	known   map[plumbing.Hash]*item
}

// An item is one object of a pack.
type item struct {
	kind plumbing.ObjectType
	id   plumbing.Hash
	data []byte

	// base is the object that this one may be stored as a delta of. It comes earlier, and is stored whole.
	base   *item
	offset uint64 // in the pack, once it is written
}

// bytesOf returns the bytes of text without copying them. They must not be changed.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

func hashOf(kind plumbing.ObjectType, data []byte) (id plumbing.Hash) {
	h := sha1.New()
	_, _ = fmt.Fprintf(h, "%s %d\x00", kind, len(data))
	h.Write(data)
	h.Sum(id[:0])
	return id
}

// BlobID returns git's name for a file's bytes.
func BlobID(text string) string { return hashOf(plumbing.BlobObject, bytesOf(text)).String() }

// Blob adds a file's bytes, whose name is id. They are stored whole.
func (p *Pack) Blob(id, text string) {
	blob := p.add(item{kind: plumbing.BlobObject, id: plumbing.NewHash(id), data: bytesOf(text)})
	blob.base = nil // Edited may have added the same bytes before
}

// Edited is Blob for bytes that were made from those named baseID, and may be stored as a delta of them.
func (p *Pack) Edited(id, text, baseID string) {
	base := p.known[plumbing.NewHash(baseID)]
	if base != nil && base.base != nil {
		base = nil
	}
	p.add(item{kind: plumbing.BlobObject, id: plumbing.NewHash(id), data: bytesOf(text), base: base})
}

// add adds an object unless the pack has it already, and returns the pack's own.
func (p *Pack) add(o item) *item {
	if p.known == nil {
		p.known = map[plumbing.Hash]*item{}
	}
	if p.known[o.id] == nil {
		p.known[o.id] = &o
		p.objects = append(p.objects, &o)
	}
	return p.known[o.id]
}

// signature starts a pack of version 2. The number of objects follows it.
const signature = "PACK\x00\x00\x00\x02"

// Encode writes the pack, and returns its index.
func (p *Pack) Encode(w io.Writer) (*idxfile.MemoryIndex, error) {
	sum := sha1.New()
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), 64<<10)
	var offset uint64
	var crc uint32
	put := func(data []byte) {
		_, _ = out.Write(data) // Flush returns the error
		offset += uint64(len(data))
		crc = crc32.Update(crc, crc32.IEEETable, data)
	}
	put(binary.BigEndian.AppendUint32([]byte(signature), uint32(len(p.objects))))
	var index idxfile.Writer
	for _, o := range p.objects {
		o.offset = offset
		crc = 0 // the index has a checksum for each object
		o.encode(put)
		index.Add(o.id, o.offset, crc)
	}
	if err := out.Flush(); err != nil {
		return nil, err
	}
	checksum := sum.Sum(nil)
	if _, err := w.Write(checksum); err != nil {
		return nil, err
	}
	if err := index.OnFooter(plumbing.Hash(checksum)); err != nil {
		return nil, err
	}
	return index.Index()
}

// encode writes the object, as a delta where that is worth it.
func (o *item) encode(put func([]byte)) {
	var delta []byte
	if o.base != nil {
		delta = deltaOf(o.base.data, o.data)
	}
	if delta == nil {
		put(encodeHeader(o.kind, len(o.data)))
		putUncompressed(put, o.data)
		return
	}
	var distance bytes.Buffer
	_ = gitbinary.WriteVariableWidthInt(&distance, int64(o.offset-o.base.offset)) // writing to a Buffer cannot fail
	put(encodeHeader(plumbing.OFSDeltaObject, len(delta)))
	put(distance.Bytes())
	putUncompressed(put, delta)
}

// putUncompressed writes data as a zlib stream (RFC 1950) of stored blocks (RFC 1951, section 3.2.4).
func putUncompressed(put func([]byte), data []byte) {
	const zlibHeader = "\x78\x01" // deflate, with a 32 KiB window and no dictionary
	put([]byte(zlibHeader))
	// A block starts with a flag for the last one, its size, and the complement of its size.
	header := make([]byte, 5)
	for rest := data; ; {
		size := min(len(rest), math.MaxUint16)
		isLast := size == len(rest)
		if isLast {
			header[0] = 1
		}
		binary.LittleEndian.PutUint16(header[1:], uint16(size))
		binary.LittleEndian.PutUint16(header[3:], ^uint16(size))
		put(header)
		put(rest[:size])
		if isLast {
			break
		}
		rest = rest[size:]
	}
	put(binary.BigEndian.AppendUint32(nil, adler32.Checksum(data)))
}

// EncodeIndex writes the index of a pack.
func EncodeIndex(w io.Writer, index *idxfile.MemoryIndex) error {
	out := bufio.NewWriter(w)
	if _, err := idxfile.NewEncoder(out).Encode(index); err != nil {
		return err
	}
	return out.Flush()
}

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

type item struct {
	kind plumbing.ObjectType
	id   plumbing.Hash
	data []byte

	base   *item  // that it may be stored as a delta of; always whole, and earlier
	offset uint64 // once it is written
}

// bytesOf lends a file's text to code that only reads it.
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
	p.add(item{kind: plumbing.BlobObject, id: plumbing.NewHash(id), data: bytesOf(text)}).base = nil
}

// Edited is Blob for bytes that were made from those named baseID, and may be stored as a delta of them.
func (p *Pack) Edited(id, text, baseID string) {
	base := p.known[plumbing.NewHash(baseID)]
	if base != nil && base.base != nil {
		base = nil
	}
	p.add(item{kind: plumbing.BlobObject, id: plumbing.NewHash(id), data: bytesOf(text), base: base})
}

func (p *Pack) add(o item) *item {
	if p.known == nil {
		p.known = map[plumbing.Hash]*item{}
	}
	if p.known[o.id] == nil {
		p.known[o.id], p.objects = &o, append(p.objects, &o)
	}
	return p.known[o.id]
}

// Encode writes the pack, and returns its index.
func (p *Pack) Encode(w io.Writer) (*idxfile.MemoryIndex, error) {
	sum := sha1.New()
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), 64<<10)
	var offset uint64
	var crc uint32
	put := func(data []byte) {
		_, _ = out.Write(data) // Flush returns the error
		offset, crc = offset+uint64(len(data)), crc32.Update(crc, crc32.IEEETable, data)
	}
	put(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(p.objects))))
	var index idxfile.Writer
	for _, o := range p.objects {
		o.offset, crc = offset, 0
		o.frame(put)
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

// frame writes the object's header, and its data as a zlib stream of stored blocks.
func (o *item) frame(put func([]byte)) {
	kind, data := o.kind, o.data
	var distance bytes.Buffer
	if o.base != nil {
		if delta := deltaOf(o.base.data, o.data); delta != nil {
			kind, data = plumbing.OFSDeltaObject, delta
			_ = gitbinary.WriteVariableWidthInt(&distance, int64(o.offset-o.base.offset)) // a Buffer takes all
		}
	}
	head := append(make([]byte, 0, 24), byte(kind)<<4|byte(len(data)&15))
	if size := len(data) >> 4; size > 0 {
		head[0] |= 0x80
		head = binary.AppendUvarint(head, uint64(size))
	}
	put(append(append(head, distance.Bytes()...), 0x78, 0x01))
	for rest, last := data, byte(0); last == 0; {
		n := min(len(rest), 0xFFFF)
		if n == len(rest) {
			last = 1
		}
		put(append(head[:0], last, byte(n), byte(n>>8), ^byte(n), ^byte(n>>8)))
		put(rest[:n])
		rest = rest[n:]
	}
	put(binary.BigEndian.AppendUint32(head[:0], adler32.Checksum(data)))
}

// EncodeIndex writes the index of a pack.
func EncodeIndex(w io.Writer, index *idxfile.MemoryIndex) error {
	out := bufio.NewWriter(w)
	if _, err := idxfile.NewEncoder(out).Encode(index); err != nil {
		return err
	}
	return out.Flush()
}

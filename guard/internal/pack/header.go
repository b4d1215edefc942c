package pack

import (
	"encoding/binary"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
)

// An object's header is one varint. From its lowest bit up, the number holds the
// low four bits of the object's size, three bits of type, and the rest of the size.
const (
	lowSizeBits = 4
	lowSizeMask = 1<<lowSizeBits - 1
	typeBits    = 3
	typeMask    = 1<<typeBits - 1
)

func encodeHeader(kind plumbing.ObjectType, size int) []byte {
	lowSize := uint64(size) & lowSizeMask
	highSize := uint64(size) >> lowSizeBits
	return binary.AppendUvarint(nil, highSize<<(typeBits+lowSizeBits)|uint64(kind)<<lowSizeBits|lowSize)
}

func readHeader(in io.ByteReader) (kind plumbing.ObjectType, size uint64, err error) {
	header, err := binary.ReadUvarint(in)
	kind = plumbing.ObjectType(header >> lowSizeBits & typeMask)
	lowSize := header & lowSizeMask
	highSize := header >> (typeBits + lowSizeBits)
	return kind, highSize<<lowSizeBits | lowSize, err
}

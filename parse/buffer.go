package parse

import (
	"bytes"
	"io"
	"sync"
)

const (
	lookBehind = 1024        // skipped bytes that stay readable
	minRead    = 2 << 10     // free space offered to each Read
	slack      = 8 * minRead // a buffer's least size, and its most beyond the limit
	maxSpare   = 1 << 20     // a larger buffer is not kept for another input
)

// A Buffer is a [Window] as its owner holds it, with the means to learn why it
// ended and to free it. A format is only ever given the Window.
type Buffer struct{ Window }

// NewBuffer returns a Buffer on r that sees at most limit bytes ahead.
func NewBuffer(r io.Reader, limit int) *Buffer {
	b := &Buffer{Window{limit: limit}}
	b.reset(r)
	return b
}

// reset starts on another source, in the same memory if that is free.
func (b *Buffer) reset(r io.Reader) {
	if b.lent {
		b.buf = nil
	}
	b.Window = Window{src: r, buf: b.buf[:0], limit: b.limit, foldCRLF: b.foldCRLF, places: newPlaces(r)}
}

// spareBuffers lets the inputs of a batch reuse each other's memory.
var spareBuffers sync.Pool

// Release ends the use of b, and of every slice that it returned.
func (b *Buffer) Release() {
	if size := cap(b.buf); size >= slack && size <= maxSpare && !b.lent {
		spareBuffers.Put(new(b.buf[:0]))
	}
	b.Window = Window{err: io.EOF}
}

// Overflowed reports whether an answer needed a byte beyond the limit. The Window
// has then answered as if the input ended there.
func (b *Buffer) Overflowed() bool { return b.overflowed }

// Err returns the error that ended the input, if it did not simply end.
func (b *Buffer) Err() error {
	if b.err == io.EOF { //nolint:errorlint // a Reader's EOF is never wrapped
		return nil
	}
	return b.err
}

// Read consumes the input from the origin on. Pos means nothing afterwards.
func (b *Buffer) Read(p []byte) (int, error) {
	if b.origin < len(b.buf) {
		n := copy(p, b.buf[b.origin:])
		b.origin += n
		return n, nil
	}
	if b.err != nil {
		return 0, b.err
	}
	return b.src.Read(p)
}

// more waits for Buffered to grow, and reports whether it did.
func (w *Window) more() bool {
	had := len(w.buf) - w.origin
	if had > w.limit {
		w.overflowed = true
		return false
	}
	for w.err == nil {
		w.read()
		if len(w.buf)-w.origin == had {
			continue
		}
		if had == w.limit {
			w.overflowed = true
			return false
		}
		return true
	}
	return false
}

// read calls the source's Read once.
func (w *Window) read() {
	if cap(w.buf)-len(w.buf) < minRead {
		w.makeRoom()
	}
	from := len(w.buf)
	if w.heldCR {
		w.buf = append(w.buf, '\r')
		w.heldCR = false
	}
	n, err := w.src.Read(w.buf[len(w.buf):cap(w.buf)])
	w.buf = w.buf[:len(w.buf)+n]
	w.err = err
	if w.places.wrapped != nil && n > 0 {
		w.places.mark(w.base + int64(len(w.buf)-n))
	}
	if w.foldCRLF && bytes.IndexByte(w.buf[from:], '\r') >= 0 {
		w.fold(from)
	}
}

// makeRoom drops what is no longer needed. The buffer ends at most half full,
// so each byte is moved a constant number of times.
func (w *Window) makeRoom() {
	if cap(w.buf) == 0 {
		if spare, ok := spareBuffers.Get().(*[]byte); ok {
			w.buf = *spare
			return
		}
	}
	w.Pos() // counts the lines of the text that is about to be dropped
	drop := max(0, w.origin-lookBehind)
	live := w.buf[drop:]
	into := w.buf[:0]
	size := cap(w.buf)
	if w.lent {
		size = len(live) // counts as full, so that new memory is taken below
	}
	if len(live)+minRead > size/2 {
		size *= 2
		if size > w.limit/8 {
			size = w.limit + slack // the final size at once, which saves the largest copies
		}
		w.lent = false
		into = make([]byte, 0, max(slack, size, len(live)+2*minRead))
	}
	w.buf = append(into, live...)
	w.origin -= drop
	w.base += int64(drop)
}

// fold turns CRLF into LF in buf[from:].
func (w *Window) fold(from int) {
	out, rest := w.buf[:from], w.buf[from:]
	for {
		i := bytes.IndexByte(rest, '\r')
		if i < 0 {
			w.buf = append(out, rest...)
			return
		}
		out = append(out, rest[:i]...)
		rest = rest[i+1:]
		switch {
		case len(rest) == 0 && w.err == nil:
			w.heldCR = true
		case len(rest) > 0 && rest[0] == '\n':
			w.places.crs.add(w.base + int64(len(out)))
		default:
			out = append(out, '\r')
		}
	}
}

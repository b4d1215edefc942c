package parse

import (
	"bytes"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/inlay/inlay/parse/change"
)

const (
	lookBehind = 1024        // consumed bytes that stay readable
	minRead    = 2 << 10     // free space offered to each Read
	slack      = 8 * minRead // a buffer's least size, and its most beyond the limit
	maxSpare   = 1 << 20     // a larger buffer is not kept for another input
)

// A Window looks ahead in a stream. Indexes count from its origin, the first
// byte not yet skipped.
//
// Every method reads only until its answer is decided, and no answer depends on
// where the reads happened to end. That is what makes code written on a Window
// incremental and independent of chunking. Byte slices are borrowed until the
// next call.
type Window struct {
	src    io.Reader
	buf    []byte // buf[:origin] is behind, buf[origin:] ahead
	origin int
	base   int64 // bytes dropped from the front of buf
	limit  int   // indexes from here on cannot be seen
	err    error // why src gives no more
	over   bool  // an answer needed a byte beyond limit

	// lent says that a string shares buf's memory, so buf may be added to but not reused.
	lent bool

	foldCRLF bool
	heldCR   bool // a CR ended the last read, and may be half of a CRLF
	places   places
}

// NewWindow returns a Window on r that sees at most limit bytes ahead.
func NewWindow(r io.Reader, limit int) *Window {
	w := &Window{limit: limit}
	w.reset(r)
	return w
}

// spareBuffers spares a batch the growing of new buffers for each of its inputs.
var spareBuffers sync.Pool

// Release ends the use of w, and of every slice that it lent.
func (w *Window) Release() {
	if size := cap(w.buf); size >= slack && size <= maxSpare && !w.lent {
		spareBuffers.Put(new(w.buf[:0]))
	}
	*w = Window{err: io.EOF}
}

// WindowOn returns a Window on a whole text.
func WindowOn(text string) *Window {
	return &Window{buf: readOnly(text), lent: true, limit: math.MaxInt / 2, err: io.EOF, places: newPlaces(nil)}
}

func (w *Window) reset(r io.Reader) {
	if w.lent {
		w.buf = nil
	}
	*w = Window{src: r, buf: w.buf[:0], limit: w.limit, foldCRLF: w.foldCRLF, places: newPlaces(r)}
}

// Buffered returns what has already arrived ahead of the origin.
func (w *Window) Buffered() []byte {
	ahead := w.buf[w.origin:]
	return ahead[:min(len(ahead), w.limit)]
}

// More waits for Buffered to grow, and reports whether it did.
func (w *Window) More() bool {
	if len(w.buf)-w.origin > w.limit {
		w.over = true
		return false
	}
	for had := len(w.buf) - w.origin; w.err == nil; {
		w.read()
		if len(w.buf)-w.origin > had {
			w.over = w.over || had == w.limit
			return had < w.limit
		}
	}
	return false
}

func (w *Window) read() {
	if cap(w.buf)-len(w.buf) < minRead {
		w.makeRoom()
	}
	from := len(w.buf)
	if w.heldCR {
		w.buf, w.heldCR = append(w.buf, '\r'), false
	}
	n, err := w.src.Read(w.buf[len(w.buf):cap(w.buf)])
	w.buf, w.err = w.buf[:len(w.buf)+n], err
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
	w.Pos()
	drop := max(0, w.origin-lookBehind)
	live, into := w.buf[drop:], w.buf[:0]
	size := cap(w.buf)
	if w.lent {
		size = len(live)
	}
	if len(live)+minRead > size/2 {
		if size *= 2; size > w.limit/8 {
			size = w.limit + slack // at once, to spare the largest copies
		}
		w.lent = false
		into = make([]byte, 0, max(slack, size, len(live)+2*minRead))
	}
	w.buf, w.origin, w.base = append(into, live...), w.origin-drop, w.base+int64(drop)
}

// fold turns CRLF into LF in buf[from:].
func (w *Window) fold(from int) {
	rest, out := w.buf[from:], w.buf[:from]
	for {
		i := bytes.IndexByte(rest, '\r')
		if i < 0 {
			w.buf = append(out, rest...)
			return
		}
		out, rest = append(out, rest[:i]...), rest[i+1:]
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

// EOF is what At returns beyond the end of the input.
const EOF = -1

// At returns the byte at index i, or EOF.
func (w *Window) At(i int) int {
	for w.origin+i >= len(w.buf) || i >= w.limit {
		if !w.More() {
			return EOF
		}
	}
	return int(w.buf[w.origin+i])
}

// Has reports whether text stands at index i.
func (w *Window) Has(i int, text string) bool { return w.Shared(i, text) == len(text) }

// Shared returns how many of text's first bytes stand at index i.
func (w *Window) Shared(i int, text string) int {
	if ahead := w.Buffered(); i+len(text) <= len(ahead) && string(ahead[i:i+len(text)]) == text {
		return len(text)
	}
	n := 0
	for n < len(text) && w.At(i+n) == int(text[n]) {
		n++
	}
	return n
}

// IndexByte returns the index of the first b at or after from, or -1.
func (w *Window) IndexByte(from int, b byte) int {
	for {
		if ahead := w.Buffered(); from < len(ahead) {
			if i := bytes.IndexByte(ahead[from:], b); i >= 0 {
				return from + i
			}
			from = len(ahead)
		}
		if !w.More() {
			return -1
		}
	}
}

// Past returns the first index at or after from whose byte is not in set.
func (w *Window) Past(from int, set string) int {
	for {
		if b := w.At(from); b == EOF || strings.IndexByte(set, byte(b)) < 0 {
			return from
		}
		from++
	}
}

// IsSpace reports whether b, a byte or EOF, is white space in JSON.
func IsSpace(b int) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

// PastSpace returns the index after the white space at i, of which it passes at most n bytes.
func (w *Window) PastSpace(i, n int) int {
	for end := i + n; i < end && IsSpace(w.At(i)); {
		i++
	}
	return i
}

// Line returns the text from index i through the next newline, or through the
// end of the input. It is empty only at the end of the input.
func (w *Window) Line(i int) []byte {
	if end := w.IndexByte(i, '\n'); end >= 0 {
		return w.Buffered()[i : end+1]
	}
	ahead := w.Buffered()
	return ahead[min(i, len(ahead)):]
}

// Head is Line for a line that may be endless: it returns at most n bytes.
func (w *Window) Head(i, n int) []byte {
	for seen := i; ; {
		ahead := w.Buffered()
		ahead = ahead[:min(len(ahead), i+n)]
		if seen < len(ahead) {
			if end := bytes.IndexByte(ahead[seen:], '\n'); end >= 0 {
				return ahead[i : seen+end+1]
			}
			seen = len(ahead)
		}
		if len(ahead) == i+n || !w.More() {
			ahead = w.Buffered()
			return ahead[min(i, len(ahead)):min(len(ahead), i+n)]
		}
	}
}

// Text returns the bytes from index i up to j, which have been seen. Unlike a slice, it stays valid.
func (w *Window) Text(i, j int) string {
	text := w.buf[w.origin+i : w.origin+j]
	if !fillsMuchOf(len(text), cap(w.buf)) {
		return string(text)
	}
	w.lent = true
	return shared(text)
}

// Skip moves the origin over n bytes that have been seen.
func (w *Window) Skip(n int) { w.origin += n }

// SkipBuffered moves the origin over all that has arrived. Once a search has
// failed, that is the rest of the input.
func (w *Window) SkipBuffered() { w.Skip(len(w.Buffered())) }

// Offset returns how many bytes have been skipped in all.
func (w *Window) Offset() int64 { return w.base + int64(w.origin) }

// Pos returns the place of the origin in the input.
func (w *Window) Pos() change.Pos {
	return w.places.advance(w.buf[w.places.at-w.base : w.origin])
}

// Overflowed reports whether an answer needed more than the Window may see.
func (w *Window) Overflowed() bool { return w.over }

// Err returns the error that ended the input, if it did not simply end.
func (w *Window) Err() error {
	if w.err == io.EOF { //nolint:errorlint // a Reader's EOF is never wrapped
		return nil
	}
	return w.err
}

// Read consumes the input from the origin on. Pos means nothing afterwards.
func (w *Window) Read(p []byte) (int, error) {
	if w.origin < len(w.buf) {
		n := copy(p, w.buf[w.origin:])
		w.origin += n
		return n, nil
	}
	if w.err != nil {
		return 0, w.err
	}
	return w.src.Read(p)
}

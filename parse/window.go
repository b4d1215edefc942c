package parse

import (
	"bytes"
	"io"
	"math"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// A Window looks ahead in a stream. Indexes count from its origin, the first
// byte not yet skipped.
//
// Every method reads only until its answer is decided, and no answer depends on
// where the reads happened to end. That is what makes code written on a Window
// incremental and independent of chunking. Only Buffered shows how much has arrived.
//
// A byte slice that a method returns is valid until the next call.
type Window struct {
	src        io.Reader
	buf        []byte // buf[:origin] is behind, buf[origin:] ahead
	origin     int
	base       int64 // bytes dropped from the front of buf
	limit      int   // indexes from here on cannot be seen
	err        error // why src gives no more
	overflowed bool  // an answer needed a byte beyond limit

	// lent says that a string shares buf's memory, so buf may be added to but not reused.
	lent bool

	foldCRLF bool
	heldCR   bool // a CR ended the last read, and may be half of a CRLF
	places   places
}

// WindowOn returns a Window on a whole text.
func WindowOn(text string) *Window {
	return &Window{buf: readOnly(text), lent: true, limit: math.MaxInt / 2, err: io.EOF, places: newPlaces(nil)}
}

// Buffered returns what has already arrived ahead of the origin.
func (w *Window) Buffered() []byte {
	ahead := w.buf[w.origin:]
	return ahead[:min(len(ahead), w.limit)]
}

// EOF is what At returns beyond the end of the input.
const EOF = -1

// At returns the byte at index i, or EOF.
func (w *Window) At(i int) int {
	for w.origin+i >= len(w.buf) || i >= w.limit {
		if !w.more() {
			return EOF
		}
	}
	return int(w.buf[w.origin+i])
}

// Has reports whether text stands at index i.
func (w *Window) Has(i int, text string) bool { return w.CommonPrefix(i, text) == len(text) }

// CommonPrefix returns how many of text's first bytes stand at index i.
func (w *Window) CommonPrefix(i int, text string) int {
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
		if !w.more() {
			return -1
		}
	}
}

// Is reports whether the byte at index i is one of those in set.
func (w *Window) Is(i int, set string) bool {
	b := w.At(i)
	return b != EOF && strings.IndexByte(set, byte(b)) >= 0
}

// Past returns the first index at or after from whose byte is not in set.
func (w *Window) Past(from int, set string) int {
	for w.Is(from, set) {
		from++
	}
	return from
}

// IsSpace reports whether b, a byte or EOF, is white space in JSON.
func IsSpace(b int) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

// PastSpace returns the index after the white space at i, of which it passes at most n bytes.
func (w *Window) PastSpace(i, n int) int {
	end := i + n
	for i < end && IsSpace(w.At(i)) {
		i++
	}
	return i
}

// terminalCode starts a code that colours a terminal's text or moves its cursor.
const terminalCode = "\x1b["

// PastTerminalCodes returns the index after the codes such as "\x1b[1;31m" at i. It passes at most 256 bytes.
func (w *Window) PastTerminalCodes(i int) int {
	const most = 256
	for end := i + most; w.Has(i, terminalCode); {
		letter := i + len(terminalCode)
		for letter < end && w.Is(letter, "0123456789;:?") {
			letter++
		}
		if letter >= end || w.At(letter) < 'A' {
			break
		}
		i = letter + 1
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
		if len(ahead) == i+n || !w.more() {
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

// WasCRLF reports whether the newline at index i, which has been seen, was a CRLF in the input.
func (w *Window) WasCRLF(i int) bool { return w.places.crs.has(w.Offset() + int64(i)) }

// Skip moves the origin over n bytes that have been seen.
func (w *Window) Skip(n int) { w.origin += n }

// skipBuffered moves the origin over all that has arrived. Once a search has
// failed, that is the rest of the input.
func (w *Window) skipBuffered() { w.Skip(len(w.Buffered())) }

// Offset returns how many bytes have been skipped in all.
func (w *Window) Offset() int64 { return w.base + int64(w.origin) }

// Pos returns the place of the origin in the input.
func (w *Window) Pos() change.Pos {
	return w.places.advance(w.buf[w.places.at-w.base : w.origin])
}

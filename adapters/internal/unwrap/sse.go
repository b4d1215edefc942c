package unwrap

import (
	"bytes"
	"math"
)

// eventLineEnd returns the index after the line of a server-sent event at index i,
// or bound if that comes first. Such a line ends at LF or at CR. The LF of a CRLF
// is left, so that no line waits for the byte after it.
func (e *Reader) eventLineEnd(i, bound int) int {
	for i < bound && !e.atEnd(i) {
		ahead := e.w.Buffered()
		ahead = ahead[i:min(len(ahead), bound)]
		line, _, ended := bytes.Cut(ahead, []byte("\n"))
		if cr := bytes.IndexByte(line, '\r'); cr >= 0 {
			return i + cr + 1
		}
		if ended {
			return i + len(line) + 1
		}
		i += len(ahead)
	}
	return i
}

// eventLine returns the line of a server-sent event at index i.
func (e *Reader) eventLine(i int) string { return e.w.Text(i, e.eventLineEnd(i, math.MaxInt)) }

// pastCRLF returns i, or the index after it if the LF of a CRLF stands there.
func (e *Reader) pastCRLF(i int) int {
	if e.w.Has(i-1, "\r\n") {
		return i + 1
	}
	return i
}

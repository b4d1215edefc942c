package adapters

import (
	"io"

	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse/change"
)

// A messageReader gives the scanner the text of one message: the Text events at the head of a queue.
type messageReader struct {
	queue    *eventQueue
	rest     string     // what has not been read of the latest piece
	pos      change.Pos // of that piece, or zero if the last Read went on in it
	verbatim bool
	complete bool // an event other than a problem follows the text
}

func (m *messageReader) Read(p []byte) (int, error) {
	if m.rest != "" {
		m.pos = change.Pos{}
	} else if !m.nextPiece() {
		return 0, io.EOF
	}
	n := copy(p, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}

func (m *messageReader) nextPiece() bool {
	next, ok := m.queue.peek()
	if !ok || next.Type != unwrap.Text {
		m.complete = ok && next.Type != unwrap.Problem
		return false
	}
	m.rest = next.Text
	m.pos = next.Pos
	m.verbatim = next.Verbatim
	m.queue.pop()
	return true
}

// Origin tells the scanner where in the input the bytes of the last Read came from.
func (m *messageReader) Origin() (change.Pos, bool) { return m.pos, m.verbatim }

// EndedProperly is false for a transcript in plain text, which may stop anywhere as raw text may.
func (m *messageReader) EndedProperly() bool { return m.complete && !m.verbatim }

package parse

import (
	"bytes"
	"io"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

// Wrapped is text that was taken out of a larger input.
type Wrapped interface {
	io.Reader
	// Origin returns where the bytes of the last Read stood in that input, and
	// whether they stood there as they are, rather than inside a JSON record.
	// The zero Pos says that they follow on from those of the Read before.
	Origin() (pos change.Pos, verbatim bool)
	// EndedProperly reports, once Read has returned io.EOF, whether that input
	// says that the text is complete.
	EndedProperly() bool
}

// places turns offsets in a Window's text into places in the input. It is asked
// in rising order, so each byte is counted once.
type places struct {
	at      int64 // the offset that pos belongs to
	pos     change.Pos
	frozen  bool      // pos names a record, and does not move with the text
	crs     offsetSet // offsets ahead of at whose LF was a CRLF
	marks   []mark    // ahead of at
	wrapped Wrapped
}

// A mark says that the wrapped text from offset at on came from pos in the input.
type mark struct {
	at       int64
	pos      change.Pos
	verbatim bool
}

func newPlaces(r io.Reader) places {
	wrapped, _ := r.(Wrapped)
	return places{pos: change.Pos{Line: 1, Column: 1}, wrapped: wrapped}
}

// keptMarks is how many marks are kept at each end of a block that came in very many
// records. A place between those is given as that of an earlier record of the block.
const keptMarks = 1 << 15

func (p *places) mark(at int64) {
	if pos, verbatim := p.wrapped.Origin(); pos != (change.Pos{}) {
		if !verbatim && len(p.marks) >= 3*keptMarks {
			p.marks = slices.Delete(p.marks, keptMarks, len(p.marks)-keptMarks)
		}
		p.marks = append(p.marks, mark{at, pos, verbatim})
	}
}

// advance moves over text, which starts at p.at.
func (p *places) advance(text []byte) change.Pos {
	end := p.at + int64(len(text))
	passed := 0
	for passed < len(p.marks) && p.marks[passed].at <= end {
		m := p.marks[passed]
		text = text[m.at-p.at:]
		p.at = m.at
		p.pos = m.pos
		p.frozen = !m.verbatim
		passed++
	}
	if passed > len(p.marks)/2 {
		p.marks = slices.Delete(p.marks, 0, passed) // unlike slicing, this keeps the capacity
	} else {
		p.marks = p.marks[passed:]
	}
	p.crs.dropBefore(p.at) // the last mark's place already includes these
	crs := p.crs.dropBefore(end)
	p.at = end
	if p.frozen {
		return p.pos
	}
	p.pos.Offset += int64(len(text)) + crs
	if lines := bytes.Count(text, []byte{'\n'}); lines > 0 {
		p.pos.Line += lines
		p.pos.Column = len(text) - bytes.LastIndexByte(text, '\n')
	} else {
		p.pos.Column += len(text)
	}
	return p.pos
}

package unwrap

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// A longer line of a text transcript is handed on in pieces.
const maxPiece = 64 << 10

// nextPiece returns the next line or piece of one, and whether it starts a line. The piece is
// empty at the end of the input. If a read error ended the input, that is emitted as a problem.
func (r *Reader) nextPiece() (piece string, startsLine bool) {
	r.pos = r.w.Pos()
	piece = string(r.w.Head(0, min(maxPiece, r.Limits.Block)))
	r.w.Skip(len(piece))
	if piece == "" && r.w.Err() != nil {
		r.emitProblem(ReadFailed(r.w.Err()))
	}
	return piece, r.pos.Column == 1
}

// skipRestOfLine passes the pieces that follow the given one on its line.
func (r *Reader) skipRestOfLine(piece string) {
	for piece != "" && !strings.HasSuffix(piece, "\n") {
		piece, _ = r.nextPiece()
	}
}

// posAfter returns the place after text, which starts at pos.
func posAfter(pos change.Pos, text string) change.Pos {
	pos.Offset += int64(len(text))
	pos.Column += len(text)
	if lastNewline := strings.LastIndexByte(text, '\n'); lastNewline >= 0 {
		pos.Line += strings.Count(text, "\n")
		pos.Column = len(text) - lastNewline
	}
	return pos
}

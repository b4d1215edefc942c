package unwrap

import "github.com/inlay/inlay/parse"

// A longer line of a text transcript is handed on in pieces.
const maxPiece = 64 << 10

// nextPiece returns the next line or piece of one, and whether it starts a line.
// It is empty at the end of the input, which it reports if that was an error.
func (e *Reader) nextPiece() (piece string, startsLine bool) {
	e.pos = e.w.Pos()
	piece = string(e.w.Head(0, min(maxPiece, e.Limits.Block)))
	if e.w.Skip(len(piece)); piece == "" && e.w.Err() != nil {
		e.trouble(ReadFailed(e.w.Err()))
	}
	return piece, e.pos.Column == 1
}

func (e *Reader) verbatim(text string) {
	if text != "" {
		e.emit(Event{Type: Text, Text: text, Verbatim: true})
	}
}

func (e *Reader) atEnd(i int) bool { return e.w.At(i) == parse.EOF }

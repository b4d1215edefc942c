package unwrap

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
)

// frame returns the end of the object or array at index i.
func (e *Reader) frame(i int) (int, error) {
	framer := jsonscan.Framer{MaxDepth: e.Limits.Depth}
	for e.w.At(i) != parse.EOF {
		n, done, err := jsonscan.Feed(&framer, e.w.Buffered()[i:])
		if i += n; done || err != nil {
			return i, err
		}
	}
	return i, io.ErrUnexpectedEOF
}

// skipLine passes a line that is no record. Without its newline it was cut off.
func (s *records) skipLine(err error) error {
	line := s.w.Line(0)
	if s.w.Skip(len(line)); errors.Is(err, jsonscan.ErrInvalid) && !bytes.HasSuffix(line, []byte("\n")) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (s *records) object() (string, error) {
	w := s.w
	if s.byLine {
		borrowed := w.Line(0)
		if w.Overflowed() {
			return "", nil
		}
		if d, ok := s.decoder.(lineDecoder); ok && !s.failed && d.line(borrowed) {
			w.Skip(len(borrowed))
			s.broken = false
			return "", nil
		}
		line := w.Text(0, len(borrowed))
		err := s.check(line)
		if err == nil {
			w.Skip(len(line))
			return line, nil
		}
		// A line that leaves its record open must not swallow the lines after it.
		_, whole, _ := jsonscan.Feed(&jsonscan.Framer{MaxDepth: s.Limits.Depth}, line)
		if !whole && len(strings.TrimSpace(line)) > 1 {
			if w.Skip(len(line)); errors.Is(err, jsonscan.ErrInvalid) && w.At(s.pastSpace(0)) == parse.EOF {
				err = io.ErrUnexpectedEOF
			}
			return "", err
		}
	}
	firstOnLine := s.pos.Column == 1
	end, err := s.frame(0)
	if w.Overflowed() {
		return "", nil
	}
	text := w.Text(0, end)
	if w.Skip(end); err != nil {
		return "", s.skipLine(err)
	}
	s.byLine = firstOnLine && !s.inArray && w.Pos().Line == s.pos.Line
	return text, s.check(text)
}

// data reads the data of an event, which may go on over several lines.
func (s *records) data() (string, error) {
	w := s.w
	line := s.eventLine(0)
	if w.Overflowed() {
		return "", nil
	}
	text, at := strings.TrimSpace(line[len("data:"):]), len(line)
	defer func() { w.Skip(at) }()
	if text == "" || text == "[DONE]" {
		return "", nil
	}
	err := s.check(text)
	if errors.Is(err, jsonscan.ErrInvalid) && w.Has(s.pastCRLF(at), "data:") {
		joined := []byte(text)
		for at = s.pastCRLF(at); w.Has(at, "data:"); at = s.pastCRLF(at + len(line)) {
			line = s.eventLine(at)
			joined = append(joined, line[len("data:"):]...)
		}
		text = string(joined)
		err = s.check(text)
	}
	if errors.Is(err, jsonscan.ErrInvalid) && w.At(s.pastSpace(at)) == parse.EOF {
		err = io.ErrUnexpectedEOF
	}
	return text, err
}

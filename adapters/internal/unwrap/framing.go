package unwrap

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// valueEnd returns the end of the object or array at index i.
func (r *Reader) valueEnd(i int) (int, error) {
	framer := jsonscan.Framer{MaxDepth: r.Limits.Depth}
	for !r.atEnd(i) {
		n, closed, err := jsonscan.Feed(&framer, r.w.Buffered()[i:])
		i += n
		if closed || err != nil {
			return i, err
		}
	}
	return i, io.ErrUnexpectedEOF
}

// readObject returns the record that starts at the origin, or "" if there is nothing left to decode.
func (s *recordReader) readObject() (string, error) {
	if s.onePerLine {
		if text, ok, err := s.readLine(); ok {
			return text, err
		}
	}
	startsLine := s.pos.Column == 1
	text, isKnown := s.takeDetected()
	s.isDetected = isKnown
	var err error
	if !isKnown {
		var end int
		end, err = s.valueEnd(0)
		if s.w.Overflowed() {
			return "", nil
		}
		text = s.w.Text(0, end)
	}
	s.w.Skip(len(text))
	if err != nil {
		s.noteDamage([]byte(text))
		return "", s.skipBadLine(err)
	}
	s.onePerLine = startsLine && !s.inArray && s.w.Pos().Line == s.pos.Line
	if isKnown {
		return text, nil
	}
	err = jsonscan.Check(text, s.Limits.Depth)
	if err != nil {
		s.noteDamage([]byte(text))
	}
	return text, err
}

// A knownRecord is one that detection has framed and validated. It may be a whole session, so
// that work is not done twice.
type knownRecord struct {
	offset int64
	text   string
}

// takeDetected returns the record at the origin, if that is the one that showed the kind.
func (r *Reader) takeDetected() (string, bool) {
	known := r.detected
	r.detected = knownRecord{}
	return known.text, known.text != "" && known.offset == r.w.Offset()
}

// readLine is readObject for JSON Lines, where a damaged record must not swallow the lines after it.
// It reads nothing, and reports false, if the line holds more than a record or only its first brace.
func (s *recordReader) readLine() (text string, ok bool, err error) {
	borrowed := s.w.Line(0)
	if s.w.Overflowed() {
		return "", true, nil
	}
	if d, canDecode := s.decoder.(lineDecoder); canDecode && !s.inErrorEvent && d.decodeLine(borrowed) {
		s.w.Skip(len(borrowed))
		s.afterBadLine = false
		return "", true, nil
	}
	line := s.w.Text(0, len(borrowed))
	err = jsonscan.Check(line, s.Limits.Depth)
	if err == nil {
		s.w.Skip(len(line))
		return line, true, nil
	}
	_, closed, _ := jsonscan.Feed(&jsonscan.Framer{MaxDepth: s.Limits.Depth}, line)
	if closed || strings.TrimSpace(line) == "{" {
		return "", false, nil
	}
	s.noteDamage(borrowed)
	s.w.Skip(len(line))
	return "", true, s.cutOffIfLast(err)
}

// skipBadLine passes the rest of a line that is no record, and returns err.
// An invalid line that has no newline was cut off, and is reported as that.
func (s *recordReader) skipBadLine(err error) error {
	line := s.w.Line(0)
	s.noteDamage(line)
	s.w.Skip(len(line))
	if errors.Is(err, jsonscan.ErrInvalid) && !bytes.HasSuffix(line, []byte("\n")) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// cutOffIfLast returns err, unless it is about an invalid record that ends the input: that was cut off.
func (s *recordReader) cutOffIfLast(err error) error {
	if errors.Is(err, jsonscan.ErrInvalid) && s.atEnd(s.pastSpace(0)) {
		return io.ErrUnexpectedEOF
	}
	return err
}

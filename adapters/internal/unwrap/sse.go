package unwrap

import (
	"bytes"
	"errors"
	"math"
	"strings"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

const (
	dataField   = "data:"
	endOfStream = "[DONE]" // the data of OpenAI's last event
)

// isEventField reports whether a line of a server-sent event, other than its data, starts at index i.
func (r *Reader) isEventField(i int) bool {
	return r.w.At(i) == ':' || r.w.Has(i, "event:") || r.w.Has(i, "id:") || r.w.Has(i, "retry:")
}

// eventLineEnd returns the index after the line of a server-sent event at index i,
// or bound if that comes first. Such a line ends at LF or at CR. The LF of a CRLF
// is left, so that no line waits for the byte after it.
func (r *Reader) eventLineEnd(i, bound int) int {
	for i < bound && !r.atEnd(i) {
		ahead := r.w.Buffered()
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
func (r *Reader) eventLine(i int) string { return r.w.Text(i, r.eventLineEnd(i, math.MaxInt)) }

// pastCRLF returns i, or the index after it if the LF of a CRLF stands there.
func (r *Reader) pastCRLF(i int) int {
	if r.w.Has(i-1, "\r\n") {
		return i + 1
	}
	return i
}

// readEventField passes a line of an event that is not its data, and notes the event's name.
func (s *recordReader) readEventField() {
	end := s.eventLineEnd(0, math.MaxInt)
	if name, ok := bytes.CutPrefix(s.w.Buffered()[:end], []byte("event:")); ok {
		s.inErrorEvent = string(bytes.TrimSpace(name)) == "error"
	}
	s.w.Skip(end)
}

// readEventData returns the record in an event's data, or "" if it has none. The data counts as
// soon as it is valid JSON, since recorded streams often lack the empty line after the last event.
func (s *recordReader) readEventData() (string, error) {
	line := s.eventLine(0)
	if s.w.Overflowed() {
		return "", nil
	}
	end := len(line)
	text := strings.TrimSpace(line[len(dataField):])
	if text == "" || text == endOfStream {
		s.w.Skip(end)
		return "", nil
	}
	err := jsonscan.Check(text, s.Limits.Depth)
	if errors.Is(err, jsonscan.ErrInvalid) && s.w.Has(s.pastCRLF(end), dataField) {
		text, end = s.joinDataLines(text, s.pastCRLF(end))
		err = jsonscan.Check(text, s.Limits.Depth)
	}
	s.w.Skip(end)
	return text, s.cutOffIfLast(err)
}

// joinDataLines adds the data lines from index i on to the first one, and returns where they end.
func (s *recordReader) joinDataLines(first string, i int) (text string, end int) {
	joined := []byte(first)
	for s.w.Has(i, dataField) {
		line := s.eventLine(i)
		joined = append(joined, line[len(dataField):]...)
		i = s.pastCRLF(i + len(line))
	}
	return string(joined), i
}

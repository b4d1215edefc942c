package unwrap

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

const (
	dataField   = "data:"
	eventField  = "event:"
	errorField  = "error:" // llama.cpp's server sends it in place of data
	maxField    = 4 << 10  // the longest line that is passed as an unknown field
	endOfStream = "[DONE]" // the data of OpenAI's last event
)

// isEventField reports whether a line of a server-sent event, other than its data, starts at index i.
func (r *Reader) isEventField(i int) bool {
	return r.w.At(i) == ':' || r.w.Has(i, eventField) || r.w.Has(i, "id:") || r.w.Has(i, "retry:")
}

// isEmptyData reports whether the line at index i is a data field without a value.
func (r *Reader) isEmptyData(i int) bool {
	return r.w.Has(i, "data") && r.w.Is(r.w.Past(i+len("data"), ": \t"), "\r\n")
}

var fieldLine = lazyRegexp(`^[A-Za-z][\w.-]*(?::(.*))?$`)

// isUnknownField reports whether the line at index i is a field that the standard says to ignore.
// A line that may be a damaged data field, or an edit, is not: "dat: {...}" would lose a delta.
func (r *Reader) isUnknownField(i int) bool {
	line := r.w.Text(i, r.eventLineEnd(i, i+maxField))
	match := fieldLine().FindStringSubmatch(strings.TrimSpace(line))
	if match == nil || len(line) == maxField || strings.HasPrefix(line, dataField) {
		return false
	}
	value := strings.TrimSpace(match[1])
	if jsonscan.Check(value, r.Limits.Depth) != nil {
		return !strings.ContainsAny(value, "{}<")
	}
	record := gjson.Parse(value)
	return r.kindOf(record) == "" && !strings.Contains(value, "delta") && !r.holdsEdit(record)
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
	if name, ok := bytes.CutPrefix(s.w.Buffered()[:end], []byte(eventField)); ok {
		s.reportEmptyError()
		name = bytes.TrimSpace(name)
		s.inErrorEvent = string(name) == "error"
		s.inKeepAlive = slices.Contains(keepAliveEvents, string(name))
	}
	s.w.Skip(end)
}

// keepAliveEvents are the names of events whose data need not be JSON.
var keepAliveEvents = []string{"ping", "keepalive", "keep-alive", "heartbeat"}

// reportEmptyError reports an event that was named "error", and has had no data since.
func (s *recordReader) reportEmptyError() {
	if s.inErrorEvent {
		s.inErrorEvent = false
		s.emitProblem(providerError(noMessage))
	}
}

// readErrorField returns the record that an error field stands for.
func (s *recordReader) readErrorField() string {
	line := s.eventLine(0)
	s.w.Skip(len(line))
	return s.errorRecord(strings.TrimSpace(line[len(errorField):]))
}

// errorRecord returns an error, which may be JSON or plain words, in the form that every decoder knows.
func (r *Reader) errorRecord(failure string) string {
	if jsonscan.Check(failure, r.Limits.Depth) != nil {
		failure = string(gjson.AppendJSONString(nil, failure))
	}
	return `{"type":"error","error":` + failure + `}`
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
	isKeepAlive := s.inKeepAlive && !strings.HasPrefix(text, "{")
	s.inKeepAlive = false
	s.hasEvents = true
	if text == "" || text == endOfStream || isKeepAlive {
		s.w.Skip(end)
		return "", nil
	}
	err := jsonscan.Check(text, s.Limits.Depth)
	if errors.Is(err, jsonscan.ErrInvalid) {
		text, end = s.joinDataLines(text, s.pastCRLF(end))
		err = jsonscan.Check(text, s.Limits.Depth)
	}
	s.w.Skip(end)
	if s.inErrorEvent && text[0] != '{' {
		return s.errorRecord(text), nil
	}
	if err == nil && text[0] != '{' {
		s.passUnknownDelta("data", gjson.Parse(text))
		return "", nil
	}
	return text, s.cutOffIfLast(err)
}

// joinDataLines adds the event's data lines from index i on to the first one, and returns where the
// last of them ends. Comments and other fields may stand between them.
func (s *recordReader) joinDataLines(first string, i int) (text string, end int) {
	joined := []byte(first)
	end = i
	for s.w.Has(i, dataField) || s.isEventField(i) || s.isUnknownField(i) {
		line := s.eventLine(i)
		i = s.pastCRLF(i + len(line))
		if data, ok := strings.CutPrefix(line, dataField); ok {
			joined = append(joined, '\n')
			joined = append(joined, data...)
		}
		if !strings.HasPrefix(line, eventField) {
			end = i
		}
	}
	return string(joined), end
}

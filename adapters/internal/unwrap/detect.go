package unwrap

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"github.com/inlay/inlay/parse/envelope"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

const (
	// preamble bounds how far detection looks for the first telling line.
	preamble  = 256 << 10
	maxKey    = 64
	maxStatus = 100
)

// someJSON is an envelope of records whose kind the first of them will tell.
const someJSON envelope.Kind = "json"

func (e *Reader) start() {
	e.pos = e.w.Pos()
	if e.Kind == "" {
		body, status := e.httpHeaders()
		// A JSON body says more than its status does.
		if e.Kind = e.detect(body); e.Kind == envelope.Plain && isFailure(status) {
			e.Kind = someJSON
			e.providerError("HTTP " + status)
			return
		}
	}
	switch e.Kind {
	case envelope.Plain:
	case envelope.Aider:
		e.step = (&aiderHistory{Reader: e}).step
	case envelope.Roles:
		e.step = (&roleMarks{Reader: e}).step
	default:
		body, _ := e.httpHeaders()
		e.w.Skip(body)
		s := &records{Reader: e}
		for e.step = s.step; e.Kind == someJSON && len(e.queue) == 0 && e.step != nil; {
			if !s.step() {
				e.step = nil
			}
		}
	}
}

func (e *Reader) detect(body int) envelope.Kind {
	i := e.pastSpace(body)
	switch {
	case e.w.At(i) == '{' || e.w.At(i) == '[':
		return e.detectJSON(i)
	case e.startsEvents(i):
		return someJSON
	case e.startsAider(i):
		return envelope.Aider
	case e.startsRoles(i):
		return envelope.Roles
	}
	return envelope.Plain
}

func (e *Reader) pastSpace(i int) int { return e.w.PastSpace(i, preamble) }

// httpHeaders returns the end of what `curl -i` prints before the body, and its last status.
func (e *Reader) httpHeaders() (i int, status string) {
	for e.w.Has(i, "HTTP/") && i < preamble {
		_, status, _ = strings.Cut(strings.TrimSpace(string(e.w.Head(i, maxStatus))), " ")
		for line := e.w.Head(i, preamble); i < preamble; line = e.w.Head(i, preamble) {
			if i += len(line); len(bytes.TrimSpace(line)) == 0 {
				break
			}
		}
	}
	return i, status
}

func isFailure(status string) bool {
	code, _, _ := strings.Cut(status, " ")
	n, _ := strconv.Atoi(code)
	return n >= 400 && n < 600
}

// isEventField reports whether a line of a server-sent event that carries no data starts at i.
func (e *Reader) isEventField(i int) bool {
	return e.w.At(i) == ':' || e.w.Has(i, "event:") || e.w.Has(i, "id:") || e.w.Has(i, "retry:")
}

func (e *Reader) startsEvents(i int) bool {
	named := false
	for ; i < preamble && e.isEventField(i); i = e.pastSpace(e.eventLineEnd(i, i+preamble)) {
		named = named || e.w.At(i) == 'e'
	}
	if !e.w.Has(i, "data:") {
		return named && e.w.At(i) == parse.EOF
	}
	value := e.pastSpace(i + len("data:"))
	return e.w.Has(value, "[DONE]") || e.w.At(value) == '{' && !e.ownedAt(value)
}

// ownedAt reports whether the object at i is an edit, going by its first key.
func (e *Reader) ownedAt(i int) bool {
	quote := e.pastSpace(i + 1)
	if e.OwnsKey == nil || e.w.At(quote) != '"' {
		return false
	}
	for end := quote + 1; end < quote+maxKey && e.w.At(end) != parse.EOF; end++ {
		if e.w.At(end) == '"' {
			return e.OwnsKey(e.w.Text(quote+1, end))
		}
	}
	return false
}

// detectJSON tells a JSON document from prose that starts with a bracket.
func (e *Reader) detectJSON(start int) envelope.Kind {
	first := start
	if e.w.At(start) == '[' {
		first = e.pastSpace(start + 1)
	}
	if e.w.At(first) == '"' {
		first = start
	} else if e.w.At(first) != '{' || e.w.At(e.pastSpace(first+1)) != '"' || e.ownedAt(first) {
		return envelope.Plain
	}
	end, err := e.frame(first)
	switch {
	case errors.Is(err, jsonscan.ErrInvalid):
		// A log may start with a damaged line; what its second line is decides.
		second := e.pastSpace(start + len(e.w.Line(start)))
		if e.w.At(second) == '{' && e.kindOfText(string(e.w.Line(second))) != "" {
			return someJSON
		}
		return envelope.Plain
	case err != nil:
		return someJSON
	}
	text := e.w.Text(first, end)
	if kind := e.kindOfText(text); kind != "" && isErrorObject(gjson.Parse(text)) {
		return someJSON // it is an error, whatever else it looks like
	} else if kind != "" {
		return kind
	}
	// A value of no known kind is a document, unless prose follows it.
	if next := e.w.At(e.pastSpace(end)); next != parse.EOF && strings.IndexByte(",]{[", byte(next)) < 0 {
		return envelope.Plain
	}
	if next := e.pastSpace(end); e.w.At(next) == '{' && e.ownedAt(next) {
		return envelope.Plain
	}
	return someJSON
}

func (e *Reader) kindOfText(text string) envelope.Kind {
	if jsonscan.Check(text, e.Limits.Depth) != nil {
		return ""
	}
	return kindOf(gjson.Parse(text))
}

func unknownKind() *change.Problem {
	var names []string
	for _, kind := range envelope.Kinds() {
		names = append(names, string(kind))
	}
	return change.Problemf(change.Malformed,
		"this JSON is no stream or transcript that inlay knows; name its kind with --input (%s), or take the reply out of it with jq -r",
		strings.Join(names, ", "))
}

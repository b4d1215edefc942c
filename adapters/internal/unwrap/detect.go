package unwrap

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/envelope"
)

const (
	maxLookAhead = 256 << 10 // how far detection looks for a line that shows the kind
	maxKey       = 64        // the longest first key that can mark an object as an edit
	maxStatus    = 100       // the most of an HTTP status line that a message quotes
)

// undecidedJSON stands for the kind of a JSON input until one of its records has shown it.
const undecidedJSON envelope.Kind = "json"

// start detects the kind, unless it was given, and sets up the source for it.
func (r *Reader) start() {
	r.pos = r.w.Pos()
	var body int
	if r.Kind == "" {
		var status string
		body, status = r.httpHeaders()
		r.Kind = r.detect(body)
		// A JSON body explains a failure better than its status does, so only other bodies stop here.
		if r.Kind == envelope.Plain && isHTTPFailure(status) {
			r.Kind = undecidedJSON
			r.emitProblem(providerError("HTTP " + status))
			return
		}
		if r.Kind == envelope.Plain {
			r.Kind, body = r.detectAfterPreamble(body)
		}
	} else if rowOf(r.Kind).newDecoder != nil {
		body = r.bodyOfGivenKind()
	}
	if r.Kind == envelope.Plain {
		return
	}
	r.w.Skip(body)
	if row := rowOf(r.Kind); row.newSource != nil {
		r.source = row.newSource(r)
		return
	}
	r.source = &recordReader{Reader: r}
	for r.Kind == undecidedJSON && len(r.queue) == 0 && r.source != nil {
		r.readOn()
	}
}

// bodyOfGivenKind returns where the records start in an input whose kind the caller has named.
func (r *Reader) bodyOfGivenKind() int {
	body, _ := r.httpHeaders()
	if r.startsEvents(r.pastSpace(body)) {
		return body
	}
	if kind, start := r.detectAfterPreamble(body); kind == r.Kind {
		return start
	}
	return body
}

// detect returns the kind of the input whose body starts at the given index.
func (r *Reader) detect(body int) envelope.Kind {
	i := r.pastSpace(body)
	if r.w.At(i) == '{' || r.w.At(i) == '[' {
		return r.detectJSON(i)
	}
	if r.startsEvents(i) {
		return undecidedJSON
	}
	return cmp.Or(r.textKind(i), envelope.Plain)
}

// textKind returns the kind of the text transcript that starts at index i, or "".
func (r *Reader) textKind(i int) envelope.Kind {
	for _, row := range kindTable() {
		if row.startsAt != nil && row.startsAt(r, i) {
			return row.kind
		}
	}
	return ""
}

func (r *Reader) pastSpace(i int) int { return r.w.PastSpace(i, maxLookAhead) }

// httpHeaders returns the end of what `curl -i` prints before the body, and the last status in it.
// There are several sets of headers after a redirect or a "100 Continue".
func (r *Reader) httpHeaders() (end int, status string) {
	for r.w.Has(end, "HTTP/") && end < maxLookAhead {
		statusLine := strings.TrimSpace(string(r.w.Head(end, maxStatus)))
		_, status, _ = strings.Cut(statusLine, " ")
		for end < maxLookAhead {
			line := r.w.Head(end, maxLookAhead)
			end += len(line)
			if len(bytes.TrimSpace(line)) == 0 {
				break
			}
		}
	}
	return end, status
}

// isHTTPFailure reports whether a status, such as "429 Too Many Requests", is an error.
func isHTTPFailure(status string) bool {
	digits, _, _ := strings.Cut(status, " ")
	code, _ := strconv.Atoi(digits)
	return code >= 400 && code < 600
}

// startsEvents reports whether a stream of server-sent events starts at index i.
func (r *Reader) startsEvents(i int) bool {
	value, ok := r.firstEventData(i)
	if !ok {
		// A stream may have been cut before its first data.
		return r.atEnd(value) && strings.Contains("\n"+r.w.Text(i, value), "\n"+eventField)
	}
	if r.w.Has(value, endOfStream) {
		return true
	}
	return r.w.At(value) == '{' && !r.isEditAt(value)
}

// firstEventData passes the lines of server-sent events at index i that hold no data. It returns
// the index of the first data, or else that of the first line that is no part of an event.
func (r *Reader) firstEventData(i int) (int, bool) {
	for i < maxLookAhead && (r.isEventField(i) || r.isEmptyData(i)) {
		i = r.pastSpace(r.eventLineEnd(i, i+maxLookAhead))
	}
	if !r.w.Has(i, dataField) {
		return i, false
	}
	return r.pastSpace(i + len(dataField)), true
}

// isEditAt reports whether the object at index i is an edit, going by its first key.
func (r *Reader) isEditAt(i int) bool {
	key := keyAt(&r.w.Window, i)
	if key == "action" && r.isOpenHandsActionAt(i) {
		return false
	}
	return key != "" && r.Edits.OwnsKey(key)
}

// keyAt returns the first key of the object at index i, or "".
func keyAt(w *parse.Window, i int) string {
	quote := w.PastSpace(i+1, maxLookAhead)
	if w.At(quote) != '"' {
		return ""
	}
	for end := quote + 1; end < quote+maxKey && w.At(end) != parse.EOF; end++ {
		if w.At(end) == '"' {
			return w.Text(quote+1, end)
		}
	}
	return ""
}

// detectJSON tells a JSON document from a reply that happens to start with a bracket.
func (r *Reader) detectJSON(start int) envelope.Kind {
	first, ok := r.firstValue(start)
	if !ok {
		return envelope.Plain
	}
	end, err := r.valueEnd(first)
	if errors.Is(err, jsonscan.ErrInvalid) {
		// A log may start with a damaged line, so its second line decides.
		second := r.pastSpace(start + len(r.w.Line(start)))
		if r.w.At(second) == '{' && r.kindOfText(string(r.w.Line(second))) != "" {
			return undecidedJSON
		}
		if startsLikeEnvelope(r.w.Text(first, min(end, first+maxLookAhead))) {
			return undecidedJSON // reading it will report the damage
		}
		return envelope.Plain
	}
	if err != nil {
		return undecidedJSON // reading it will report that it is cut off or too deep
	}
	text := r.w.Text(first, end)
	if kind := r.kindOfText(text); kind != "" {
		r.detected = knownRecord{offset: r.w.Offset() + int64(first), text: text}
		if isErrorObject(gjson.Parse(text)) {
			return undecidedJSON // it is an error, whatever else it looks like
		}
		if kind == envelope.Chat && first > start && r.showsReturnCode(first) {
			return envelope.MiniSWEAgent
		}
		return kind
	}
	if r.Edits.StartsCall(&r.w.Window, first) {
		return envelope.Plain
	}
	// A value of no known kind is a document, unless prose or an edit follows it.
	next := r.pastSpace(end)
	switch r.w.At(next) {
	case parse.EOF, ',', ']', '[':
		return undecidedJSON
	case '{':
		if !r.isEditAt(next) {
			return undecidedJSON
		}
	}
	return envelope.Plain
}

// envelopeKeys are members of a provider's body or of a transcript, and of no edit.
var envelopeKeys = []string{`"messages"`, `"choices"`, `"candidates"`, `"sessionId"`, `"session_id"`, `"mapping"`}

// startsLikeEnvelope reports whether the part of a document before its damage is that of an envelope.
func startsLikeEnvelope(text string) bool {
	return slices.ContainsFunc(envelopeKeys, func(key string) bool { return strings.Contains(text, key) })
}

// firstValue returns the index of the value to judge a document by: the first member of an array of
// objects, and otherwise the document itself. It reports false if that cannot be part of an envelope.
func (r *Reader) firstValue(start int) (int, bool) {
	first := start
	if r.w.At(start) == '[' {
		first = r.pastSpace(start + 1)
	}
	if r.w.At(first) == '"' {
		return start, true // an array of strings
	}
	startsWithKey := r.w.At(first) == '{' && r.w.At(r.pastSpace(first+1)) == '"'
	return first, startsWithKey && !r.isEditAt(first)
}

// kindOfText is kindOf for a text that may not be valid JSON.
func (r *Reader) kindOfText(text string) envelope.Kind {
	if jsonscan.Check(text, r.Limits.Depth) != nil {
		return ""
	}
	return r.kindOf(gjson.Parse(text))
}

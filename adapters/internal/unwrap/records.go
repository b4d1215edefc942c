package unwrap

import (
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// A log may open with this many records that say nothing of its kind.
const maxUnknownRecords = 64

// A recordReader cuts the input into JSON records and hands them to their kind's decoder. The
// records may be server-sent events, one a line, one after the other, or the members of an array.
type recordReader struct {
	*Reader
	decoder decoder // nil until the kind is known

	inArray      bool
	onePerLine   bool // the last record filled one line, so the next probably does
	afterBadLine bool // the last thing read was no record
	isDetected   bool // the record being read is the one that showed the kind
	hasEvents    bool // the input is made of server-sent events
	inKeepAlive  bool // the event being read is one of keepAliveEvents
	inErrorEvent bool // the server-sent event being read is named "error"

	unknownRecords int        // how many came before the kind was known
	firstUnknown   change.Pos // where the first of them starts
}

func (s *recordReader) step() bool {
	for b := s.w.At(0); parse.IsSpace(b) || b == ','; b = s.w.At(0) {
		s.w.Skip(1)
	}
	if s.atEnd(0) {
		s.finish()
		return false
	}
	s.pos = s.w.Pos()
	s.isDetected = false
	text, err := s.readNext()
	switch {
	case s.w.Overflowed():
		s.emitProblem(s.Limits.BlockTooLarge())
		return false
	case err != nil:
		return s.reportUnreadable(err)
	case text != "":
		return s.dispatch(gjson.Result{Type: gjson.JSON, Raw: text})
	}
	return true
}

// readNext passes what stands at the origin. It returns a valid record, or "" if there is none to decode.
func (s *recordReader) readNext() (string, error) {
	switch b := s.w.At(0); {
	case b == '{':
		return s.readObject()
	case b == '[' && !s.inArray:
		s.w.Skip(1)
		s.inArray = true
		s.onePerLine = false
	case b == ']' && s.inArray:
		s.w.Skip(1)
		s.inArray = false
		if s.decoder != nil {
			s.decoder.end()
		}
	case s.w.Has(0, dataField):
		return s.readEventData()
	case s.w.Has(0, errorField):
		return s.readErrorField(), nil
	case s.isEventField(0), s.isEmptyData(0), s.hasEvents && s.isUnknownField(0):
		s.readEventField()
	default:
		return "", s.skipBadLine(jsonscan.ErrInvalid)
	}
	return "", nil
}

// reportUnreadable emits the problem of something that is no record, and reports whether to read on.
func (s *recordReader) reportUnreadable(err error) bool {
	switch {
	case errors.Is(err, jsonscan.ErrTooDeep):
		s.emitProblem(s.Limits.TooDeep())
		return false
	case errors.Is(err, io.ErrUnexpectedEOF):
		s.emitProblem(change.Problemf(change.Truncated,
			"the input ends in the middle of this JSON record; ask again, or wait until the file is written"))
		return false
	case s.Kind == undecidedJSON && s.inArray:
		s.emitProblem(unknownKind())
		return false
	}
	if !s.afterBadLine { // several bad lines in a row are one problem
		s.emitProblem(change.Problemf(change.Malformed,
			"this is not a valid JSON record, so an edit may be lost here; mend or remove the line"))
	}
	s.afterBadLine = true
	return true
}

// dispatch hands a record to the decoder, and reports whether to read on.
func (s *recordReader) dispatch(record gjson.Result) bool {
	// Some servers mark an error only by the event's name, or by "object". Every decoder knows this form.
	isOfKind := s.isDetected && s.Kind != undecidedJSON
	isError := s.inErrorEvent || s.decoder == nil && !isOfKind && isErrorObject(record)
	if isError && !has(record, "error") && !typeIs(record, "error") {
		record.Raw = s.errorRecord(record.Raw)
	}
	s.afterBadLine = false
	s.inErrorEvent = false
	if s.Kind == undecidedJSON {
		kind := s.kindOf(record)
		if kind == "" {
			return s.skipUnknown()
		}
		s.decideKind(kind)
	}
	if s.decoder == nil {
		s.row = rowOf(s.Kind)
		s.decoder = s.row.newDecoder(s.Reader)
	}
	if s.row.checksKind || isOfKind || !s.refuseForeign(record) {
		s.decoder.decode(record)
	}
	return true
}

func isErrorObject(record gjson.Result) bool {
	return mentions(record, "object") && record.Get("object").Str == "error"
}

// skipUnknown counts a record that does not show the kind, and reports whether to read on.
func (s *recordReader) skipUnknown() bool {
	if s.unknownRecords == 0 {
		s.firstUnknown = s.pos
	}
	s.unknownRecords++
	if s.unknownRecords < maxUnknownRecords {
		return true
	}
	s.finish()
	return false
}

func (s *recordReader) decideKind(kind envelope.Kind) {
	s.Kind = kind
	// A log may hold records that mean nothing to inlay, but every line of the IR counts.
	if kind == envelope.IR && s.unknownRecords > 0 {
		problem := change.Problemf(change.Malformed, "this line is not IR, though those after it are; see `inlay help parse`")
		s.emit(Event{Type: Problem, Pos: s.firstUnknown, Problem: problem})
	}
}

// refuseForeign reports whether a record is of another kind than the input, and emits that problem.
func (r *Reader) refuseForeign(record gjson.Result) bool {
	foreign := r.foreignKind(record)
	if foreign != "" && foreign != r.lastForeign {
		r.lastForeign = foreign
		r.emitProblem(mixedKinds(foreign, r.Kind))
	}
	return foreign != ""
}

// foreignKind returns the kind of a record that does not belong in this input, or "" if it does.
// A record of no known kind belongs, because providers keep adding events.
func (r *Reader) foreignKind(record gjson.Result) envelope.Kind {
	if r.isOfKind(record, &r.row) || typeIs(record, "ping", "error") {
		return ""
	}
	if r.Kind != envelope.Batch && isSet(getRare(record, "error")) {
		return ""
	}
	kind := r.kindOf(record)
	if kind == "" && r.Edits.OwnsKey(firstKey(record)) {
		return envelope.Plain
	}
	return kind
}

// finish emits what the end of the input shows.
func (s *recordReader) finish() {
	s.reportEmptyError()
	switch {
	case s.w.Err() != nil:
		s.emitProblem(ReadFailed(s.w.Err()))
	case s.Kind == undecidedJSON && s.unknownRecords > 0:
		s.emit(Event{Type: Problem, Pos: s.firstUnknown, Problem: unknownKind()})
	case s.inArray:
		s.emitProblem(change.Problemf(change.Truncated, "the input ends before its JSON array does; get a whole copy of it"))
	case s.decoder != nil:
		s.decoder.end()
	case s.Kind == undecidedJSON && !s.afterBadLine:
		s.emitProblem(connectionDropped())
	}
}

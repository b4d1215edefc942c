package unwrap

import (
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/inlay/inlay/parse/envelope"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A log may open with this many records that say nothing of its kind.
const maxUnknown = 64

// records cuts the input into JSON records, however they are framed: as
// server-sent events, one a line, one after the other, or in an array. An event
// counts as soon as its data is whole, since recorded streams often lack the
// last empty line.
type records struct {
	*Reader
	own     jsonKind
	decoder decoder
	other   envelope.Kind // of the latest foreign record
	inArray bool
	byLine  bool // the last record filled one line, so the next probably does
	broken  bool // the last thing read was no record
	failed  bool // the event being read is named "error"

	pattern  pattern
	repeated bool // the record being read fits the pattern
	unlike   int  // records of one piece since one did

	unknown    int
	unknownPos change.Pos
}

func (s *records) step() bool {
	w := s.w
	for b := w.At(0); parse.IsSpace(b) || b == ','; b = w.At(0) {
		w.Skip(1)
	}
	if w.At(0) == parse.EOF {
		return s.finish()
	}
	s.pos, s.repeated = w.Pos(), false
	var text string
	var err error
	switch b := w.At(0); {
	case b == '{':
		text, err = s.object()
	case b == '[' && !s.inArray:
		s.inArray, s.byLine = true, false
		w.Skip(1)
	case b == ']' && s.inArray:
		if w.Skip(1); s.decoder != nil {
			s.decoder.end()
		}
		s.inArray = false
		s.pattern.forget()
	case w.Has(0, "data:"):
		text, err = s.data()
	case s.isEventField(0):
		end := s.eventLineEnd(0, math.MaxInt)
		if name, ok := bytes.CutPrefix(w.Buffered()[:end], []byte("event:")); ok {
			s.failed = string(bytes.TrimSpace(name)) == "error"
		}
		w.Skip(end)
	default:
		err = s.skipLine(jsonscan.ErrInvalid)
	}
	switch {
	case w.Overflowed():
		s.trouble(s.Limits.BlockTooLarge())
		return false
	case errors.Is(err, jsonscan.ErrTooDeep):
		s.trouble(s.Limits.TooDeep())
		return false
	case errors.Is(err, io.ErrUnexpectedEOF):
		s.trouble(change.Problemf(change.Truncated, "the input ends in the middle of this JSON record; ask again, or wait until the file is written"))
		return false
	case err != nil:
		return s.unreadable()
	case s.repeated:
		s.broken = false
		s.pattern.take()
	case text != "":
		return s.record(gjson.Result{Type: gjson.JSON, Raw: text})
	}
	return true
}

func (s *records) unreadable() bool {
	if s.Kind == someJSON && s.inArray {
		s.trouble(unknownKind())
		return false
	}
	if !s.broken {
		s.trouble(change.Problemf(change.Malformed, "this is not a valid JSON record, so an edit may be lost here; mend or remove the line"))
	}
	s.broken = true
	return true
}

func isErrorObject(r gjson.Result) bool { return r.Get("object").Str == "error" }

func (s *records) record(r gjson.Result) bool {
	// Some servers mark an error only from outside; every decoder knows this form.
	if (s.failed || s.decoder == nil && isErrorObject(r)) && !has(r, "error") && !typeIs(r, "error") {
		r.Raw = `{"type":"error","error":` + r.Raw + `}`
	}
	s.broken, s.failed = false, false
	if s.Kind == someJSON {
		kind := kindOf(r)
		if kind == "" {
			if s.unknown++; s.unknown == 1 {
				s.unknownPos = s.pos
			}
			return s.unknown < maxUnknown || s.finish()
		}
		if s.Kind = kind; kind == envelope.IR && s.unknown > 0 {
			s.emit(Event{Type: Trouble, Pos: s.unknownPos, Problem: change.Problemf(change.Malformed, "this line is not IR, though those after it are; see `inlay help parse`")})
		}
	}
	if s.decoder == nil {
		s.own = jsonKindOf(s.Kind)
		s.decoder = s.own.open(s.Reader)
	}
	if other := s.foreign(s.own, r); other != "" {
		if other != s.other {
			s.other = other
			s.trouble(change.Problemf(change.Malformed,
				"this record is of the kind %s, but the input is read as %s; give each kind as an input of its own, and check any --input", other, s.Kind))
		}
		return true
	}
	s.pattern.forget()
	s.effects, s.latest = 0, piece{}
	s.decoder.record(r)
	// Where records are never alike, learning is tried ever more rarely.
	if s.effects == 1 && s.latest.value.Str != "" && len(r.Raw) <= maxPattern {
		if s.unlike++; s.unlike&(s.unlike-1) == 0 {
			s.pattern.learn(r, s.latest)
		}
	}
	return true
}

// check validates a record, at little cost if it repeats the one before.
func (s *records) check(text string) error {
	if s.repeated = !s.failed && s.pattern.fits(text); s.repeated {
		s.unlike = 0
		return nil
	}
	return jsonscan.Check(text, s.Limits.Depth)
}

func (s *records) finish() bool {
	switch {
	case s.w.Err() != nil:
		s.trouble(ReadFailed(s.w.Err()))
	case s.Kind == someJSON && s.unknown > 0:
		s.pos = s.unknownPos
		s.trouble(unknownKind())
	case s.inArray:
		s.trouble(change.Problemf(change.Truncated, "the input ends before its JSON array does; get a whole copy of it"))
	case s.decoder != nil:
		s.decoder.end()
	case s.Kind == someJSON && !s.broken:
		s.dropped()
	}
	return false
}

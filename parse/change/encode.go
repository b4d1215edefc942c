package change

import (
	"io"

	"github.com/go-faster/jx"
)

// An Encoder writes events as JSON Lines: the output of `inlay parse`, which is
// also an input format.
type Encoder struct {
	w    io.Writer
	line object
}

const maxWrite = 64 << 10

// NewEncoder returns an Encoder that makes one Write to w for each event, or
// several for one with more than 64 KiB of text, whose line is never held whole.
func NewEncoder(w io.Writer) *Encoder {
	return &Encoder{w: w, line: object{*jx.NewStreamingEncoder(w, maxWrite)}}
}

// Encode writes one event. A [FileText] or an [Effect] has no line in the IR.
func (enc *Encoder) Encode(e Event) error { return enc.EncodeVerdict(e, "") }

// EncodeVerdict is Encode, but the line of a change also gets a "verdict", unless that is "".
func (enc *Encoder) EncodeVerdict(e Event, verdict string) error {
	if e.FileText != nil || e.Effect != nil {
		return nil
	}
	o := &enc.line
	isStreamed := textSize(&e) > maxWrite // which costs a check for every few bytes, so a short line is not
	if isStreamed {
		o.ResetWriter(enc.w)
	} else {
		o.Reset()
	}
	o.ObjStart()
	switch {
	case e.Change != nil:
		o.head("change", &e)
		o.textIfSet("verdict", verdict)
		o.change(e.Change)
	case e.Proposal != nil:
		o.head("proposal", &e)
		o.proposal(e.Proposal)
	case e.Note != nil:
		o.head("note", &e)
		o.finding(e.Note.Code, e.Note.Path, e.Note.Message, e.Note.Remedy)
		o.numberIfSet("since_turn", e.Note.Since)
		o.changeIfSet("unplaced", e.Note.Unplaced)
	case e.Problem != nil:
		o.head("problem", &e)
		o.finding(e.Problem.Code, e.Problem.Path, e.Problem.Message, e.Problem.Remedy)
		o.flagIfSet("for_user", e.Problem.ForUser)
		listIfSet(o, "candidates", e.Problem.Candidates, func(line int) { o.Int(line) })
	case e.Meta != nil:
		o.head("meta", &e)
		o.textIfSet("summary", e.Meta.Summary)
		o.textIfSet("follow_up", e.Meta.FollowUp)
		o.flagIfSet("more", e.Meta.More)
	default:
		o.head("end", &e)
	}
	o.ObjEnd()
	o.RawStr("\n")
	if isStreamed {
		return o.Close()
	}
	_, err := enc.w.Write(o.Bytes())
	return err
}

// textSize returns the bytes of the texts in e that may be long.
func textSize(e *Event) (size int) {
	switch {
	case e.Change != nil:
		return e.Change.Size()
	case e.Note != nil && e.Note.Unplaced != nil:
		return e.Note.Unplaced.Size()
	case e.Proposal != nil:
		for _, attribute := range e.Proposal.Attributes {
			size += len(attribute.Value)
		}
		return size + len(e.Proposal.Command)
	}
	return 0
}

func (o *object) head(kind string, e *Event) {
	o.text("type", kind)
	o.text("source", e.Source)
	o.number("turn", int64(e.Turn))
	o.number("line", int64(e.Line))
	o.number("column", int64(e.Column))
	o.number("offset", e.Offset)
	o.textIfSet("call_id", e.CallID)
	if !e.Time.IsZero() {
		o.time("time", e.Time)
	}
	o.textIfSet("model", e.Model)
	o.textIfSet("session", e.Session)
}

func (o *object) change(c *Change) {
	o.text("format", c.Format)
	o.text("op", string(c.Op))
	o.text("path", c.Path)
	o.textIfSet("to", c.To)
	o.textIfSet("old", c.Old)
	listIfSet(o, "hunks", c.Hunks, o.hunk)
	o.numberIfSet("start_line", c.Start)
	o.numberIfSet("end_line", c.End)
	o.textIfSet("place", string(c.Place))
	o.textIfSet("span", string(c.Span))
	o.numberIfSet("count", c.Count)
	o.flagIfSet("create", c.Create)
	o.flagIfSet("anywhere", c.Anywhere)
	o.flagIfSet("exclusive", c.Exclusive)
	o.textIfSet("claim", string(c.Claim))
	o.textIfSet("mode", string(c.Mode))
	o.textIfSet("encoding", c.Encoding)
	o.flagIfSet("backup", c.Backup)
	o.textIfSet("summary", c.Summary)
	o.flagIfSet("standalone", c.Standalone)
	o.flagIfSet("recorded", c.Recorded)
	o.textIfSet("base", c.Base)
	o.flagIfSet("outside", c.Outside)
	o.flagIfSet("rejected", c.Rejected)
	o.flagIfSet("verbatim", c.Verbatim)
	o.flagIfSet("takes_newline", c.TakesNewline)
	o.flagIfSet("final_newline", c.FinalNewline)
	// These are written even when empty: a line that lost its content must not read as "empty the file".
	switch c.Op {
	case Write, Append, Prepend, Insert:
		o.text("content", c.Content)
	case Replace:
		o.text("new", c.New)
	}
}

func (o *object) changeIfSet(field string, c *Change) {
	if c == nil {
		return
	}
	o.FieldStart(field)
	o.ObjStart()
	o.change(c)
	o.ObjEnd()
}

func (o *object) hunk(h Hunk) {
	o.ObjStart()
	o.text("old", h.Old)
	o.text("new", h.New)
	listIfSet(o, "anchors", h.Anchors, o.quote)
	o.numberIfSet("start_line", h.Line)
	o.textIfSet("place", string(h.Place))
	o.flagIfSet("at_end", h.AtEnd)
	o.ObjEnd()
}

func (o *object) proposal(p *Proposal) {
	o.text("kind", p.Kind)
	o.textIfSet("command", p.Command)
	if p.Rated || p.Dangerous {
		o.FieldStart("dangerous")
		o.Bool(p.Dangerous)
	}
	if len(p.Attributes) > 0 {
		o.FieldStart("attributes")
		o.ObjStart()
		for _, a := range p.Attributes {
			o.text(a.Name, a.Value)
		}
		o.ObjEnd()
	}
}

func (o *object) finding(code Code, path, message string, remedy Remedy) {
	o.text("code", string(code))
	o.textIfSet("path", path)
	o.text("message", message)
	o.textIfSet("remedy", string(remedy))
}

// MarshalJSON writes the fields that a proposal has in the IR.
func (p Proposal) MarshalJSON() ([]byte, error) {
	var o object
	o.ObjStart()
	o.proposal(&p)
	o.textIfSet("call_id", p.CallID)
	o.ObjEnd()
	return o.Bytes(), nil
}

package change

import (
	"encoding/json"
	"io"

	"github.com/go-faster/jx"
)

// An Encoder writes events as JSON Lines: the output of `inlay parse`, which is
// also an input format.
type Encoder struct{ json *json.Encoder }

// NewEncoder returns an Encoder that makes one Write to w for each event.
func NewEncoder(w io.Writer) *Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return &Encoder{enc}
}

type header struct {
	Type   string `json:"type"`
	Source string `json:"source"`
	Turn   int    `json:"turn"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Offset int64  `json:"offset"`
}

// changeLine shadows the texts that an op needs, so that they are written even
// when empty: a line that lost its content must not read as "empty the file".
type changeLine struct {
	header
	*Change
	Content *string `json:"content,omitempty"`
	New     *string `json:"new,omitempty"`
}

// Encode writes one event.
func (enc *Encoder) Encode(e Event) error {
	head := func(kind string) header { return header{kind, e.Source, e.Turn, e.Line, e.Column, e.Offset} }
	switch {
	case e.Change != nil:
		line := changeLine{header: head("change"), Change: e.Change}
		switch e.Change.Op {
		case Write, Append, Prepend, Insert:
			line.Content = &e.Change.Content
		case Replace:
			line.New = &e.Change.New
		}
		return enc.json.Encode(line)
	case e.Proposal != nil:
		return enc.json.Encode(struct {
			header
			*Proposal
		}{head("proposal"), e.Proposal})
	case e.Note != nil:
		return enc.json.Encode(struct {
			header
			*Note
		}{head("note"), e.Note})
	case e.Problem != nil:
		return enc.json.Encode(struct {
			header
			*Problem
		}{head("problem"), e.Problem})
	case e.Meta != nil:
		return enc.json.Encode(struct {
			header
			*Meta
		}{head("meta"), e.Meta})
	}
	return enc.json.Encode(head("end"))
}

// MarshalJSON writes the attributes as one object.
func (as Attributes) MarshalJSON() ([]byte, error) {
	var out jx.Encoder
	out.Obj(func(out *jx.Encoder) {
		for _, a := range as {
			out.FieldStart(a.Name)
			out.Str(a.Value)
		}
	})
	return out.Bytes(), nil
}

package jsonscan

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"
)

// A Span is one valid JSON value, borrowed from the text that it was found in.
type Span []byte

// Get is gjson's Get. Its result borrows nothing.
func (s Span) Get(path string) gjson.Result { return gjson.GetBytes(s, path) }

// Value returns the whole value. It borrows nothing.
func (s Span) Value() gjson.Result { return gjson.ParseBytes(s) }

// A Member names a member of an object, and where to note it. The first of these
// that is set, and suits the member's type, is used.
type Member struct {
	Key     string
	Members []Member // of an object
	Items   *[]Span  // of an array, appended
	Text    **string // of a string
	Value   *Span
}

// A Locator is [Check] for objects that are mostly bulk. The pass that validates
// one also finds its members, so that gjson need not cross the bulk to each.
type Locator struct {
	Members  []Member
	MaxDepth int

	decoder jx.Decoder
	text    []byte
}

// Locate notes the members that object has; as in gjson, the first of two with one
// key. After an error they mean nothing. Nesting beyond 10,000 is always invalid.
func (l *Locator) Locate(object []byte) error {
	if err := checkDepth(object, l.MaxDepth, bytes.Count); err != nil {
		return err
	}
	l.decoder.ResetBytes(object)
	// Only together do Next and Skip tell the end from junk, and from a second value that is cut off.
	if l.members(l.Members) != nil || l.decoder.Next() != jx.Invalid || !errors.Is(l.decoder.Skip(), io.EOF) {
		return ErrInvalid
	}
	return nil
}

func (l *Locator) members(wanted []Member) error {
	var noted uint64
	return l.decoder.ObjBytes(func(d *jx.Decoder, key []byte) error {
		for i := range wanted {
			if wanted[i].Key == string(key) && noted&(1<<i) == 0 {
				noted |= 1 << i
				return l.note(&wanted[i])
			}
		}
		return d.Skip()
	})
}

func (l *Locator) note(m *Member) (err error) {
	d := &l.decoder
	switch next := d.Next(); {
	case m.Members != nil && next == jx.Object:
		return l.members(m.Members)
	case m.Items != nil && next == jx.Array:
		return d.Arr(func(d *jx.Decoder) error {
			item, err := d.Raw()
			*m.Items = append(*m.Items, Span(item))
			return err
		})
	case m.Text != nil && next == jx.String:
		l.text, err = d.StrAppend(l.text[:0])
		*m.Text = new(string(l.text))
		return err
	case m.Value != nil:
		value, err := d.Raw()
		*m.Value = Span(value)
		return err
	}
	return d.Skip()
}

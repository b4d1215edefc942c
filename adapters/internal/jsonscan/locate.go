package jsonscan

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unsafe"

	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"
)

// A Span is one valid JSON value, borrowed from the text that it was found in.
type Span []byte

// Value returns the whole value. It borrows nothing.
func (s Span) Value() gjson.Result { return gjson.ParseBytes(s) }

// Text returns the text of a string, which may be borrowed, and nothing for another value.
func (s Span) Text() []byte {
	switch {
	case len(s) == 0 || s[0] != '"':
		return nil
	case bytes.IndexByte(s, '\\') < 0:
		return s[1 : len(s)-1]
	}
	return []byte(s.Value().Str)
}

// A Member names a member of an object, and where to note it. The first of these
// that is set, and suits the member's type, is used.
type Member struct {
	Key     string
	Members []Member // of an object
	Items   *Member  // how to note each item of an array
	Text    *[]byte  // of a string: never nil, and borrowed until the next text is noted
	Value   *Span

	Then func() // is called once the member is noted
}

// A Locator is [Check] for objects that are mostly bulk. The pass that validates
// one also finds its members, so that gjson need not cross the bulk to each.
type Locator struct {
	Members  []Member
	MaxDepth int

	decoder jx.Decoder
	text    []byte
	size    int // of the object
}

// Locate notes the members that object has; as in gjson, the first of two with one
// key. After an error they mean nothing. Nesting beyond 10,000 is always invalid.
func (l *Locator) Locate(object []byte) error {
	// The string shares the memory of object, and does not outlive this call.
	if err := checkDepth(unsafe.String(unsafe.SliceData(object), len(object)), l.MaxDepth); err != nil {
		return err
	}
	l.decoder.ResetBytes(object)
	l.size = len(object)
	if l.members(l.Members) != nil || !atEnd(&l.decoder) {
		return ErrInvalid
	}
	return nil
}

// Only together do Next and Skip tell the end from junk, and from a second value that is cut off.
func atEnd(d *jx.Decoder) bool { return d.Next() == jx.Invalid && errors.Is(d.Skip(), io.EOF) }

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
		err = l.members(m.Members)
	case m.Items != nil && next == jx.Array:
		err = d.Arr(func(*jx.Decoder) error { return l.note(m.Items) })
	case m.Text != nil && next == jx.String:
		l.text, err = d.StrAppend(slices.Grow(l.text[:0], l.size)) // at once: it is most of its object
		*m.Text = l.text
	case m.Value != nil:
		var value jx.Raw
		value, err = d.Raw()
		*m.Value = Span(value)
	default:
		err = d.Skip()
	}
	if m.Then != nil {
		m.Then()
	}
	return err
}

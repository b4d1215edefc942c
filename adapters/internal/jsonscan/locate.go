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

// A Member names a member of an object, and says where to store its value. Of Members, Items, Text
// and Value, the first that is set and suits the value's type is used.
type Member struct {
	Key     string
	Members []Member // of an object
	Items   *Member  // how to store each item of an array
	Text    *[]byte  // of a string: never nil, and borrowed until the next text is stored
	Value   *Span

	Done func() // is called once the value is stored
}

// A Locator validates an object as [Check] does, and finds some of its members in the same pass.
// It is for long objects of which little is wanted, where each of gjson's lookups would read it all again.
type Locator struct {
	Members  []Member
	MaxDepth int

	decoder jx.Decoder
	text    []byte
	size    int // of the object
}

// Locate stores the members that object has. As in gjson, the first of two with one key counts.
// After an error the stored values mean nothing. Nesting beyond 10,000 is always invalid.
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

// atEnd reports whether only white space is left. Next alone gives Invalid for junk too, and Skip
// alone gives io.EOF for a second value that is cut off.
func atEnd(d *jx.Decoder) bool { return d.Next() == jx.Invalid && errors.Is(d.Skip(), io.EOF) }

func (l *Locator) members(wanted []Member) error {
	var found uint64 // bit i is set once wanted[i] has been stored
	return l.decoder.ObjBytes(func(d *jx.Decoder, key []byte) error {
		for i := range wanted {
			if wanted[i].Key == string(key) && found&(1<<i) == 0 {
				found |= 1 << i
				return l.store(&wanted[i])
			}
		}
		return d.Skip()
	})
}

func (l *Locator) store(m *Member) (err error) {
	d := &l.decoder
	switch next := d.Next(); {
	case m.Members != nil && next == jx.Object:
		err = l.members(m.Members)
	case m.Items != nil && next == jx.Array:
		err = d.Arr(func(*jx.Decoder) error { return l.store(m.Items) })
	case m.Text != nil && next == jx.String:
		// The text is usually most of its object, so room for all of it is made at once.
		l.text, err = d.StrAppend(slices.Grow(l.text[:0], l.size))
		*m.Text = l.text
	case m.Value != nil:
		var value jx.Raw
		value, err = d.Raw()
		*m.Value = Span(value)
	default:
		err = d.Skip()
	}
	if m.Done != nil {
		m.Done()
	}
	return err
}

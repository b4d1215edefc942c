package jsonscan

import (
	"errors"
	"iter"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"
)

var errStopped = errors.New("the consumer has left")

// Fields is gjson's All, and far quicker on strings that have many escapes, as code does.
func Fields(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		var d jx.Decoder
		d.ResetBytes(bytesOf(object.Raw))
		done := 0
		err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
			raw, err := d.Raw()
			if err != nil {
				return err
			}
			if done++; !yield(stringOf(key), valueOf(stringOf(raw))) {
				return errStopped
			}
			return nil
		})
		if err == nil && atEnd(&d) || errors.Is(err, errStopped) {
			return
		}
		// gjson reads on in what is broken, no object, or too deep for jx.
		for key, value := range object.All() {
			if done--; done < 0 && !yield(key.Str, value) {
				return
			}
		}
	}
}

// valueOf is gjson's Parse, for exactly one valid value.
func valueOf(raw string) gjson.Result {
	if !strings.HasPrefix(raw, `"`) {
		return gjson.Parse(raw)
	}
	text := raw[1 : len(raw)-1]
	if strings.IndexByte(text, '\\') >= 0 {
		var d jx.Decoder
		d.ResetBytes(bytesOf(raw))
		decoded, _ := d.StrAppend(make([]byte, 0, len(text))) // it is valid
		text = stringOf(decoded)
	}
	return gjson.Result{Type: gjson.String, Raw: raw, Str: text}
}

// bytesOf and stringOf spare a copy, for bytes that nobody changes while both are in use.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

func stringOf(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

package change

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

// An object writes the fields of a JSON object. It is quicker than reflection.
type object struct{ jx.Encoder }

func (o *object) quote(text string) {
	// StrEscape is slower. It is needed for U+2028 and U+2029, at which some readers end
	// a line, and for a file's name that is not UTF-8.
	if hasLineSeparator(text) || !utf8.ValidString(text) {
		o.StrEscape(text)
	} else {
		o.Str(text)
	}
}

func hasLineSeparator(text string) bool {
	const firstByte = 0xe2 // of both in UTF-8; most texts have none
	hasFirstByte := strings.IndexByte(text, firstByte) >= 0
	return hasFirstByte && (strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029"))
}

func (o *object) text(key, value string) {
	o.FieldStart(key)
	o.quote(value)
}

func (o *object) number(key string, value int64) {
	o.FieldStart(key)
	o.Int64(value)
}

func (o *object) time(key string, value time.Time) {
	var text [len(time.RFC3339Nano)]byte
	o.FieldStart(key)
	o.ByteStr(value.AppendFormat(text[:0], time.RFC3339Nano))
}

func (o *object) textIfSet(key, value string) {
	if value != "" {
		o.text(key, value)
	}
}

func (o *object) numberIfSet(key string, value int) {
	if value != 0 {
		o.number(key, int64(value))
	}
}

func (o *object) flagIfSet(key string, value bool) {
	if value {
		o.FieldStart(key)
		o.Bool(true)
	}
}

func listIfSet[T any](o *object, key string, items []T, write func(T)) {
	if len(items) == 0 {
		return
	}
	o.FieldStart(key)
	o.ArrStart()
	for _, item := range items {
		write(item)
	}
	o.ArrEnd()
}

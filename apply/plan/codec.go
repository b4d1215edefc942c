package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

const (
	utf8BOM   = "\uFEFF"
	utf16Name = "UTF-16"
)

// A codec is how a file's bytes stand for its text. The zero codec is UTF-8.
type codec struct {
	asked    string // the encoding that the change named, squashed
	name     string // for messages
	bom      string
	encoding encoding.Encoding // nil if the bytes are the text
	invalid  bool              // the bytes are not valid, and are edited as they are
}

func squash(name string) string {
	if name = strings.ToLower(name); name == "" || name == "utf-8" {
		return "utf8"
	}
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(name)
}

// lookUp finds an encoding by its IANA name, however that is punctuated.
func lookUp(name string) (found encoding.Encoding, ok bool) {
	want := squash(name)
	switch {
	case want == "utf8":
		return nil, true
	case want == "ascii" || want == "usascii":
		name = "us-ascii"
	case strings.HasPrefix(want, "cp125"):
		want = "windows" + want[2:]
	}
	for _, spelling := range []string{name, want, strings.ReplaceAll(name, "_", "-")} {
		if found, err := ianaindex.IANA.Encoding(spelling); err == nil && found != nil {
			return found, true
		}
	}
	for _, e := range slices.Concat(charmap.All, unicode.All, japanese.All, korean.All, simplifiedchinese.All, traditionalchinese.All) {
		if known, err := ianaindex.MIME.Name(e); err == nil && squash(known) == want {
			return e, true
		}
	}
	return nil, false
}

// decode returns the text of data. A byte-order mark overrides the named encoding.
func decode(data, name string) (text string, c codec, ok bool) {
	c.asked, c.name = squash(name), cmp.Or(name, "UTF-8")
	switch {
	case strings.HasPrefix(data, utf8BOM):
		c.name, c.bom = "UTF-8", utf8BOM
	case strings.HasPrefix(data, "\xff\xfe"):
		c.name, c.bom, c.encoding = utf16Name, data[:2], unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(data, "\xfe\xff"):
		c.name, c.bom, c.encoding = utf16Name, data[:2], unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		if c.encoding, ok = lookUp(name); !ok {
			return "", c, false
		}
	}
	data = data[len(c.bom):]
	if c.encoding == nil {
		c.invalid = !utf8.ValidString(data)
		return data, c, true
	}
	// Only a round trip shows that the bytes outside an edit will stay.
	text, err := c.encoding.NewDecoder().String(data)
	if data != "" && (err != nil || c.encode(text) != c.bom+data) {
		return data, codec{asked: c.asked, name: c.name, bom: c.bom, invalid: true}, true
	}
	return text, c, true
}

// holds reports whether text can go into the file.
func (c codec) holds(text string) bool {
	if c.invalid {
		return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	}
	if c.encoding == nil {
		return true
	}
	_, err := c.encoding.NewEncoder().String(text)
	return err == nil
}

// encode returns the bytes of a text that c holds.
func (c codec) encode(text string) string {
	if c.encoding != nil {
		text, _ = c.encoding.NewEncoder().String(text)
	}
	return c.bom + text
}

// readable returns data as text, for counting and showing its lines.
func (c codec) readable(data string) string {
	if c.encoding == nil {
		return data
	}
	text, _ := c.encoding.NewDecoder().String(strings.TrimPrefix(data, c.bom))
	return text
}

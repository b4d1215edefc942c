// Package codec converts between the bytes of a file and its text, such that the
// bytes outside an edit come back unchanged.
package codec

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

// UTF8BOM is the byte-order mark of UTF-8.
const UTF8BOM = "\uFEFF"

const utf16Name = "UTF-16"

// A Codec is how a file's bytes stand for its text. The zero Codec is UTF-8.
type Codec struct {
	Name    string // for messages
	BOM     string // the byte-order mark that the file starts with, if any
	Invalid bool   // the bytes are not valid, and are edited as they are

	asked    string            // the canonical name of the encoding that Decode was given
	encoding encoding.Encoding // nil if the bytes are the text
}

// IsUTF16 reports whether the file is in UTF-16.
func (c Codec) IsUTF16() bool { return c.Name == utf16Name }

// Converts reports whether the file's bytes differ from its text by more than the mark.
func (c Codec) Converts() bool { return c.encoding != nil }

// WasAskedFor reports whether Decode was given that encoding, however it was punctuated.
func (c Codec) WasAskedFor(name string) bool { return c.asked == canonicalName(name) }

// canonicalName drops case and punctuation: "ISO_8859-1" becomes "iso88591".
func canonicalName(name string) string {
	name = strings.ToLower(name)
	if name == "" || name == "utf-8" {
		return "utf8"
	}
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(name)
}

// lookUp finds an encoding by its IANA name, however that is punctuated.
func lookUp(name string) (found encoding.Encoding, ok bool) {
	want := canonicalName(name)
	switch {
	case want == "utf8":
		return nil, true
	case want == "ascii" || want == "usascii":
		name = "us-ascii"
	case strings.HasPrefix(want, "cp125"):
		want = "windows" + want[2:]
	}
	for _, variant := range []string{name, want, strings.ReplaceAll(name, "_", "-")} {
		if found, err := ianaindex.IANA.Encoding(variant); err == nil && found != nil {
			return found, true
		}
	}
	all := slices.Concat(charmap.All, unicode.All, japanese.All, korean.All,
		simplifiedchinese.All, traditionalchinese.All)
	for _, e := range all {
		if known, err := ianaindex.MIME.Name(e); err == nil && canonicalName(known) == want {
			return e, true
		}
	}
	return nil, false
}

// Decode returns the text of data. A byte-order mark overrides the named encoding,
// which is UTF-8 if name is "". It reports false if there is no such encoding.
func Decode(data, name string) (text string, c Codec, ok bool) {
	switch {
	case strings.HasPrefix(data, UTF8BOM):
		c = Codec{Name: "UTF-8", BOM: UTF8BOM}
	case strings.HasPrefix(data, "\xff\xfe"):
		c = Codec{Name: utf16Name, BOM: data[:2], encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case strings.HasPrefix(data, "\xfe\xff"):
		c = Codec{Name: utf16Name, BOM: data[:2], encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	default:
		named, known := lookUp(name)
		if !known {
			return "", Codec{}, false
		}
		c = Codec{Name: cmp.Or(name, "UTF-8"), encoding: named}
	}
	c.asked = canonicalName(name)
	data = data[len(c.BOM):]
	if c.encoding == nil {
		c.Invalid = !utf8.ValidString(data)
		return data, c, true
	}
	// Only a round trip shows that the bytes outside an edit will stay.
	text, err := c.encoding.NewDecoder().String(data)
	if data != "" && (err != nil || c.Encode(text) != c.BOM+data) {
		c.encoding = nil
		c.Invalid = true
		return data, c, true
	}
	return text, c, true
}

// CanEncode reports whether text can go into the file.
func (c Codec) CanEncode(text string) bool {
	if c.Invalid {
		return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	}
	if c.encoding == nil {
		return true
	}
	_, err := c.encoding.NewEncoder().String(text)
	return err == nil
}

// Encode returns the bytes of a text that c can encode.
func (c Codec) Encode(text string) string {
	if c.encoding != nil {
		text, _ = c.encoding.NewEncoder().String(text)
	}
	return c.BOM + text
}

// Readable returns data as text, for counting and showing its lines.
func (c Codec) Readable(data string) string {
	if c.encoding == nil {
		return data
	}
	text, _ := c.encoding.NewDecoder().String(strings.TrimPrefix(data, c.BOM))
	return text
}

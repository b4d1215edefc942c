package change

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
)

// An ID is equal for two changes exactly when they ask for the same edit.
type ID [sha256.Size]byte

// ID identifies what c does to a file. The path, the format and the summary
// play no part.
func (c *Change) ID() ID {
	h := sha256.New()
	_, _ = fmt.Fprintln(h, c.Op, c.Start, c.End, c.Place, c.Span, c.Mode, c.Encoding, len(c.Hunks), c.To)
	for _, hunk := range c.Hunks {
		_, _ = fmt.Fprintln(h, hunk.Line, hunk.Place, hunk.AtEnd, len(hunk.Anchors))
	}
	c.EachText(func(text string) bool {
		_, _ = fmt.Fprintln(h, len(text))
		_, _ = io.WriteString(h, text)
		return true
	})
	return ID(h.Sum(nil))
}

// Fingerprint is a short checksum of a file's text, whatever its line endings.
func Fingerprint(text []byte) string {
	if crlf := []byte("\r\n"); bytes.Contains(text, crlf) { // ReplaceAll always copies
		text = bytes.ReplaceAll(text, crlf, crlf[1:])
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text))
}

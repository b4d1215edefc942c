package change

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
)

// An ID is equal for two changes exactly when they ask for the same edit.
type ID [sha256.Size]byte

// ID identifies what c does to a file. The path, the format and the summary
// play no part.
func (c *Change) ID() ID {
	sum := sha256.New()
	h := bufio.NewWriterSize(sum, 512) // so that no text is copied whole
	_, _ = fmt.Fprintln(h, c.Op, c.Start, c.End, c.Place, c.Span, c.Mode, c.Encoding, len(c.Hunks), c.To)
	if c.Count != 0 { // only then, since stored sessions hold the IDs of changes without one
		_, _ = fmt.Fprintln(h, "count", c.Count)
	}
	if c.Verbatim || c.TakesNewline || c.FinalNewline { // likewise
		_, _ = fmt.Fprintln(h, "rules", c.Verbatim, c.TakesNewline, c.FinalNewline)
	}
	for _, hunk := range c.Hunks {
		_, _ = fmt.Fprintln(h, hunk.Line, hunk.Place, hunk.AtEnd, len(hunk.Anchors))
	}
	c.EachText(func(text string) bool {
		_, _ = fmt.Fprintln(h, len(text))
		_, _ = h.WriteString(text)
		return true
	})
	_ = h.Flush()
	return ID(sum.Sum(nil))
}

// Fingerprint is a short checksum of a file's text, whatever its line endings.
func Fingerprint(text []byte) string {
	if crlf := []byte("\r\n"); bytes.Contains(text, crlf) { // ReplaceAll always copies
		text = bytes.ReplaceAll(text, crlf, []byte("\n"))
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text))
}

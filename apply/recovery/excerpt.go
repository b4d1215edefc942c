package recovery

import (
	"hash/crc32"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// An excerpt is a checksum of some lines that a call showed. It cannot rebuild a file,
// but it can prove that a rebuilt text is wrong.
type excerpt struct {
	firstLine, lines int
	totalLines       int // 0 if not known
	sum              uint32
}

func excerptOf(text *change.FileText) excerpt {
	lines := strings.Count(text.Text, "\n") + 1
	return excerpt{firstLine: text.FirstLine, lines: lines, totalLines: text.TotalLines, sum: checksum(text.Text)}
}

// fits reports whether a file's text has the lines of e.
func (e excerpt) fits(text string) bool {
	// Tools differ on whether a final newline starts one more line.
	newlines := strings.Count(text, "\n")
	hasTotal := e.totalLines == newlines+1 || e.totalLines == newlines && strings.HasSuffix(text, "\n")
	if e.totalLines > 0 && !hasTotal {
		return false
	}
	text = skipLines(text, e.firstLine-1)
	rest := skipLines(text, e.lines)
	return checksum(text[:len(text)-len(rest)]) == e.sum
}

func skipLines(text string, count int) string {
	for ; count > 0 && text != ""; count-- {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// checksum leaves out the white space around each line, since tools show tabs as spaces.
func checksum(text string) uint32 {
	trimmed := make([]byte, 0, len(text))
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		trimmed = append(trimmed, strings.TrimSpace(line)...)
	}
	return crc32.ChecksumIEEE(trimmed)
}

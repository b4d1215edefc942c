package unidiff

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// The scanner reads CRLF as LF. But where a hunk's @@ line ends in a bare LF, a CR in
// its body belongs to the file, as git has it, and not to the way the reply was saved.

// withCR returns line, which ends before index end, with the CR that the scanner took from it.
func (r *reader) withCR(f *file, line []byte, end int) []byte {
	if !r.keepsCR || !r.WasCRLF(end-1) {
		return line
	}
	f.hasCR = true
	return slices.Concat(line[:len(line)-1], []byte("\r\n"))
}

// checkEndings refuses a diff that changes only the ending of some line. An edit keeps
// a file's line endings, so that part of it would be dropped in silence.
func (f *file) checkEndings() *change.Problem {
	if !f.hasCR || !slices.ContainsFunc(f.hunks, changesEndings) {
		return nil
	}
	problem := change.Problemf(change.Malformed,
		"the diff changes line endings, which an edit keeps as they are; leave them, or apply it byte for byte")
	problem.Remedy = change.ByteExact
	return problem
}

// changesEndings reports whether h loses a line, and gains the same text with the other ending.
func changesEndings(h change.Hunk) bool {
	gained := map[string]int{}
	for line := range strings.Lines(h.Old) {
		gained[line]--
	}
	for line := range strings.Lines(h.New) {
		gained[line]++
	}
	for line, count := range gained {
		if text, isCRLF := strings.CutSuffix(line, "\r\n"); isCRLF && count*gained[text+"\n"] < 0 {
			return true
		}
	}
	return false
}

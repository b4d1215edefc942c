package lookalike

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/parse"
)

// hunkMarks end the header of a hunk, as they start it.
const hunkMarks = "@@"

// maxHunkHeader is the most bytes that stand before those that end it.
const maxHunkHeader = 48

// hunkRanges matches a hunk's header up to its last marks, whatever has become of its first.
var hunkRanges = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*\S{0,3}\s{0,2}\S?\s?-\d+(,\d+)? \+\d+(,\d+)? $`)
})

// refuseHunk refuses a line such as "@ -4,3 +4,3 @@", at its last marks. Without
// its header, a hunk would pass for the prose after a diff.
func refuseHunk(c *parse.Cursor) {
	before := c.Before()
	line := markdown.LastLine(before)
	if len(line) <= maxHunkHeader && bytes.Contains(line, []byte(" +")) && hunkRanges().Match(line) {
		refuse(c, "this looks like the header of a hunk, but does not start with @@; write it as @@ -1,3 +1,3 @@")
		c.Skip(len(hunkMarks))
	}
}

package unidiff

import (
	"bytes"
	"regexp"
	"sync"
)

// strayStarts open the lines that show a change, though no header that inlay reads stands above them.
var strayStarts = []string{
	"rename from ", "rename to ", "copy from ", "old mode 1", "new mode 1", "new file mode 1", "deleted file mode 1",
	"***************",
}

// strays say what is wrong with a text that starts with one of strayStarts.
var strays = sync.OnceValue(func() []stray {
	const noGitLine = `this line of a git header has no "diff --git" line above it`
	return []stray{
		{regexp.MustCompile(`^(rename|copy) from .+\n\s*(rename|copy) to `), noGitLine},
		{regexp.MustCompile(`^rename to \S+\s*\n\s*(index |--- |diff --git )`), noGitLine},
		{regexp.MustCompile(`^(old|new|new file|deleted file) mode 1\d{5}\s`), noGitLine},
		{regexp.MustCompile(`^\*{15}.*\n\s*\*\*\* \d+(,\d+)? \*\*\*\*`), "this is a context diff"},
	}
})

type stray struct {
	pattern *regexp.Regexp // for its first two lines
	what    string
}

// refuseStray refuses the line at the origin if it is one of strays.
func (r *reader) refuseStray() {
	size := len(r.Head(0, maxHeader))
	next := size + len(r.Head(size, maxHeader))
	lines := r.Text(0, next)
	// The --- and +++ lines say all that these do.
	addsNothing := r.Has(0, "new file mode 100644") || r.Has(0, "deleted file mode 100")
	if addsNothing && (r.has(size, "--- ") || r.has(next, "--- ")) {
		return
	}
	for _, s := range strays() {
		if s.pattern.MatchString(lines) {
			r.Refuse(r.Pos(), "", malformed(s.what))
			r.Skip(size)
			return
		}
	}
}

// damagedHunkHeader matches an @@ line whose first marks are wrong, as in "@ -1,2 +1,2 @@".
var damagedHunkHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*\S{0,3}\s*(-\d+(,\d+)? \+\d+(,\d+)?|\.\.\.) @@|^\s*@\s*\n`)
})

// looksLikeHunk reports whether the line at index i is meant to start a hunk.
func (r *reader) looksLikeHunk(i int) bool {
	const most = 64
	line := r.Head(i, most)
	return bytes.Contains(line, []byte("@")) && damagedHunkHeader().Match(line)
}

// hasBrokenHunk reports whether --- and +++ lines stand at the origin, before an @@ line that is damaged.
func (r *reader) hasBrokenHunk() bool {
	plus := len(r.Head(0, maxHeader))
	if !r.has(plus, "+++ ") {
		return false
	}
	line := r.Head(plus, maxHeader)
	end := plus + len(line)
	return bytes.Contains(line, []byte("@@")) || r.looksLikeHunk(r.pastBlanks(end))
}

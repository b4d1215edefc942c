package diff

import (
	"fmt"
	"io/fs"
	"strings"
)

const contextLines = 3

// A Side is a file before or after a change. One that does not exist has no Path.
type Side struct {
	Path string
	Mode fs.FileMode
	Text string // of a symlink, its target
}

// A File is what is at a path. The zero File is nothing.
type File struct {
	Exists bool
	Mode   fs.FileMode
	Text   string
}

// SideOf returns the side of a diff that shows f at path.
func SideOf(path string, f File) Side {
	if !f.Exists {
		return Side{}
	}
	return Side{Path: path, Mode: f.Mode, Text: f.Text}
}

func (s Side) gitMode() string {
	switch {
	case s.Mode&fs.ModeSymlink != 0:
		return "120000"
	case s.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// Patch returns the change from a to b as a diff that `git apply` accepts.
func Patch(a, b Side) string {
	if a.Path != "" && b.Path != "" && a.Mode.Type() != b.Mode.Type() {
		return Patch(a, Side{}) + Patch(Side{}, b)
	}
	from, to := quote("a/"+a.Path), quote("b/"+b.Path)
	var header string
	switch {
	case a.Path == "" && b.Path == "":
		return ""
	case a.Path == "":
		header = fmt.Sprintf("diff --git %s %s\nnew file mode %s\n", quote("a/"+b.Path), to, b.gitMode())
		from = "/dev/null"
	case b.Path == "":
		header = fmt.Sprintf("diff --git %s %s\ndeleted file mode %s\n", from, quote("b/"+a.Path), a.gitMode())
		to = "/dev/null"
	case a.Path == b.Path && a.Text == b.Text && a.gitMode() == b.gitMode():
		return ""
	default:
		header = fmt.Sprintf("diff --git %s %s\n", from, to)
		if a.gitMode() != b.gitMode() {
			header += fmt.Sprintf("old mode %s\nnew mode %s\n", a.gitMode(), b.gitMode())
		}
		if a.Path != b.Path {
			header += fmt.Sprintf("rename from %s\nrename to %s\n", quote(a.Path), quote(b.Path))
		}
	}
	if a.Text == b.Text {
		return header
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s--- %s\n+++ %s\n", header, tabbed(from), tabbed(to))
	writeHunks(&out, a.Text, b.Text)
	return out.String()
}

// tabbed marks the end of a name with a space in it, as git does.
func tabbed(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// quote puts a name in C-style quotes if it needs them, as git does.
func quote(name string) string {
	var out strings.Builder
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			out.WriteString(`\` + string(rune(b)))
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	if out.Len() == len(name) {
		return name
	}
	return `"` + out.String() + `"`
}

func writeHunks(out *strings.Builder, a, b string) {
	edits := Lines(a, b)
	counted := 0 // an offset in a
	line := 0    // the lines of a before counted
	shift := 0   // the lines that the hunks so far have added
	for len(edits) > 0 {
		n := 1 // how many edits are close enough to share this hunk
		for n < len(edits) && linesDown(a, edits[n-1].AEnd, 2*contextLines) >= edits[n].AStart {
			n++
		}
		first, last := edits[0], edits[n-1]
		start, end := linesUp(a, first.AStart, contextLines), linesDown(a, last.AEnd, contextLines)
		line += lineCount(a[counted:start])
		counted = start
		oldLines := lineCount(a[start:end])
		contextAbove, contextBelow := first.AStart-start, end-last.AEnd
		newLines := lineCount(b[first.BStart-contextAbove : last.BEnd+contextBelow])
		fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(line, oldLines), lineRange(line+shift, newLines))
		for _, e := range edits[:n] {
			writeLines(out, ' ', a[start:e.AStart])
			writeLines(out, '-', a[e.AStart:e.AEnd])
			writeLines(out, '+', b[e.BStart:e.BEnd])
			start = e.AEnd
		}
		writeLines(out, ' ', a[start:end])
		shift += newLines - oldLines
		edits = edits[n:]
	}
}

func lineRange(before, count int) string {
	switch count {
	case 0:
		return fmt.Sprint(before, ",0")
	case 1:
		return fmt.Sprint(before + 1)
	}
	return fmt.Sprint(before+1, ",", count)
}

// linesUp returns the start of the line that is some lines above the one starting at an offset.
func linesUp(text string, at, lines int) int {
	for ; lines > 0 && at > 0; lines-- {
		at = strings.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}

// linesDown is like linesUp, but goes below.
func linesDown(text string, at, lines int) int {
	for ; lines > 0; lines-- {
		end := strings.IndexByte(text[at:], '\n')
		if end < 0 {
			return len(text)
		}
		at += end + 1
	}
	return at
}

func writeLines(out *strings.Builder, mark byte, text string) {
	for line := range strings.Lines(text) {
		out.WriteByte(mark)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

package applypatch

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/hunk"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A patch is read one file's section at a time. The window's origin stays on the
// section's header until the section is reported, so the block limit bounds it.
type patch struct {
	w        *parse.Window
	recorded bool
	emit     func(change.Pos, change.Change)
	refuse   func(change.Pos, string, *change.Problem)
	lines    hunk.Builder
}

// A section is the part of a patch that is about one file.
type section struct {
	marker, path, moveTo string
	hunks                []change.Hunk
	anchors              []string // for the next hunk
	numbered             bool     // the latest @@ line has a unified diff's numbers

	wrong   string // the first thing that is wrong with the section
	wrongAt int    // the index of the line where that is
}

// fail records what is wrong at the given index, unless something was wrong before.
func (s *section) fail(at int, wrong string) {
	if s.wrong == "" {
		s.wrong = wrong
		s.wrongAt = at
	}
}

// read reads from the Begin line at the origin through the End line.
func (p *patch) read() {
	begin := p.w.Pos()
	p.w.Skip(len(p.w.Line(0)))
	for sections := 0; ; {
		line := p.w.Line(0)
		switch trimmed := bytes.TrimSpace(line); {
		case len(line) == 0:
			p.refuse(begin, "", parse.CutOff("a patch, before "+End))
			return
		case len(trimmed) == 0:
			p.w.Skip(len(line))
		case isEnd(trimmed):
			p.w.Skip(len(line))
			if sections == 0 {
				p.refuse(begin, "", change.Problemf(change.Malformed,
					"the patch is empty; give it a file to add, update or delete"))
			}
			return
		case bytes.HasPrefix(trimmed, []byte(Begin)):
			p.refuse(begin, "", change.Problemf(change.Malformed,
				"another patch begins before this one ends; finish it with %s", End))
			return
		default:
			sections++
			if !p.section() {
				return
			}
		}
	}
}

// isEnd also admits the quote that closes a patch given as a shell argument.
func isEnd(trimmed []byte) bool { return bytes.HasPrefix(trimmed, []byte(End)) }

// section reads and reports one file. It returns false if the input ended in it.
func (p *patch) section() bool {
	w := p.w
	pos := w.Pos()
	at := len(w.Line(0))
	var s section
	s.path, s.marker = header(w.Line(0))
	if s.path == "" || s.marker == MoveTo {
		s.fail(0, "a file's section must start with Add File, Update File or Delete File, and a path")
	}
	for !p.endsSection(at) {
		line := w.Line(at)
		if len(line) == 0 {
			w.Skip(at)
			p.refuse(pos, s.path, parse.CutOff("a patch, before "+End))
			return false
		}
		if wrong := p.line(&s, line); wrong != "" {
			s.fail(at, wrong)
		}
		at += len(line)
	}
	p.endHunk(&s)
	if s.marker == UpdateFile && s.moveTo == "" && len(s.hunks) == 0 {
		s.fail(0, "the update holds no hunk")
	}
	if s.wrong != "" {
		w.Skip(s.wrongAt)
		p.refuse(w.Pos(), s.path, change.Problemf(change.Malformed,
			"the patch cannot be read here: %s; mend it, or ask for it again", s.wrong))
	} else {
		p.report(pos, &s)
	}
	w.Skip(at - s.wrongAt)
	return true
}

// endsSection reports whether the line at index i is a marker that ends the current section.
func (p *patch) endsSection(i int) bool {
	if p.w.At(p.w.Past(i, " \t")) != '*' {
		return false
	}
	line := p.w.Line(i)
	trimmed := bytes.TrimSpace(line)
	// Amid a hunk, a marker behind a space is a line of context: the file may itself hold a patch.
	if line[0] == ' ' && !p.lines.Empty() {
		// Only an indented End with no more of the patch after it is taken as meant.
		return isEnd(trimmed) && !p.startsPatchLine(i+len(line))
	}
	_, marker := header(trimmed)
	startsFile := marker != "" && marker != MoveTo
	return startsFile || isEnd(trimmed) || bytes.HasPrefix(trimmed, []byte(Begin))
}

// startsPatchLine reports whether the byte at index i can start a line of a patch.
func (p *patch) startsPatchLine(i int) bool { return p.w.Is(i, " +-@*") }

// lineNumbers matches a unified diff's "@@ -1,2 +1,3 @@". The numbers mean nothing in this format.
var lineNumbers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@ *-\d+(,\d+)? \+\d+(,\d+)? @@`)
})

// line takes one line of a section, or returns what is wrong with it.
func (p *patch) line(s *section, line []byte) (wrong string) {
	switch {
	case hunk.IsBlank(line):
		if !p.lines.Empty() || s.marker == AddFile {
			p.lines.Add(line)
		}
	case s.marker == DeleteFile:
		return "a deleted file takes no lines"
	case s.marker == AddFile && line[0] != '+' && !bytes.HasPrefix(line, []byte(endOfFile)):
		return "each line of an added file must start with +"
	case p.lines.Add(line):
	case bytes.HasPrefix(line, []byte("@@")):
		p.endHunk(s)
		s.addAnchor(line)
	case bytes.HasPrefix(line, []byte(endOfFile)):
		p.endHunk(s)
		if len(s.hunks) > 0 {
			s.hunks[len(s.hunks)-1].AtEnd = true
		}
	case bytes.HasPrefix(line, []byte(MoveTo)) && s.moveTo == "":
		s.moveTo, _ = header(line)
	default:
		return "each line of a hunk must start with a space, - or +"
	}
	return ""
}

// addAnchor takes an @@ line, whose text names a line of the file above the next hunk.
func (s *section) addAnchor(line []byte) {
	anchor := strings.TrimRight(string(line[len("@@"):]), " \t\r\n")
	anchor = strings.TrimSuffix(anchor, " @@")
	s.numbered = anchor != "" && lineNumbers().Match(line)
	if s.numbered || strings.TrimSpace(anchor) == "" || anchor == " ..." {
		return
	}
	s.anchors = append(s.anchors, strings.TrimPrefix(anchor, " "))
}

// endHunk adds the lines collected so far to s as a hunk, if there are any.
func (p *patch) endHunk(s *section) {
	empty := p.lines.Empty()
	h := p.lines.Take()
	if empty {
		return
	}
	h.Anchors = s.anchors
	s.anchors = nil
	if p.recorded || len(h.Anchors) > 0 || len(s.hunks) > 0 {
		h.Place = change.First
	}
	onlyAdds := h.Old == ""
	if onlyAdds && p.recorded { // Codex puts such lines at the end, anchor or not
		h.Anchors = nil
	}
	h.AtEnd = onlyAdds && len(h.Anchors) == 0
	if h.AtEnd && s.numbered && !p.recorded {
		s.fail(0, "a hunk that only adds lines needs a line of context, since line numbers mean nothing in this format")
	}
	s.hunks = append(s.hunks, h)
}

func (p *patch) report(pos change.Pos, s *section) {
	switch {
	case s.marker == DeleteFile:
		p.emit(pos, change.Change{Op: change.Delete, Path: s.path})
	case s.marker == AddFile:
		_, content := hunk.Join(s.hunks)
		p.emit(pos, change.Change{Op: change.Write, Path: s.path, Content: content, Create: true})
	case len(s.hunks) > 0:
		p.emit(pos, change.Change{Op: change.Patch, Path: s.path, Hunks: s.hunks})
	}
	if s.moveTo != "" {
		p.emit(pos, change.Change{Op: change.Rename, Path: s.path, To: s.moveTo})
	}
}

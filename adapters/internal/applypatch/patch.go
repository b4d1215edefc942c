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

type section struct {
	marker, path, moveTo string
	hunks                []change.Hunk
	anchors              []string // for the next hunk
	numbered             bool     // its @@ line has a diff's numbers

	wrong   string // why the first unreadable line is so
	wrongAt int
}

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
			if p.w.Skip(len(line)); sections == 0 {
				p.refuse(begin, "", change.Problemf(change.Malformed, "the patch is empty; give it a file to add, update or delete"))
			}
			return
		case bytes.HasPrefix(trimmed, []byte(Begin)):
			p.refuse(begin, "", change.Problemf(change.Malformed, "another patch begins before this one ends; finish it with %s", End))
			return
		default:
			if sections++; !p.section() {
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
	pos, at := w.Pos(), len(w.Line(0))
	var s section
	if s.path, s.marker = header(w.Line(0)); s.path == "" || s.marker == MoveTo {
		s.wrong = "a file's section must start with Add File, Update File or Delete File, and a path"
	}
	for !p.endsSection(at) {
		line := w.Line(at)
		if len(line) == 0 {
			w.Skip(at)
			p.refuse(pos, s.path, parse.CutOff("a patch, before "+End))
			return false
		}
		if wrong := p.line(&s, line); wrong != "" && s.wrong == "" {
			s.wrong, s.wrongAt = wrong, at
		}
		at += len(line)
	}
	if p.endHunk(&s); s.wrong == "" && s.marker == UpdateFile && s.moveTo == "" && len(s.hunks) == 0 {
		s.wrong = "the update holds no hunk"
	}
	if s.wrong != "" {
		w.Skip(s.wrongAt)
		p.refuse(w.Pos(), s.path, change.Problemf(change.Malformed, "the patch cannot be read here: %s; mend it, or ask for it again", s.wrong))
	} else {
		p.report(pos, &s)
	}
	w.Skip(at - s.wrongAt)
	return true
}

// endsSection reports whether the line at index i is a marker that does. Behind
// a space it is context, if it stands amid a hunk.
func (p *patch) endsSection(i int) bool {
	if b := p.w.At(p.w.Past(i, " \t")); b != '*' {
		return false
	}
	line := p.w.Line(i)
	trimmed, context := bytes.TrimSpace(line), line[0] == ' ' && !p.lines.Empty()
	if isEnd(trimmed) {
		if !context {
			return true
		}
		next := p.w.At(i + len(line))
		return next != ' ' && next != '+' && next != '-' && next != '@' && next != '*'
	}
	_, marker := header(trimmed)
	return !context && (marker != "" && marker != MoveTo || bytes.HasPrefix(trimmed, []byte(Begin)))
}

// lineNumbers are a unified diff's, and mean nothing here.
var lineNumbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@@ *-\d+(,\d+)? \+\d+(,\d+)? @@`) })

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
		anchor := strings.TrimSuffix(strings.TrimRight(string(line[2:]), " \t\r\n"), " @@")
		if s.numbered = anchor != "" && lineNumbers().Match(line); !s.numbered && strings.TrimSpace(anchor) != "" && anchor != " ..." {
			s.anchors = append(s.anchors, strings.TrimPrefix(anchor, " "))
		}
	case bytes.HasPrefix(line, []byte(endOfFile)):
		if p.endHunk(s); len(s.hunks) > 0 {
			s.hunks[len(s.hunks)-1].AtEnd = true
		}
	case bytes.HasPrefix(line, []byte(MoveTo)) && s.moveTo == "":
		s.moveTo, _ = header(line)
	default:
		return "each line of a hunk must start with a space, - or +"
	}
	return ""
}

func (p *patch) endHunk(s *section) {
	empty, h := p.lines.Empty(), p.lines.Take()
	if empty {
		return
	}
	h.Anchors, s.anchors = s.anchors, nil
	if p.recorded || len(h.Anchors) > 0 || len(s.hunks) > 0 {
		h.Place = change.First
	}
	if h.AtEnd = h.Old == "" && len(h.Anchors) == 0; h.AtEnd && s.numbered && !p.recorded && s.wrong == "" {
		s.wrong = "a hunk that only adds lines needs a line of context, since line numbers mean nothing in this format"
	}
	if p.recorded && h.Old == "" { // Codex puts added lines at the end, anchor or not
		h.Anchors, h.AtEnd = nil, true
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

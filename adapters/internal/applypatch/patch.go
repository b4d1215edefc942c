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
	// operation says that it is one operation of the Responses API.
	operation bool
	emit      func(change.Pos, change.Change)
	refuse    func(change.Pos, string, *change.Problem)
	lines     hunk.Builder

	indent      string // of a patch inside a list item
	indentKnown bool   // a line of a hunk has shown whether more than the markers are indented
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

// read reads from the Begin line at the origin, which has the given indentation, through the End line.
func (p *patch) read(indent string) {
	p.indent = indent
	p.indentKnown = false
	begin := p.w.Pos()
	if bytes.Contains(p.w.Line(0), []byte("File:")) {
		p.refuse(begin, "", change.Problemf(change.Malformed, "put %s alone on its line", Begin))
	}
	p.w.Skip(len(p.w.Line(0)))
	for sections := 0; ; {
		line := p.w.Line(0)
		switch trimmed := bytes.TrimSpace(line); {
		case len(line) == 0:
			p.refuse(begin, "", parse.CutOff("a patch, before "+End))
			return
		case len(trimmed) == 0, sections == 0 && bytes.HasPrefix(trimmed, []byte(environment)):
			p.w.Skip(len(line))
		case isEnd(trimmed):
			p.w.Skip(endLength(line))
			if sections == 0 {
				p.refuse(begin, "", change.Problemf(change.Malformed,
					"the patch is empty; give it a file to add, update or delete"))
			}
			return
		case bytes.HasPrefix(trimmed, []byte(Begin)):
			p.refuse(begin, "", change.Problemf(change.Malformed,
				"another patch begins before this one ends; finish it with %s", End))
			return
		case p.operation && sections > 0:
			p.refuse(begin, "", change.Problemf(change.Malformed,
				"the operation's diff goes on to another file; give each file an operation of its own"))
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

// endLength returns how much of the End line belongs to the patch. What follows the marker may be another edit.
func endLength(line []byte) int {
	_, rest, _ := bytes.Cut(line, []byte(End))
	if len(bytes.Trim(rest, "* \t\r\n")) == 0 {
		return len(line)
	}
	return len(line) - len(rest)
}

// section reads and reports one file. It returns false if the input ended in it.
func (p *patch) section() bool {
	w := p.w
	pos := w.Pos()
	at := len(w.Line(0))
	var s section
	s.path, s.marker = header(w.Line(0))
	if s.path == "" || s.marker == MoveTo || strings.Contains(s.path, "***") {
		s.fail(0, "a file's section must start with Add File, Update File or Delete File, and a path")
	}
	for !p.endsSection(at) {
		line := w.Line(at)
		if len(line) == 0 {
			w.Skip(at)
			p.refuse(pos, s.path, parse.CutOff("a patch, before "+End))
			return false
		}
		text, aligned := p.dedent(line)
		if !aligned {
			s.fail(at, "this line is indented less than the rest of the patch")
		}
		if wrong := p.line(&s, text); wrong != "" {
			s.fail(at, wrong)
		}
		at += len(line)
	}
	p.endHunk(&s, false)
	if s.marker == UpdateFile && s.moveTo == "" && len(s.hunks) == 0 {
		s.fail(0, "the update holds no hunk")
	}
	if s.wrong != "" {
		w.Skip(s.wrongAt)
		p.refuse(w.Pos(), s.path, change.Problemf(change.Malformed,
			"the patch cannot be read here: %s; give it again, mended", s.wrong))
	} else {
		p.report(pos, &s)
	}
	w.Skip(at - s.wrongAt)
	return true
}

// dedent returns a line of a section without the patch's indentation, and whether it had that.
func (p *patch) dedent(line []byte) (text []byte, aligned bool) {
	text, aligned = bytes.CutPrefix(line, []byte(p.indent))
	if !aligned && len(bytes.TrimSpace(line)) == 0 {
		return bytes.TrimLeft(line, " \t"), true
	}
	if !aligned && !p.indentKnown { // only the markers are padded, which Codex allows
		p.indent = ""
		aligned = true
	}
	p.indentKnown = true
	return text, aligned
}

// endsSection reports whether the line at index i is a marker that ends the current section.
func (p *patch) endsSection(i int) bool {
	if p.w.At(p.w.Past(i, " \t")) != '*' {
		return false
	}
	whole := p.w.Line(i)
	line := bytes.TrimPrefix(whole, []byte(p.indent))
	trimmed := bytes.TrimSpace(line)
	// Amid a hunk, a marker behind a space is a line of context: the file may itself hold a patch.
	if line[0] == ' ' && !p.lines.Empty() {
		// Only an indented End with no more of the patch after it is taken as meant.
		return isEnd(trimmed) && !p.startsPatchLine(i+len(whole))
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

// damagedHeader matches a file's header that would pass for an added line: one whose
// first star has become a plus, or that has run into the line before it.
var damagedHeader = sync.OnceValue(func() *regexp.Regexp {
	const marker = `(?:(?:Add|Update|Delete) File|Move to): `
	const code = `[^\s"'#/*>+\x60-]` // not what starts a string, a comment or a line of a quoted patch
	return regexp.MustCompile(`^\+\*\* ` + marker + `|^\+.*` + code + `[ +-]?\*\*\* ` + marker + `[\w./-]+\s*$`)
})

// line takes one line of a section, or returns what is wrong with it.
func (p *patch) line(s *section, line []byte) (wrong string) {
	switch {
	case hunk.IsBlank(line):
		if !p.lines.Empty() || s.marker == AddFile {
			p.lines.Add(line)
		}
	case bytes.HasPrefix(line, []byte("***")) && !isEndOfFile(line) && !bytes.HasPrefix(line, []byte(MoveTo)):
		return "this directive is none of Add File, Update File, Delete File, Move to and End of File"
	case !p.recorded && bytes.Contains(line, []byte("** ")) && damagedHeader().Match(line):
		return "this line seems to hold the next file's header, which must stand alone and start with ***"
	case s.marker == DeleteFile:
		return "a deleted file takes no lines"
	case s.marker == AddFile && line[0] != '+' && !isEndOfFile(line):
		return "each line of an added file must start with +"
	case p.lines.Add(line):
	case bytes.HasPrefix(line, []byte("@@")):
		p.endHunk(s, false)
		s.addAnchor(line)
	case isEndOfFile(line):
		p.endHunk(s, true)
		if len(s.hunks) > 0 {
			s.hunks[len(s.hunks)-1].AtEnd = true
		}
	case bytes.HasPrefix(line, []byte(MoveTo)) && s.moveTo == "":
		s.moveTo, _ = header(line)
		if s.moveTo == "" || strings.Contains(s.moveTo, "***") || strings.Contains(s.moveTo, "@@") {
			return "Move to must be followed by a path, and nothing else"
		}
	default:
		return "each line of a hunk must start with a space, - or +"
	}
	return ""
}

func isEndOfFile(line []byte) bool { return string(bytes.TrimRight(line, "* \t\r\n")) == endOfFile }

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
// With atEnd, the End of File marker follows them.
func (p *patch) endHunk(s *section, atEnd bool) {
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
	if onlyAdds && p.recorded && !p.operation { // Codex puts such lines at the end, anchor or not
		h.Anchors = nil
	}
	h.AtEnd = onlyAdds && len(h.Anchors) == 0
	if h.AtEnd && s.numbered && !p.recorded {
		s.fail(0, "a hunk that only adds lines needs a line of context, since line numbers mean nothing in this format")
	}
	// OpenAI's SDK adds an operation's lines where it stands: after the hunk before, or at the top.
	if h.AtEnd && p.operation && !atEnd {
		if len(s.hunks) > 0 {
			s.hunks[len(s.hunks)-1].New += h.New
			return
		}
		h.AtEnd = false
		h.Line = 1
	}
	s.hunks = append(s.hunks, h)
}

func (p *patch) report(pos change.Pos, s *section) {
	byCodex := p.recorded && !p.operation
	switch {
	case s.marker == DeleteFile:
		p.emit(pos, change.Change{Op: change.Delete, Path: s.path})
	case s.marker == AddFile:
		_, content := hunk.Join(s.hunks)
		p.emit(pos, change.Change{Op: change.Write, Path: s.path, Content: content, Create: true, Verbatim: byCodex})
	case len(s.hunks) > 0:
		p.emit(pos, change.Change{Op: change.Patch, Path: s.path, Hunks: s.hunks, FinalNewline: byCodex})
	}
	if s.moveTo != "" {
		p.emit(pos, change.Change{Op: change.Rename, Path: s.path, To: s.moveTo})
	}
}

// Package searchreplace reads SEARCH/REPLACE blocks, as aider, Cline and Roo
// write them.
package searchreplace

import (
	"bytes"

	"github.com/inlay/inlay/adapters/internal/markdown"

	_ "embed"
	"strconv"
	"strings"

	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// Name is the format's name.
const Name = "search-replace"

const pathLines = 3 // how many lines above a block its path may stand

// Format returns the format "search-replace".
func Format() parse.Format {
	newReader := func() parse.BlockReader { return new(reader).read }
	format := parse.Format{Name: Name, Prompt: prompt, NewReader: newReader}
	for _, marks := range []string{"<<", "---", "===", ">>", "++"} {
		format.Openers = append(format.Openers, parse.Opener{Text: marks, LineStart: true})
	}
	return format
}

type reader struct {
	path       string // of the latest block; a block that names no file is for the same one
	inConflict bool   // the prose shows a merge conflict, which has a divider too
}

func (r *reader) read(c *parse.Cursor) {
	line := c.Head(0, maxMarker+1)
	switch m := readMarker(line); {
	case m.isSearch():
		r.readBlock(c, c.Pos())
	case isCutSearch(line):
		c.CutOff(c.Pos(), "", "a SEARCH marker")
	case m.looksLikeMarker() || r.isStrayDivider(c, m):
		c.Refuse(c.Pos(), r.path, strayMarker(m))
		c.Skip(len(line))
	case m.count == usualMarks && (m.mark == '<' || m.mark == '>'):
		r.inConflict = m.mark == '<'
	}
}

// isStrayDivider reports whether m is all that is left of a block's markers. That is told
// only in a code fence after another block, since it may also underline a heading.
func (r *reader) isStrayDivider(c *parse.Cursor, m marker) bool {
	if !m.isDivider() || m.count != usualMarks || r.path == "" || r.inConflict || !c.InFence() {
		return false
	}
	before := bytes.TrimSpace(c.Before())
	above := markdown.LastLine(before)
	return len(above) != usualMarks
}

func strayMarker(m marker) *change.Problem {
	if m.isReplace() {
		return change.Problemf(change.Malformed,
			"this REPLACE marker ends no block: its SEARCH marker is missing or misspelt, "+
				"or a block above was cut short at a look-alike; write the block again whole")
	}
	return malformed("a marker is misspelt, or stands outside any block")
}

func (r *reader) readBlock(c *parse.Cursor, pos change.Pos) {
	indent, _ := c.Indent()
	otherFile := ""
	if named := pathline.NameAbove(c.Before(), pathLines); named != "" {
		r.path = named
	} else if r.path != "" {
		otherFile = pathline.OtherFile(c.Before(), pathLines, r.path)
	}
	edit, problem := block(c.Window, r.path, indent, false)
	if problem == nil && otherFile != "" {
		problem = change.Problemf(change.Malformed, "the block names no file, so it would go to the one before, "+
			"but the text above it speaks of %s; put the path alone on a line just above it", otherFile)
	}
	if problem != nil {
		c.Refuse(pos, r.path, problem)
		return
	}
	c.Emit(pos, edit)
}

// isCutSearch reports whether the input ends in line, partway through a SEARCH marker.
func isCutSearch(line []byte) bool {
	word := bytes.TrimLeft(line, "< ")
	return bytes.HasPrefix(line, []byte("<<<")) && len(line) < maxMarker && bytes.HasPrefix([]byte("SEARCH"), word)
}

// block reads from a SEARCH marker at the origin through its REPLACE marker.
// With inTool it is in the argument of a tool, and follows the rules of Cline and Roo.
func block(w *parse.Window, path, indent string, inTool bool) (change.Change, *change.Problem) {
	opener := readMarker(bytes.TrimLeft(w.Line(0), " \t"))
	start, hint := rooHeader(w, len(w.Line(0)))
	var rows []row
	above := 0 // the length of the line before
	for at := start; ; {
		whole := w.Line(at)
		end := at + len(whole)
		line := bytes.TrimPrefix(whole, []byte(indent))
		switch m := readMarker(line); {
		case len(whole) == 0:
			w.Skip(at)
			return change.Change{}, parse.CutOff("a SEARCH/REPLACE block, before its REPLACE marker")
		case m.isSearch():
			w.Skip(at)
			return change.Change{}, malformed("the next SEARCH marker comes before this block's REPLACE marker")
		case m.isDivider():
			rows = append(rows, row{span{at, end}, m.count, len(line) == above})
		case m.isReplace():
			rows = dividers(rows, opener.count, inTool)
			if len(rows) != 1 {
				w.Skip(end)
				return change.Change{}, malformed("the block has " + strconv.Itoa(len(rows)) +
					" ======= lines, so where its halves meet is not known")
			}
			b := halves{search: w.Text(start, rows[0].start), replace: w.Text(rows[0].end, at), hint: hint}
			w.Skip(end)
			return b.edit(path, indent, opener, inTool)
		}
		above = len(line)
		at = end
	}
}

func malformed(what string) *change.Problem {
	return change.Problemf(change.Malformed, "%s; write it as "+
		"<<<<<<< SEARCH, the old lines, =======, the new lines, >>>>>>> REPLACE, or use another format", what)
}

const (
	startLine = ":start_line:"
	rooRule   = "-------"
)

// rooHeader passes Roo's ":start_line:N" and "-------" lines at index i.
func rooHeader(w *parse.Window, i int) (end, hint int) {
	for end = i; ; end += len(w.Line(end)) {
		line := bytes.TrimSpace(w.Line(end))
		number, isStart := bytes.CutPrefix(line, []byte(startLine))
		switch {
		case isStart:
			hint, _ = strconv.Atoi(string(bytes.TrimSpace(number))) // only a hint
		case bytes.HasPrefix(line, []byte(":end_line:")):
		case end > i && readMarker(line).is("-", ""):
			return end + len(w.Line(end)), hint
		default:
			return end, hint
		}
	}
}

// content returns a half of a block without the block's indentation and escapes.
func content(text, indent string, escapes bool) string {
	escapes = escapes && strings.Contains(text, `\`)
	if indent == "" && !escapes {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(line, indent)
		for _, marks := range [...]string{`\<<<<<<<`, `\=======`, `\>>>>>>>`, `\-------`} {
			if escapes && strings.HasPrefix(line, marks) {
				line = line[1:]
			}
		}
		out.WriteString(line)
	}
	return out.String()
}

// The halves of a block are its texts as written.
type halves struct {
	search, replace string
	hint            int // the line that Roo says the search starts on
}

func (b halves) edit(path, indent string, opener marker, inTool bool) (change.Change, *change.Problem) {
	// Roo's rule may come without a line number. It is text only if the replacement has it too.
	first, rest, _ := strings.Cut(b.search, "\n")
	isRule := strings.TrimSpace(first) == rooRule && !strings.HasPrefix(b.replace, first+"\n")
	if inTool && opener.mark == '<' && isRule {
		b.search = rest
	}
	search := content(b.search, indent, inTool)
	replace := content(b.replace, indent, inTool)
	isAider := !inTool && opener.mark == '<' && b.hint == 0
	switch {
	case path == "":
		return change.Change{}, change.Problemf(change.Malformed,
			"the block names no file; put the path alone on a line just above it")
	case strings.HasPrefix(replace, startLine):
		return change.Change{}, malformed(startLine + " stands among the new lines, but belongs below SEARCH")
	case strings.TrimSpace(search) != "":
		return change.Change{
			Op: change.Replace, Path: path, Old: search, New: replace, Span: change.Lines, Start: b.hint,
		}, nil
	case isAider:
		return change.Change{Op: change.Append, Path: path, Content: replace, Create: true}, nil
	}
	// Cline takes an empty search only for a file that is missing or empty.
	return change.Change{Op: change.Write, Path: path, Content: replace, Create: true, Exclusive: true}, nil
}

// Blocks reads a text that is nothing but blocks for one file, as a tool's
// argument or a tag's body is. Recorded blocks get the rules of the tool that placed them.
func Blocks(text, path string, recorded bool) ([]change.Change, *change.Problem) {
	var edits []change.Change
	w := parse.WindowOn(text)
	for line := w.Line(0); len(line) > 0; line = w.Line(0) {
		text := bytes.TrimLeft(line, " \t")
		m := readMarker(text)
		if !m.isSearch() && (m.isDivider() || m.looksLikeMarker()) {
			return nil, strayMarker(m)
		}
		if !m.isSearch() {
			w.Skip(len(line))
			continue
		}
		indent := string(line[:len(line)-len(text)])
		edit, problem := block(w, path, indent, true)
		if problem != nil && problem.Code == change.Truncated {
			problem = malformed("a block has no REPLACE marker")
		}
		if problem != nil {
			return nil, problem
		}
		if recorded {
			useToolRules(&edit)
		}
		edits = append(edits, edit)
	}
	if len(edits) == 0 {
		return nil, malformed("the diff holds no SEARCH/REPLACE block")
	}
	return edits, nil
}

// useToolRules places a recorded block as its tool did. Only Roo's blocks name a line.
func useToolRules(edit *change.Change) {
	switch {
	case edit.Op != change.Replace:
		edit.Exclusive = false // the versions of Cline that accepted this replaced the whole file
	case edit.Start > 0:
		edit.Place = change.Near
	default:
		edit.Place = change.First
	}
}

// EmitBlocks reports the [Blocks] of a tag's body, which starts at pos.
func EmitBlocks(c *parse.Cursor, pos change.Pos, text, path string) {
	edits, problem := Blocks(text, path, c.Recorded)
	if problem != nil {
		c.Refuse(pos, path, problem)
	}
	for _, edit := range edits {
		c.Emit(pos, edit)
	}
}

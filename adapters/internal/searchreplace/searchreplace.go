// Package searchreplace reads SEARCH/REPLACE blocks, as aider, Cline and Roo
// write them.
package searchreplace

import (
	"bytes"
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

const (
	maxMarker = 64 // bytes of a marker's line
	minMarks  = 5  // a marker should have seven, but models miscount
	maxMarks  = 9
	pathLines = 3 // how many lines above a block its path may stand
)

// Format returns the format "search-replace".
func Format() parse.Format {
	newReader := func() parse.BlockReader { return new(reader).read }
	format := parse.Format{Name: Name, Prompt: prompt, NewReader: newReader}
	for _, marks := range []string{"<<<<<", "-----", ">>>>", "++++"} {
		format.Openers = append(format.Openers, parse.Opener{Text: marks, LineStart: true})
	}
	return format
}

type reader struct {
	path string // of the latest block; a block that names no file is for the same one
}

func (r *reader) read(c *parse.Cursor) {
	line := c.Head(0, maxMarker)
	switch pos := c.Pos(); {
	case looksLikeEnd(line):
		c.Skip(len(line))
		c.Refuse(pos, r.path, change.Problemf(change.Malformed,
			"this REPLACE marker ends no block: its SEARCH marker is missing or misspelt, "+
				"or a block above was cut short at a look-alike; write the block again whole"))
	case isSearch(line):
		r.readBlock(c, pos)
	case isCutSearch(line):
		c.CutOff(pos, "", "a SEARCH marker")
	}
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

// looksLikeEnd reports whether line is a REPLACE marker, however spelt.
func looksLikeEnd(line []byte) bool {
	word := strings.ToUpper(strings.Trim(string(line), ">+ \t\r\n"))
	return (line[0] == '>' || line[0] == '+') && (word == "REPLACE" || word == "UPDATED")
}

// isCutSearch reports whether the input ends in line, partway through a SEARCH marker.
func isCutSearch(line []byte) bool {
	word := bytes.TrimLeft(line, "< ")
	return line[0] == '<' && len(line) < maxMarker && bytes.HasPrefix([]byte("SEARCH"), word)
}

func isSearch(line []byte) bool  { return isMarker(line, "<-", "SEARCH") }
func isDivider(line []byte) bool { return isMarker(line, "=", "") }
func isReplace(line []byte) bool { return isMarker(line, ">+", "REPLACE") }

// mayBeMarker rules out most lines by two of their bytes.
func mayBeMarker(line []byte) bool { return len(line) >= minMarks && line[0] == line[minMarks-1] }

// isMarker reports whether line is a run of one of marks, and then word.
func isMarker(line []byte, marks, word string) bool {
	if !mayBeMarker(line) || strings.IndexByte(marks, line[0]) < 0 {
		return false
	}
	rest := bytes.TrimLeft(line, string(line[:1]))
	if n := len(line) - len(rest); n < minMarks || n > maxMarks {
		return false
	}
	rest = bytes.TrimSpace(rest)
	if word != "" {
		rest = bytes.TrimSuffix(rest, []byte(">")) // some models write "SEARCH>"
	}
	return string(rest) == word
}

// A span is where a line starts and ends.
type span struct{ start, end int }

// block reads from a SEARCH marker at the origin through its REPLACE marker.
// With escapes, a backslash before a marker makes it content, as in Roo.
func block(w *parse.Window, path, indent string, escapes bool) (change.Change, *change.Problem) {
	start, hint := rooHeader(w, len(w.Line(0)))
	// A divider that has not exactly seven marks counts only if there is none that has.
	var dividers, miscounted []span
	for at := start; ; {
		whole := w.Line(at)
		end := at + len(whole)
		line := bytes.TrimPrefix(whole, []byte(indent))
		switch {
		case len(whole) == 0:
			w.Skip(at)
			return change.Change{}, parse.CutOff("a SEARCH/REPLACE block, before its REPLACE marker")
		case !mayBeMarker(line):
		case isSearch(line):
			w.Skip(at)
			return change.Change{}, malformed("the next SEARCH marker comes before this block's REPLACE marker")
		case isDivider(line) && len(bytes.TrimSpace(line)) == len("======="):
			dividers = append(dividers, span{at, end})
		case isDivider(line):
			miscounted = append(miscounted, span{at, end})
		case isReplace(line):
			if len(dividers) == 0 {
				dividers = miscounted
			}
			if len(dividers) != 1 {
				w.Skip(end)
				return change.Change{}, malformed("the block has " + strconv.Itoa(len(dividers)) +
					" ======= lines, so where its halves meet is not known")
			}
			search := content(w.Text(start, dividers[0].start), indent, escapes)
			replace := content(w.Text(dividers[0].end, at), indent, escapes)
			w.Skip(end)
			return edit(path, search, replace, hint)
		}
		at = end
	}
}

func malformed(what string) *change.Problem {
	return change.Problemf(change.Malformed, "%s; write it as "+
		"<<<<<<< SEARCH, the old lines, =======, the new lines, >>>>>>> REPLACE, or use another format", what)
}

// rooHeader passes Roo's ":start_line:N" and "-------" lines at index i.
func rooHeader(w *parse.Window, i int) (end, hint int) {
	end = i
	for w.Has(end, ":start_line:") || w.Has(end, ":end_line:") {
		line := w.Line(end)
		if number, ok := bytes.CutPrefix(line, []byte(":start_line:")); ok {
			hint, _ = strconv.Atoi(string(bytes.TrimSpace(number))) // only a hint
		}
		end += len(line)
	}
	if end > i && isMarker(w.Line(end), "-", "") {
		end += len(w.Line(end))
	}
	return end, hint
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

func edit(path, search, replace string, hint int) (change.Change, *change.Problem) {
	switch {
	case path == "":
		return change.Change{}, change.Problemf(change.Malformed,
			"the block names no file; put the path alone on a line just above it")
	case strings.TrimSpace(search) == "":
		return change.Change{Op: change.Append, Path: path, Content: replace, Create: true}, nil
	}
	return change.Change{
		Op: change.Replace, Path: path, Old: search, New: replace, Span: change.Lines, Start: hint,
	}, nil
}

// Blocks reads a text that is nothing but blocks for one file, as a tool's
// argument or a tag's body is. Recorded blocks were placed by a tool that takes
// the first match.
func Blocks(text, path string, recorded bool) ([]change.Change, *change.Problem) {
	var edits []change.Change
	w := parse.WindowOn(text)
	for line := w.Line(0); len(line) > 0; line = w.Line(0) {
		marker := bytes.TrimLeft(line, " \t")
		if isReplace(marker) || isDivider(marker) {
			return nil, malformed("a marker stands outside any block")
		}
		if !isSearch(marker) {
			w.Skip(len(line))
			continue
		}
		indent := string(line[:len(line)-len(marker)])
		edit, problem := block(w, path, indent, true)
		if problem != nil && problem.Code == change.Truncated {
			problem = malformed("a block has no REPLACE marker")
		}
		if problem != nil {
			return nil, problem
		}
		if recorded && edit.Op == change.Replace {
			edit.Place = change.First
		}
		edits = append(edits, edit)
	}
	if len(edits) == 0 {
		return nil, malformed("the diff holds no SEARCH/REPLACE block")
	}
	return edits, nil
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

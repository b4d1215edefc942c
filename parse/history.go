package parse

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// History is what all formats together have reported of the current message.
type History struct {
	Message int // differs for each message of the input
	Events  int
	// Path and Op are those of the latest change, if there is one.
	Path string
	Op   change.Op
}

func (h *History) add(e change.Event) {
	h.Events++
	if e.Change != nil {
		h.Path = e.Change.Path
		h.Op = e.Change.Op
	}
}

// History returns what has been reported of the current message so far.
func (c *Cursor) History() History { return c.out.history }

// IsCommentary reports whether the text is that of an assistant that edits through tools.
func (c *Cursor) IsCommentary() bool { return c.out.Commentary }

// Unplaced reports an edit that the reply shows, but that cannot be applied as it is given.
// If the run is incomplete without it, it is refused with the message.
func (c *Cursor) Unplaced(pos change.Pos, edit change.Change, message string) {
	edit.Format = c.format
	if !edit.ValidUTF8() {
		edit = change.Change{Format: c.format, Op: change.Write}
	}
	c.out.Note(pos, change.Note{Code: change.Info, Message: message, Unplaced: &edit})
}

// Unused reports a code block that gave no edit. One note at the end of the run lists them all.
func (c *Cursor) Unused(pos change.Pos) {
	u := &c.out.run.unused
	if u.count == 0 {
		u.first = pos
	}
	u.count++
	isNewLine := len(u.lines) == 0 || u.lines[len(u.lines)-1] != pos.Line
	if isNewLine && len(u.lines) <= maxUnusedLines {
		u.lines = append(u.lines, pos.Line)
	}
}

const maxUnusedLines = 20 // that the note names

type unusedBlocks struct {
	count int
	first change.Pos
	lines []int
}

func (o *Output) noteUnused() {
	u := o.run.unused
	if u.count == 0 {
		return
	}
	var lines []string
	for _, line := range u.lines {
		lines = append(lines, strconv.Itoa(line))
	}
	if len(lines) > maxUnusedLines {
		lines[maxUnusedLines] = "…"
	}
	message := "the code block on line " + lines[0] + " was not used"
	if u.count > 1 {
		message = fmt.Sprintf("%d code blocks were not used, on lines %s", u.count, strings.Join(lines, ", "))
	}
	o.Note(u.first, change.Note{Code: change.Info, Message: message})
}

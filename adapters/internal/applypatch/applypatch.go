// Package applypatch reads the patches of Codex's apply_patch tool.
package applypatch

import (
	"bytes"
	_ "embed"

	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// The markers of a patch.
const (
	Begin       = "*** Begin Patch"
	End         = "*** End Patch"
	AddFile     = "*** Add File:"
	DeleteFile  = "*** Delete File:"
	UpdateFile  = "*** Update File:"
	MoveTo      = "*** Move to:"
	endOfFile   = "*** End of File"
	environment = "*** Environment ID:" // which of Codex's machines the patch is for
)

// Format returns the format "apply-patch".
func Format() parse.Format {
	newReader := func() parse.BlockReader { return new(reader).read }
	format := parse.Format{Name: "apply-patch", Prompt: prompt, NewReader: newReader}
	for _, marker := range []string{Begin, End, AddFile, DeleteFile, UpdateFile, MoveTo, "**"} {
		format.Openers = append(format.Openers, parse.Opener{Text: marker, LineStart: true})
	}
	return format
}

type reader struct{ script proseScript }

const maxHeader = 4096 // bytes of a marker's line

func (r *reader) read(c *parse.Cursor) {
	if c.Has(0, Begin) {
		r.readPatch(c)
		return
	}
	line := c.Head(0, maxHeader)
	if path, marker := header(line); marker != "" || isEnd(line) || looksLikeBegin(line) {
		c.Refuse(c.Pos(), path, outsidePatch())
		c.Skip(len(line))
	}
}

func (r *reader) readPatch(c *parse.Cursor) {
	p := patch{w: c.Window, recorded: c.Recorded, refuse: c.Refuse}
	folder, problem := r.script.folder(c)
	p.emit = func(pos change.Pos, edit change.Change) { c.Emit(pos, moved(edit, folder)) }
	if problem != nil {
		c.Refuse(c.Pos(), "", problem)
		p.emit = func(change.Pos, change.Change) {}
	}
	indent, _ := c.Indent()
	p.read(indent)
	r.script.end = c.Offset()
}

// looksLikeBegin reports whether line is the Begin marker, however spelt.
func looksLikeBegin(line []byte) bool {
	return bytes.EqualFold(bytes.Trim(line, "*: \t\r\n"), []byte("Begin Patch"))
}

func outsidePatch() *change.Problem {
	return change.Problemf(change.Malformed, "this marker stands outside a patch, or is misspelt; "+
		"start the patch with %s, alone on a line, and end it once", Begin)
}

// header reads a line that starts a file's section, and returns its marker.
func header(line []byte) (path, marker string) {
	line = bytes.TrimSpace(line)
	for _, marker := range [...]string{AddFile, DeleteFile, UpdateFile, MoveTo} {
		if rest, ok := bytes.CutPrefix(line, []byte(marker)); ok {
			return pathline.Unwrap(string(bytes.TrimSuffix(rest, []byte(" ***")))), marker
		}
	}
	return "", ""
}

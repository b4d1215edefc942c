// Package applypatch reads the patches of Codex's apply_patch tool.
package applypatch

import (
	"bytes"
	_ "embed"
	"strings"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// The markers of a patch.
const (
	Begin      = "*** Begin Patch"
	End        = "*** End Patch"
	AddFile    = "*** Add File:"
	DeleteFile = "*** Delete File:"
	UpdateFile = "*** Update File:"
	MoveTo     = "*** Move to:"
	endOfFile  = "*** End of File"
)

// Format returns the format "apply-patch".
func Format() parse.Format {
	format := parse.Format{Name: "apply-patch", Prompt: prompt, NewReader: func() parse.BlockReader { return read }}
	for _, marker := range []string{Begin, End, AddFile, DeleteFile, UpdateFile} {
		format.Openers = append(format.Openers, parse.Opener{Text: marker, LineStart: true})
	}
	return format
}

func read(c *parse.Cursor) {
	p := patch{w: c.Window, recorded: c.Recorded, emit: c.Emit, refuse: c.Refuse}
	if c.Has(0, Begin) {
		// The line above may be a shell command, as in "cd src && apply_patch <<'EOF'".
		before := bytes.TrimRight(c.Before(), " \t\r\n")
		command := before[bytes.LastIndexByte(before, '\n')+1:]
		if bytes.Contains(command, []byte("apply_patch")) {
			folder := folderAfter("", string(command))
			p.emit = func(pos change.Pos, edit change.Change) { c.Emit(pos, moved(edit, folder)) }
		}
		p.read()
		return
	}
	path, _ := header(c.Line(0))
	c.Refuse(c.Pos(), path, change.Problemf(change.Malformed,
		"this marker stands outside a patch; start the patch with %s, alone on a line, and end it once", Begin))
	c.Skip(len(c.Line(0)))
}

// Text reads the patches in a tool's argument, which may have a shell command
// around them that starts in folder. Recorded patches were placed by Codex, which
// takes the first match.
func Text(text, folder string, recorded bool) (edits []change.Change, problem *change.Problem) {
	p := patch{
		recorded: recorded,
		emit:     func(_ change.Pos, c change.Change) { edits = append(edits, moved(c, folder)) },
		refuse: func(_ change.Pos, path string, wrong *change.Problem) {
			if problem == nil {
				wrong.Path = path
				problem = wrong
			}
		},
	}
	if !strings.Contains(text, Begin) {
		return nil, change.Problemf(change.Malformed, "the call holds no patch; start it with %s", Begin)
	}
	p.w = parse.WindowOn(text)
	for problem == nil {
		start := bytes.Index(p.w.Buffered(), []byte(Begin))
		if start < 0 {
			break
		}
		command := p.w.Text(0, start)
		p.w.Skip(start)
		folder = folderAfter(folder, command)
		if isAlteredByShell(command, p.w.Buffered()) {
			return nil, change.Problemf(change.Malformed, "the patch is a shell argument with escapes in it, "+
				"which inlay does not expand; give it in a heredoc, or to the apply_patch tool")
		}
		p.read()
	}
	return edits, problem
}

// header reads a line that starts a file's section, and returns its marker.
func header(line []byte) (path, marker string) {
	line = bytes.TrimSpace(line)
	for _, marker := range [...]string{AddFile, DeleteFile, UpdateFile, MoveTo} {
		if rest, ok := bytes.CutPrefix(line, []byte(marker)); ok {
			return string(bytes.Trim(bytes.TrimSuffix(rest, []byte(" ***")), " \t`\"")), marker
		}
	}
	return "", ""
}

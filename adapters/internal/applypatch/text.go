package applypatch

import (
	"bytes"
	"strings"

	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// Text reads the patches in a tool's argument, whose paths start from folder. A shell command
// may stand around them. Recorded patches were placed by Codex, which takes the first match.
func Text(text, folder string, recorded bool) ([]change.Change, *change.Problem) {
	command, _, _ := strings.Cut(text, Begin)
	isWord := !strings.ContainsAny(command, `<'"&;`) // as in the joined words "apply_patch *** Begin Patch"
	if namesProgram(command) && !isWord || changesFolder().MatchString(command) {
		return Script(text, folder, recorded)
	}
	return readText(text, shell.Folder{Path: folder}, patch{recorded: recorded})
}

// Operation reads one operation of the Responses API: the lines of a file's section,
// whose marker and path are given apart.
func Operation(marker, path, diff string, recorded bool) ([]change.Change, *change.Problem) {
	diff = strings.TrimSuffix(strings.TrimRight(diff, "\r\n"), End)
	text := Begin + "\n" + marker + " " + path + "\n" + diff + "\n" + End + "\n"
	return readText(text, shell.Folder{}, patch{recorded: recorded, operation: true})
}

// readText reads the patches of text with the settings of p.
func readText(text string, folder shell.Folder, p patch) (edits []change.Change, problem *change.Problem) {
	if !strings.Contains(text, Begin) {
		return nil, change.Problemf(change.Malformed, "the call holds no patch; start it with %s", Begin)
	}
	p.w = parse.WindowOn(text)
	p.emit = func(_ change.Pos, c change.Change) { edits = append(edits, moved(c, folder)) }
	p.refuse = func(_ change.Pos, path string, wrong *change.Problem) {
		if problem == nil {
			wrong.Path = path
			problem = wrong
		}
	}
	for line := p.w.Line(0); len(line) > 0 && problem == nil; line = p.w.Line(0) {
		lead, _, begins := bytes.Cut(line, []byte(Begin))
		path, marker := header(line)
		switch {
		case begins:
			p.w.Skip(len(lead))
			p.read(string(lead[len(bytes.TrimRight(lead, " \t")):]))
		case marker != "" || isEnd(bytes.TrimSpace(line)) || bytes.HasPrefix(line, []byte("@@")):
			p.refuse(change.Pos{}, path, outsidePatch())
		default:
			p.w.Skip(len(line))
		}
	}
	return edits, problem
}

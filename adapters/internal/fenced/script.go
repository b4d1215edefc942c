package fenced

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/lookalike"
	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse/change"
)

var isCommonCommand = wordSet(`$ npm npx yarn pnpm bun node deno pip pip3 python python3 pytest poetry uv go cargo make
	git docker docker-compose kubectl curl wget cd mkdir mv rm cp cat tee touch chmod sudo brew apt apt-get bash sh ls
	dotnet mvn gradle bundle rails composer php ruby java uvicorn flask source echo`)

// isScript reports whether b holds commands to run, and not the text of a file.
func (b *block) isScript() bool {
	isShell := familyOf(b.language) == "sh"
	if !isShell && b.language != "" {
		return false
	}
	if len(b.head) == 0 {
		return isShell && b.path == ""
	}
	isCode := func(line string) bool { return !strings.HasPrefix(line, "#") }
	firstCode := b.head[max(0, slices.IndexFunc(b.head, isCode))]
	if b.path == "" || !suits(b.language, b.path) {
		return isShell || isCommand(firstCode)
	}
	if strings.HasPrefix(b.head[0], "#!") {
		return false
	}
	if familyOfFile(b.path) == "sh" { // the block is either that script, or shows how to run it
		namesFile := func(line string) bool { return isCode(line) && strings.Contains(line, path.Base(b.path)) }
		isGivenAsFile := b.isLabel || b.cues.has(cueEdit|cueCreate)
		return !isGivenAsFile || slices.ContainsFunc(b.head, namesFile)
	}
	mayBeSettings := b.isLabel || strings.Contains(firstCode, "=") // a file such as .env is often fenced as bash
	return isCommand(firstCode) || isShell && !mayBeSettings
}

// isCommand reports whether line runs a well-known program, or one in the current folder.
func isCommand(line string) bool {
	program, arguments, _ := strings.Cut(line, " ")
	if strings.HasPrefix(program, "./") {
		return true
	}
	isAssignment := strings.HasPrefix(arguments, "=") || strings.HasPrefix(arguments, ":=")
	return isCommonCommand(program) && arguments != "" && !isAssignment
}

// readScript reads a block of shell commands, and reports whether no other format has a claim to it.
func (r *reader) readScript(b *block) bool {
	body := b.peek(r.Window)
	if mayWriteFile(body.text) { // its files may be long, and hold fences
		body = b.body(r.Window, false)
		if !body.closed {
			r.CutOff(b.pos, "", "a code fence")
			return true
		}
	}
	if !body.closed {
		return false
	}
	commands, err := parseScript(body.text)
	writes := writesOf(commands)
	if holdsEdit(body.text, writes) {
		if mayWriteFile(body.text) {
			r.Skip(body.end)
			r.Refuse(b.pos, "", change.Problemf(change.Malformed,
				"the script both writes files and holds a patch; give each in a code block of its own"))
			return true
		}
		return false
	}
	r.Skip(body.end)
	switch {
	case err != nil && mayWriteFile(body.text):
		r.Refuse(b.pos, "", change.Problemf(change.Malformed,
			"the script seems to write a file, but cannot be read (%v); give the file in a code block of its own", err))
	case len(writes) == 0 && strings.HasPrefix(body.text, "#!") && !b.cues.has(cueAside|cueOptional):
		r.unplaced(b.pos, change.Change{Op: change.Write, Content: body.text, Claim: change.ClaimsFile})
	case err != nil || len(writes) == 0:
		r.propose(b.pos, body.text)
		r.reportCommands(b, commands)
	default:
		r.emitWrites(b.pos, commands, writes)
	}
	if err == nil {
		end := commands[len(commands)-1].Folder
		r.hasChangedFolder = r.hasChangedFolder || end.Unknown || path.Clean(end.Path) != "."
	}
	return true
}

// parseScript returns the commands of a script, and one more, which shows the folder that it ends in.
func parseScript(script string) ([]shell.Command, error) {
	const probe = ": end"
	commands, err := shell.Parse(withoutPrompts(script)+"\n"+probe, "")
	if err == nil && (len(commands) == 0 || commands[len(commands)-1].Source != probe) {
		return nil, errors.New("its last here-document is not closed")
	}
	return commands, err
}

// mayWriteFile reports whether a script has a line such as "cat > f <<EOF".
func mayWriteFile(script string) bool {
	for line := range strings.Lines(script) {
		copies := strings.Contains(line, "cat") && strings.Contains(line, ">") || strings.Contains(line, "tee ")
		if copies && strings.Contains(line, "<<") {
			return true
		}
	}
	return false
}

// withoutPrompts removes the "$ " before the first command of a session.
func withoutPrompts(script string) string {
	if !strings.HasPrefix(script, "$ ") {
		return script
	}
	if strings.Contains(script, "<<") { // a later line may be a file's
		return script[len("$ "):]
	}
	return strings.ReplaceAll("\n"+script, "\n$ ", "\n")
}

// holdsEdit reports whether a script has more lines that start another format's edit than the files that it writes.
func holdsEdit(script string, writes []write) bool {
	count := func(text string) (n int) {
		for line := range strings.Lines(text) {
			if lookalike.StartsEdit(line) || strings.Contains(line, "*** Begin Patch") || strings.HasPrefix(line, "+++ ") {
				n++
			}
		}
		return n
	}
	outside := count(script)
	for _, w := range writes {
		if familyOfFile(w.target.Text) != "diff" && !w.isOutside() { // such a patch is there to be applied
			outside -= count(w.text.Text)
		}
	}
	return outside > 0
}

func (r *reader) propose(pos change.Pos, command string) {
	if command = strings.TrimSpace(command); command != "" {
		r.Propose(pos, change.Proposal{Kind: "shell", Command: command})
	}
}

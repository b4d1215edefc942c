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
	head := b.head
	isShell := familyOf(b.language) == "sh"
	if len(head) == 0 || !isShell && b.language != "" {
		return isShell && b.path == ""
	}
	code := max(0, slices.IndexFunc(head, func(line string) bool { return !strings.HasPrefix(line, "#") }))
	command, arguments, _ := strings.Cut(head[code], " ")
	isAssignment := strings.HasPrefix(arguments, "=") || strings.HasPrefix(arguments, ":=")
	isCommand := isCommonCommand(command) && arguments != "" && !isAssignment || strings.HasPrefix(command, "./")
	if b.path == "" || !suits(b.language, b.path) {
		return isShell || isCommand
	}
	namesFile := func(line string) bool {
		return !strings.HasPrefix(line, "#") && strings.Contains(line, path.Base(b.path))
	}
	switch {
	case strings.HasPrefix(head[0], "#!"):
		return false
	case familyOfFile(b.path) == "sh":
		return slices.ContainsFunc(head, namesFile) || !b.isLabel && !b.cues.has(cueEdit|cueCreate)
	}
	return isCommand || isShell && !b.isLabel && !strings.Contains(head[code], "=")
}

// readScript reads a block of shell commands, and reports whether no other format has a claim to it.
func (r *reader) readScript(b *block) bool {
	body := b.peek(r.Window)
	if mayWrite(body.text) { // its files may be long, and hold fences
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
		if mayWrite(body.text) {
			r.Skip(body.end)
			r.Refuse(b.pos, "", change.Problemf(change.Malformed,
				"the script both writes files and holds a patch; give each in a code block of its own"))
			return true
		}
		return false
	}
	r.Skip(body.end)
	switch {
	case err != nil && mayWrite(body.text):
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
		r.leftTop = r.leftTop || end.Unknown || path.Clean(end.Path) != "."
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

// mayWrite reports whether a script has a line such as "cat > f <<EOF".
func mayWrite(script string) bool {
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

// A write is a here-document that goes into a file.
type write struct {
	first, last int // the indexes of its commands
	command     *shell.Command
	target      shell.Word
	text        shell.Word
	appends     bool
	isFiltered  bool // an option or an argument may change the text
}

func writesOf(commands []shell.Command) []write {
	var writes []write
	for i := range commands {
		c := &commands[i]
		w := write{first: i, last: i, command: c}
		switch {
		case c.Heredoc != nil:
			w.text = *c.Heredoc
		case c.Piped && commands[i-1].Heredoc != nil && commands[i-1].Name() == "cat":
			w.text = *commands[i-1].Heredoc
			w.first--
			w.isFiltered = filters(commands[i-1].Words[1:])
		default:
			continue
		}
		writes = append(writes, w.forEachTarget()...)
	}
	return writes
}

// forEachTarget returns a copy of w for each file that its command writes.
func (w write) forEachTarget() (writes []write) {
	words := w.command.Words
	if w.command.Name() == "sudo" {
		words = words[1:]
	}
	if len(words) == 0 || words[0].Text != "cat" && words[0].Text != "tee" {
		return nil
	}
	add := func(target shell.Word, appends bool) {
		w.target = target
		w.appends = appends
		if !target.IsDevice() {
			writes = append(writes, w)
		}
	}
	isAppend := func(word shell.Word) bool { return word.Text == "-a" || word.Text == "--append" }
	if words[0].Text == "cat" {
		w.isFiltered = w.isFiltered || filters(words[1:])
	} else {
		appends := slices.ContainsFunc(words, isAppend)
		for _, word := range words[1:] {
			if !word.IsOption() {
				add(word, appends)
			}
		}
	}
	for _, redirect := range w.command.Redirects {
		if redirect.WritesStdout() {
			add(redirect.Target, redirect.Appends())
		}
	}
	return writes
}

func (w write) path() string { return path.Clean(w.command.Folder.Resolve(w.target.Text)) }

// isOutside reports whether the file is given from the home folder, from the top of the disk, or above the root.
func (w write) isOutside() bool {
	name := w.path()
	fromHome := w.target.Expands && (strings.HasPrefix(w.target.Text, "~") || strings.Contains(w.command.Source, "HOME"))
	return fromHome || !w.target.Expands && (path.IsAbs(name) || strings.HasPrefix(name, "../"))
}

// emitWrites reports the writes of a script, and proposes its other commands.
func (r *reader) emitWrites(pos change.Pos, commands []shell.Command, writes []write) {
	isUsed := make([]bool, len(commands))
	moved := map[string]int{} // for each file that mv, cp or rm names, the first such command
	for i, c := range slices.Backward(commands) {
		_, names := fileOperands(c)
		for _, name := range names {
			moved[name] = i
		}
	}
	for _, w := range writes {
		edit := change.Change{Op: change.Write, Path: w.path(), Content: w.text.Text, Create: true}
		if w.appends {
			edit.Op = change.Append
		}
		if w.isOutside() {
			if path.IsAbs(edit.Path) && !w.target.Expands { // it may yet be inside the root
				edit.Op = change.Write
				r.Unplaced(pos, edit, "the script writes a file by its absolute path; give the path from the root")
			}
			continue
		}
		isUsed[w.first] = true
		isUsed[w.last] = true
		at, isMoved := moved[edit.Path]
		if why := r.obstacle(w, isMoved && at < w.first); why != "" {
			r.Refuse(pos, edit.Path, change.Problemf(change.Malformed,
				"the script writes this file, but %s; give the file in a code block of its own, under its path", why))
			continue
		}
		r.Emit(pos, edit)
	}
	for i, c := range commands[:len(commands)-1] {
		if !isUsed[i] {
			r.propose(pos, c.Source)
		}
	}
}

// obstacle returns why only running the script would tell what w does, or "".
func (r *reader) obstacle(w write, isMovedFirst bool) string {
	switch {
	case w.text.Expands:
		return "the shell would expand parts of its text, since the here-document's delimiter is not quoted"
	case w.target.Expands || w.command.Folder.Unknown:
		return "its path depends on the shell"
	case r.leftTop:
		return "an earlier script has changed the folder"
	case w.command.Conditional || w.isFiltered:
		return "only running it would tell the result"
	case isMovedFirst:
		return "it first moves, copies or removes it"
	}
	return ""
}

func (r *reader) propose(pos change.Pos, command string) {
	if command = strings.TrimSpace(command); command != "" {
		r.Propose(pos, change.Proposal{Kind: "shell", Command: command})
	}
}

// filters reports whether cat, with these arguments, may print something other than its input.
func filters(arguments []shell.Word) bool {
	return slices.ContainsFunc(arguments, func(word shell.Word) bool { return word.Text != "-" })
}

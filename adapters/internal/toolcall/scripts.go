package toolcall

import (
	"regexp"
	"sync"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/adapters/internal/shell"
)

// commandLiteral matches up to the quote that opens a command in a program, as in exec_command({cmd: "ls"}).
var commandLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\b(?:cmd|command)[\"']?\\s*:\\s*[\"'`]")
})

// commandLiterals returns the commands that a program spells out for a shell.
func commandLiterals(program string) (scripts []string) {
	for _, match := range commandLiteral().FindAllStringIndex(program, -1) {
		script, _, _ := stringLiteral(program[match[1]-1:], false)
		scripts = append(scripts, script)
	}
	return scripts
}

// Scripts returns the shell scripts that a call runs, and the folder that it names for them, if any.
// They are certain to run unless a program holds them.
func Scripts(call Call, maxDepth int) (scripts []string, folder string, certain bool) {
	r := reading{Call: call}
	r.limits.Depth = maxDepth
	if call.Elsewhere || IsEditor(call.Name) || runsElsewhere(bareName(call.Name)) {
		return nil, "", false
	}
	if err := r.parseInput(); err != nil || r.given == nil {
		return commandLiterals(r.Input), "", false
	}
	var argv []string
	for _, word := range r.given.get("command", "cmd").Array() {
		argv = append(argv, jsonscan.Text(word))
	}
	if argv == nil {
		return nil, "", false
	}
	return []string{shell.Script(argv)}, r.given.text(folderArgument.Names...), true
}

// ServerEdit returns the file that the call of a server's tool seems to edit, or "". An MCP
// server may run on the user's machine.
func ServerEdit(call Call, maxDepth int) string {
	r := reading{Call: call}
	r.limits.Depth = maxDepth
	if !runsElsewhere(bareName(call.Name)) || r.parseInput() != nil || !holdsEdit(r.given, 0) {
		return ""
	}
	return r.given.text(pathArgument.Names...)
}

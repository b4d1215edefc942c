package adapters

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// These are in lower case, and without "_".
var (
	readingTools = strings.Fields(`read readfile readfiles readmanyfiles readtextfile notebookread view viewfile viewimage
		glob grep grepsearch rg find ls list listdir listdirectory listfiles search searchfiles searchfilecontent
		filesearch codebasesearch semanticsearch toolsearch readlints todoread webfetch websearch googlewebsearch`)
	shellTools = strings.Fields("bash shell shellcommand execcommand runshellcommand")
)

// readingCommands start the shell commands that only look at files.
var readingCommands = []string{
	"cat", "head", "tail", "nl", "wc", "ls", "pwd", "grep", "rg", "git diff", "git log", "git show", "git status",
}

// OnlyReads reports whether a proposal is a tool call that only looks at something, such as Read or
// a plain grep. It is for shortening a list that people read, and is no check that a command is safe.
func OnlyReads(p *change.Proposal) bool {
	name := strings.ToLower(strings.ReplaceAll(p.Kind, "_", ""))
	if slices.Contains(readingTools, name) || p.Command == "view" {
		return true
	}
	isShellCall := p.CallID != "" && slices.Contains(shellTools, name)
	if !isShellCall || p.Command == "" || strings.ContainsAny(p.Command, ">`$") {
		return false
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune("|&;\n", r) }
	for command := range strings.FieldsFuncSeq(p.Command, isSeparator) {
		if !isReadingCommand(strings.TrimSpace(command) + " ") {
			return false
		}
	}
	return true
}

func isReadingCommand(command string) bool {
	if strings.HasPrefix(command, "sed -n ") {
		return !strings.Contains(command, " -i")
	}
	return slices.ContainsFunc(readingCommands, func(start string) bool { return strings.HasPrefix(command, start+" ") })
}

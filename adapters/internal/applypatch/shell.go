package applypatch

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// programs are the names under which Codex applies a patch.
var programs = []string{"apply_patch", "applypatch"}

func namesProgram(text string) bool {
	return slices.ContainsFunc(programs, func(name string) bool { return strings.Contains(text, name) })
}

func runsProgram(c shell.Command) bool { return slices.Contains(programs, c.Name()) }

func moved(edit change.Change, folder shell.Folder) change.Change {
	edit.Path = folder.Resolve(edit.Path)
	edit.To = folder.Resolve(edit.To)
	return edit
}

func badCommand(what string) *change.Problem {
	return change.Problemf(change.Malformed, "%s; give the patch by itself, or as apply_patch <<'EOF', "+
		"with its paths from the project's root", what)
}

// checkCommand refuses an apply_patch command whose effect only running the script would show.
func checkCommand(c shell.Command) *change.Problem {
	switch {
	case c.Folder.Unknown:
		return badCommand("the folder that apply_patch runs in is not known without running the script")
	case c.Conditional:
		return badCommand("apply_patch stands in a condition, a loop or a function, so it may not run once")
	}
	return nil
}

// codexForm matches the start of a script that Codex reads itself, without a shell. It takes
// the here-document as written, even if the delimiter, the second group, has no quotes.
var codexForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\s*(?:cd [^\n;&|]+&&\s*)?apply_?patch\s*<<-?[ \t]*)(\w+)`)
})

// Script reads the patches that a shell script, which starts in folder, gives to apply_patch.
func Script(script, folder string, recorded bool) ([]change.Change, *change.Problem) {
	// Like Bash, this takes a last here-document that is not closed. A patch has its own end mark.
	commands, err := shell.ParseStart(codexForm().ReplaceAllString(script, "$1'$2'"), folder)
	if err != nil {
		return nil, badCommand("the shell command around the patch cannot be read (" + err.Error() + ")")
	}
	var edits []change.Change
	saved := shell.Files{}
	patches := 0
	for i, c := range commands {
		saved.Add(&c)
		if !runsProgram(c) {
			continue
		}
		if problem := checkCommand(c); problem != nil {
			return nil, problem
		}
		input, known := inputOf(c, commands[:i], saved)
		if !known || input.Expands {
			return nil, badCommand("the shell would put the patch together, with escapes or variables " +
				"that inlay does not expand")
		}
		more, problem := readText(input.Text, c.Folder, patch{recorded: recorded})
		if problem != nil {
			return nil, problem
		}
		edits = append(edits, more...)
		patches += strings.Count(input.Text, Begin)
	}
	if patches == 0 || patches < strings.Count(script, Begin) {
		return nil, badCommand("the command holds a patch that it does not plainly give to apply_patch")
	}
	return edits, nil
}

// inputOf returns the patch that c is given: as an argument, a here-document, a file or a pipe.
func inputOf(c shell.Command, earlier []shell.Command, saved shell.Files) (text shell.Word, known bool) {
	if len(c.Words) > 1 {
		return c.Words[1], len(c.Words) == 2
	}
	return saved.Input(&c, earlier)
}

const (
	maxScript = 16 << 10 // bytes of a script in prose, without its patches
	fullSight = 1 << 10  // what Cursor.Before returns at most
)

// A proseScript follows the shell script around the patches of a reply, as in
// "cd src && apply_patch <<'EOF'". Each code fence is a shell of its own.
type proseScript struct {
	text string // so far, without its patches
	end  int64  // the offset after the latest patch
	lost bool   // a part of it was not seen
}

// changesFolder matches a line that may change the folder.
var changesFolder = sync.OnceValue(func() *regexp.Regexp {
	const start = `(?:^[ \t]*(?:\$ )?|^.*(?:[;&|({]|-l?c ['"]|\b(?:then|do|else|if|builtin|command) )[ \t]*)`
	return regexp.MustCompile(`(?m)` + start + `(?:cd|pushd|popd)(?:[ \t;]|$)`)
})

// extend adds the prose before the patch at the origin.
func (s *proseScript) extend(c *parse.Cursor) {
	before := c.Before()
	adjacent := s.end > 0 && s.end == c.Offset()-int64(len(before))
	hidden := !adjacent && (len(before) >= fullSight || changesFolder().MatchString(s.text))
	if !adjacent {
		*s = proseScript{lost: hidden && c.InFence()}
	}
	var added strings.Builder
	for line := range bytes.Lines(before) {
		if marks, _ := parse.FenceLine(line); marks != "" {
			*s = proseScript{}
			added.Reset()
			continue
		}
		line = bytes.TrimLeft(line, " \t") // in a list item, the end of a here-document is indented too
		added.Write(bytes.TrimPrefix(line, []byte("$ ")))
	}
	s.text += added.String()
	if !c.InFence() && !changesFolder().MatchString(s.text) { // earlier prose need not be kept
		s.text = added.String()
	}
	if len(s.text) > maxScript {
		*s = proseScript{lost: true}
	}
}

// folder returns the folder that the paths of the patch at the origin start from.
func (s *proseScript) folder(c *parse.Cursor) (shell.Folder, *change.Problem) {
	s.extend(c)
	before := bytes.TrimSpace(c.Before())
	command := markdown.LastLine(before)
	if !namesProgram(string(command)) && !bytes.Contains(command, []byte("<<")) {
		return shell.Folder{}, nil
	}
	if s.lost {
		return shell.Folder{}, badCommand("the script above the patch is too long to tell which folder it runs in")
	}
	cd := changesFolder().FindStringIndex(s.text)
	if cd == nil {
		return shell.Folder{}, nil
	}
	script := s.text
	if !c.InFence() { // sentences may come first
		script = script[cd[0]:]
	}
	commands, err := shell.ParseStart(script, "")
	if err != nil || len(commands) == 0 {
		return shell.Folder{}, badCommand("the script above the patch changes folder, but cannot be read")
	}
	last := commands[len(commands)-1]
	if !runsProgram(last) {
		return shell.Folder{}, badCommand("the script changes folder, and does not plainly run apply_patch")
	}
	return last.Folder, checkCommand(last)
}

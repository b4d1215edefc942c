package toolcall

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse/change"
)

// This file judges the recorded calls that fit no edit tool. Most that hold a patch only quote it,
// in a test, a commit message or a plan, and must not cost the rest of their session.

// unreplayable notes that the call changed a file in a way that its record does not show.
func (r *reading) unreplayable(path, why string) {
	if path == "" {
		r.fail("%s", why)
		return
	}
	message := "the call of " + r.Name + " cannot be replayed: " + why + "; choose other turns, or make it by hand"
	r.Unreplayable = append(r.Unreplayable, change.Note{Code: change.Unreplayable, Path: path, Message: message})
}

// recordedTool reads the call of an agent's tool that runs no command.
func (r *reading) recordedTool() {
	isPatch := func(m member) bool { return holdsPatch(m.value.Raw) }
	isPatchArgument := func(m member) bool { return isPatch(m) && isAmong(m.folded, patchArguments) }
	if !holdsEdit(r.given, maxEditDepth) && !slices.ContainsFunc(r.given, isPatch) {
		return
	}
	// A report or a batch of calls has paths and texts deep in its arguments, and changes nothing itself.
	edits := holdsEdit(r.given, 0) || slices.ContainsFunc(r.given, isPatchArgument) || r.hasChangingVerb()
	if edits && !isAmong(r.folded, textTools) {
		r.path = cmp.Or(r.path, r.given.text(otherPathNames...))
		r.unreplayable(r.path, unknownTool)
	}
}

var patchArguments = []string{"patch", "patch_text", "diff", "input", "edits"}

// recordedCommand reads the call of a shell or a script that holds a patch or a diff.
func (r *reading) recordedCommand(command string) {
	isProgram := r.given == nil || !r.given.has("command", "cmd", "commands")
	if isProgram {
		if strings.Contains(command, "tools.apply_patch") || programApplies(command) {
			r.patchOrUnknown(command)
		}
		return
	}
	var mustRead bool // by the rules for a live call
	for _, script := range r.shellScripts() {
		commands, err := shell.Parse(script, r.given.text(folderArgument.Names...))
		if err != nil {
			mustRead = mustRead || mentionsApplying(script)
			continue
		}
		mustRead = mustRead || substitutesPatcher().MatchString(script) || slices.ContainsFunc(commands, runsPatcher)
		r.appliedDiffs(commands)
	}
	if mustRead {
		r.patchOrUnknown(command)
	}
}

// programApplies reports whether a program may apply a patch, itself or through the commands that it gives a shell.
func programApplies(program string) bool {
	scripts := commandLiterals(program)
	if scripts == nil {
		starts := func(mark string) bool { return strings.HasPrefix(strings.TrimSpace(program), mark) }
		isBarePatch := slices.ContainsFunc([]string{applypatch.Begin, "--- ", "diff ", "<<<<<"}, starts)
		return isBarePatch || mentionsApplying(program)
	}
	return slices.ContainsFunc(scripts, func(script string) bool {
		commands, err := shell.Parse(script, "")
		if err != nil {
			return mentionsApplying(script)
		}
		applies := func(c shell.Command) bool { return runsPatcher(c) || diffCommandOf(&c) != nil }
		return slices.ContainsFunc(commands, applies)
	})
}

var (
	// appliesPatch matches a command that may change files by a diff. The first group is git's options.
	appliesPatch = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(
			`\bgit\b[^\n|;&]*[ "'](?:apply|am)\b([^\n|;&]*)|(?:^|[\n|;&("'/]|-l?c) *patch[\s"']|apply_?patch`)
	})
	substitutesPatcher = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\(\s*(git apply|patch|apply_?patch)\s`)
	})
	startsProgram = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`subprocess|os\.system|[pP]open|child_process|\bsystem\b`)
	})
)

// mentionsApplying judges by its words a text that cannot be parsed as a shell script.
func mentionsApplying(text string) bool {
	return slices.ContainsFunc(appliesPatch().FindAllStringSubmatch(text, -1), func(match []string) bool {
		return !strings.Contains(match[1], "--check") && !strings.Contains(match[1], "--cached")
	})
}

var (
	// wrappers run the command that their arguments or their input give.
	wrappers = strings.Fields(`sudo env command exec eval xargs timeout nice nohup sh bash zsh dash pwsh powershell
		powershell.exe pwsh.exe cmd cmd.exe`)
	interpreters = strings.Fields("python python3 node ruby perl")
)

// runsPatcher reports whether c runs apply_patch or git am, or may run any patching program through another.
func runsPatcher(c shell.Command) bool {
	var text strings.Builder // a word a line, since any may start a command
	for _, word := range c.Words {
		text.WriteString(word.Text + "\n")
	}
	words := strings.ReplaceAll(text.String(), "\n", " ")
	if c.Heredoc != nil {
		text.WriteString(c.Heredoc.Text)
	}
	switch name := c.Name(); {
	case name == patchTool, name == "applypatch":
		return true
	case name == "git":
		verb, _, _ := shell.GitVerb(c.Words[1:], c.Folder)
		return verb == "am"
	case slices.Contains(interpreters, name):
		return startsProgram().MatchString(text.String()) && mentionsApplying(text.String())
	case slices.Contains(wrappers, name), name == "" && len(c.Words) > 0:
		return mentionsApplying(words) || mentionsApplying(text.String())
	}
	return false
}

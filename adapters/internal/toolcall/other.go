package toolcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/adapters/internal/shell"
)

// other reads a call that fits no edit tool. A shell or a script may still
// run apply_patch, and any other edit in it must not be dropped in silence.
func (r *reading) other() {
	command := r.command()
	switch {
	case r.ByAgent && r.given != nil && command == "":
		r.recordedTool()
	case holdsEdit(r.given, maxEditDepth), r.isNamedAsEdit():
		r.patchOrUnknown(command)
	case !holdsPatch(r.Input) && !givesPatch(command), isAmong(r.folded, textTools):
	case r.Recorded && command != "":
		r.recordedCommand(command)
	default:
		r.patchOrUnknown(command)
	}
}

const unknownTool = "it seems to edit a file, but inlay does not know this tool"

// givesPatch reports whether a command holds a patch, and names the program that applies one.
func givesPatch(command string) bool {
	_, patch, _ := strings.Cut(command, applypatch.Begin)
	namesProgram := strings.Contains(command, patchTool) || strings.Contains(command, "applypatch")
	return namesProgram && strings.Contains(patch, " File:")
}

// patchOrUnknown reads the patches that a command gives to apply_patch, and refuses a call that has none.
func (r *reading) patchOrUnknown(command string) {
	if !givesPatch(command) {
		r.path = cmp.Or(r.path, r.given.text(otherPathNames...))
		r.fail(unknownTool)
		return
	}
	before, patch, _ := strings.Cut(command, applypatch.Begin)
	inLiteral := strings.HasPrefix(patch, `\n`) && !strings.HasSuffix(before, "$'") // that has the shell's own escapes
	if inLiteral || strings.Contains(command, "tools.apply_patch") {
		r.script(command)
	} else {
		r.shellCalls()
	}
}

// textTools pass their input on to a model or a person.
var textTools = []string{
	"task", "agent", "spawn_agent", "send_input", "send_message", "subagent", "new_task", "task_create", "task_update",
	"todo_write", "update_plan", "exit_plan_mode", "ask_user_question", "attempt_completion", "skill", "web_fetch",
	"create_plan", "write_agent", "write_todos", "task_complete", "structured_output",
}

// isNamedAsEdit reports whether a live call names a file, and its tool's name says that it changes
// one, as insert_edit_into_file and delete_lines do.
func (r *reading) isNamedAsEdit() bool {
	if r.Recorded || !hasPath(r.given) && !r.given.has("paths", "files", "file_paths") {
		return false
	}
	return r.hasChangingVerb()
}

func (r *reading) hasChangingVerb() bool {
	words := strings.FieldsFunc(strings.ToLower(r.Name), isSeparator)
	return slices.ContainsFunc(changingVerbs, func(verb string) bool {
		object, startsWithVerb := strings.CutPrefix(r.folded, verb)
		return slices.Contains(words, verb) || startsWithVerb && strings.HasPrefix(object, "file")
	})
}

// command returns what a shell or script tool was asked to run.
func (r *reading) command() string {
	if r.given == nil {
		return r.Input
	}
	return joinWords(r.given.get("command", "cmd", "commands", "code"))
}

// shell reads a text that a script gives to apply_patch or to a shell.
func (r *reading) shell(command string) {
	r.addAll(applypatch.Text(command, r.given.text(folderArgument.Names...), r.Recorded))
}

// shellCalls reads the patches of a shell tool's call, in the folder that it runs in.
func (r *reading) shellCalls() {
	for _, script := range r.shellScripts() {
		if strings.Contains(script, applypatch.Begin) {
			r.addAll(applypatch.Script(script, r.given.text(folderArgument.Names...), r.Recorded))
		}
	}
}

// shellScripts returns what a shell tool runs. Each of a list of "commands" gets a shell
// of its own. Any other list is one program and its arguments.
func (r *reading) shellScripts() []string {
	given := r.given.get("command", "cmd", "commands")
	if !given.IsArray() {
		return []string{r.command()}
	}
	var words []string
	for _, word := range given.Array() {
		words = append(words, jsonscan.Text(word))
	}
	if r.given.has("commands") {
		return words
	}
	return []string{shell.Script(words)}
}

// These show an edit in the call of an unknown tool, beside the names in the table.
var (
	otherPathNames = []string{"notebook_path", "target_notebook", "relative_workspace_path"}
	otherTextNames = []string{
		"lines_of_text", "code_edit", "code_content", "new_source", "new_code", "new_lines", "insert_text",
		"replacement_chunks", "replacement_content", "diff", "patch", "edits", "changes", "replacements",
	}
)

// maxEditDepth is how deep in a call's arguments an edit is looked for. A batch of calls has them three deep.
const maxEditDepth = 3

// holdsEdit reports whether an object, or one within it, has both a path and new text.
func holdsEdit(given members, depth int) bool {
	if hasPath(given) && hasNewText(given) {
		return true
	}
	return depth > 0 && slices.ContainsFunc(given, func(m member) bool {
		holds := func(item gjson.Result) bool { return holdsEdit(membersOf(item), depth-1) }
		return m.value.Type == gjson.JSON && slices.ContainsFunc(m.value.Array(), holds)
	})
}

func hasPath(given members) bool {
	return given.has(pathArgument.Names...) || given.has(otherPathNames...)
}

func hasNewText(given members) bool {
	return given.has(contentArgument.Names...) || given.has(newArgument.Names...) || given.has(otherTextNames...)
}

// holdsPatch looks at raw text or JSON, so a newline may be written either way.
func holdsPatch(input string) bool {
	for _, newline := range [...]string{"\n", `\n`} {
		if !strings.Contains(input, newline) {
			continue
		}
		isPatch := strings.Contains(input, applypatch.Begin+newline)
		isDiff := strings.Contains(input, newline+"@@ -") && strings.Contains(input, newline+"+++ ")
		isBlock := strings.Contains(input, " SEARCH"+newline) && strings.Contains(input, newline+"======="+newline)
		if isPatch || isDiff || isBlock {
			return true
		}
	}
	return false
}

package fenced

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse/change"
)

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
		writes = append(writes, w.perTarget()...)
	}
	return writes
}

// perTarget returns a copy of w for each file that its command writes.
func (w write) perTarget() (writes []write) {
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

// filters reports whether cat, with these arguments, may print something other than its input.
func filters(arguments []shell.Word) bool {
	return slices.ContainsFunc(arguments, func(word shell.Word) bool { return word.Text != "-" })
}

func (w write) path() string { return path.Clean(w.command.Folder.Resolve(w.target.Text)) }

// isOutside reports whether the file is given from the home folder, from the top of the disk, or above the root.
func (w write) isOutside() bool {
	if w.target.Expands {
		return strings.HasPrefix(w.target.Text, "~") || strings.Contains(w.command.Source, "HOME")
	}
	name := w.path()
	return path.IsAbs(name) || strings.HasPrefix(name, "../")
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
		if why := r.whyUnknown(w, isMoved && at < w.first); why != "" {
			r.Refuse(pos, edit.Path, change.Problemf(change.Malformed,
				"the script writes this file, but %s; give the file in a code block of its own, under its path", why))
			continue
		}
		r.Emit(pos, edit)
	}
	for i, c := range commands[:len(commands)-1] { // the last is parseScript's own
		if !isUsed[i] {
			r.propose(pos, c.Source)
		}
	}
}

// whyUnknown returns why only running the script would tell what w does, or "".
func (r *reader) whyUnknown(w write, isMovedFirst bool) string {
	switch {
	case w.text.Expands:
		return "the shell would expand parts of its text, since the here-document's delimiter is not quoted"
	case w.target.Expands || w.command.Folder.Unknown:
		return "its path depends on the shell"
	case r.hasChangedFolder:
		return "an earlier script has changed the folder"
	case w.command.Conditional || w.isFiltered:
		return "only running it would tell the result"
	case isMovedFirst:
		return "it first moves, copies or removes it"
	}
	return ""
}

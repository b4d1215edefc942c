// Package toolcall reads the calls of edit tools. Their arguments are literal:
// no newline is dropped and no wrapper taken off.
package toolcall

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// Name is what a call's changes give as their format.
const Name = "tool-call"

// A Call is one complete tool call.
type Call struct {
	Pos   change.Pos
	Name  string
	Input string // the arguments as JSON, or raw text
	// Before is the file's text before the call, where a transcript has it, or nil.
	Before []byte
}

var (
	pathKeys = []string{"file_path", "path", "filePath", "absolutePath"}
	newKeys  = []string{"new_string", "newString", "newText", "new_str", "new_text", "replacement"}
)

// A reading is one call being turned into changes. The first thing wrong sticks.
type reading struct {
	Call
	recorded bool
	args     arguments
	path     string
	edits    []change.Change
	wrong    *change.Problem
}

func toolFor(name string) func(*reading) {
	switch name {
	case "Write", "write", "write_file", "write_to_file":
		return func(r *reading) { r.write(r.need(r.args, "content")) }
	case "replace_in_file", "apply_diff":
		return func(r *reading) { r.add(searchreplace.Blocks(r.need(r.args, "diff"), r.path, r.recorded)) }
	case "Edit", "edit", "replace", "MultiEdit", "multiedit":
		return (*reading).edit
	case "str_replace_based_edit_tool", "str_replace_editor", "text_editor_code_execution":
		return (*reading).editor
	case "apply_patch":
		return (*reading).patch
	}
	return nil
}

// IsEditor reports whether the named tool edits files.
func IsEditor(name string) bool { return toolFor(name) != nil }

// Read reports a call's changes, or the call as a proposal.
func Read(out *parse.Output, call Call) {
	r := reading{Call: call, recorded: out.Recorded}
	tool := toolFor(call.Name)
	if strings.HasPrefix(strings.TrimSpace(call.Input), "{") {
		switch err := jsonscan.Check(call.Input, out.Limits.Depth); {
		case errors.Is(err, jsonscan.ErrTooDeep):
			out.Abort(call.Pos, out.Limits.TooDeep())
			return
		case err != nil && (tool != nil || holdsEdit(r.object(gjson.Parse(call.Input)))):
			r.fail("its arguments are not valid JSON")
		case err == nil:
			r.args = r.object(gjson.Parse(call.Input))
		}
	}
	r.path = r.args.text(pathKeys...)
	if tool == nil {
		tool = (*reading).other
	}
	if r.wrong == nil {
		tool(&r)
	}
	if slices.ContainsFunc(r.edits, func(c change.Change) bool { return c.Path == "" }) {
		r.fail("it names no file")
	}
	switch {
	case r.wrong != nil:
		out.Refuse(call.Pos, cmp.Or(r.wrong.Path, r.path), r.wrong)
	case len(r.edits) == 0:
		out.Propose(call.Pos, r.proposal())
	default:
		if call.Before != nil {
			r.edits[0].Base = change.Fingerprint(call.Before)
		}
		for i := range r.edits {
			r.edits[i].Format = Name
			out.Change(call.Pos, &r.edits[i])
		}
	}
}

func (r *reading) fail(why string) {
	r.wrong = cmp.Or(r.wrong, change.Problemf(change.Malformed,
		"the call of %s cannot be read: %s; ask for it again, or for another format", r.Name, why))
}

func (r *reading) add(edits []change.Change, wrong *change.Problem) {
	r.edits, r.wrong = append(r.edits, edits...), cmp.Or(r.wrong, wrong)
}

func (r *reading) write(content string) {
	r.edits = append(r.edits, change.Change{Op: change.Write, Path: r.path, Content: content, Create: true})
}

func (r *reading) edit() {
	list := r.args.get("edits")
	if !list.IsArray() {
		r.replacement(r.args)
		return
	}
	for _, member := range list.Array() {
		r.replacement(r.object(member))
	}
	if len(r.edits) == 0 {
		r.fail("its list of edits is empty")
	}
}

func (r *reading) replacement(args arguments) {
	c := change.Change{Op: change.Replace, Path: cmp.Or(args.text(pathKeys...), r.path),
		Old: r.need(args, "old_string", "oldString", "oldText", "old_str"), New: r.need(args, newKeys...)}
	if args.get("replace_all", "replaceAll", "allow_multiple").Bool() || args.get("expected_replacements").Int() > 1 {
		c.Place = change.Every
	}
	if c.Old == "" {
		c = change.Change{Op: change.Write, Path: c.Path, Content: c.New, Create: true, Exclusive: !r.recorded}
	} else if c.New == "" && !strings.HasSuffix(c.Old, "\n") && bytes.Contains(r.Before, []byte(c.Old+"\n")) {
		c.Old += "\n" // Claude Code deletes the newline after deleted text
	}
	r.edits = append(r.edits, c)
}

func (r *reading) editor() {
	switch command := r.args.text("command"); command {
	case "view":
	case "create":
		r.write(r.need(r.args, "file_text"))
	case "str_replace":
		c := change.Change{Op: change.Replace, Path: r.path, Old: r.need(r.args, "old_str"), New: r.args.text(newKeys...)}
		if r.edits = append(r.edits, c); c.Old == "" {
			r.fail("old_str is empty")
		}
	case "insert":
		after, err := strconv.Atoi(r.args.text("insert_line"))
		if err != nil {
			r.fail("insert_line is not a line number")
		}
		r.edits = append(r.edits, change.Change{Op: change.Insert, Path: r.path, Start: after + 1,
			Content: r.need(r.args, "insert_text", "new_str")})
	default:
		r.fail("the command " + strconv.Quote(command) + " is not one that inlay applies")
	}
}

func (r *reading) patch() {
	operation := r.args.get("operation")
	if !operation.IsObject() {
		if r.args == nil {
			r.add(applypatch.Text(r.Input, "", r.recorded))
		} else {
			r.add(applypatch.Text(r.need(r.args, "input", "patch", "patchText"), "", r.recorded))
		}
		return
	}
	args := r.object(operation)
	r.path = args.text("path")
	var marker string
	switch args.text("type") {
	case "create_file":
		marker = applypatch.AddFile
	case "update_file":
		marker = applypatch.UpdateFile
	case "delete_file":
		marker = applypatch.DeleteFile
	default:
		r.fail("its operation is not create_file, update_file or delete_file")
		return
	}
	if strings.Contains(r.path, "\n") {
		r.fail("its path holds a newline")
	}
	diff := args.text("diff")
	if marker != applypatch.DeleteFile {
		diff = r.need(args, "diff")
	}
	diff = strings.TrimSuffix(strings.TrimSuffix(diff, "\n"), applypatch.End)
	if diff != "" {
		diff += "\n"
	}
	r.add(applypatch.Text(applypatch.Begin+"\n"+marker+" "+r.path+"\n"+diff+applypatch.End+"\n", "", r.recorded))
}

func (r *reading) proposal() change.Proposal {
	p := change.Proposal{Kind: r.Name, Command: r.command()}
	for _, a := range r.args {
		if a.key != "command" && a.key != "cmd" {
			p.Attributes = append(p.Attributes, change.Attribute{Name: a.key, Value: jsonscan.Text(a.value)})
		}
	}
	return p
}

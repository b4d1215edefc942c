// Package toolcall reads the calls of edit tools, by the table in table.go. A call is applied only
// if every argument is understood. Arguments are literal: no newline is dropped and no wrapper taken off.
package toolcall

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// Name is what a call's changes give as their format.
const Name = "tool-call"

// A Call is one complete tool call.
type Call struct {
	Name  string
	Input string // the arguments as JSON, or raw text
	// Before is the file's text before the call, where a transcript has it, or nil.
	Before []byte
	// After is the text that the call left in its file, where a transcript has it, or nil.
	After []byte
	// Matched is the file's text that the search text stood for, if that has typographic quotes.
	Matched string
	// Recorded says that a transcript records the call as done.
	Recorded bool
	// ByAgent says that it was done by the tool of an agent that inlay knows, and not by that of any program.
	ByAgent bool
	// Folder is the working folder, if one is recorded.
	Folder string
	// Elsewhere says that the call ran on a server, so its paths are not the tree's.
	Elsewhere bool
	// EditsOnly says that no proposal is wanted.
	EditsOnly bool
}

// A Result is what a call asks for. A Proposal or a Problem stands alone.
type Result struct {
	Changes []change.Change
	// Unreplayable has a note for each recorded edit whose record does not show what it did.
	Unreplayable []change.Note
	Proposal     *change.Proposal
	Problem      *change.Problem
}

// Read reports a call's changes, or the call as a proposal.
func Read(out *parse.Output, pos change.Pos, call Call) {
	result := Decode(call, out.Limits)
	switch {
	case result.Proposal != nil:
		out.Propose(pos, *result.Proposal)
	case result.Problem == nil:
		for i := range result.Changes {
			result.Changes[i].Format = Name
			out.Change(pos, &result.Changes[i])
		}
		for _, note := range result.Unreplayable {
			out.Note(pos, note)
		}
	case result.Problem.Code == change.TooLarge:
		out.Abort(pos, result.Problem)
	default:
		out.Refuse(pos, result.Problem.Path, result.Problem)
	}
}

// Decode returns what a call asks for.
func Decode(call Call, limits parse.Limits) Result {
	r := reading{Call: call, limits: limits}
	r.Name = bareName(call.Name)
	r.folded = fold(r.Name)
	r.read()
	r.followOutcome()
	for i := range r.Changes {
		if c := &r.Changes[i]; !r.Recorded { // "a.py " must not become a second file
			c.Path = pathline.Unwrap(c.Path)
			c.To = pathline.Unwrap(c.To)
		}
	}
	if slices.ContainsFunc(r.Changes, func(c change.Change) bool { return c.Path == "" }) {
		r.fail("it names no file")
	}
	if strings.Contains(r.path, "\n") && len(r.Changes) > 0 {
		r.fail("its path holds a newline")
	}
	hasMarkup := strings.Contains(r.path, "</") || strings.Contains(r.path, "<|")
	if hasMarkup && len(r.Changes) > 0 && !r.Recorded {
		r.fail("its path holds a closing tag or a token of the reply")
	}
	switch {
	case r.Problem != nil:
		r.Problem.Path = cmp.Or(r.Problem.Path, r.path)
		return Result{Problem: r.Problem}
	case len(r.Unreplayable) > 0:
	case len(r.Changes) == 0 && call.EditsOnly:
		return Result{}
	case len(r.Changes) == 0:
		return Result{Proposal: r.proposal()}
	case call.Before != nil:
		r.Changes[0].Base = change.Fingerprint(bytes.TrimPrefix(call.Before, []byte("\ufeff")))
	}
	return r.Result
}

// A reading is one call being turned into changes. The first problem sticks.
type reading struct {
	Call
	Result
	limits parse.Limits
	folded string  // the call's name
	given  members // nil unless the input is a JSON object
	path   string  // for a problem to name
}

func (r *reading) read() {
	err := r.parseInput()
	if errors.Is(err, jsonscan.ErrTooDeep) {
		r.Problem = r.limits.TooDeep()
		return
	}
	r.path = r.given.text(pathArgument.Names...)
	named := r.namedTools()
	switch {
	case r.Elsewhere || runsElsewhere(r.Name):
	case err != nil && (named != nil || holdsEdit(r.given, maxEditDepth)):
		r.fail("its arguments are not valid JSON")
	case err != nil:
		r.given = nil // a script may start with a brace
		r.other()
	case r.given == nil && foldsTo(patchTool, r.folded):
		r.addAll(applypatch.Text(r.Input, "", r.Recorded))
	case named != nil:
		r.readKnown(named)
	default:
		r.readUnknown()
	}
}

// parseInput sets r.given. From invalid JSON it takes what can be made out.
func (r *reading) parseInput() error {
	if strings.HasPrefix(r.Input, `"`) && jsonscan.Check(r.Input, r.limits.Depth) == nil {
		r.Input = jsonscan.Text(gjson.Parse(r.Input)) // some servers encode the arguments twice
	}
	if !strings.HasPrefix(strings.TrimSpace(r.Input), "{") {
		return nil
	}
	err := jsonscan.Check(r.Input, r.limits.Depth)
	if !errors.Is(err, jsonscan.ErrTooDeep) {
		r.given = membersOf(gjson.Parse(r.Input))
	}
	return err
}

// namedTools returns the tools that have the call's name.
func (r *reading) namedTools() []*Tool {
	if isAmong(r.folded, everydayNames) && r.path == "" {
		return nil
	}
	return toolsByName()[r.folded]
}

// readKnown reads a call by a tool of its name, or else by its shape, since agents reuse each other's names.
func (r *reading) readKnown(named []*Tool) {
	if r.given.text("command") == "view" {
		return // the text editor's one command that only reads
	}
	var closest binding
	for _, tool := range named {
		attempt := r.try(tool)
		if attempt.misfits == 0 {
			return
		}
		if closest.misfits == 0 || attempt.misfits < closest.misfits {
			closest = attempt
		}
	}
	if !r.readByShape() && !r.readWithoutStrays(named) {
		r.fail("%s", closest.why)
	}
}

// readWithoutStrays reads a call in which the model made up an argument. An agent's tool that took
// the call has ignored that. A list or an object may hold more edits, and is never a stray.
func (r *reading) readWithoutStrays(named []*Tool) bool {
	if !r.ByAgent {
		return false
	}
	isDeclared := func(m member) bool {
		declares := func(tool *Tool) bool { return find(m.folded, tool.Arguments, anyToolArguments) != nil }
		return slices.ContainsFunc(named, declares)
	}
	r.given = slices.DeleteFunc(r.given, func(m member) bool { return m.value.Type != gjson.JSON && !isDeclared(m) })
	return slices.ContainsFunc(named, func(tool *Tool) bool { return r.try(tool).misfits == 0 })
}

// readUnknown goes by the call's shape only in a live reply. In a transcript the tool has
// run, and nothing shows what it did.
func (r *reading) readUnknown() {
	mayGuess := !r.Recorded && mayBeLiteral(r.Name) && holdsEdit(r.given, maxEditDepth)
	if !mayGuess || !r.readByShape() {
		r.other()
	}
}

// readByShape reads the call by the first distinctive tool that it fits, and reports whether there is one.
func (r *reading) readByShape() bool {
	all := tools()
	for i := range all {
		if all[i].distinctive && r.try(&all[i]).misfits == 0 {
			return true
		}
	}
	return false
}

// try reads the call by tool, if it fits.
func (r *reading) try(tool *Tool) binding {
	attempt := binding{maxDepth: r.limits.Depth}
	bound := attempt.bind(r.given, tool.Arguments, anyToolArguments)
	if attempt.misfits == 0 && !bound[DryRun].isTrue() {
		tool.read(r, bound)
		if len(r.Changes) == 0 {
			r.fail("it holds no edit")
		}
	}
	return attempt
}

func (r *reading) fail(format string, args ...any) {
	if r.Problem == nil {
		r.Problem = change.Problemf(change.Malformed,
			"the call of %s cannot be read: %s; give it again, or use another format",
			r.Name, fmt.Sprintf(format, args...))
	}
}

func (r *reading) add(edit change.Change) { r.Changes = append(r.Changes, edit) }

func (r *reading) addAll(edits []change.Change, problem *change.Problem) {
	r.Changes = append(r.Changes, edits...)
	r.Problem = cmp.Or(r.Problem, problem)
}

func (r *reading) proposal() *change.Proposal {
	p := &change.Proposal{Kind: r.Name, Command: r.command()}
	for i := range r.given {
		if m := &r.given[i]; m.key != "command" && m.key != "cmd" {
			p.Attributes = append(p.Attributes, change.Attribute{Name: m.key, Value: jsonscan.Text(m.value)})
		}
	}
	return p
}

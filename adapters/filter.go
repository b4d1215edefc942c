package adapters

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/adapters/internal/lookalike"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/adapters/internal/textcall"
	"github.com/inlay/inlay/adapters/internal/unidiff"
	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse/change"
)

// filter stands between the formats and the caller. It makes an event's paths relative, and turns
// an edit that does not count into a note.
func (in *input) filter(e change.Event) change.Event {
	if in.opts.FileTexts {
		e.Folder = in.folders.root
	}
	var noTarget string
	switch {
	case e.Change != nil:
		in.edits++
		if in.aiderReply != nil {
			in.aiderReply.mark(e.Change)
		}
		return in.filterEdit(e, &e.Change.Path, &e.Change.To)
	case e.Problem != nil && e.Problem.Code != change.TooLarge:
		return in.filterEdit(e, &e.Problem.Path, &noTarget)
	case e.Note != nil && e.Note.Code == change.Unreplayable:
		return in.filterEdit(e, &e.Note.Path, &noTarget)
	case e.Note != nil:
		in.folders.makeRelative(&e.Note.Path)
		e.Note.Path = printable(e.Note.Path)
	}
	return e
}

// filterEdit filters a change, or the problem of an edit that could not be read. The event's
// path, and the target of a rename, are rewritten in place.
func (in *input) filterEdit(e change.Event, path, target *string) change.Event {
	if in.isIllustration() {
		return leaveOut(e, *path, "a diff in the prose of an assistant that edits through tools")
	}
	if in.current.Type == unwrap.Text && in.current.onlyTalks {
		return leaveOut(e, *path, "what looks like an edit in the prose of an agent that made its edits through tools")
	}
	if in.queue.results == unwrap.AlwaysRecorded && in.scanner.Format() == textcall.Name {
		return leaveOut(e, *path, "a call that was written as text, and so did not run")
	}
	if in.wasNotMade(*path) {
		return leaveOut(e, *path, "an edit that the transcript does not record as made")
	}
	if !in.folders.makeAllRelative(path, target) {
		if e.Change == nil {
			return leaveOut(e, *path, "an edit outside the recorded working folder "+printable(in.folders.root))
		}
		e.Change.Outside = true
	}
	if !utf8.ValidString(*path) || !utf8.ValidString(*target) {
		problem := change.Problemf(change.BadEncoding,
			"the recorded working folder holds bytes that are not UTF-8, or half of a surrogate pair; mend its cwd")
		problem.Pos = e.Pos
		problem.CallID = e.CallID
		problem.Path = printable(*path)
		e.Change = nil
		e.Note = nil
		e.Problem = problem
	}
	return e
}

// isIllustration reports whether the block being read is a diff that an agent only shows to its user.
func (in *input) isIllustration() bool {
	format := in.scanner.Format()
	isDiffOrLike := format == unidiff.Name || format == lookalike.Name
	return in.current.Type == unwrap.Text && in.current.usesTools && isDiffOrLike
}

// wasNotMade reports whether the transcript lists the files that the current message edited, and path is not one.
func (in *input) wasNotMade(path string) bool {
	message := in.current.message
	if message == nil || !message.report.Known {
		return false
	}
	// Cline and Roo run only calls, so a bare diff or block is a picture of the edit.
	format := in.scanner.Format()
	isBare := format == unidiff.Name || format == searchreplace.Name
	if isBare || path == "" || !slices.Contains(message.report.Edited, path) {
		return true
	}
	message.firstCallEnd = cmp.Or(message.firstCallEnd, in.scanner.Offset())
	return message.report.OnlyFirst && in.scanner.Offset() != message.firstCallEnd
}

// leaveOut turns an edit into a note that says what was left out.
func leaveOut(e change.Event, path, what string) change.Event {
	e.Change = nil
	e.Problem = nil
	e.Note = &change.Note{Code: change.Skipped, Path: printable(path), Pos: e.Pos, Message: "left out " + what}
	e.Note.CallID = e.CallID
	return e
}

// printable is for a name in a message, never for one that an edit goes to.
func printable(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

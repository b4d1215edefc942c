package adapters

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/adapters/internal/unwrap"

	"github.com/inlay/inlay/adapters/internal/unidiff"
	"github.com/inlay/inlay/parse/change"
)

// admit hands an event on with its paths made relative, or turns an edit that
// does not count into a note.
func (in *input) admit(e change.Event) bool {
	var name *string
	switch {
	case e.Change != nil:
		name = &e.Change.Path
	case e.Problem != nil && e.Problem.Code != change.TooLarge:
		name = &e.Problem.Path
	case e.Note != nil:
		in.relative(&e.Note.Path)
		e.Note.Path = printable(e.Note.Path)
		fallthrough
	default:
		return in.yield(e)
	}
	var why string
	switch text, m := in.current.Type == unwrap.Text, in.current.message; {
	case text && in.current.commentary && in.scanner.Format() == unidiff.Name:
		why = "a diff in the prose of an assistant that edits through tools"
	case text && m != nil && m.judged && (*name == "" || !slices.Contains(m.done, *name)):
		why = "an edit that the transcript does not record as made"
	case !in.relative(name) || e.Change != nil && !in.relative(&e.Change.To):
		why = "an edit outside the recorded working folder " + printable(in.folders.root)
	case !utf8.ValidString(*name) || e.Change != nil && !utf8.ValidString(e.Change.To):
		e.Problem = change.Problemf(change.BadEncoding,
			"the recorded working folder holds bytes that are not UTF-8, or half of a surrogate pair; mend its cwd")
		e.Problem.Pos = e.Pos
		e.Problem.Path = printable(*name)
		e.Change = nil
		return in.yield(e)
	default:
		return in.yield(e)
	}
	e.Note = &change.Note{Code: change.Skipped, Path: printable(*name), Pos: e.Pos, Message: "left out " + why}
	e.Change, e.Problem = nil, nil
	return in.yield(e)
}

// folders are the working folders that a transcript records. Paths are given
// from the first, since an agent may later move into a subfolder.
type folders struct{ root, current string }

func (f *folders) enter(folder string) {
	f.current = slashed(folder)
	if f.root == "" {
		f.root = f.current
	}
}

// relative rewrites *name, and reports false if it lies outside the recorded folder.
func (in *input) relative(name *string) bool {
	if *name == "" || in.StripPrefix == "" && in.folders.root == "" {
		return true
	}
	full := slashed(*name)
	if rest, ok := under(slashed(in.StripPrefix), full); ok && in.StripPrefix != "" {
		*name = rest
		return true
	}
	if in.folders.root == "" {
		return true
	}
	if !path.IsAbs(full) && !hasDrive(full) && full[0] != '~' {
		full = path.Join(in.folders.current, full)
	}
	rest, ok := under(in.folders.root, full)
	if ok {
		*name = rest
	}
	return ok
}

// printable is for a name in a message, never for one that an edit goes to.
func printable(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func hasDrive(name string) bool { return len(name) > 1 && name[1] == ':' }

func under(folder, name string) (rest string, ok bool) {
	folder = strings.TrimSuffix(folder, "/") + "/"
	if len(name) <= len(folder) {
		return "", false
	}
	start := name[:len(folder)]
	return name[len(folder):], start == folder || hasDrive(folder) && strings.EqualFold(start, folder)
}

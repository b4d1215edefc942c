package unwrap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/anypath"
	"github.com/inlay/inlay/parse/change"
)

// codexEdits reads what Codex records of a patch that it has applied: an object with a member for each file.
// It reports false if there is none, or one that is not understood.
func codexEdits(changes gjson.Result) (edits []FileEdit, ok bool) {
	if !changes.IsObject() {
		return nil, false
	}
	for name, file := range changes.All() {
		edit := FileEdit{Path: jsonscan.Text(name)}
		text := file.Get("content")
		switch strings.ToLower(file.Get("type").Str) {
		case "add":
			edit.Op = change.Write
			edit.Verbatim = true
		case "update":
			edit.Op = change.Patch
			edit.To = folderText(file.Get("move_path"))
			text = file.Get("unified_diff")
		case "delete":
			edit.Op = change.Delete
		default:
			return nil, false
		}
		if edit.Op != change.Delete && text.Type != gjson.String {
			return nil, false
		}
		edit.Text = jsonscan.Text(text)
		edits = append(edits, edit)
	}
	return edits, len(edits) > 0
}

// codexTexts returns the texts of the files that a patch deleted, and of those that it added.
func codexTexts(edits []FileEdit) (before, after []change.FileText) {
	for _, edit := range edits {
		if edit.Op == change.Write {
			after = append(after, change.FileText{Path: edit.Path, Moment: change.AfterEdit, Text: edit.Text})
		}
		if edit.Op == change.Delete && edit.Text != "" { // older versions record no text
			before = append(before, change.FileText{Path: edit.Path, Moment: change.BeforeEdit, Text: edit.Text})
		}
	}
	return before, after
}

// maxSorted is how many files of one patch are put back in order. Each costs a search through the script.
const maxSorted = 256

// sortAsIn puts edits in the order in which a script names their files, since Codex records them in none.
func sortAsIn(script string, edits []FileEdit) {
	if len(edits) < 2 || len(edits) > maxSorted {
		return
	}
	places := map[string]int{}
	for _, edit := range edits {
		places[edit.Path] = placeIn(script, edit.Path)
	}
	slices.SortStableFunc(edits, func(a, b FileEdit) int { return cmp.Compare(places[a.Path], places[b.Path]) })
}

// placeIn returns where a script names a file, by its whole path or by the longest end of it.
func placeIn(script, file string) int {
	const maxFolders = 32
	rest := anypath.Clean(file)
	for range maxFolders {
		if at := strings.Index(script, "File: "+rest); at >= 0 {
			return at
		}
		_, below, hasFolder := strings.Cut(rest, "/")
		if !hasFolder {
			break
		}
		rest = below
	}
	return len(script)
}

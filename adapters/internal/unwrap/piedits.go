package unwrap

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// piPath returns the file that a path names for pi, which drops the @ of a mention.
func piPath(path gjson.Result) string { return strings.TrimPrefix(folderText(path), "@") }

// piInput returns the arguments of pi's edit or write in the form in which other tools would mean the same.
func piInput(arguments gjson.Result) string {
	path := arguments.Get("path")
	if strings.HasPrefix(path.Str, "@") {
		path = stringValue(piPath(path))
	}
	edits := piEdits(arguments)
	switch {
	case !path.Exists():
		return arguments.Raw
	case len(edits) > 0:
		list := gjson.Result{Type: gjson.JSON, Raw: "[" + strings.Join(inSequence(edits, arguments.Raw), ",") + "]"}
		return objectOf(field{"path", path}, field{"edits", list})
	case has(arguments, "content"):
		return objectOf(field{"path", path}, field{"content", arguments.Get("content")})
	}
	return arguments.Raw
}

// A piEdit is one replacement. Both values are strings.
type piEdit struct{ old, new gjson.Result }

func (e piEdit) json() string { return objectOf(field{"oldText", e.old}, field{"newText", e.new}) }

// piEdits returns the replacements of a call: its list, and then the pair beside that. It returns
// nothing if any of them has another shape, as those of an extension's own edit tool may.
func piEdits(arguments gjson.Result) []piEdit {
	list := arguments.Get("edits")
	if list.Type == gjson.String { // some models encode the list twice
		text := jsonscan.Text(list)
		if jsonscan.Check(text, maxPiEditDepth) != nil {
			return nil
		}
		list = gjson.Parse(text)
	}
	items := list.Array()
	if arguments.Get("oldText").Str != "" {
		items = append(items, arguments)
	}
	var edits []piEdit
	for _, item := range items {
		edit := piEdit{old: item.Get("oldText"), new: item.Get("newText")}
		if edit.old.Str == "" || edit.new.Type != gjson.String || has(item, "replaceAll", "replace_all") {
			return nil
		}
		edits = append(edits, edit)
	}
	if has(arguments, "replaceAll", "replace_all", "multi", "patch") {
		return nil
	}
	return edits
}

const (
	maxPiEditDepth = 2 // a list of objects
	// In a longer list every edit goes through a mark, since comparing each with each would take too long.
	maxComparedEdits = 100
)

// inSequence returns edits that all refer to the file as it was as ones that apply one after the other.
// A new text that holds the old text of a later edit would give that a second place, as when two names
// are swapped. Such an edit first leaves a mark, and its new text replaces the mark at the end.
func inSequence(edits []piEdit, call string) []string {
	var first, last []string
	callHash := sha256.Sum256([]byte(call)) // no text of the call, and no file, holds this
	for i, edit := range edits {
		isInNewText := func(later piEdit) bool { return strings.Contains(edit.new.Str, later.old.Str) }
		if len(edits) <= maxComparedEdits && !slices.ContainsFunc(edits[i+1:], isInNewText) {
			first = append(first, edit.json())
			continue
		}
		mark := piMark(callHash[:8], i)
		first = append(first, piEdit{old: edit.old, new: mark}.json())
		last = append(last, piEdit{old: mark, new: edit.new}.json())
	}
	return append(first, last...)
}

// piMark spells a mark in private-use characters, so that no old text, such as "a" or "1", occurs in it.
func piMark(hash []byte, index int) gjson.Result {
	const firstPrivate, closing = '\uE000', '\uE100'
	var mark []rune
	for _, b := range fmt.Appendf(slices.Clone(hash), "%d", index) {
		mark = append(mark, firstPrivate+rune(b))
	}
	return stringValue(string(append(mark, closing)))
}

package tag

import (
	"slices"
	"strings"
)

// A modifier is an attribute that would change what an edit does, and that no format carries out.
type modifier struct {
	names []string // in lower case, without "_" and "-"
	usual []string // the values with which it changes nothing
}

var modifiers = []modifier{
	{
		names: []string{"mode", "action", "operation", "op"},
		usual: []string{
			"write", "w", "overwrite", "rewrite", "replace", "create", "update", "edit", "modify",
			"migration", // bolt.diy writes one as a file
		},
	},
	{
		names: []string{"append", "prepend", "partial", "regex", "useregex", "ignorecase", "replaceall", "dryrun"},
		usual: []string{"false"},
	},
	{names: []string{"overwrite"}, usual: []string{"true"}},
	{names: []string{"encoding"}, usual: []string{"utf-8", "utf8"}},
	{names: []string{"occurrence", "expectedreplacements"}, usual: []string{"1"}},
}

// placeModifiers would make a write of the whole file one of a part.
var placeModifiers = []modifier{{names: []string{
	"line", "lines", "linenumber", "insertline", "start", "end", "startline", "endline", "range", "offset",
	"position", "after", "before",
}}}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// IsUnmodified reports whether t is free of attributes such as mode="append". If not, it refuses t.
// Other unknown attributes, such as a language, say nothing about the edit.
func (t *Tag) IsUnmodified() bool { return t.isFreeOf(modifiers) }

// IsPlainWrite is IsUnmodified for a tag that writes a whole file, and so can name no place in it.
func (t *Tag) IsPlainWrite() bool { return t.IsUnmodified() && t.isFreeOf(placeModifiers) }

func (t *Tag) isFreeOf(unread []modifier) bool {
	for _, attribute := range t.Attributes {
		name := withoutSeparators.Replace(strings.ToLower(attribute.Name))
		value := strings.ToLower(strings.TrimSpace(attribute.Value))
		modifies := func(m modifier) bool { return slices.Contains(m.names, name) && !slices.Contains(m.usual, value) }
		if value != "" && slices.ContainsFunc(unread, modifies) {
			t.Malformed("<%s> has %s=%.60q, which inlay does not carry out; write the edit without it",
				t.Name, attribute.Name, attribute.Value)
			return false
		}
	}
	return true
}

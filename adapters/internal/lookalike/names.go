package lookalike

import (
	"slices"
	"strings"
	"unicode"
)

// A nameKind is what the name of a tag suggests.
type nameKind int

const (
	otherName    nameKind = iota
	commonName            // <file> or <edit>, which ordinary XML has too
	editName              // <write_file> or <lov-write>, which it has not
	artifactName          // <antArtifact>, which holds a file without naming one
	pathName              // <path>, which is a part of an edit if <content> or the like follows
	halfName              // <old_str>, which is a part of an edit
)

// Names are compared in lower case, and without the marks between their words.
var (
	// knownTags are those of inlay's formats. One slip away from them is still an edit.
	knownTags = []string{
		"proposedfilereplace", "proposedfilereplacesubstring", "proposedfileinsert", "boltaction",
		"writetofile", "replaceinfile", "applydiff", "dyadwrite", "dyadsearchreplace", "dyadrename", "dyaddelete",
	}
	otherEditTags = []string{"strreplace", "strreplaceeditor", "searchandreplace", "searchreplace", "insertcontent"}
	artifactTags  = []string{"antartifact", "xaiartifact", "codeproject"}
	halfTags      = []string{"oldstr", "newstr", "oldstring", "newstring"}

	// A name is an edit's if it has a verb, and an owner or the word "file".
	verbs = []string{
		"write", "create", "edit", "replace", "update", "patch", "insert", "append", "delete", "remove",
		"rename", "move", "copy", "modify", "change", "diff", "save", "overwrite", "new", "add",
	}
	owners = []string{"file", "lov", "dyad", "proposed", "bolt"}
	// nouns make a name that may hold a file's text, unless one of readingVerbs is beside them.
	nouns        = []string{"file", "artifact", "code", "action"}
	readingVerbs = []string{"read", "view", "open", "search", "list", "find", "ref", "reference", "citation"}

	// pathNames are the attributes and children that name a file.
	pathNames = []string{
		"path", "filepath", "file", "filename", "targetfile", "relativepath", "originalpath", "oldpath",
		"originalfilepath",
	}
	// textChildren start the text of a file or of an edit, and no record about one.
	textChildren = []string{
		"content", "contents", "code", "diff", "change", "search", "find", "replace", "old", "new", "oldstr",
		"oldstring", "oldtext", "original", "args", "html", "template", "script", "svg", "div",
	}
)

// wordsOf splits a name such as "write_file", "lov-write" or "createFile", and lowers its case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		afterLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func plain(name string) string { return strings.Join(wordsOf(name), "") }

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func kindOf(name string) nameKind {
	words := wordsOf(name)
	joined := strings.Join(words, "")
	isKnown := slices.ContainsFunc(knownTags, func(known string) bool { return isOneSlipFrom(joined, known) })
	hasVerb := hasAny(words, verbs)
	switch {
	case joined == "path":
		return pathName
	case slices.Contains(halfTags, joined), name == "SEARCH": // HTML has a <search>
		return halfName
	case slices.Contains(artifactTags, joined):
		return artifactName
	case isKnown, slices.Contains(otherEditTags, joined), hasVerb && hasAny(words, owners):
		return editName
	case hasVerb, hasAny(words, nouns) && !hasAny(words, readingVerbs):
		return commonName
	}
	return otherName
}

// isOneSlipFrom reports whether a is b, but for one letter that is added, dropped or changed, or two that are swapped.
func isOneSlipFrom(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	if len(a) == 2 && len(b) == 2 {
		return a[0] == b[1] && a[1] == b[0]
	}
	return len(a) <= 1 && len(b) <= 1
}

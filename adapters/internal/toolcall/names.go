package toolcall

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// fold returns a name in the form in which names are compared, so that filePath is file_path.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func isSeparator(r rune) bool { return r == '_' || r == '-' }

// isAmong reports whether a folded name is one of names, which are ASCII.
func isAmong(folded string, names []string) bool {
	for _, name := range names {
		if len(name) >= len(folded) && foldsTo(name, folded) { // folding only shortens
			return true
		}
	}
	return false
}

// foldsTo is fold(name) == folded, without making a string for each name of a table.
func foldsTo(name, folded string) bool {
	for _, r := range name {
		if isSeparator(r) {
			continue
		}
		if folded == "" || rune(folded[0]) != unicode.ToLower(r) {
			return false
		}
		folded = folded[1:]
	}
	return folded == ""
}

// namespaces are what chat templates put before a tool's name.
var namespaces = []string{"functions.", "function.", "tools.", "repo_browser.", "default_api.", "default_api:"}

// bareName takes off what a chat template or a server's parser left around a name,
// as in "functions.edit:0" and "edit</arg_value>".
func bareName(name string) string {
	name = strings.TrimSpace(name)
	for _, namespace := range namespaces {
		name = strings.TrimPrefix(name, namespace)
	}
	if end := strings.IndexAny(name, "<\n"); end > 0 {
		name = strings.TrimSpace(name[:end])
	}
	if before, index, ok := strings.Cut(name, ":"); ok && strings.TrimFunc(index, unicode.IsDigit) == "" {
		return before
	}
	return name
}

// toolsByName holds the tools of each folded name, in the table's order.
var toolsByName = sync.OnceValue(func() map[string][]*Tool {
	byName := map[string][]*Tool{}
	all := tools()
	for i := range all {
		for _, name := range all[i].Names {
			byName[fold(name)] = append(byName[fold(name)], &all[i])
		}
	}
	return byName
})

// IsEditor reports whether the named tool edits files.
func IsEditor(name string) bool { return toolsByName()[fold(bareName(name))] != nil }

// MentionsEdit reports whether text has a word that an edit's call would have: the name of
// an edit tool, or of an argument that is a path or a patch.
func MentionsEdit(text string) bool {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !isSeparator(r) }
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		folded := fold(word)
		if toolsByName()[folded] != nil || isAmong(folded, pathArgument.Names) || folded == "patch" {
			return true
		}
	}
	return false
}

// runsElsewhere reports whether a tool's name shows that it does not act on the tree.
func runsElsewhere(name string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.ContainsFunc(elsewherePrefixes, hasPrefix) || isAmong(fold(name), elsewhereNames)
}

// mayBeLiteral reports whether an unknown name leaves room for a plain edit of the tree.
func mayBeLiteral(name string) bool {
	folded := fold(name)
	return !slices.ContainsFunc(notLiteralWords, func(word string) bool { return strings.Contains(folded, word) })
}

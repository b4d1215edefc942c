package fenced

import (
	"slices"
	"strings"
)

// isTree reports whether a block draws folders and files.
func isTree(head []string) bool {
	return slices.ContainsFunc(head, func(line string) bool {
		line = strings.TrimLeft(line, " │|")
		return strings.HasPrefix(line, "├─") || strings.HasPrefix(line, "└─")
	})
}

// readTree remembers the files that a drawing puts in folders. A label with just such a name is not a path.
func (r *reader) readTree(b *block) {
	if r.inFolders == nil {
		r.inFolders = map[string]bool{}
	}
	text := b.peek(r.Window).text
	inSource := strings.HasPrefix(text, "src/") // any other first line is the project's own folder
	atTop := map[string]bool{}
	for line := range strings.Lines(text) {
		branch := strings.IndexAny(line, "├└")
		names := strings.Fields(strings.TrimLeft(line, " \u00a0│├└─"))
		if branch < 0 || len(names) == 0 || len(r.inFolders) > maxPeek {
			continue
		}
		name := names[0]
		if branch == 0 && !inSource {
			atTop[name] = true
		}
		r.inFolders[name] = !atTop[name]
	}
}

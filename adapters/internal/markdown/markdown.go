// Package markdown holds what several formats need to know of the text around their blocks.
package markdown

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

var extensions = []string{".md", ".markdown", ".mdx", ".mdc", ".mkd", ".mdown", ".rmd", ".qmd"}

// IsFile reports whether the named file is Markdown, and so may hold code fences of its own.
func IsFile(name string) bool { return slices.Contains(extensions, strings.ToLower(path.Ext(name))) }

// LastLine returns what follows the last newline of text.
func LastLine(text []byte) []byte { return text[bytes.LastIndexByte(text, '\n')+1:] }

// WithoutMargin removes the margin of a list item or a quote, such as "  " or "> ", from each
// line. It reports false, and returns text as it is, if a line that is not blank lacks the margin.
func WithoutMargin(text, margin string) (string, bool) {
	if margin == "" {
		return text, true
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest, found := strings.CutPrefix(line, margin)
		if !found {
			if bare := strings.TrimSpace(line); bare != "" && bare != strings.TrimSpace(margin) {
				return text, false
			}
			rest = strings.TrimLeft(line, "> \t")
		}
		out.WriteString(rest)
	}
	return out.String(), true
}

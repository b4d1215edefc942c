package recovery

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/anypath"
)

// fixedFolder returns the start of a shell's pattern that has no wildcard.
func fixedFolder(pattern string) string {
	if wildcard := strings.IndexAny(pattern, "*?"); wildcard >= 0 {
		return path.Dir(pattern[:wildcard] + "x")
	}
	return pattern
}

// reaches reports whether a shell's pattern names a file, or a folder above it. Brackets are
// taken as they are, since they are more often part of a name, as in app/[id]/page.tsx.
func reaches(pattern, name string) bool {
	if pattern == "." {
		return !anypath.IsAbs(name)
	}
	pattern = strings.ReplaceAll(strings.TrimSuffix(pattern, "/"), "[", `\[`)
	return matchNames(strings.Split(pattern, "/"), strings.Split(name, "/"))
}

// patterns are those of [Options.Paths], each split into names. None match everything.
type patterns [][]string

func parsePatterns(texts []string) (patterns, error) {
	var all patterns
	for _, text := range texts {
		if _, err := path.Match(text, ""); err != nil && !anypath.HasDrive(text) {
			return nil, fmt.Errorf("%q is not a valid pattern; close each [, or write it as \\[", text)
		}
		if anypath.HasDrive(text) {
			text = pathKey(anypath.Clean(text))
		}
		text = strings.TrimSuffix(path.Clean(text), "/")
		if text != "" && !anypath.IsAbs(text) {
			text = "**/" + text
		}
		all = append(all, strings.Split(text, "/"))
	}
	return all, nil
}

func (all patterns) match(name string) bool {
	matches := func(pattern []string) bool {
		return matchNames(pattern, strings.Split(name, "/")) || matchNames(pattern, strings.Split(pathKey(name), "/"))
	}
	return len(all) == 0 || slices.ContainsFunc(all, matches)
}

// matchNames reports whether a pattern matches the first of a path's names.
func matchNames(pattern, names []string) bool {
	// reached[i] says that the pattern so far matches names[:i].
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for _, part := range pattern {
		next := make([]bool, len(reached))
		for i := range next {
			if part == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				isMatch, _ := path.Match(part, names[i-1]) // a bad pattern matches only itself
				next[i] = isMatch || part == names[i-1]
			}
		}
		reached = next
	}
	return slices.Contains(reached, true)
}

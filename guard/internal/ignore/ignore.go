// Package ignore matches paths against gitignore patterns as git does. go-git's
// matcher lets a negated folder re-include files that another rule names.
package ignore

import "strings"

// Rules are patterns in order. The last that matches decides.
type Rules []rule

// A rule is one line of a gitignore file.
type rule struct {
	segments []segment
	negated  bool // it starts with "!"
	dirOnly  bool // it ends with "/"
	anchored bool // it has another "/", so it matches whole paths and not just names
	anyCase  bool
}

// Parse reads the lines of a gitignore file. With anyCase the patterns, which
// must then be in lower case, match names in either case.
func Parse(text string, anyCase bool) (rules Rules) {
	for line := range strings.SplitSeq(text, "\n") {
		line = trimSpaces(strings.TrimSuffix(line, "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		r := rule{anyCase: anyCase}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.dirOnly = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		if segments, ok := compile(strings.TrimPrefix(line, "/")); ok {
			r.segments = segments
			rules = append(rules, r)
		}
	}
	return rules
}

// trimSpaces drops the spaces at the end of a line that no backslash keeps.
func trimSpaces(line string) string {
	end := 0
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if line[i] == ' ' {
			continue
		}
		end = min(i+1, len(line))
	}
	return line[:end]
}

// Match reports whether a slash-separated path is ignored, itself or through a
// folder above it.
func (rules Rules) Match(path string, isDir bool) bool {
	names := strings.Split(path, "/")
	lower := strings.Split(strings.ToLower(path), "/")
	for n := 1; n <= len(names); n++ {
		isFolderAbove := n < len(names)
		if rules.ignores(names[:n], lower[:n], isDir || isFolderAbove) {
			return true
		}
	}
	return false
}

// ignores returns the verdict of the last rule that matches a path itself.
// The path is given by its names, as they are and in lower case.
func (rules Rules) ignores(names, lower []string, isDir bool) bool {
	for i := len(rules) - 1; i >= 0; i-- {
		r := &rules[i]
		if r.dirOnly && !isDir {
			continue
		}
		subject := names
		if r.anyCase {
			subject = lower
		}
		if r.matches(subject) {
			return !r.negated
		}
	}
	return false
}

func (r *rule) matches(names []string) bool {
	if !r.anchored {
		return r.segments[0].matches(names[len(names)-1])
	}
	return glob(len(r.segments), len(names),
		func(p int) bool { return r.segments[p].anyDepth },
		func(p, n int) bool { return r.segments[p].matches(names[n]) })
}

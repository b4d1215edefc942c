// Package ignore matches paths against gitignore patterns as git does. go-git's
// matcher lets a negated folder re-include files that another rule names.
package ignore

import "strings"

// Rules are patterns in order. The last that matches decides.
type Rules []rule

type rule struct {
	segments          []segment
	negated, dirOnly  bool
	anchored, anyCase bool
}

// Parse reads the lines of a gitignore file. With anyCase the patterns, which
// must then be in lower case, match names in either case.
func Parse(text string, anyCase bool) (rules Rules) {
	for line := range strings.SplitSeq(text, "\n") {
		if line = trimSpaces(strings.TrimSuffix(line, "\r")); line == "" || line[0] == '#' {
			continue
		}
		r := rule{anyCase: anyCase}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.dirOnly = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		var ok bool
		if r.segments, ok = compile(strings.TrimPrefix(line, "/")); ok {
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
	names, lower := strings.Split(path, "/"), strings.Split(strings.ToLower(path), "/")
	for n := 1; n <= len(names); n++ {
		for i := len(rules) - 1; i >= 0; i-- {
			r, subject := &rules[i], names[:n]
			if r.anyCase {
				subject = lower[:n]
			}
			if r.dirOnly && n == len(names) && !isDir || !r.matches(subject) {
				continue
			}
			if !r.negated {
				return true
			}
			break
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

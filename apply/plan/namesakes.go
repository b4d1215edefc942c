package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/parse/change"
)

const (
	surveyLimit    = 50_000 // entries of a tree that are looked at, to find a file by its name
	maxNamesakes   = 1000   // files of one name that are considered
	shownNamesakes = 3
)

// namesakes returns the other files that have the base name of a resolved path, in either
// case. It knows those that the tree's [Surveyor] lists and that the plan has not removed,
// so none is secret, excluded or ignored. The tree is surveyed once, when first needed.
func (p *Planner) namesakes(name string) []string {
	surveyor, ok := p.tree.(Surveyor)
	if !ok {
		return nil
	}
	if p.byBaseName == nil {
		p.byBaseName = map[string][]string{}
		for _, listed := range surveyor.Survey(surveyLimit) {
			if key := baseNameKey(listed); len(p.byBaseName[key]) < maxNamesakes {
				p.byBaseName[key] = append(p.byBaseName[key], listed)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.byBaseName[baseNameKey(name)]), func(other string) bool {
		f := p.files[other]
		return other == name || f != nil && !f.Exists
	})
}

func baseNameKey(name string) string { return strings.ToLower(path.Base(name)) }

// longerPaths returns the existing files that a resolved path may be short for, as
// "api/user.go" is for "src/api/user.go".
func (p *Planner) longerPaths(name string) []string {
	return slices.DeleteFunc(p.namesakes(name), func(other string) bool { return !strings.HasSuffix(other, "/"+name) })
}

// likelyPaths returns the namesakes whose paths end most like name.
func (p *Planner) likelyPaths(name string) []string {
	if longer := p.longerPaths(name); len(longer) > 0 {
		return longer
	}
	var likely []string
	most := 0
	for _, other := range p.namesakes(name) {
		mine, theirs := strings.ToLower("/"+name), strings.ToLower("/"+other)
		sharedParts := strings.Count(mine[len(mine)-diff.SharedEnd(mine, theirs):], "/")
		if sharedParts > most {
			most = sharedParts
			likely = nil
		}
		if sharedParts == most {
			likely = append(likely, other)
		}
	}
	return likely
}

// explainMissing returns the problem that there is no file at a resolved path.
func (p *Planner) explainMissing(name string) *change.Problem {
	likely := p.likelyPaths(name)
	if len(likely) == 0 {
		return change.Problemf(change.Missing, "there is no such file; check the path, or write the file whole").
			With(change.NameRoot)
	}
	return change.Problemf(change.Missing,
		"there is no such file, but there is %s; give the path from the root, or write the file whole",
		pathsPhrase(likely))
}

// pathsPhrase names the first few of some paths, as in `"a/x", "b/x", "c/x" and 2 more`.
func pathsPhrase(paths []string) string {
	var words []string
	for _, name := range paths[:min(len(paths), shownNamesakes)] {
		words = append(words, fmt.Sprintf("%q", name))
	}
	if more := len(paths) - len(words); more > 0 {
		words = append(words, fmt.Sprintf("%d more", more))
	}
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

package guard

import (
	"path"
	"slices"
)

// Survey lists the regular files below the root that are not secret, excluded or
// ignored, as paths from the root, the shallowest first. It serves for hints, so the
// list may be incomplete: it ends after about limit entries, and leaves out what cannot be read.
func (g *Guard) Survey(limit int) []string {
	var files []string
	level := []string{path.Clean(g.tree.Prefix)}
	for len(level) > 0 && limit > 0 {
		var names []string
		isDir := map[string]bool{}
		for _, folder := range level {
			if len(names) < limit {
				names = append(names, g.surveyFolder(folder, isDir)...)
			}
		}
		names = names[:min(len(names), limit)]
		limit -= len(names)
		ignored, err := g.ignoredAmong(names, isDir)
		if err != nil {
			break // any of these may be ignored
		}
		level = nil
		for _, name := range names {
			_, isIgnored := slices.BinarySearch(ignored, name)
			switch {
			case isIgnored:
			case isDir[name]:
				level = append(level, name)
			case !g.rules.HoldsSecret(name):
				files = append(files, g.tree.FromRoot(name))
			}
		}
	}
	return files
}

// surveyFolder returns, in order, the plain files and folders in a folder that are
// not excluded, as paths from the top. It notes in isDir which are folders.
func (g *Guard) surveyFolder(folder string, isDir map[string]bool) []string {
	entries, err := g.tree.Dir.List(folder)
	if err != nil {
		return nil
	}
	var names []string
	for _, e := range entries {
		name := path.Join(folder, e.Name())
		isPlain := e.IsDir() || e.Type().IsRegular()
		if isPlain && !g.isGitFolder(name) && !g.rules.Excludes(name, e.IsDir()) {
			names = append(names, name)
			isDir[name] = e.IsDir()
		}
	}
	slices.Sort(names)
	return names
}

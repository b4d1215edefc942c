package guard

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/ignore"
	"github.com/inlay/inlay/guard/internal/pathrules"
)

// Survey lists the regular files below the root that are not secret, excluded or
// ignored, as paths from the root, the shallowest first. It serves for hints, so the
// list may be incomplete: it ends after about limit entries, and leaves out what cannot be read.
func (g *Guard) Survey(limit int) []string {
	var files []string
	level := []surveyEntry{{path: path.Clean(g.tree.Prefix), isDir: true}}
	for len(level) > 0 && limit > 0 {
		var entries []surveyEntry
		for _, folder := range level {
			if len(entries) < limit {
				entries = append(entries, g.surveyFolder(folder)...)
			}
		}
		entries = entries[:min(len(entries), limit)]
		limit -= len(entries)
		level = nil
		for _, e := range g.withoutIgnored(entries) {
			switch {
			case e.isDir:
				level = append(level, e)
			case !g.rules.HoldsSecret(e.path):
				files = append(files, g.tree.FromRoot(e.path))
			}
		}
	}
	return files
}

// A surveyEntry is a file or a folder, by its path from the top.
type surveyEntry struct {
	path  string
	isDir bool
	// ignoreFiles are the .gitignore files above it. They are only read where there
	// is no repository yet, so that git cannot be asked.
	ignoreFiles []ignoreFile
}

// An ignoreFile is the patterns of a folder's .gitignore.
type ignoreFile struct {
	folder string
	rules  ignore.Rules
}

// surveyFolder returns the files and folders in a folder that are not excluded, sorted by name.
func (g *Guard) surveyFolder(folder surveyEntry) []surveyEntry {
	listed, err := g.tree.Dir.List(folder.path)
	if err != nil {
		return nil
	}
	slices.SortFunc(listed, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	ignoreFiles := folder.ignoreFiles
	if !g.hasRepo {
		found, err := g.tree.Read(path.Join(folder.path, ".gitignore"), int64(g.MaxFile), "")
		if err == nil && found.Text != "" {
			own := ignoreFile{folder: folder.path, rules: ignore.Parse(found.Text, false)}
			ignoreFiles = append(slices.Clip(ignoreFiles), own)
		}
	}
	var entries []surveyEntry
	for _, e := range listed {
		name := path.Join(folder.path, e.Name())
		isGit := pathrules.IsGitFolder(e.Name()) || g.tree.Abs(name) == g.tree.Repo.Dir
		isPlain := e.IsDir() || e.Type().IsRegular()
		if isPlain && !isGit && !g.rules.Excludes(name, e.IsDir()) {
			entries = append(entries, surveyEntry{path: name, isDir: e.IsDir(), ignoreFiles: ignoreFiles})
		}
	}
	return entries
}

// withoutIgnored drops the entries that git ignores, and all of them if git cannot say.
func (g *Guard) withoutIgnored(entries []surveyEntry) []surveyEntry {
	if !g.hasRepo {
		return slices.DeleteFunc(entries, surveyEntry.matchesIgnoreFile)
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.path)
	}
	ignored, err := g.tree.Repo.Ignored(names)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(entries, func(e surveyEntry) bool {
		_, isIgnored := slices.BinarySearch(ignored, e.path)
		return isIgnored
	})
}

func (e surveyEntry) matchesIgnoreFile() bool {
	return slices.ContainsFunc(e.ignoreFiles, func(f ignoreFile) bool {
		return f.rules.Match(strings.TrimPrefix(e.path, f.folder+"/"), e.isDir)
	})
}

package guard

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/ignore"
	"github.com/inlay/inlay/guard/internal/pathrules"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// An expansion is what the targets of a session hold. Its paths are from the top.
type expansion struct {
	files []string
	// leftOut has the files and folders that are excluded, or that git ignores.
	leftOut []string
	folders *worktree.Scan
}

// expand lists what targets hold, without the paths in skip. It walks a level at a
// time, so that one call of git tells which folders not to enter. A file that is a
// target itself counts even if it is ignored.
func (g *Guard) expand(targets []string, skip git.Scope) (*expansion, error) {
	x := &expansion{folders: worktree.NewScan()}
	var level []string
	for _, target := range targets {
		if err := g.tree.StatFolder(x.folders, target); err != nil {
			return nil, err
		}
		if x.folders.IsFolder(target) {
			level = append(level, target)
		} else {
			x.files = append(x.files, target, g.tree.ListedAs(target)) // the two differ after a case-only rename
		}
	}
	for len(level) > 0 {
		next, err := g.expandLevel(x, level, skip)
		if err != nil {
			return nil, err
		}
		level = next
	}
	return x, nil
}

// expandLevel adds to x what is directly in some folders, and returns the subfolders to enter.
func (g *Guard) expandLevel(x *expansion, folders []string, skip git.Scope) (subfolders []string, err error) {
	var names []string
	isDir := map[string]bool{}
	for _, folder := range folders {
		entries, err := g.tree.Dir.List(folder)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			name := path.Join(folder, e.Name())
			if g.isGitFolder(name) || skip[name] {
				continue
			}
			if g.rules.Excludes(name, e.IsDir()) {
				x.leftOut = append(x.leftOut, name)
				continue
			}
			names = append(names, name)
			isDir[name] = e.IsDir()
		}
	}
	ignored, err := g.ignoredAmong(names, isDir)
	if err != nil {
		return nil, err
	}
	x.leftOut = append(x.leftOut, ignored...)
	for _, name := range names {
		if _, isIgnored := slices.BinarySearch(ignored, name); isIgnored {
			continue
		}
		if !isDir[name] {
			x.files = append(x.files, name)
			continue
		}
		subfolders = append(subfolders, name)
		if err := g.tree.StatFolder(x.folders, name); err != nil {
			return nil, err
		}
	}
	return subfolders, nil
}

// isGitFolder reports whether a path from the top is git's own, which no walk enters.
func (g *Guard) isGitFolder(name string) bool {
	return pathrules.IsGitFolder(path.Base(name)) || g.tree.Abs(name) == g.tree.Repo.Dir
}

// ignoredAmong returns, in order, those of some paths from the top that git ignores.
// Where there is no repository yet, it goes by the .gitignore files, any of which can
// leave a path out.
func (g *Guard) ignoredAmong(names []string, isDir map[string]bool) ([]string, error) {
	if g.hasRepo {
		return g.tree.Repo.Ignored(names)
	}
	rulesIn := map[string]ignore.Rules{}
	var ignored []string
	for _, name := range names {
		for folder := name; folder != "."; {
			folder = path.Dir(folder)
			rules, known := rulesIn[folder]
			if !known {
				text, _ := g.tree.Dir.Root.ReadFile(path.Join(folder, ".gitignore")) // most folders have none
				rules = ignore.Parse(string(text), false)
				rulesIn[folder] = rules
			}
			if rules.Match(strings.TrimPrefix(name, folder+"/"), isDir[name]) {
				ignored = append(ignored, name)
				break
			}
		}
	}
	slices.Sort(ignored)
	return ignored, nil
}

// allFolders returns the folders that were walked, and those that a scan of the files found above them.
func (x *expansion) allFolders(files *worktree.Scan) []worktree.Folder {
	all := maps.Clone(x.folders.Folders)
	maps.Copy(all, files.Folders)
	var folders []worktree.Folder
	for name, info := range all {
		if info != nil {
			folders = append(folders, worktree.Folder{Path: git.Path(name), Mode: worktree.Mode(info.Mode())})
		}
	}
	worktree.SortFolders(folders)
	return folders
}

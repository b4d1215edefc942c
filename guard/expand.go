package guard

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/git"
)

// An expansion is what some targets hold.
type expansion struct {
	files, leftOut []string
	folders        survey
	notices        []Notice
}

// expand walks targets a level at a time, so that git is asked about a folder
// before it is entered. A file that is a target itself counts even if it is ignored.
func (g *Guard) expand(targets []string, skip git.Scope) (*expansion, error) {
	x := &expansion{folders: survey{folders: map[string]fs.FileInfo{}}}
	var level []string
	for _, target := range targets {
		if err := x.folders.addFolder(g.tree, target); err != nil {
			return nil, err
		}
		if x.folders.isFolder(target) {
			level = append(level, target)
		} else {
			x.files = append(x.files, target, g.listedAs(target)) // the two differ after a case-only rename
		}
	}
	for len(level) > 0 {
		var names []string
		isDir := map[string]bool{}
		for _, folder := range level {
			entries, err := g.tree.List(folder)
			if err != nil {
				return nil, err
			}
			for _, e := range entries {
				switch name := path.Join(folder, e.Name()); {
				case isGitFolder(e.Name()) || skip[name] || filepath.Join(g.repo.Top, name) == g.repo.Dir:
				case g.offLimits(name, e.IsDir()):
					x.leftOut = append(x.leftOut, name)
				default:
					names, isDir[name] = append(names, name), e.IsDir()
				}
			}
		}
		ignored, err := g.repo.Ignored(names)
		if err != nil {
			return nil, err
		}
		level, x.leftOut = nil, append(x.leftOut, ignored...)
		for _, name := range names {
			if _, isIgnored := slices.BinarySearch(ignored, name); isIgnored {
				continue
			} else if !isDir[name] {
				x.files = append(x.files, name)
			} else if level = append(level, name); err == nil {
				err = x.folders.addFolder(g.tree, name)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(x.leftOut) > 0 {
		x.notices = []Notice{{Message: "not protected, since ignored or excluded: " + g.someOf(x.leftOut)}}
	}
	return x, nil
}

func (g *Guard) offLimits(name string, isDir bool) bool {
	return g.rules.excludes(name, isDir) || slices.Contains(g.rules.reserved, filepath.Join(g.repo.Top, name))
}

func (g *Guard) someOf(paths []string) string {
	var names []string
	for _, p := range paths[:min(len(paths), 5)] {
		names = append(names, g.shown(p))
	}
	if len(paths) > len(names) {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// allFolders returns the folders that were walked, and those above the surveyed files.
func (x *expansion) allFolders(files *survey) (folders []folder) {
	maps.Copy(x.folders.folders, files.folders)
	for name, info := range x.folders.folders {
		if info != nil {
			folders = append(folders, folder{Path: git.Path(name), Mode: mode(info.Mode())})
		}
	}
	sortFolders(folders)
	return folders
}

package guard

import (
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"

	"github.com/inlay/inlay/guard/internal/git"
)

// The quick search for links stops at either of these, so that its cost does not follow the repository's size.
const (
	quickFolders = 100
	quickEntries = 2000
)

// secretLinks is what is known of the links that have a secret's name, such as
// .env -> config/values. Its paths are from the top.
type secretLinks struct {
	targets  git.Scope           // what they lead to
	children map[string][]string // the subfolders of each folder that was searched
	entries  int                 // how many names were seen
	quick    bool                // the quick search is done
	thorough bool                // the whole work tree was searched
}

// holdsSecret reports whether a path from the top is secret by its name, or by
// that of a link to it. Unless the whole tree was searched, it finds the links
// that are near the top, or in a folder above the path.
func (g *Guard) holdsSecret(name string) bool {
	links := &g.paths.links
	if !links.quick {
		links.quick = true
		g.searchLinks(quickFolders, quickEntries)
	}
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		g.searchFolder(folder)
	}
	return isSecret(name) || links.targets.Covers(name)
}

// searchAllLinks searches the whole work tree, as a commit must: it cannot be taken back.
func (g *Guard) searchAllLinks() {
	if links := &g.paths.links; !links.thorough {
		links.quick, links.thorough = true, true
		g.searchLinks(math.MaxInt, math.MaxInt)
	}
}

// searchLinks searches from the top, a level at a time. It leaves out installed packages.
func (g *Guard) searchLinks(maxFolders, maxEntries int) {
	queue := []string{"."}
	for i := 0; i < min(len(queue), maxFolders) && g.paths.links.entries < maxEntries; i++ {
		if !installed().Match(path.Base(queue[i]), true) {
			queue = append(queue, g.searchFolder(queue[i])...)
		}
	}
}

// searchFolder notes the secret links in one folder, and returns its subfolders.
func (g *Guard) searchFolder(folder string) []string {
	links := &g.paths.links
	children, searched := links.children[folder]
	if searched {
		return children
	}
	entries, _ := os.ReadDir(g.fromTop(folder)) // what cannot be listed shows no links
	for _, e := range entries {
		switch {
		case e.IsDir() && !isGitFolder(e.Name()):
			children = append(children, path.Join(folder, e.Name()))
		case e.Type()&fs.ModeSymlink != 0:
			name := path.Join(folder, e.Name())
			g.noteLink(name, g.fromTop(name))
		}
	}
	if links.children == nil {
		links.children = map[string][]string{}
	}
	links.children[folder] = children
	links.entries += len(entries)
	return children
}

// noteLink makes what an absolute path leads to secret, if the name of the link to it says so.
func (g *Guard) noteLink(link, leadsTo string) {
	// A folder is secret behind a link named .aws, but not behind one named .env, which is a Python environment.
	asFile, asFolder := isSecret(link), isSecret(link+"/file")
	if !asFile && !asFolder {
		return
	}
	real, err := g.walk(leadsTo, true)
	target, inside := within(g.repo.Top, real)
	if err != nil || !inside || g.paths.folders[real] && !asFolder {
		return
	}
	if g.paths.links.targets == nil {
		g.paths.links.targets = git.Scope{}
	}
	g.paths.links.targets[g.spelledOnDisk(target)] = true
}

// noteNewLinks notes the links that edits are about to make.
func (g *Guard) noteNewLinks(edits []Edit) {
	for _, e := range edits {
		if e.After.Mode&fs.ModeSymlink == 0 {
			continue
		}
		link, leadsTo := g.prefix+e.Path, e.After.Text
		if !filepath.IsAbs(leadsTo) {
			leadsTo = g.fromTop(path.Dir(link)) + "/" + leadsTo
		}
		g.noteLink(link, leadsTo)
	}
}

package pathrules

import (
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/worktree"
	"github.com/inlay/inlay/guard/secret"
)

// The quick search for links stops at either of these, so that its cost does not follow the repository's size.
const (
	quickFolders = 100
	quickEntries = 2000
)

// secretLinks is what is known of the symlinks that have a secret's name. With
// .env -> config/values, config/values is as secret as .env.
type secretLinks struct {
	targets    git.Scope           // what they lead to
	subfolders map[string][]string // of each folder that was searched
	entries    int                 // how many names were seen
	quickDone  bool
	fullDone   bool
}

// HoldsSecret reports whether a path is secret by its name, or by that of a link
// to it. Before [Rules.SearchAllLinks], it finds only the links that are near the
// top, or in a folder above the path.
func (r *Rules) HoldsSecret(name string) bool {
	if !r.links.quickDone {
		r.links.quickDone = true
		r.searchLinks(quickFolders, quickEntries)
	}
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		r.searchFolder(folder)
	}
	return r.KnownSecret(name)
}

// KnownSecret is [Rules.HoldsSecret] by the links found so far, without any search.
func (r *Rules) KnownSecret(name string) bool {
	return secret.Path(name) || r.links.targets.Covers(name)
}

// SearchAllLinks searches the whole work tree for links with a secret's name. It is
// worth its cost before a commit, from which a secret cannot be taken back.
func (r *Rules) SearchAllLinks() {
	if r.links.fullDone {
		return
	}
	r.links.quickDone = true
	r.links.fullDone = true
	r.searchLinks(math.MaxInt, math.MaxInt)
}

// AddPlannedLink takes into account a symlink that is about to be made.
func (r *Rules) AddPlannedLink(link, target string) {
	if !filepath.IsAbs(target) {
		target = r.tree.Abs(path.Dir(link)) + "/" + target
	}
	r.addLink(link, target)
}

// searchLinks searches breadth first from the top. It leaves out installed packages.
func (r *Rules) searchLinks(maxFolders, maxEntries int) {
	queue := []string{"."}
	for i := 0; i < len(queue); i++ {
		if i >= maxFolders || r.links.entries >= maxEntries {
			return
		}
		if !toolPatterns().Match(path.Base(queue[i]), true) {
			queue = append(queue, r.searchFolder(queue[i])...)
		}
	}
}

// searchFolder adds the secret links in one folder, and returns its subfolders.
func (r *Rules) searchFolder(folder string) []string {
	subfolders, searched := r.links.subfolders[folder]
	if searched {
		return subfolders
	}
	entries, _ := os.ReadDir(r.tree.Abs(folder)) // what cannot be listed shows no links
	for _, e := range entries {
		switch {
		case e.IsDir() && !IsGitFolder(e.Name()):
			subfolders = append(subfolders, path.Join(folder, e.Name()))
		case e.Type()&fs.ModeSymlink != 0:
			link := path.Join(folder, e.Name())
			r.addLink(link, r.tree.Abs(link))
		}
	}
	r.links.subfolders[folder] = subfolders
	r.links.entries += len(entries)
	return subfolders
}

// addLink marks what the absolute path leadsTo resolves to as secret, if link has a secret's name.
func (r *Rules) addLink(link, leadsTo string) {
	secretAsFile := secret.Path(link)
	secretAsFolder := secret.Path(link + "/file")
	if !secretAsFile && !secretAsFolder {
		return
	}
	abs, err := r.evalSymlinks(leadsTo, true)
	if err != nil {
		return
	}
	// A folder is secret behind a link named .aws, but not behind one named .env, which is a Python environment.
	if r.folders[abs] && !secretAsFolder {
		return
	}
	if target, inside := worktree.Within(r.tree.Repo.Top, abs); inside {
		r.links.targets[r.tree.SpelledOnDisk(target)] = true
	}
}

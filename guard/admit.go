package guard

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// checkResolved refuses a path that cannot have come from [Guard.Resolve], whatever the disk holds.
func checkResolved(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	switch {
	case !filepath.IsLocal(name):
		return refuse(UnsafePath, name, "the path leads outside the root; give a path inside it")
	case path.Clean(filepath.ToSlash(name)) != name:
		return refuse(UnsafePath, name, "the path is not resolved; give it as Guard.Resolve returns it")
	case inGitFolder(name):
		return refuse(UnsafePath, name, insideGit)
	}
	return nil
}

// admit holds a path that is said to be resolved against the rules of [Guard.Resolve].
func (g *Guard) admit(name string) error {
	if g.paths.admitted[name] {
		return nil
	}
	if err := checkResolved(name); err != nil {
		return err
	}
	g.paths.prepare()
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if g.isLink(g.prefix + folder) {
			return refuse(UnsafePath, name, "%s is a symlink; give the path that it leads to", folder)
		}
	}
	full := g.prefix + name
	if err := g.checkRules(name, false, full, g.spelledOnDisk(full)); err != nil {
		return err
	}
	g.paths.admitted[name] = true
	return nil
}

// isLink reports whether a path from the top is a symlink, or a junction on Windows.
func (g *Guard) isLink(name string) bool {
	real := g.fromTop(name)
	if g.paths.folders[real] {
		return false
	}
	if info, err := os.Lstat(real); err == nil && info.Mode().Type() == fs.ModeDir {
		g.paths.folders[real] = true
		return false
	}
	_, err := os.Readlink(real)
	return err == nil
}

// checkWritable refuses a file that its owner has marked as not to be changed.
func checkWritable(name string, f File) error {
	if f.Exists && f.Mode.IsRegular() && f.Mode&0o200 == 0 {
		return refuse(Excluded, name, "the file is read-only; make it writable (chmod u+w) if it may be changed")
	}
	return nil
}

// refuseEach returns all that check refuses of items, or its first other error.
func refuseEach[T any](items []T, check func(T) error) error {
	var refusals Refusals
	for _, item := range items {
		if err := refusals.gather(check(item)); err != nil {
			return err
		}
	}
	return refusals.orNil()
}

// admitEdits holds a batch's edits against the path rules.
func (g *Guard) admitEdits(edits []Edit) error {
	if err := refuseEach(edits, g.admitEdit); err != nil {
		return err
	}
	return g.checkDistinct(edits)
}

func (g *Guard) admitEdit(e Edit) error {
	if err := g.admit(e.Path); err != nil {
		return err
	}
	if e.From != "" {
		if err := g.admit(e.From); err != nil {
			return err
		}
		if g.holdsSecret(g.prefix+e.From) && !g.holdsSecret(g.prefix+e.Path) {
			return refuse(Excluded, e.Path,
				"%s is secret and this name is not, so git could take the file; rename it by hand", e.From)
		}
	}
	if e.Before == e.After {
		return nil
	}
	return checkWritable(e.Path, e.Before)
}

// checkDistinct refuses two edits of one file. Two spellings of it may only be a rename.
func (g *Guard) checkDistinct(edits []Edit) error {
	seen, remaining := map[string]bool{}, map[string]string{}
	return refuseEach(edits, func(e Edit) error {
		if seen[e.Path] {
			return refuse(Conflict, e.Path, "the batch has two edits of this file; join them into one")
		}
		seen[e.Path] = true
		if !e.After.Exists {
			return nil
		}
		other, twice := remaining[fold(e.Path)]
		remaining[fold(e.Path)] = e.Path
		if twice && g.ignoresCase(g.prefix+sharedFolder(e.Path, other)) {
			return refuse(Conflict, e.Path, "this file system ignores case, so this is also %s; spell it one way", other)
		}
		return nil
	})
}

// sharedFolder returns the deepest folder that holds both paths.
func sharedFolder(one, other string) string {
	folder := path.Dir(one)
	for folder != "." && !strings.HasPrefix(other, folder+"/") {
		folder = path.Dir(folder)
	}
	return folder
}

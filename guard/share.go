package guard

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/refusal"
)

// A SharedFile is a file that may be shown to a model.
type SharedFile struct {
	Path string // relative to the root
	Text string // its bytes
}

// Share returns the files at and below some paths, in order, without those that
// are secret, excluded, ignored by git, too large, or outside the root. A notice
// tells of each file or folder that is left out. It writes nothing.
func (g *Guard) Share(paths []string) ([]SharedFile, []Notice, error) {
	var targets []string
	var leftOut []Notice
	for _, name := range paths {
		resolved, err := g.rules.ResolveProtected(name)
		if errors.Is(err, Excluded) {
			leftOut = append(leftOut, Notice{name, "left out, since it is excluded"})
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		if _, err := g.tree.Dir.Root.Lstat(resolved[0]); errors.Is(err, fs.ErrNotExist) {
			return nil, nil, refusal.New(Missing, name, "there is no such file or folder in the root")
		}
		targets = append(targets, resolved...)
	}
	found, err := g.expand(targets, nil)
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(found.files)
	names := slices.Compact(found.files)
	// The walk passes over what is ignored, but not over a file that was named itself.
	ignored, err := g.ignoredAmong(names, nil)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Concat(found.leftOut, ignored) {
		leftOut = append(leftOut, Notice{g.tree.FromRoot(name), "left out, since it is excluded or git ignores it"})
	}
	g.rules.SearchAllLinks()
	isIgnored := git.ScopeOf(ignored)
	var files []SharedFile
	for _, name := range names {
		if isIgnored[name] {
			continue
		}
		file := SharedFile{Path: g.tree.FromRoot(name)}
		file.Text, err = g.readShared(name)
		if refusals, ok := errors.AsType[Refusals](err); ok {
			leftOut = append(leftOut, Notice{file.Path, "left out, since " + refusals[0].Message})
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		files = append(files, file)
	}
	return files, leftOut, nil
}

// readShared returns the bytes of a file, by its path from the top, or refuses to share it.
func (g *Guard) readShared(name string) (string, error) {
	if g.rules.HoldsSecret(name) {
		return "", refusal.New(Excluded, name, "it is secret")
	}
	found, err := g.tree.Read(name, int64(g.MaxFile), "")
	if err != nil {
		return "", err
	}
	if found.Info == nil || !found.Info.Mode().IsRegular() {
		return "", refusal.New(NotText, name, "it is a link, or no plain file")
	}
	return found.Text, nil
}

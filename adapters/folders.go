package adapters

import (
	"path"

	"github.com/inlay/inlay/parse/anypath"
)

// folders make the paths of one run relative. An agent may move into a subfolder as it works,
// so paths are resolved in the current folder, and given from the first.
type folders struct {
	stripPrefix string // see Options.StripPrefix
	root        string // the first working folder that the transcript records, or ""
	current     string // the latest
}

func (f *folders) enter(folder string) {
	f.current = anypath.Clean(folder)
	if f.root == "" {
		f.root = f.current
	}
}

// followMove takes the current folder for the project's new place, unless one of the two holds the other.
func (f *folders) followMove() {
	_, isBelow := anypath.CutFolder(f.current, f.root)
	_, isAbove := anypath.CutFolder(f.root, f.current)
	if !isBelow && !isAbove {
		f.root = f.current
	}
}

// makeRelative rewrites *name. If that lies outside the recorded folder, it leaves it and reports false.
func (f *folders) makeRelative(name *string) bool {
	if *name == "" {
		return true
	}
	if f.stripPrefix != "" {
		if rest, ok := anypath.CutFolder(anypath.Clean(*name), anypath.Clean(f.stripPrefix)); ok {
			*name = rest
			return true
		}
	}
	if f.root == "" {
		return true
	}
	rest, ok := anypath.CutFolder(f.absolute(*name), f.root)
	if ok {
		*name = rest
	}
	return ok
}

// makeAllRelative rewrites the path of an edit, and the target of a rename. If either lies outside
// the recorded folder, it makes both absolute and reports false.
func (f *folders) makeAllRelative(name, target *string) bool {
	givenName, givenTarget := *name, *target
	if f.makeRelative(name) && f.makeRelative(target) {
		return true
	}
	*name = f.absolute(givenName)
	*target = f.absolute(givenTarget)
	return false
}

// absolute resolves a name in the current folder, if one is recorded.
func (f *folders) absolute(name string) string {
	if name == "" {
		return ""
	}
	name = anypath.Clean(name)
	if anypath.IsAbs(name) {
		return name
	}
	return path.Join(f.current, name)
}

package adapters

import (
	"path"
	"strings"
)

// folders make the paths of one run relative. An agent may move into a subfolder as it works,
// so paths are resolved in the current folder, and given from the first.
type folders struct {
	stripPrefix string // see Options.StripPrefix
	root        string // the first working folder that the transcript records, or ""
	current     string // the latest
}

func (f *folders) enter(folder string) {
	f.current = slashed(folder)
	if f.root == "" {
		f.root = f.current
	}
}

// followMove takes the current folder for the project's new place, unless one of the two holds the other.
func (f *folders) followMove() {
	_, isBelow := cutFolder(f.current, f.root)
	_, isAbove := cutFolder(f.root, f.current)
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
		if rest, ok := cutFolder(slashed(*name), slashed(f.stripPrefix)); ok {
			*name = rest
			return true
		}
	}
	if f.root == "" {
		return true
	}
	rest, ok := cutFolder(f.absolute(*name), f.root)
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
	name = slashed(name)
	if isAbsolute(name) {
		return name
	}
	return path.Join(f.current, name)
}

// slashed cleans a path, which may have been recorded on Windows.
func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func hasDrive(name string) bool { return len(name) > 1 && name[1] == ':' }

func isAbsolute(name string) bool {
	return path.IsAbs(name) || hasDrive(name) || strings.HasPrefix(name, "~")
}

// cutFolder returns name relative to folder, and whether it lies below it. Windows paths ignore case.
func cutFolder(name, folder string) (rest string, ok bool) {
	folder = strings.TrimSuffix(folder, "/") + "/"
	if len(name) <= len(folder) {
		return "", false
	}
	start, rest := name[:len(folder)], name[len(folder):]
	if hasDrive(folder) {
		return rest, strings.EqualFold(start, folder)
	}
	return rest, start == folder
}

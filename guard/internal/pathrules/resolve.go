package pathrules

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// maxLinks is how many symlinks a path may pass before it counts as a loop, as on Linux.
const maxLinks = 40

// Resolve takes a path as a model wrote it, and returns the one spelling of that
// file's path from the root, and whether the file is secret. With follow, a
// symlink at the end of the path is resolved too.
func (r *Rules) Resolve(name string, follow bool) (resolved string, isSecret bool, err error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	if startsInHome(slashed) {
		return "", false, outsideRoot(name, "the path starts in a home folder")
	}
	if startsWithDrive(slashed) && !filepath.IsAbs(name) {
		return "", false, outsideRoot(name, "the path starts with a drive letter")
	}
	written, target, err := r.locate(slashed, follow, false)
	if err != nil {
		return "", false, err
	}
	if strings.HasSuffix(slashed, "/") {
		return "", false, refusal.New(refusal.NotText, name, "the path ends in a slash, so it names a folder; name a file")
	}
	spelled, err := r.spell(target, follow)
	if err != nil {
		return "", false, err
	}
	resolved = r.tree.FromRoot(spelled)
	isSecret = r.HoldsSecret(spelled)
	if !isSecret && written != spelled {
		isSecret = r.HoldsSecret(written)
	}
	if spelled == target && CheckResolved(resolved) == nil {
		r.admitted[resolved] = true
	}
	return resolved, isSecret, nil
}

// ResolveProtected takes a file or folder that a user wants a session to protect,
// and returns its path, and the path that it leads to if it is a symlink.
func (r *Rules) ResolveProtected(name string) ([]string, error) {
	name = filepath.ToSlash(name)
	isDir := strings.HasSuffix(name, "/")
	if abs, err := r.evalSymlinks(name, true); err == nil && r.folders[abs] {
		isDir = true
	}
	var paths []string
	for _, follow := range []bool{false, true} {
		_, target, err := r.locate(name, follow, isDir)
		if err != nil {
			return nil, err
		}
		paths = append(paths, r.tree.SpelledOnDisk(target))
	}
	return slices.Compact(paths), nil
}

// startsInHome is true of "~", "~/a" and "~bob/a", but not of a file such as "~notes".
func startsInHome(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	return first == "~" || nested && strings.HasPrefix(first, "~")
}

func startsWithDrive(name string) bool {
	return len(name) > 1 && name[1] == ':' && unicode.IsLetter(rune(name[0]))
}

// outsideRoot refuses a path that may only start with the folder that the model worked in.
func outsideRoot(name, why string) error {
	return refusal.WithRemedy(unsafePath(name, why+"; give a path inside the root"), refusal.StripPrefix)
}

// locate takes a name that is absolute or from the root. It returns its path as
// written, and with its symlinks resolved, if the rules admit both.
func (r *Rules) locate(name string, follow, isDir bool) (written, target string, err error) {
	if err := checkName(name); err != nil {
		return "", "", err
	}
	abs, err := r.evalSymlinks(name, follow)
	if err != nil {
		return "", "", err
	}
	below, inside := worktree.Within(r.tree.Root, abs)
	switch {
	case !inside && filepath.IsLocal(name):
		return "", "", unsafePath(name, "a symlink takes the path outside the root; edit that file from its own root")
	case !inside || !filepath.IsLocal(below):
		return "", "", outsideRoot(name, "the path leads outside the root")
	}
	target = path.Join(r.tree.Prefix, below)
	written = target
	if filepath.IsLocal(name) {
		written = path.Join(r.tree.Prefix, name)
	} else if lexical, ok := worktree.Within(r.tree.Root, filepath.Clean(name)); ok {
		written = path.Join(r.tree.Prefix, lexical)
	}
	return written, target, r.checkLocation(name, isDir, written, target, r.tree.SpelledOnDisk(target))
}

// evalSymlinks is like [filepath.EvalSymlinks] from the root, but the last parts of
// name need not exist, and a symlink at its end is only resolved with follow.
func (r *Rules) evalSymlinks(name string, follow bool) (string, error) {
	current, rest := splitFrom(r.tree.Root, name)
	links := 0
	for len(rest) > 0 {
		part := rest[0]
		rest = rest[1:]
		isLast := len(rest) == 0
		parent := current
		current = filepath.Join(parent, part)

		isName := part != "" && part != "." && part != ".."
		keepLink := isLast && !follow
		if !isName || keepLink || r.folders[current] {
			continue
		}
		info, err := os.Lstat(current)
		below, inside := worktree.Within(r.tree.Root, current)
		switch {
		case disk.Absent(err): // it may be about to be made
		case err != nil && !inside: // the caller refuses a path that ends outside
		case err != nil:
			return "", err
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // on Windows a junction is irregular
			links++
			if links > maxLinks {
				return "", unsafePath(name, "the path runs into a loop of symlinks; mend them")
			}
			if target, err := os.Readlink(current); err == nil {
				var parts []string
				current, parts = splitFrom(parent, target)
				rest = append(parts, rest...)
			}
		case info.IsDir():
			r.folders[current] = true
		case !isLast && inside:
			return "", refusal.New(refusal.NotText, name,
				"%s is a file, so nothing can be inside it; give another path, or delete it in a run before", below)
		}
	}
	return current, nil
}

// splitFrom returns the folder that name starts in, and its parts. That is the
// given folder, unless name is absolute.
func splitFrom(folder, name string) (start string, parts []string) {
	volume := filepath.VolumeName(name)
	startsWithSeparator := name != "" && os.IsPathSeparator(name[0])
	if volume != "" || startsWithSeparator {
		folder = volume + string(filepath.Separator)
	}
	return folder, strings.Split(filepath.ToSlash(name[len(volume):]), "/")
}

package guard

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/inlay/inlay/guard/internal/disk"
)

const (
	maxLinks    = 40
	maxNameLen  = 255
	maxPathLen  = 4000
	giveOneHere = "; give a path inside the root, or pass --strip-prefix if it only starts with the model's own folder"
)

// A Target is a path that the rules admit.
type Target struct {
	// Path is slash-separated, relative to the root, and leads through no symlink.
	Path string
	// Secret says that the file's text must not be shown or committed.
	Secret bool
}

// pathCache lasts until the lock is taken.
type pathCache struct {
	folders   map[string]bool   // real paths that are plain folders
	spellings map[string]string // by the path in lower case
}

// Resolve returns the one spelling of the path of a file, or refuses it. With
// follow, a symlink at its end resolves too.
func (g *Guard) Resolve(name string, follow bool) (Target, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	first, _, nested := strings.Cut(slashed, "/")
	switch {
	case strings.ContainsFunc(name, unicode.IsControl):
		return Target{}, refuse(UnsafePath, name, "the name holds a control character; give one without")
	case first == "~" || nested && strings.HasPrefix(first, "~"):
		return Target{}, refuse(UnsafePath, name, "the path starts in a home folder"+giveOneHere)
	case len(first) > 1 && first[1] == ':' && unicode.IsLetter(rune(first[0])) && !filepath.IsAbs(name):
		return Target{}, refuse(UnsafePath, name, "the path starts with a drive letter"+giveOneHere)
	}
	target, err := g.resolve(slashed, follow, false)
	if err == nil && strings.HasSuffix(slashed, "/") {
		err = refuse(NotText, name, "the path ends in a slash, so it names a folder; name a file")
	}
	return target, err
}

func (g *Guard) resolve(name string, follow, isDir bool) (Target, error) {
	if len(name) > maxPathLen || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return len(part) > maxNameLen }) {
		return Target{}, refuse(UnsafePath, name, "the name is longer than a file system takes; give a shorter one")
	}
	real, err := g.walk(name, follow)
	if err != nil {
		return Target{}, err
	}
	below, inside := within(g.root, real)
	_, inGitDir := within(g.repo.Dir, real)
	resolved, written := path.Join(g.prefix, below), path.Join(g.prefix, name)
	if filepath.IsAbs(name) || !filepath.IsLocal(name) {
		if written = resolved; filepath.IsAbs(name) {
			if lexical, ok := within(g.root, filepath.Clean(name)); ok {
				written = path.Join(g.prefix, lexical)
			}
		}
	}
	switch {
	case !inside && filepath.IsLocal(name):
		return Target{}, refuse(UnsafePath, name, "a symlink takes the path outside the root; edit that file from its own root")
	case !inside || !filepath.IsLocal(below):
		return Target{}, refuse(UnsafePath, name, "the path leads outside the root"+giveOneHere)
	case inGitDir || inGitFolder(resolved) || inGitFolder(written):
		return Target{}, refuse(UnsafePath, name, "the path is inside a .git folder, which only git may change")
	case inSystemFolder(real):
		return Target{}, refuse(UnsafePath, name, "the path is inside a system folder; edit a copy somewhere else")
	case slices.ContainsFunc(g.rules.reserved, func(own string) bool { return strings.EqualFold(own, real) }):
		return Target{}, refuse(UnsafePath, name, "this is the exclusion file, which only you may change; edit it by hand")
	}
	for _, spelling := range slices.Compact([]string{written, resolved}) {
		if g.rules.excludes(spelling, isDir) {
			return Target{}, refuse(Excluded, name, "%s", g.rules.whyExcluded(spelling, isDir))
		}
	}
	if follow {
		below = g.firstSpelling(below)
	}
	return Target{below, isSecret(resolved) || written != resolved && isSecret(written)}, nil
}

// walk returns the real path of name, whose last parts need not exist.
func (g *Guard) walk(name string, follow bool) (string, error) {
	if g.paths.folders == nil {
		g.paths = pathCache{map[string]bool{}, map[string]string{}}
	}
	real, rest := start(g.root, name)
	for links := 0; len(rest) > 0; {
		part, last := rest[0], len(rest) == 1
		next := filepath.Join(real, part)
		if rest = rest[1:]; part == "" || part == "." || part == ".." || g.paths.folders[next] || last && !follow {
			real = next
			continue
		}
		info, err := os.Lstat(next)
		_, inside := within(g.root, next)
		switch {
		case disk.Absent(err) || err != nil && !inside:
		case err != nil:
			return "", err
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // on Windows a junction is irregular
			target, err := os.Readlink(next)
			if links++; links > maxLinks {
				return "", refuse(UnsafePath, name, "the path runs into a loop of symlinks; mend them")
			} else if err == nil {
				var parts []string
				next, parts = start(real, target)
				rest = append(parts, rest...)
			}
		case info.IsDir():
			g.paths.folders[next] = true
		case !last && inside:
			below, _ := within(g.root, next)
			return "", refuse(NotText, name, "%s is a file, so nothing can be inside it; give another path, or delete it in a run before", below)
		}
		real = next
	}
	return real, nil
}

// start returns the folder that name starts in, and its parts.
func start(folder, name string) (string, []string) {
	if volume := filepath.VolumeName(name); volume != "" || name != "" && os.IsPathSeparator(name[0]) {
		folder, name = volume+string(filepath.Separator), name[len(volume):]
	}
	return folder, strings.Split(filepath.ToSlash(name), "/")
}

// firstSpelling makes two names one where the file system ignores their case.
func (g *Guard) firstSpelling(name string) string {
	key := strings.ToLower(name)
	first, known := g.paths.spellings[key]
	if !known {
		g.paths.spellings[key] = name
	} else if first != name {
		one, err1 := g.tree.Root.Lstat(g.prefix + first)
		other, err2 := g.tree.Root.Lstat(g.prefix + name)
		if errors.Join(err1, err2) == nil && os.SameFile(one, other) && !disk.HardLinked(one) {
			return first
		}
	}
	return name
}

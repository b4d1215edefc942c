package guard

import (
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
	insideGit   = "the path is inside a .git folder, which only git may change"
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
	folders   map[string]bool // real paths that are plain folders
	admitted  map[string]bool // resolved paths that the rules admit
	spellings spellings
	links     secretLinks
}

func (c *pathCache) prepare() {
	if c.folders == nil {
		c.folders = map[string]bool{}
		c.admitted = map[string]bool{}
	}
}

// Resolve returns the one spelling of the path of a file, or refuses it. With
// follow, a symlink at its end resolves too; ask without it for a delete and for
// both ends of a rename, the source first.
func (g *Guard) Resolve(name string, follow bool) (Target, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	first, _, nested := strings.Cut(slashed, "/")
	switch {
	case first == "~" || nested && strings.HasPrefix(first, "~"):
		return Target{}, refuse(UnsafePath, name, "the path starts in a home folder"+giveOneHere)
	case len(first) > 1 && first[1] == ':' && unicode.IsLetter(rune(first[0])) && !filepath.IsAbs(name):
		return Target{}, refuse(UnsafePath, name, "the path starts with a drive letter"+giveOneHere)
	}
	written, resolved, err := g.resolve(slashed, follow, false)
	if err != nil {
		return Target{}, err
	}
	if strings.HasSuffix(slashed, "/") {
		return Target{}, refuse(NotText, name, "the path ends in a slash, so it names a folder; name a file")
	}
	spelled, err := g.spell(resolved, follow)
	if err != nil {
		return Target{}, err
	}
	target := Target{Path: g.shown(spelled)}
	target.Secret = g.holdsSecret(spelled) || written != spelled && g.holdsSecret(written)
	if spelled == resolved && checkResolved(target.Path) == nil {
		g.paths.admitted[target.Path] = true
	}
	return target, nil
}

// resolve returns a path from the top, both as it was written and with its
// symlinks resolved, if the rules admit both.
func (g *Guard) resolve(name string, follow, isDir bool) (written, resolved string, err error) {
	if err := checkName(name); err != nil {
		return "", "", err
	}
	real, err := g.walk(name, follow)
	if err != nil {
		return "", "", err
	}
	below, inside := within(g.root, real)
	switch {
	case !inside && filepath.IsLocal(name):
		return "", "", refuse(UnsafePath, name,
			"a symlink takes the path outside the root; edit that file from its own root")
	case !inside || !filepath.IsLocal(below):
		return "", "", refuse(UnsafePath, name, "the path leads outside the root"+giveOneHere)
	}
	resolved = path.Join(g.prefix, below)
	written = resolved
	if filepath.IsLocal(name) {
		written = path.Join(g.prefix, name)
	} else if lexical, ok := within(g.root, filepath.Clean(name)); ok {
		written = path.Join(g.prefix, lexical)
	}
	return written, resolved, g.checkRules(name, isDir, written, resolved, g.spelledOnDisk(resolved))
}

// checkName refuses a name that no file should have.
func checkName(name string) error {
	tooLong := func(part string) bool { return len(part) > maxNameLen }
	switch {
	case strings.ContainsFunc(name, unicode.IsControl):
		return refuse(UnsafePath, name, "the name holds a control character; give one without")
	case len(name) > maxPathLen || slices.ContainsFunc(strings.Split(name, "/"), tooLong):
		return refuse(UnsafePath, name, "the name is longer than a file system takes; give a shorter one")
	}
	return nil
}

// checkRules refuses name if any of its spellings, which are paths from the top, is out of bounds.
func (g *Guard) checkRules(name string, isDir bool, spellings ...string) error {
	spellings = slices.Compact(spellings)
	for _, spelling := range spellings {
		real := g.fromTop(spelling)
		_, inGitDir := within(g.repo.Dir, real)
		switch {
		case inGitDir || inGitFolder(spelling):
			return refuse(UnsafePath, name, insideGit)
		case inSystemFolder(real):
			return refuse(UnsafePath, name, "the path is inside a system folder; edit a copy somewhere else")
		case slices.ContainsFunc(g.rules.reserved, func(own string) bool { return strings.EqualFold(own, real) }):
			return refuse(UnsafePath, name, "this is the exclusion file, which only you may change; edit it by hand")
		}
	}
	for _, spelling := range spellings {
		if g.rules.excludes(spelling, isDir) {
			return refuse(Excluded, name, "%s", g.rules.whyExcluded(spelling, isDir))
		}
	}
	return nil
}

// walk returns the real path of name, whose last parts need not exist.
func (g *Guard) walk(name string, follow bool) (string, error) {
	g.paths.prepare()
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

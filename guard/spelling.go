package guard

import (
	"os"
	"path"
	"strings"
	"sync"
	"time"
)

// On a file system that ignores case, a file has one name for the guard: the one
// that its folder lists. Any other spelling is absent. So a rename from a.txt to
// A.txt is a delete and a create like any other, which is safe because a
// transaction removes files before it adds any. All paths here are from the top.

// listings keeps what folders list. It is safe for concurrent use.
type listings struct {
	mu      sync.Mutex
	folders map[string]folderListing
}

type folderListing struct {
	modified time.Time
	exact    map[string]bool
	byFolded map[string]string
}

func fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// otherCase returns another spelling of name, or name itself if it has no letters.
func otherCase(name string) string {
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

// of returns what a folder lists now. A folder that cannot be read lists nothing.
func (l *listings) of(folder string) folderListing {
	info, err := os.Stat(folder)
	if err != nil {
		return folderListing{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if known, ok := l.folders[folder]; ok && known.modified.Equal(info.ModTime()) {
		return known
	}
	// A folder that has just changed could change again within one tick of its clock.
	tick := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	settled := time.Since(info.ModTime()).Abs() > tick
	listing := folderListing{info.ModTime(), map[string]bool{}, map[string]string{}}
	entries, _ := os.ReadDir(folder)
	for _, e := range entries {
		listing.exact[e.Name()] = true
		listing.byFolded[fold(e.Name())] = e.Name()
	}
	if l.folders == nil {
		l.folders = map[string]folderListing{}
	}
	if settled {
		l.folders[folder] = listing
	}
	return listing
}

func (g *Guard) exists(name string) bool {
	_, err := os.Lstat(g.fromTop(name))
	return err == nil
}

// listedAs returns name with its last part as the folder lists it. Where case
// matters, that costs one system call and no listing.
func (g *Guard) listedAs(name string) string {
	folder, base := path.Split(name)
	if other := otherCase(base); other == base || !g.exists(folder+other) || !g.exists(name) {
		return name
	}
	listing := g.listings.of(g.fromTop(folder))
	if listed, ok := listing.byFolded[fold(base)]; ok && !listing.exact[base] {
		return folder + listed
	}
	return name
}

// spelledOnDisk returns name with each part that exists as its folder lists it.
func (g *Guard) spelledOnDisk(name string) string {
	if name == "." {
		return name
	}
	return g.listedAs(path.Join(g.spelledOnDisk(path.Dir(name)), path.Base(name)))
}

// ignoresCase reports whether a folder, which need not exist, takes two spellings
// for one name. It tries a name that is there, or else asks the folder above.
func (g *Guard) ignoresCase(folder string) bool {
	listing := g.listings.of(g.fromTop(folder))
	for name := range listing.exact {
		if other := otherCase(name); other != name {
			return !listing.exact[other] && g.exists(path.Join(folder, other))
		}
	}
	above := path.Join(folder, "..")
	return g.fromTop(above) != g.fromTop(folder) && g.ignoresCase(above)
}

// spellings is how the files and folders of one run have been spelled so far.
type spellings struct {
	// answers keeps a question's answer the same, however often it is asked.
	answers map[spellingQuestion]string
	// current has the spelling in use, by the folder and the folded last part.
	current map[string]string
	// leaving has the files that were named to be deleted or renamed.
	leaving map[string]bool
}

type spellingQuestion struct {
	name   string
	follow bool
}

// spell returns the one spelling of name for this run: that on disk, or else the
// first one asked for. Only a delete or a rename asks without follow. The next
// other spelling of a file that it named is a new name, as in a rename to it.
func (g *Guard) spell(name string, follow bool) (string, error) {
	s := &g.paths.spellings
	if s.answers == nil {
		*s = spellings{map[spellingQuestion]string{}, map[string]string{}, map[string]bool{}}
	}
	question := spellingQuestion{name, follow}
	if answer, ok := s.answers[question]; ok || name == "." {
		return path.Clean(answer), nil
	}
	folder, err := g.spell(path.Dir(name), true)
	if err != nil {
		return "", err
	}
	asked, key := path.Join(folder, path.Base(name)), path.Join(folder, fold(path.Base(name)))
	answer, known := s.current[key]
	switch {
	case !known:
		answer = g.listedAs(asked)
	case answer != asked && (s.leaving[answer] || !g.ignoresCase(folder)):
		answer = asked
	case s.leaving[answer] && !follow && asked != name:
		return "", refuse(Conflict, g.shown(name),
			"the folder is there as %s, and this file system ignores case; rename the folder by hand", g.shown(folder))
	}
	if !follow && (answer == s.current[key] || !known && g.exists(answer)) {
		s.leaving[answer] = true
	}
	s.current[key] = answer
	s.answers[question] = answer
	return answer, nil
}

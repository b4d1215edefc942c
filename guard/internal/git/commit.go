package git

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A Series is some commits in the making, on top of HEAD, each of the same few
// paths. They go through a small index of their own, so that git's filters
// apply, the user's staging is not touched, and the cost follows the paths.
type Series struct {
	*Work
	ref               string
	head              Commit
	author, committer string
	base, tip         map[string]Entry // what the paths are in HEAD, and in the latest commit
	blocked           Scope            // paths whose entry would push another out
	intents           Scope            // paths marked by `git add -N`
	seeded            bool             // the series' own index has been given the entries of base
	script            strings.Builder  // for fast-import
	subjects          []string         // of the commits so far
}

// Series starts a series for paths that have no staged changes.
func (w *Work) Series(paths []string) (*Series, error) {
	s := &Series{Work: w}
	var group errgroup.Group
	group.Go(func() (err error) {
		s.author, s.committer, err = w.identity()
		return err
	})
	group.Go(func() (err error) {
		s.base, err = w.Index(paths)
		return err
	})
	group.Go(func() (err error) {
		s.head, err = w.headCommit()
		return err
	})
	group.Go(func() error {
		out, err := w.ask("symbolic-ref", "-q", "HEAD")
		s.ref = cmp.Or(strings.TrimSpace(out), "HEAD")
		if foundNothing(err) { // HEAD is detached
			return nil
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	err := errors.Join(s.dropIntents(), s.findBlocked(paths))
	s.tip = maps.Clone(s.base)
	return s, err
}

// headCommit returns the commit that is checked out, or none on an unborn branch.
func (r Repo) headCommit() (Commit, error) {
	out, err := r.ask("rev-list", "--format=%s", "-n", "1", "HEAD", "--")
	if err != nil {
		if id, headErr := r.head(); id == "" {
			return Commit{}, headErr
		}
		return Commit{}, err
	}
	id, subject, _ := strings.Cut(strings.TrimPrefix(out, "commit "), "\n")
	return Commit{id, strings.TrimSuffix(subject, "\n")}, nil
}

// The names of the empty blob, in SHA-1 and SHA-256.
var emptyBlobs = []string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}

// dropIntents takes a file marked by `git add -N` for untracked. The index lists it as empty, but HEAD lacks it.
func (s *Series) dropIntents() (err error) {
	var empty []string
	for p, entry := range s.base {
		if slices.Contains(emptyBlobs, entry.ID) {
			empty = append(empty, p)
		}
	}
	var inHead Scope
	if len(empty) > 0 && s.head.ID != "" {
		inHead, err = s.Files(s.head.ID, empty)
	}
	s.intents = Scope{}
	for _, p := range empty {
		if !inHead[p] {
			s.intents[p] = true
			delete(s.base, p)
		}
	}
	return err
}

// findBlocked looks for entries above or below paths that the series may not
// remove. Git would drop them in silence to make room.
func (s *Series) findBlocked(paths []string) error {
	own := ScopeOf(paths)
	above := Scope{} // the folders above untracked paths, where the index may have a file
	for _, p := range paths {
		if _, tracked := s.base[p]; !tracked {
			above.addFolders(p)
		}
	}
	entries := maps.Clone(s.base)
	if len(above) > 0 {
		more, err := s.indexAt(slices.Collect(maps.Keys(above)))
		if err != nil {
			return err
		}
		maps.Copy(entries, more)
	}
	stays := Scope{}   // the entries that the series must leave as they are
	holders := Scope{} // the folders above those
	for p, entry := range entries {
		if !own[p] || entry.Hidden {
			stays[p] = true
			holders.addFolders(p)
		}
	}
	s.blocked = Scope{}
	for _, p := range paths {
		s.blocked[p] = stays.Covers(p) || holders[p]
	}
	return nil
}

// Hidden reports whether the series leaves a path out: git is told not to look
// at it, or tracks something else in its way.
func (s *Series) Hidden(path string) bool { return s.blocked[path] }

// Add records the files that are present as they are now, and those that are
// gone as deleted. It makes a commit if that changes anything, or if the branch
// has none, and returns how many the series then has.
func (s *Series) Add(subject string, present, gone []string) (int, error) {
	next, err := s.stage(slices.DeleteFunc(present, s.Hidden))
	if err != nil {
		return 0, err
	}
	var changes strings.Builder
	for _, p := range gone {
		if entry, tracked := s.tip[p]; tracked && !entry.Hidden {
			fmt.Fprintf(&changes, "D %s\n", quote(p))
			delete(s.tip, p)
		}
	}
	for _, p := range slices.Sorted(maps.Keys(next)) {
		if entry := next[p]; entry != s.tip[p] {
			fmt.Fprintf(&changes, "M %s %s %s\n", entry.Mode, entry.ID, quote(p))
			s.tip[p] = entry
		}
	}
	message := subject + "\n"
	first := len(s.subjects) == 0
	if changes.Len() == 0 {
		if s.head.ID != "" || !first {
			return len(s.subjects), nil
		}
		message += "\nAn anchor commit: the branch had none.\n"
	}
	s.subjects = append(s.subjects, subject)
	fmt.Fprintf(&s.script, "commit %s\nmark :%d\n", scratchRef, len(s.subjects))
	fmt.Fprintf(&s.script, "author %s\ncommitter %s\n", s.author, s.committer)
	fmt.Fprintf(&s.script, "data %d\n%s", len(message), message)
	if first && s.head.ID != "" {
		s.script.WriteString("from " + s.head.ID + "\n")
	}
	s.script.WriteString(changes.String() + "\n")
	return len(s.subjects), nil
}

// scratchRef is never written: the script ends by emptying it.
const scratchRef = "refs/inlay/scratch"

// quote writes a path as the C-style string that git reads.
func quote(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// Beyond this many files, one pack is much quicker to write and sync than loose objects.
const maxLoose = 16

// onOwnIndex returns a command that works on the series' index, and not on the user's.
func (s *Series) onOwnIndex(args ...string) call {
	return call{
		args: args,
		env:  []string{"GIT_INDEX_FILE=" + filepath.Join(s.scratch, "index")},
		config: []string{
			"core.splitIndex=false", "core.sparseCheckout=false", "index.sparse=false",
			"core.ignoreStat=false", "core.fsyncMethod=batch",
			"core.fsync=committed", // the objects; nothing reads this index after a loss of power
		},
	}
}

// stage stores files as `git add` would, and returns their entries.
func (s *Series) stage(paths []string) (map[string]Entry, error) {
	if len(paths) == 0 {
		return map[string]Entry{}, nil
	}
	// Git goes by a file's old entry for its mode, and for whether to convert its line endings.
	if !s.seeded && len(s.base) > 0 {
		if err := s.do(s.onOwnIndex("update-index", "-z", "--index-info"), indexInfo(s.base, s.head.ID)); err != nil {
			return nil, err
		}
	}
	s.seeded = true
	add := s.onOwnIndex("update-index", "--add", "--replace", "-z", "--stdin")
	if len(paths) > maxLoose { // git streams "big" files that need no filter into one pack
		add.config = append(add.config, "core.bigFileThreshold=1", "pack.compression=1")
	}
	if err := s.do(add, strings.Join(paths, "\x00")+"\x00"); err != nil {
		return nil, err
	}
	out, err := s.run(s.onOwnIndex("ls-files", "-s", "-v", "-z"))
	return parseIndex(out, ScopeOf(paths)), err
}

// indexInfo returns the input of `git update-index --index-info` for entries. A removal has an id of
// zeros, as long as the id of commit, which may be any commit of the repository.
func indexInfo(entries map[string]Entry, commit string) string {
	var gone, present strings.Builder
	for _, p := range slices.Sorted(maps.Keys(entries)) {
		if entry := entries[p]; entry.ID == "" {
			fmt.Fprintf(&gone, "0 %s\t%s\x00", strings.Repeat("0", len(commit)), p)
		} else {
			fmt.Fprintf(&present, "%s %s\t%s\x00", entry.Mode, entry.ID, p)
		}
	}
	return gone.String() + present.String()
}

// Store writes the commits, which nothing points to yet. It returns HEAD and
// then each of them, and the update that puts them on the branch, if there are any.
func (s *Series) Store() ([]Commit, *Update, error) {
	commits := []Commit{s.head}
	if len(s.subjects) == 0 {
		return commits, nil, nil
	}
	marks := filepath.Join(s.scratch, "marks")
	importer := call{
		args: []string{"fast-import", "--quiet", "--done", "--export-marks=" + marks},
		// Otherwise a file that is renamed only in case keeps its old name.
		config: []string{"core.ignoreCase=false"},
	}
	if err := s.do(importer, s.script.String()+"reset "+scratchRef+"\n\ndone\n"); err != nil {
		return nil, nil, err
	}
	ids, err := os.ReadFile(marks)
	if err != nil {
		return nil, nil, err
	}
	for i, subject := range s.subjects {
		_, rest, _ := strings.Cut(string(ids), ":"+strconv.Itoa(i+1)+" ")
		id, _, _ := strings.Cut(rest, "\n")
		commits = append(commits, Commit{id, subject})
	}
	last := commits[len(commits)-1]
	u := &Update{Ref: s.ref, Old: s.head.ID, New: last.ID, Subject: last.Subject}
	all := maps.Clone(s.base)
	maps.Copy(all, s.tip)
	for p := range all {
		if s.base[p] != s.tip[p] {
			u.Files = append(u.Files, FileUpdate{Path(p), s.base[p], s.tip[p], s.intents[p]})
		}
	}
	return commits, u, nil
}

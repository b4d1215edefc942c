package git

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Beyond this many paths it is quicker to sift git's whole answer: git tries
// every pathspec on every entry.
const maxPathspecs = 32

// scoped ends a command's arguments with pathspecs that cover paths. For many paths it
// adds none, so the caller must filter the output.
func scoped(paths []string, args ...string) []string {
	args = append(args, "--")
	if len(paths) <= maxPathspecs {
		for _, p := range paths {
			args = append(args, ":(literal)"+p)
		}
	}
	return args
}

// A Scope is some paths, and all that is below them.
type Scope map[string]bool

// ScopeOf returns the scope of paths.
func ScopeOf(paths []string) Scope {
	s := make(Scope, len(paths))
	for _, p := range paths {
		s[p] = true
	}
	return s
}

// addFolders adds the folders above p.
func (s Scope) addFolders(p string) {
	for p = path.Dir(p); p != "." && !s[p]; p = path.Dir(p) {
		s[p] = true
	}
}

// Covers reports whether p is in s.
func (s Scope) Covers(p string) bool {
	for !s[p] {
		slash := strings.LastIndexByte(p, '/')
		if slash < 0 {
			return s["."] || s[""]
		}
		p = p[:slash]
	}
	return true
}

// Owners returns a function that gives the folder of the submodule or nested
// repository that holds a path, or "." for r itself.
func (r Repo) Owners() func(p string) string {
	known := map[string]string{".": "."}
	var ownerOf func(p string) string
	ownerOf = func(p string) string {
		folder := path.Dir(p)
		owner, ok := known[folder]
		if !ok {
			if _, isTop := at(filepath.Join(r.Top, folder), "HEAD"); isTop {
				owner = folder
			} else {
				owner = ownerOf(folder)
			}
			known[folder] = owner
		}
		return owner
	}
	return ownerOf
}

// askOwners puts a question about paths to each repository that owns some of them.
func (r Repo) askOwners(paths []string, question func(Repo, []string) ([]string, error)) ([]string, error) {
	var found []string
	ownerOf := r.Owners()
	groups := map[string][]string{}
	for _, p := range paths {
		owner := ownerOf(p)
		groups[owner] = append(groups[owner], strings.TrimPrefix(p, owner+"/"))
	}
	for owner, own := range groups {
		repo, _ := at(filepath.Join(r.Top, owner))
		repo.Fault = r.Fault
		answer, err := question(repo, own)
		if err != nil {
			return nil, err
		}
		for _, p := range answer {
			found = append(found, path.Join(owner, p))
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// Staged returns the files at or below paths that have staged changes.
func (r Repo) Staged(paths []string) ([]string, error) { return r.askOwners(paths, Repo.staged) }

func (r Repo) staged(paths []string) ([]string, error) {
	changed, err := r.stagedAgainst("HEAD", paths)
	if err == nil {
		return changed, nil
	}
	head, headErr := r.head()
	if headErr != nil {
		return nil, headErr
	}
	if head != "" {
		return nil, err
	}
	// The branch has no commit yet, so all that is in the index is staged.
	emptyTree, err := r.ask("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}
	return r.stagedAgainst(strings.TrimSpace(emptyTree), paths)
}

// stagedAgainst returns the files at or below paths in which the index differs from tree.
func (r Repo) stagedAgainst(tree string, paths []string) ([]string, error) {
	args := []string{"diff-index", "--cached", "--ita-invisible-in-index", "--no-renames", "--name-only", "-z", tree}
	out, err := r.askIndex(scoped(paths, args...)...)
	scope := ScopeOf(paths)
	return slices.DeleteFunc(fields(out), func(p string) bool { return !scope.Covers(p) }), err
}

// head returns the commit that is checked out, or "" on an unborn branch.
func (r Repo) head() (string, error) { return r.commitAt("HEAD") }

func (r Repo) commitAt(ref string) (string, error) {
	out, err := r.ask("rev-parse", "-q", "--verify", ref)
	if foundNothing(err) {
		err = nil
	}
	return strings.TrimSpace(out), err
}

// Ignored returns those of paths that git ignores, and that hold nothing tracked.
func (r Repo) Ignored(paths []string) ([]string, error) { return r.askOwners(paths, Repo.ignored) }

func (r Repo) ignored(paths []string) ([]string, error) {
	// Without the index, which is slow to load and is seldom needed.
	out, err := r.run(call{
		args: []string{"check-ignore", "--no-index", "-z", "--stdin"},
		// After "./", a name that starts with a colon is not read as pathspec magic.
		input: strings.NewReader("./" + strings.Join(paths, "\x00./") + "\x00"),
	})
	if foundNothing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	hits := fields(out)
	for i, hit := range hits {
		hits[i] = strings.TrimPrefix(hit, "./")
	}
	index, err := r.Index(hits)
	tracked := Scope{}
	for p := range index {
		tracked.addFolders(p)
		tracked[p] = true
	}
	return slices.DeleteFunc(hits, func(p string) bool { return tracked[p] }), err
}

// An Entry is a file as the index or a commit has it. The zero Entry is no file.
type Entry struct {
	Mode string `json:"mode,omitempty"`
	ID   string `json:"id,omitempty"`
	// Hidden marks what is not inlay's to commit: a submodule, or a file that git
	// is told not to look at (assume-unchanged or skip-worktree).
	Hidden bool `json:"-"`
}

// Index returns the index's entries at or below paths.
func (r Repo) Index(paths []string) (map[string]Entry, error) {
	out, err := r.askIndex(scoped(paths, "ls-files", "-s", "-v", "-z")...)
	return parseIndex(out, ScopeOf(paths)), err
}

// indexAt returns the index's entries at paths, and perhaps some below them.
func (r Repo) indexAt(paths []string) (map[string]Entry, error) {
	if len(paths) > maxPathspecs {
		return r.Index(paths)
	}
	args := []string{"ls-files", "-s", "-v", "-z", "--"}
	for _, p := range paths { // unlike a literal path, a pattern does not take in a folder's content
		escaped := `\` + strings.Join(strings.Split(p, ""), `\`) // a backslash before every character
		args = append(args, ":(glob)"+escaped)
	}
	out, err := r.askIndex(args...)
	return parseIndex(out, ScopeOf(paths)), err
}

// submoduleMode is the mode of a submodule's entry.
const submoduleMode = "160000"

// parseIndex reads the entries in scope from the output of `git ls-files -s -v -z`.
// Each is "TAG MODE ID STAGE\tPATH", and the tag of an ordinary file is H.
func parseIndex(out string, scope Scope) map[string]Entry {
	entries := map[string]Entry{}
	for line := range strings.SplitSeq(out, "\x00") {
		head, p, ok := strings.Cut(line, "\t")
		if !ok || !scope.Covers(p) {
			continue
		}
		if columns := strings.Fields(head); len(columns) == 4 {
			tag, mode, id := columns[0], columns[1], columns[2]
			entries[p] = Entry{Mode: mode, ID: id, Hidden: tag != "H" || mode == submoduleMode}
		}
	}
	return entries
}

// Files returns which of paths a commit holds.
func (r Repo) Files(commit string, paths []string) (Scope, error) {
	out, err := r.ask(scoped(paths, "ls-tree", "-r", "--name-only", "-z", commit)...)
	return ScopeOf(fields(out)), err
}

// A Commit is a commit's name and the first line of its message.
type Commit struct{ ID, Subject string }

// Log returns the latest n commits of the branch that touch paths.
func (r Repo) Log(n int, paths []string) (log []Commit, err error) {
	if head, err := r.head(); head == "" {
		return nil, err
	}
	var input strings.Builder
	input.WriteString("HEAD\n--\n")
	for _, p := range paths {
		if !strings.Contains(p, "\n") {
			input.WriteString(":(literal)" + p + "\n")
		}
	}
	out, err := r.run(call{
		args:  []string{"rev-list", "--format=%H %s", "-n", strconv.Itoa(n), "--stdin"},
		input: strings.NewReader(input.String()),
	})
	for line := range strings.Lines(out) {
		if id, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); id != "commit" {
			log = append(log, Commit{id, subject})
		}
	}
	return log, err
}

// operations has the sign that each leaves in the git directory while it is under way.
var operations = []struct {
	name, sign string
	isRef      bool // a repository with a reftable keeps the sign there, and not as a file
}{
	{"merge", "MERGE_HEAD", false},
	{"rebase", "rebase-merge", false},
	{"rebase", "rebase-apply", false},
	{"cherry-pick", "CHERRY_PICK_HEAD", true},
	{"revert", "REVERT_HEAD", true},
	{"cherry-pick or revert", "sequencer/todo", false}, // between two commits of a series
}

// Busy names the merge or the like that is under way, or returns "".
func (r Repo) Busy() (string, error) {
	for _, op := range operations {
		if r.has(op.sign) {
			return op.name, nil
		}
		if op.isRef && r.has("reftable") {
			if commit, err := r.commitAt(op.sign); commit != "" || err != nil {
				return op.name, err
			}
		}
	}
	return "", nil
}

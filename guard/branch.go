package guard

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
)

// A Notice is something that a person should know about a file.
type Notice struct {
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

// A Policy says how far the user's repository takes part.
type Policy struct {
	// Commit also puts the snapshots on the current branch.
	Commit bool
	// AllowStaged admits targets with staged changes, unless Commit is set.
	AllowStaged bool
}

// checkRepository refuses to change paths if the repository's state rules that out,
// and returns those of mayBeIgnored that git ignores. All paths are from the top.
func (g *Guard) checkRepository(policy Policy, paths, mayBeIgnored []string) (git.Scope, error) {
	repo := &g.tree.Repo
	var staged, ignored []string
	var queries errgroup.Group
	if policy.Commit || !policy.AllowStaged {
		queries.Go(func() (err error) {
			staged, err = repo.Staged(paths)
			return err
		})
	}
	queries.Go(func() (err error) {
		ignored, err = repo.Ignored(mayBeIgnored)
		return err
	})
	if err := queries.Wait(); err != nil {
		return nil, err
	}
	refusals := g.refuseStaged(policy, staged)
	if !policy.Commit {
		return git.ScopeOf(ignored), refusal.OrNil(refusals)
	}
	operation, err := repo.Busy()
	if err != nil {
		return nil, err
	}
	if operation != "" {
		busy := refusal.New(Conflict, "", "a %s is under way, so inlay makes no commits; finish or abort it first", operation)
		refusals = append(busy, refusals...)
	}
	if len(refusals) > 0 {
		return git.ScopeOf(ignored), refusals
	}
	return git.ScopeOf(ignored), repo.Free()
}

func (g *Guard) refuseStaged(policy Policy, staged []string) Refusals {
	var refusals Refusals
	for _, p := range staged {
		r := Refusal{Code: Staged, Path: g.tree.FromRoot(p)}
		r.Message = "the file has staged changes; commit, stash or unstage them"
		if policy.Commit {
			r.Message += ", since a commit of inlay's would flatten them"
		} else {
			r.Remedy = AllowStaged
		}
		refusals = append(refusals, r)
	}
	return refusals
}

// markSecrets makes private the files that are secret, that a link with a secret's
// name leads to, or that take on the bytes of one of those. The mark is stored,
// so that it holds for an undo and a redo too. It matters to commits only, and
// before those the caller has searched for all links.
func (g *Guard) markSecrets(files []store.Entry) {
	secretBlobs := map[string]bool{}
	for i, e := range files {
		if g.rules.KnownSecret(string(e.Path)) {
			files[i].Private = true
			secretBlobs[e.Pre.Blob] = true
			secretBlobs[e.Post.Blob] = true
		}
	}
	// A missing or empty file gives nothing away.
	delete(secretBlobs, "")
	delete(secretBlobs, pack.BlobID(""))
	for i, e := range files {
		if e.Pre.Blob != e.Post.Blob && secretBlobs[e.Post.Blob] {
			files[i].Private = true
		}
	}
}

// committable returns the files that may go in a commit on the branch, and a notice
// for each changed file that may not.
func (g *Guard) committable(files []store.Entry) (allowed []store.Entry, notices []Notice) {
	g.rules.SearchAllLinks()
	repositoryOf := g.tree.Repo.Owners()
	for _, e := range files {
		p := string(e.Path)
		var why string
		switch {
		case e.Private || g.rules.HoldsSecret(p): // it may have become secret since it was recorded
			why = "it is secret, ignored by git, or a backup"
		case repositoryOf(p) != ".":
			why = "it belongs to the repository in " + g.tree.FromRoot(repositoryOf(p))
		default:
			allowed = append(allowed, e)
			continue
		}
		if e.Changed() {
			notices = append(notices, g.notCommitted(p, why))
		}
	}
	return allowed, notices
}

func (g *Guard) notCommitted(path, why string) Notice {
	return Notice{
		Path:    g.tree.FromRoot(path),
		Message: "left out of the commits, since " + why + "; inlay undo still covers it",
	}
}

// addCommits makes op commit those of files that may be committed.
func (g *Guard) addCommits(op *operation, files []store.Entry, commits txn.Commits) {
	allowed, notices := g.committable(files)
	commits.Files = allowed
	op.Commits = &commits
	op.notices = append(op.notices, notices...)
}

// checkCommits refuses op's commits if the repository is in no state for them.
func (g *Guard) checkCommits(op *operation) error {
	_, err := g.checkRepository(Policy{Commit: true}, store.Paths(op.Commits.Files), nil)
	return err
}

const maxComment = 200

// oneLine makes a model's text fit to be the subject of a commit.
func oneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || isTerminalControl(r)
	})
	line := []rune(strings.Join(words, " "))
	if len(line) > maxComment {
		line = slices.Concat(line[:maxComment], []rune("…"))
	}
	return string(line)
}

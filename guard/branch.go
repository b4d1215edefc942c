package guard

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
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

// inspect refuses what the repository's state rules out for paths from the top,
// and returns those of candidates that git ignores.
func (g *Guard) inspect(policy Policy, paths, candidates []string) (git.Scope, error) {
	var staged, ignored []string
	var questions errgroup.Group
	if policy.Commit || !policy.AllowStaged {
		questions.Go(func() (err error) {
			staged, err = g.repo.Staged(paths)
			return err
		})
	}
	questions.Go(func() (err error) {
		ignored, err = g.repo.Ignored(candidates)
		return err
	})
	if err := questions.Wait(); err != nil {
		return nil, err
	}
	var refusals Refusals
	if policy.Commit {
		busy, err := g.repo.Busy()
		if err != nil {
			return nil, err
		}
		if busy != "" {
			refusals = refuse(Conflict, "",
				"a %s is under way, so inlay makes no commits; finish or abort it first", busy)
		}
	}
	advice := ", or pass --allow staged to leave them in the index as they are"
	if policy.Commit {
		advice = ", since a commit of inlay's would flatten them"
	}
	for _, p := range staged {
		refusals = append(refusals, refuse(Staged, g.shown(p), "the file has staged changes; commit, stash or unstage them%s", advice)...)
	}
	if refusals == nil && policy.Commit {
		return git.ScopeOf(ignored), g.repo.Free()
	}
	return git.ScopeOf(ignored), refusals.orNil()
}

// A commitPlan puts a transaction's files on the branch. A nil plan does nothing.
type commitPlan struct {
	files  []entry // Pre is how each stands before the transaction, and Post after it
	paths  []string
	before string // the subject of the commit of Pre, or "" for none
	after  string
	// made is told the commit that stands for Pre, and the commit of Post if one was needed.
	made func(before, after Commit)

	series            *git.Series
	atBefore, atAfter int
	notices           []Notice
}

// markSecrets makes private the files that are secret, that a link with a secret's
// name leads to, or that take on the bytes of one of those. The mark is stored,
// so that it holds for an undo and a redo too. It matters to commits only, and
// before those the caller has searched for all links.
func (g *Guard) markSecrets(files []entry) {
	blobs := map[string]bool{}
	for i, e := range files {
		if isSecret(string(e.Path)) || g.paths.links.targets.Covers(string(e.Path)) {
			files[i].Private = true
			blobs[e.Pre.Blob], blobs[e.Post.Blob] = true, true
		}
	}
	delete(blobs, "")
	delete(blobs, pack.BlobID("")) // an empty file tells nothing
	for i, e := range files {
		files[i].Private = e.Private || blobs[e.Post.Blob] && e.Pre.Blob != e.Post.Blob
	}
}

// planCommits leaves out what is private, or belongs to another repository.
func (g *Guard) planCommits(files []entry) *commitPlan {
	g.searchAllLinks()
	c, ownerOf := &commitPlan{}, g.repo.Owners()
	for _, e := range files {
		why := ""
		switch p := string(e.Path); {
		case e.Private || g.holdsSecret(p): // it may have become secret since it was recorded
			why = "it is secret, ignored by git, or a backup"
		case ownerOf(p) != ".":
			why = "it belongs to the repository in " + g.shown(ownerOf(p))
		default:
			c.files, c.paths = append(c.files, e), append(c.paths, p)
		}
		if why != "" && !e.Pre.same(e.Post) {
			c.notices = append(c.notices, Notice{g.shown(string(e.Path)), "left out of the commits, since " + why + "; inlay undo still covers it"})
		}
	}
	return c
}

func (c *commitPlan) add(subject string, side func(entry) version) (int, error) {
	var present, gone []string
	for _, e := range c.files {
		if side(e).exists() {
			present = append(present, string(e.Path))
		} else {
			gone = append(gone, string(e.Path))
		}
	}
	return c.series.Add(subject, present, gone)
}

func (c *commitPlan) addBefore() (err error) {
	if c.before != "" {
		c.atBefore, err = c.add(c.before, pre)
	}
	return err
}

func (c *commitPlan) addAfter() (err error) {
	if c != nil && c.after != "" {
		c.atAfter, err = c.add(c.after, post)
	}
	return err
}

func (c *commitPlan) publish(s *store) error {
	if c == nil {
		return nil
	}
	for _, e := range c.files {
		if p := string(e.Path); c.series.Hidden(p) && !e.Pre.same(e.Post) {
			c.notices = append(c.notices, Notice{s.g.shown(p), "left out of the commits, since git is told not to look at it, or tracks something else in its way; inlay undo still covers it"})
		}
	}
	commits, update, err := c.series.Store()
	if err != nil {
		return err
	}
	var after Commit
	if c.atAfter > c.atBefore {
		after = Commit(commits[c.atAfter])
	}
	if c.made != nil {
		c.made(Commit(commits[c.atBefore]), after)
	}
	if update == nil {
		return nil
	}
	if err := s.note(&journal{stored: stored{formatVersion}, Branch: update}); err != nil {
		return err
	}
	return c.series.Publish(update)
}

func (c *commitPlan) told() []Notice {
	if c == nil {
		return nil
	}
	return c.notices
}

const maxComment = 200

// oneLine makes a model's text fit to be the subject of a commit.
func oneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	line := []rune(strings.Join(words, " "))
	if len(line) > maxComment {
		line = slices.Concat(line[:maxComment], []rune("…"))
	}
	return string(line)
}

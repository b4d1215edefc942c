package guard

import (
	"context"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// Pre opens a session for changes that something else is about to make to some
// files and folders, which need not exist yet.
func (g *Guard) Pre(ctx context.Context, reason string, paths []string, policy Policy) (Outcome, error) {
	// Taking the lock may make a repository, which a refusal must not leave behind.
	if _, err := g.resolveTargets(paths); err != nil {
		return Outcome{}, err
	}
	s, err := g.lock(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer g.unlock(s)
	targets, err := g.resolveTargets(paths) // again, since the wait may have been long
	if err != nil {
		return Outcome{}, err
	}
	m := newSession(s, reason)
	m.Targets = store.ConvertPaths[git.Path](targets)
	s.State.SetStatus(m, Opened)
	files, err := g.scanPre(m)
	if err != nil {
		return Outcome{}, err
	}

	op := newOperation("guard pre", m)
	op.notices = g.leftOutNotices(m.LeftOut)
	op.Snapshots = &pack.Pack{}
	for _, f := range files {
		store.AddBlob(op.Snapshots, f.Version, f.Text)
	}
	if err := m.SnapshotPre(op.Snapshots); err != nil {
		return Outcome{}, err
	}
	if err := g.checkAndMarkPrivate(m, policy, store.Pre); err != nil {
		return Outcome{}, err
	}
	if policy.Commit {
		g.addCommits(op, m.Files, txn.Commits{
			PreSubject: m.Pre.Subject,
			OnStored:   func(pre, _ Commit) { m.Branch = &store.Commits{Pre: pre} },
		})
	}
	return g.runNew(ctx, s, op, m)
}

// resolveTargets resolves what was given to Pre to sorted paths from the top. A
// symlink is protected itself, along with what it leads to.
func (g *Guard) resolveTargets(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, refusal.New(Missing, "", "there is nothing to protect; name the files or folders that will change")
	}
	var targets []string
	err := refusal.CheckEach(paths, func(name string) error {
		resolved, err := g.rules.ResolveProtected(name)
		targets = append(targets, resolved...)
		return err
	})
	slices.Sort(targets)
	return slices.Compact(targets), err
}

// scanPre gives a new session the files and folders that its targets hold, as its
// PRE. It returns what it read for each of m.Files.
func (g *Guard) scanPre(m *store.Manifest) ([]worktree.File, error) {
	targets := m.Protected()
	found, err := g.expand(targets, nil)
	if err != nil {
		return nil, err
	}
	// A file that is tracked and gone is a change for the PRE commit, too.
	tracked, err := g.tree.Repo.Index(targets)
	if err != nil {
		return nil, err
	}
	for p := range tracked {
		if !g.rules.Excludes(p, false) {
			found.files = append(found.files, p)
		}
	}
	m.AddFiles(found.files)
	now, err := g.tree.Scan(store.Paths(m.Files), int64(g.MaxFile))
	if err != nil {
		return nil, err
	}
	for i, f := range now.Files {
		m.Files[i].Pre = f.Version
	}
	m.LeftOut = store.ConvertPaths[git.Path](found.leftOut)
	m.Folders = found.allFolders(now)
	return now.Files, g.tree.ReadOwners(m.Folders)
}

// leftOutNotices names the first few paths that a session does not protect, if there are any.
func (g *Guard) leftOutNotices(leftOut []git.Path) []Notice {
	if len(leftOut) == 0 {
		return nil
	}
	const maxNamed = 5
	names := g.fromRoot(store.ConvertPaths[string](leftOut[:min(len(leftOut), maxNamed)]))
	if len(leftOut) > maxNamed {
		names = append(names, "…")
	}
	return []Notice{{Message: "not protected, since ignored or excluded: " + strings.Join(names, ", ")}}
}

// checkAndMarkPrivate checks the repository for one side of m, and makes private the
// files that are ignored by git, backups or secret.
func (g *Guard) checkAndMarkPrivate(m *store.Manifest, policy Policy, side store.Side) error {
	var toCommit []string
	for _, e := range m.Files {
		if policy.Commit && side(e).Exists() {
			toCommit = append(toCommit, string(e.Path))
		}
	}
	paths := store.Paths(m.Files)
	ignored, err := g.checkRepository(policy, slices.Concat(m.Protected(), paths), toCommit)
	if err != nil {
		return err
	}
	for i, p := range paths {
		if ignored[p] || isBackup(p, paths) {
			m.Files[i].Private = true
		}
	}
	if policy.Commit {
		g.rules.SearchAllLinks()
	}
	g.markSecrets(m.Files)
	return nil
}

// isBackup reports whether name is one of the sorted paths with ".bak" added.
func isBackup(name string, sorted []string) bool {
	original, hasSuffix := strings.CutSuffix(name, ".bak")
	_, found := slices.BinarySearch(sorted, original)
	return hasSuffix && found
}

// Post closes a session. The id "" means the one that is open.
func (g *Guard) Post(ctx context.Context, id, reason string) (Outcome, error) {
	s, err := g.lockForSession(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	defer g.unlock(s)
	m, err := s.Current(id)
	if err != nil {
		return Outcome{}, err
	}
	if m.Status != Opened {
		return Outcome{}, refusal.New(Conflict, "",
			"session %s is closed, so there is no PRE for this POST; run inlay guard pre before the next change", m.ID)
	}
	return g.closeSession(ctx, s, m, reason)
}

// closeSession records the files of an open session, as they are now, as its POST.
func (g *Guard) closeSession(ctx context.Context, s *lockedStore, m *store.Manifest, reason string) (Outcome, error) {
	files, err := g.scanPost(m)
	if err != nil {
		return Outcome{}, err
	}
	policy := Policy{Commit: m.Branch != nil, AllowStaged: true}
	if err := g.checkAndMarkPrivate(m, policy, store.Post); err != nil {
		return Outcome{}, err
	}
	s.State.SetStatus(m, Closed)
	m.Folders = nil
	m.LeftOut = nil

	op := newOperation("guard post", m)
	subject := "guard(post): " + oneLine(reason)
	changed := store.Paths(m.ChangedFiles())
	if len(changed) > 0 {
		op.Snapshots = &pack.Pack{}
		for i, e := range m.Files {
			if e.Pre.Blob != e.Post.Blob {
				store.AddBlob(op.Snapshots, e.Post, files[i].Text)
			}
		}
		if err := m.SnapshotPost(op.Snapshots, subject); err != nil {
			return Outcome{}, err
		}
	}
	if m.Branch != nil {
		g.addCommits(op, m.Files, txn.Commits{
			PostSubject: subject,
			OnStored:    func(_, post Commit) { m.Branch.Post = post },
		})
	}
	o, err := g.run(ctx, s, op, m)
	if err != nil {
		return Outcome{}, err
	}
	o.Files = g.fromRoot(changed)
	for _, e := range m.ChangedFiles() {
		if !e.Post.Exists() {
			o.Removed = append(o.Removed, g.tree.FromRoot(string(e.Path)))
		}
	}
	return o, nil
}

// scanPost gives an open session, in memory, the files and folders as they are now
// as its POST. It returns what it read for each of m.Files.
func (g *Guard) scanPost(m *store.Manifest) ([]worktree.File, error) {
	// What was there at PRE but not recorded must not look created: an undo would delete it.
	leftOut := git.ScopeOf(store.ConvertPaths[string](m.LeftOut))
	found, err := g.expand(m.Protected(), leftOut)
	if err != nil {
		return nil, err
	}
	m.AddFiles(found.files)
	now, err := g.tree.Scan(store.Paths(m.Files), worktree.NoLimit)
	if err != nil {
		return nil, err
	}
	for i, f := range now.Files {
		m.Files[i].Post = f.Version
	}
	existedAtPre := map[git.Path]bool{}
	for _, f := range m.Folders {
		existedAtPre[f.Path] = true
		if err := g.tree.StatFolder(now, string(f.Path)); err != nil {
			return nil, err
		}
		if !now.IsFolder(string(f.Path)) {
			m.Removed = append(m.Removed, f)
		}
	}
	m.Made = slices.DeleteFunc(found.allFolders(now), func(f worktree.Folder) bool { return existedAtPre[f.Path] })
	return now.Files, nil
}

package guard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
	"github.com/inlay/inlay/guard/internal/worktree"
	"github.com/inlay/inlay/guard/secret"
)

// An Edit takes one file from what [Guard.Read] found to what it is to be.
type Edit struct {
	Path          string // as [Guard.Resolve] returned it
	Before, After File
	// From is the path, in the same batch, that a new file is renamed from. The file
	// takes over its owner, and stays out of commits if that path does.
	From string
	// Private keeps the file out of commits on the branch.
	Private bool
}

// A Batch is some edits that are written together.
type Batch struct {
	Policy
	Edits   []Edit
	Comment string
	// Run, if set, identifies the request, for [Guard.InPlace].
	Run string
}

func (e Edit) changes() bool { return e.Before != e.After }

// pathsOf returns the paths, from the top, of all the edits, and of those that change their file.
func (g *Guard) pathsOf(edits []Edit) (all, changed []string) {
	for _, e := range edits {
		all = append(all, g.tree.Prefix+e.Path)
		if e.changes() {
			changed = append(changed, g.tree.Prefix+e.Path)
		}
	}
	return all, changed
}

// Check makes the checks of Write that concern the paths and the repository, for
// files that would change. It writes nothing.
func (g *Guard) Check(policy Policy, paths []string) ([]Notice, error) {
	if err := refusal.CheckEach(paths, g.rules.Admit); err != nil {
		return nil, err
	}
	switch {
	case len(paths) == 0:
		return nil, nil
	case !g.hasRepo:
		return nil, g.checkNewRepository()
	case !g.tree.Repo.Made(): // `git init` was interrupted, so there is nothing to ask git
		return nil, nil
	}
	paths = slices.Clone(paths)
	for i := range paths {
		paths[i] = g.tree.Prefix + paths[i]
	}
	ignored, err := g.checkRepository(policy, paths, paths)
	return g.ignoredNotices(paths, ignored), err
}

func (g *Guard) ignoredNotices(paths []string, ignored git.Scope) (notices []Notice) {
	for _, p := range paths {
		if ignored[p] {
			const message = "git ignores this file, so it will not show the change; inlay show does"
			notices = append(notices, Notice{Path: g.tree.FromRoot(p), Message: message})
		}
	}
	return notices
}

// Write makes the edits, all or none, and records them as a session. If no file
// is to change, it does nothing, and the outcome has no session. It refuses
// every path that [Guard.Resolve] or [Guard.Read] would, and refuses as stale a
// file that is no longer as its edit found it.
func (g *Guard) Write(ctx context.Context, b Batch) (Outcome, error) {
	if !slices.ContainsFunc(b.Edits, Edit.changes) {
		return Outcome{}, nil
	}
	// Taking the lock may make a repository, which a refused batch must not leave behind.
	if !g.hasRepo {
		if err := g.admitEdits(b.Edits); err != nil {
			return Outcome{}, err
		}
	}
	lock, err := g.Lock(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer lock.Unlock()
	return lock.Write(ctx, b)
}

// A Lock keeps every other inlay out of the repository. Its holder can answer a
// stale batch with a fresh one, without another run coming in between.
type Lock struct {
	guard *Guard
	store *lockedStore
}

// Lock waits for its turn, makes the repository if there is none, and rolls back
// an interrupted run. Until Unlock, only the Guard's Resolve, Read, Check,
// InPlace, ChangedSince and RedirectedSince may be called.
func (g *Guard) Lock(ctx context.Context) (*Lock, error) {
	s, err := g.lock(ctx)
	if err != nil {
		return nil, err
	}
	return &Lock{guard: g, store: s}, nil
}

// Unlock releases the lock.
func (l *Lock) Unlock() {
	l.guard.rules.Reset() // a write may have outdated the cache
	l.guard.unlock(l.store)
}

// Write is [Guard.Write] under the lock. It may be called again after a refusal.
func (l *Lock) Write(ctx context.Context, b Batch) (Outcome, error) {
	if !slices.ContainsFunc(b.Edits, Edit.changes) {
		return Outcome{}, nil
	}
	checked, err := l.guard.checkBatch(b)
	if err != nil {
		return Outcome{}, err
	}
	stateBefore := l.store.State
	outcome, err := l.guard.writeBatch(ctx, l.store, checked)
	if err != nil {
		l.store.State = stateBefore // the session's id was not used
	}
	return outcome, err
}

// A checkedBatch is a batch that has passed every check under the lock.
type checkedBatch struct {
	Batch
	// scan and after have, for each edit, the file as it is and as it is to be.
	scan  *worktree.Scan
	after []worktree.Version
	// changed are the paths, from the top, that will change, and ignored those of them that git ignores.
	changed []string
	ignored git.Scope
}

// checkBatch applies the path rules, and reads the files again while git checks the repository.
func (g *Guard) checkBatch(b Batch) (*checkedBatch, error) {
	if b.Commit {
		g.rules.SearchAllLinks()
		for _, e := range b.Edits {
			if e.After.Mode&fs.ModeSymlink != 0 {
				g.rules.AddPlannedLink(g.tree.Prefix+e.Path, e.After.Text)
			}
		}
	}
	// A folder may have become a symlink since the paths were resolved.
	if err := g.admitEdits(b.Edits); err != nil {
		return nil, err
	}
	paths, changed := g.pathsOf(b.Edits)
	c := &checkedBatch{Batch: b, changed: changed}
	var background errgroup.Group
	background.Go(func() (err error) {
		c.ignored, err = g.checkRepository(b.Policy, changed, changed)
		return err
	})
	var readErr error
	c.scan, readErr = g.rereadFiles(paths, b.Edits)
	if readErr == nil {
		c.after = versionsAfter(b.Edits)
	}
	return c, cmp.Or(readErr, background.Wait())
}

// rereadFiles scans the paths of edits, and refuses each file that is not as its edit found it.
func (g *Guard) rereadFiles(paths []string, edits []Edit) (*worktree.Scan, error) {
	expected := make([]string, len(edits))
	for i, e := range edits {
		expected[i] = e.Before.Text
	}
	scan, err := g.tree.ScanExpecting(paths, worktree.NoLimit, expected)
	if err != nil {
		return nil, err
	}
	var stale Refusals
	for i, e := range edits {
		if fileOf(scan.Files[i].Observation) != e.Before {
			const message = "the file keeps changing while inlay fits the reply to it; run the command again"
			stale = append(stale, Refusal{Code: Stale, Path: e.Path, Message: message})
		}
	}
	return scan, refusal.OrNil(stale)
}

// versionsAfter hashes the edits' new texts on every core.
func versionsAfter(edits []Edit) []worktree.Version {
	versions := make([]worktree.Version, len(edits))
	_ = disk.Each(len(edits), runtime.GOMAXPROCS(0), func(i int) error {
		versions[i] = edits[i].After.version()
		return nil
	})
	return versions
}

// writeBatch makes the batch a new session, and runs its transaction.
func (g *Guard) writeBatch(ctx context.Context, s *lockedStore, b *checkedBatch) (Outcome, error) {
	m := newSession(s, b.Comment)
	m.Run = g.runKey(b.Run)
	m.Files = g.entriesOf(b)

	op := newOperation("apply", m)
	op.notices = g.ignoredNotices(b.changed, b.ignored)
	op.Snapshots = blobsOf(b)
	if err := m.SnapshotBoth(op.Snapshots); err != nil {
		return Outcome{}, err
	}
	entryOfMove := op.addEditMoves(b, m.Files)
	op.Drop = g.foldersAboveDeletes(b)
	op.PlanFolders(b.scan, m.ID)
	op.AfterSwap = func() {
		for n, move := range op.Moves {
			m.Files[entryOfMove[n]].Post = move.To // with the mode and owner that a new file got
		}
		m.Made = op.Make
		m.Removed = op.Drop
	}
	if b.Commit {
		g.addCommits(op, m.ChangedFiles(), txn.Commits{
			PreSubject:  m.Pre.Subject,
			PostSubject: m.Post.Subject,
			OnStored:    func(pre, post Commit) { m.Branch = &store.Commits{Pre: pre, Post: post} },
		})
	}
	return g.runNew(ctx, s, op, m)
}

// entriesOf returns the manifest's entry for each edit.
func (g *Guard) entriesOf(b *checkedBatch) []store.Entry {
	owners := map[string]*disk.Owner{}
	private := map[string]bool{}
	for i, e := range b.Edits {
		fromTop := g.tree.Prefix + e.Path
		owners[e.Path] = b.scan.Files[i].Owner
		private[e.Path] = e.Private || b.ignored[fromTop] || secret.Path(fromTop)
	}
	entries := make([]store.Entry, len(b.Edits))
	for i, e := range b.Edits {
		post := b.after[i]
		if post.Exists() {
			// A renamed or copied text is for the same readers as before, whatever it replaces.
			post.Owner = cmp.Or(owners[e.From], owners[e.Path])
		}
		entries[i] = store.Entry{
			Path:    git.Path(g.tree.Prefix + e.Path),
			Pre:     b.scan.Files[i].Version,
			Post:    post,
			Private: private[e.Path] || private[e.From],
		}
	}
	g.markSecrets(entries)
	return entries
}

// blobsOf returns a new pack with the old and the new text of each edit.
func blobsOf(b *checkedBatch) *pack.Pack {
	p := &pack.Pack{}
	for i, e := range b.Edits {
		old := b.scan.Files[i]
		store.AddBlob(p, old.Version, old.Text)
		if b.after[i].Exists() {
			p.Edited(b.after[i].Blob, e.After.Text, old.Blob)
		}
	}
	return p
}

// addEditMoves adds a move for each edit that changes its file, and returns the index of each move's entry.
func (op *operation) addEditMoves(b *checkedBatch, entries []store.Entry) (entryOfMove []int) {
	for i, edit := range b.Edits {
		if !edit.changes() {
			continue
		}
		e := entries[i]
		found := b.scan.Files[i].Observation
		op.Moves = append(op.Moves, txn.Move{Path: e.Path, From: e.Pre, To: e.Post, Found: found, Text: edit.After.Text})
		entryOfMove = append(entryOfMove, i)
		if e.Pre.Exists() && e.Post.Exists() && disk.HardLinked(found.Info) {
			const message = "the file had other hard links, which keep the old content"
			op.notices = append(op.notices, Notice{Path: edit.Path, Message: message})
		}
	}
	return entryOfMove
}

// foldersAboveDeletes returns the folders below the root that the batch may empty.
// As in git, those that it does empty are removed.
func (g *Guard) foldersAboveDeletes(b *checkedBatch) []worktree.Folder {
	var folders []worktree.Folder
	seen := map[string]bool{}
	for i, e := range b.Edits {
		if !e.changes() || b.after[i].Exists() {
			continue
		}
		for folder := path.Dir(e.Path); folder != "." && !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			folders = append(folders, worktree.Folder{Path: git.Path(g.tree.Prefix + folder)})
		}
	}
	return folders
}

// runKey returns the name under which a run is stored. The same request in another root has another.
func (g *Guard) runKey(run string) string {
	if run == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(g.tree.Prefix + "\x00" + run))
	return hex.EncodeToString(sum[:16])
}

// InPlace returns the id of the latest session written for run, and its files,
// if they are all still as it left them. Otherwise it returns "".
func (g *Guard) InPlace(run string) (id string, paths []string) {
	if !g.hasRepo {
		return "", nil
	}
	// Without the lock, whatever cannot be read counts as not in place.
	s, err := store.Open(g.store, g.fault)
	if err != nil {
		return "", nil
	}
	defer s.Close()
	m, err := s.SessionOfRun(g.runKey(run))
	if err != nil {
		return "", nil
	}
	for _, e := range m.Files { // one by one, since the first mostly settles it
		now, err := g.tree.Scan([]string{string(e.Path)}, worktree.NoLimit)
		if err != nil || !now.Files[0].Same(e.Post) {
			return "", nil
		}
		paths = append(paths, g.tree.FromRoot(string(e.Path)))
	}
	return m.ID, paths
}

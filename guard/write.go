package guard

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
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

// A Batch is some edits that land together.
type Batch struct {
	Policy
	Edits   []Edit
	Comment string
	// Run, if set, identifies the request, for [Guard.InPlace].
	Run string
}

func (g *Guard) pathsOf(edits []Edit) (all, changed []string) {
	for _, e := range edits {
		if all = append(all, g.prefix+e.Path); e.Before != e.After {
			changed = append(changed, g.prefix+e.Path)
		}
	}
	return all, changed
}

// Check makes the checks of Write that concern the paths and the repository, for
// files that would change. It writes nothing.
func (g *Guard) Check(policy Policy, paths []string) ([]Notice, error) {
	if err := refuseEach(paths, g.admit); err != nil {
		return nil, err
	}
	if len(paths) == 0 || g.found && !g.repo.Made() {
		return nil, nil
	} else if !g.found {
		return nil, g.mayClaimRoot()
	}
	paths = slices.Clone(paths)
	for i := range paths {
		paths[i] = g.prefix + paths[i]
	}
	ignored, err := g.inspect(policy, paths, paths)
	return g.ignoredNotices(paths, ignored), err
}

func (g *Guard) ignoredNotices(paths []string, ignored git.Scope) (notices []Notice) {
	for _, p := range paths {
		if ignored[p] {
			notices = append(notices, Notice{g.shown(p), "git ignores this file, so it will not show the change; inlay show does"})
		}
	}
	return notices
}

// Write makes the edits, all or none, and records them as a session. If no file
// is to change, it does nothing, and the outcome has no session. It refuses
// every path that [Guard.Resolve] or [Guard.Read] would, and refuses as stale a
// file that is no longer as its edit found it.
func (g *Guard) Write(ctx context.Context, b Batch) (Outcome, error) {
	if _, changed := g.pathsOf(b.Edits); changed == nil {
		return Outcome{}, nil
	}
	// Taking the lock may make a repository, which a refused batch must not leave behind.
	if !g.found {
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
type Lock struct{ store *store }

// Lock waits for its turn, makes the repository if there is none, and rolls back
// an interrupted run. Until Unlock, only the Guard's Resolve, Read, Check,
// InPlace and ChangedSince may be called.
func (g *Guard) Lock(ctx context.Context) (*Lock, error) {
	s, err := g.lock(ctx)
	if err != nil {
		return nil, err
	}
	return &Lock{s}, nil
}

// Unlock releases the lock.
func (l *Lock) Unlock() {
	l.store.g.paths = pathCache{} // a write outdates it
	l.store.close()
}

// Write is [Guard.Write] under the lock. It may be called again after a refusal.
func (l *Lock) Write(ctx context.Context, b Batch) (Outcome, error) {
	before := l.store.state
	w := &writing{store: l.store, Batch: b}
	stale, err := w.verify()
	if len(stale) > 0 {
		return Outcome{}, stale
	}
	if err != nil || w.changed == nil {
		return Outcome{}, err
	}
	outcome, err := w.land(ctx)
	if err != nil {
		l.store.state = before // the session's id was not used
	}
	return outcome, err
}

// A writing is a batch under the lock.
type writing struct {
	*store
	Batch
	paths, changed []string
	now            *survey
	after          []version
	ignored        git.Scope
}

// verify applies the path rules, and reads the files again while git answers its
// questions. What it returns as stale, fitting the edits again may mend.
func (w *writing) verify() (stale Refusals, err error) {
	g := w.g
	if w.paths, w.changed = g.pathsOf(w.Edits); w.changed == nil {
		return nil, nil
	}
	if w.Commit {
		g.searchAllLinks()
		g.noteNewLinks(w.Edits)
	}
	// A folder may have become a symlink since the paths were resolved.
	if err := stale.gather(g.admitEdits(w.Edits)); err != nil || stale != nil {
		return stale, err
	}
	var questions errgroup.Group
	questions.Go(func() (err error) {
		w.ignored, err = g.inspect(w.Policy, w.changed, w.changed)
		return err
	})
	if w.now, err = g.surveyExpecting(w.paths, noLimit, func(i int) string { return w.Edits[i].Before.Text }); err == nil {
		w.after = make([]version, len(w.Edits))
		_ = disk.Each(len(w.Edits), runtime.GOMAXPROCS(0), func(i int) error {
			w.after[i] = versionOf(w.Edits[i].After, nil)
			return nil
		})
		for i, e := range w.Edits {
			if fileOf(w.now.files[i].Sight) != e.Before {
				stale = append(stale, refuse(Stale, e.Path, "the file keeps changing while inlay fits the reply to it; run the command again")...)
			}
		}
	}
	if answer := questions.Wait(); err == nil {
		err = answer
	}
	return stale, err
}

// runKey tells apart the same request made in two roots.
func (g *Guard) runKey(run string) string {
	if run == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(g.prefix + "\x00" + run))
	return hex.EncodeToString(sum[:16])
}

// InPlace returns the id of the latest session written for run, and its files,
// if they are all still as it left them. Otherwise it returns "".
func (g *Guard) InPlace(run string) (id string, paths []string) {
	name := runName(g.runKey(run))
	if !g.found || !g.inStore(name) {
		return "", nil
	}
	// Without the lock, whatever cannot be read counts as not in place.
	s, err := g.openStore()
	if err != nil {
		return "", nil
	}
	defer s.close()
	last, _ := s.Root.ReadFile(name)
	m, err := s.session(string(last))
	if err != nil {
		return "", nil
	}
	for _, e := range m.Files { // one by one, since the first mostly settles it
		if now, err := g.survey([]string{string(e.Path)}, noLimit); err != nil || !now.files[0].same(e.Post) {
			return "", nil
		}
		paths = append(paths, g.shown(string(e.Path)))
	}
	return m.ID, paths
}

package guard

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// Pre opens a session for changes that something else is about to make to some
// files and folders, which need not exist yet.
func (g *Guard) Pre(ctx context.Context, reason string, paths []string, policy Policy) (Outcome, error) {
	// Taking the lock may make a repository, which a refusal must not leave behind.
	if _, err := g.targets(paths); err != nil {
		return Outcome{}, err
	}
	s, err := g.lock(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	targets, err := g.targets(paths) // again, since the wait may have been long
	if err != nil {
		return Outcome{}, err
	}
	m := s.newSession(reason)
	m.Status, m.Targets, s.state.Open = Opened, convert[git.Path](targets), append(s.state.Open, m.ID)
	found, err := g.expand(targets, nil)
	if err != nil {
		return Outcome{}, err
	}
	// A file that is tracked and gone is a change for the PRE commit, too.
	tracked, err := g.repo.Index(targets)
	if err != nil {
		return Outcome{}, err
	}
	for p := range tracked {
		if !g.offLimits(p, false) {
			found.files = append(found.files, p)
		}
	}
	m.addFiles(found.files)
	now, err := g.survey(m.filePaths(), int64(g.MaxFile))
	if err != nil {
		return Outcome{}, err
	}
	m.Folders, m.LeftOut = found.allFolders(now), convert[git.Path](found.leftOut)
	if err := noteOwners(g.tree, m.Folders); err != nil {
		return Outcome{}, err
	}
	t := &transaction{journal: journal{What: "guard pre"}, sessions: []*manifest{m}, snapshots: &pack.Pack{}}
	for i, f := range now.files {
		m.Files[i].Pre = f.version
		t.keep(f.version, f.Text)
	}
	if m.Pre, err = m.snapshot(t.snapshots, pre, "guard(pre): "+m.Comment); err != nil {
		return Outcome{}, err
	}
	if err := g.inspectTracked(m, policy, pre); err != nil {
		return Outcome{}, err
	}
	if policy.Commit {
		t.commits = g.planCommits(m.Files)
		t.commits.before, t.commits.made = m.Pre.Subject, func(before, _ Commit) { m.Branch = &snapshots{Pre: before} }
	}
	if err := s.run(ctx, t); err != nil {
		return Outcome{}, err
	}
	return g.outcome(m, t, found.notices), nil
}

// targets resolves what was given to Pre to paths from the top. A symlink is
// protected itself, along with what it leads to.
func (g *Guard) targets(paths []string) (targets []string, err error) {
	if len(paths) == 0 {
		return nil, refuse(Missing, "", "there is nothing to protect; name the files or folders that will change")
	}
	var refusals Refusals
	for _, name := range paths {
		name = filepath.ToSlash(name)
		isDir := strings.HasSuffix(name, "/")
		if real, err := g.walk(name, true); err == nil && g.paths.folders[real] {
			isDir = true
		}
		for _, follow := range []bool{false, true} {
			_, resolved, err := g.resolve(name, follow, isDir)
			if err != nil {
				if err := refusals.gather(err); err != nil {
					return nil, err
				}
				break
			}
			targets = append(targets, g.spelledOnDisk(resolved))
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets), refusals.orNil()
}

// inspectTracked asks git about m's files, and marks those that it ignores.
func (g *Guard) inspectTracked(m *manifest, policy Policy, side func(entry) version) error {
	var present []string
	for _, e := range m.Files {
		if side(e).exists() && policy.Commit {
			present = append(present, string(e.Path))
		}
	}
	ignored, err := g.inspect(policy, slices.Concat(m.protected(), m.filePaths()), present)
	for i, e := range m.Files {
		m.Files[i].Private = e.Private || ignored[string(e.Path)] || e.isBackupAmong(m.Files)
	}
	if policy.Commit {
		g.searchAllLinks()
	}
	g.markSecrets(m.Files)
	return err
}

// isBackupAmong reports whether e is named like the .bak copy of one of files, which are in order.
func (e entry) isBackupAmong(files []entry) bool {
	original, isCopy := strings.CutSuffix(string(e.Path), ".bak")
	_, found := slices.BinarySearchFunc(files, original, func(e entry, name string) int { return strings.Compare(string(e.Path), name) })
	return isCopy && found
}

func (m *manifest) addFiles(paths []string) {
	for _, p := range paths {
		m.Files = append(m.Files, entry{Path: git.Path(p)})
	}
	slices.SortStableFunc(m.Files, func(a, b entry) int { return strings.Compare(string(a.Path), string(b.Path)) })
	m.Files = slices.CompactFunc(m.Files, func(a, b entry) bool { return a.Path == b.Path })
}

// Post closes a session. The id "" means the one that is open.
func (g *Guard) Post(ctx context.Context, id, reason string) (Outcome, error) {
	s, err := g.lockSessions(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	m, err := s.current(id)
	if err != nil {
		return Outcome{}, err
	}
	if m.Status != Opened {
		return Outcome{}, refuse(Conflict, "", "session %s is closed, so there is no PRE for this POST; run inlay guard pre before the next change", m.ID)
	}
	return s.finish(ctx, m, reason)
}

func (s *store) finish(ctx context.Context, m *manifest, reason string) (Outcome, error) {
	g := s.g
	now, err := g.catchUp(m)
	if err != nil {
		return Outcome{}, err
	}
	if err := g.inspectTracked(m, Policy{Commit: m.Branch != nil, AllowStaged: true}, post); err != nil {
		return Outcome{}, err
	}
	m.Status, m.Folders, m.LeftOut = Closed, nil, nil
	s.state.Open = slices.DeleteFunc(s.state.Open, func(id string) bool { return id == m.ID })
	t := &transaction{journal: journal{What: "guard post"}, sessions: []*manifest{m}}
	subject, changed := "guard(post): "+oneLine(reason), []string{}
	if len(m.steps(false)) > 0 {
		t.snapshots = &pack.Pack{}
		for i, e := range m.Files {
			if e.Pre.Blob != e.Post.Blob {
				t.keep(e.Post, now[i].Text)
			}
			if !e.Pre.same(e.Post) {
				changed = append(changed, g.shown(string(e.Path)))
			}
		}
		if m.Post, err = m.snapshot(t.snapshots, post, subject); err != nil {
			return Outcome{}, err
		}
	}
	if m.Branch != nil {
		t.commits = g.planCommits(m.Files)
		t.commits.after, t.commits.made = subject, func(_, after Commit) { m.Branch.Post = after }
	}
	if err := s.run(ctx, t); err != nil {
		return Outcome{}, err
	}
	o := g.outcome(m, t, nil)
	o.Files = changed
	return o, nil
}

// catchUp gives an open session the files and folders as they are now for its POST.
func (g *Guard) catchUp(m *manifest) ([]sighting, error) {
	// What was there at PRE but not recorded must not look created: an undo would delete it.
	found, err := g.expand(m.protected(), git.ScopeOf(convert[string](m.LeftOut)))
	if err != nil {
		return nil, err
	}
	m.addFiles(found.files)
	now, err := g.survey(m.filePaths(), noLimit)
	if err != nil {
		return nil, err
	}
	for i, f := range now.files {
		m.Files[i].Post = f.version
	}
	were := map[git.Path]bool{}
	for _, f := range m.Folders {
		if err := now.addFolder(g.tree, string(f.Path)); err != nil {
			return nil, err
		}
		if were[f.Path] = true; !now.isFolder(string(f.Path)) {
			m.Removed = append(m.Removed, f)
		}
	}
	m.Made = slices.DeleteFunc(found.allFolders(now), func(f folder) bool { return were[f.Path] })
	return now.files, nil
}

package guard

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

func (w *writing) land(ctx context.Context) (Outcome, error) {
	g, m := w.g, w.newSession(w.Comment)
	m.Run = g.runKey(w.Run)
	t := &transaction{journal: journal{What: "apply"}, sessions: []*manifest{m}, snapshots: &pack.Pack{}}
	notices := g.ignoredNotices(w.changed, w.ignored)
	owners, private, emptied := map[string]*disk.Owner{}, map[string]bool{}, map[string]bool{}
	for i, e := range w.Edits {
		owners[e.Path], private[e.Path] = w.now.files[i].Owner, e.Private || w.ignored[w.paths[i]] || isSecret(w.paths[i])
	}
	var moved []int
	for i, e := range w.Edits {
		now, to := w.now.files[i], w.after[i]
		if to.exists() {
			// A renamed or copied text is for the same readers as before, whatever it replaces.
			to.Owner = cmp.Or(owners[e.From], now.Owner)
		}
		m.Files = append(m.Files, entry{git.Path(w.paths[i]), now.version, to, private[e.Path] || private[e.From]})
		t.keep(now.version, now.Text)
		if to.exists() {
			t.snapshots.Edited(to.Blob, e.After.Text, now.Blob)
		}
		if e.Before == e.After {
			continue
		}
		t.Moves, moved = append(t.Moves, move{Path: git.Path(w.paths[i]), From: now.version, To: to, text: e.After.Text, sight: now.Sight}), append(moved, i)
		if to.exists() && now.exists() && disk.HardLinked(now.Info) {
			notices = append(notices, Notice{e.Path, "the file had other hard links, which keep the old content"})
		}
		// As git does, a delete takes along the folders that it empties.
		for folder := path.Dir(e.Path); !to.exists() && folder != "." && !emptied[folder]; folder = path.Dir(folder) {
			emptied[folder], t.Drop = true, append(t.Drop, folderAt(g.prefix+folder))
		}
	}
	g.markSecrets(m.Files)
	t.arrange(w.now, m.ID)
	t.landed = func() {
		for n, i := range moved {
			m.Files[i].Post = t.Moves[n].To
		}
		m.Made, m.Removed = t.Make, t.Drop
	}
	if err := m.snapshotBoth(t.snapshots); err != nil {
		return Outcome{}, err
	}
	if w.Commit {
		t.commits = g.planCommits(slices.DeleteFunc(slices.Clone(m.Files), func(e entry) bool { return e.Pre.same(e.Post) }))
		t.commits.before, t.commits.after = m.Pre.Subject, m.Post.Subject
		t.commits.made = func(before, after Commit) { m.Branch = &snapshots{Pre: before, Post: after} }
	}
	if err := w.run(ctx, t); err != nil {
		return Outcome{}, err
	}
	return g.outcome(m, t, notices), nil
}

func folderAt(name string) folder { return folder{Path: git.Path(name)} }

// keep adds a file's bytes to the transaction's snapshots.
func (t *transaction) keep(v version, text string) {
	if v.exists() {
		t.snapshots.Blob(v.Blob, text)
	}
}

func (m *manifest) snapshotBoth(p *pack.Pack) (err error) {
	if m.Pre, err = m.snapshot(p, pre, "guard(pre): "+m.Comment); err == nil {
		m.Post, err = m.snapshot(p, post, "guard(post): "+m.Comment)
	}
	return err
}

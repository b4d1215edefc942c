package guard

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/txn"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// Status is where a session stands.
type Status = store.Status

// The statuses.
const (
	Opened Status = store.Opened // it has its PRE, and waits for its POST
	Closed Status = store.Closed // it has both
	Undone Status = store.Undone // it is closed, and its files were put back
	// Damaged is a session that cannot be read. Only its ID and Time are known, and its Comment says what is wrong.
	Damaged Status = "damaged"
)

// A Commit has a commit's ID, and as its Subject the first line of its message.
type Commit = store.Commit

// A Session is the record of one batch of file changes.
type Session struct {
	ID      string    `json:"id"`
	Comment string    `json:"comment"`
	Status  Status    `json:"status"`
	Time    time.Time `json:"time"`
	// Pre and Post are commits: on the branch if OnBranch, and otherwise in the
	// guard's store. Post is "" if there is none, and PostComment then says why.
	Pre         string `json:"pre"`
	PreComment  string `json:"pre_comment"`
	Post        string `json:"post"`
	PostComment string `json:"post_comment"`
	OnBranch    bool   `json:"on_branch"`
	// Paths are the protected files and folders, relative to the root.
	Paths []string `json:"paths"`
}

// An Outcome is what a call did.
type Outcome struct {
	Session *Session `json:"session,omitempty"`
	// Files are the paths that it wrote or removed, relative to the root.
	Files []string `json:"files"`
	// Removed are those of them that are gone.
	Removed []string `json:"removed,omitempty"`
	Notices []Notice `json:"notes,omitempty"`
	// Saved is the session that holds what a forced undo or redo overwrote.
	Saved string `json:"saved,omitempty"`
	// Commit is what an undo or redo added to the branch.
	Commit Commit `json:"commit,omitzero"`
}

// An operation is a transaction, and what the user is to be told about it.
type operation struct {
	txn.Transaction
	notices []Notice
}

// newOperation returns an operation that saves m.
func newOperation(what string, m *store.Manifest) *operation {
	return &operation{Transaction: txn.Transaction{What: what, Sessions: []*store.Manifest{m}}}
}

// run carries op out, and returns its outcome as that of the session m.
func (g *Guard) run(ctx context.Context, s *lockedStore, op *operation, m *store.Manifest) (Outcome, error) {
	err := s.engine.Run(ctx, &op.Transaction)
	if late, ok := errors.AsType[txn.LateError](err); ok {
		op.notices = append(op.notices, Notice{Message: late.Error()})
	} else if err != nil {
		return Outcome{}, err
	}
	o := Outcome{Session: g.describe(m), Files: []string{}, Notices: op.notices}
	for _, move := range op.Moves {
		path := g.tree.FromRoot(string(move.Path))
		o.Files = append(o.Files, path)
		if !move.To.Exists() {
			o.Removed = append(o.Removed, path)
		}
	}
	if op.Commits != nil {
		for _, p := range op.Commits.Skipped {
			const why = "git is told not to look at it, or tracks something else in its way"
			o.Notices = append(o.Notices, g.notCommitted(p, why))
		}
	}
	return o, nil
}

// runNew is run for a new session, whose outcome also tells if a repository was made for it.
func (g *Guard) runNew(ctx context.Context, s *lockedStore, op *operation, m *store.Manifest) (Outcome, error) {
	o, err := g.run(ctx, s, op, m)
	if err != nil {
		return Outcome{}, err
	}
	o.Notices = slices.Concat(s.takeNotices(), o.Notices)
	return o, nil
}

func newSession(s *lockedStore, comment string) *store.Manifest {
	return s.NewSession(cmp.Or(oneLine(comment), "no comment"))
}

// fromRoot returns paths from the top as paths from the root.
func (g *Guard) fromRoot(paths []string) []string {
	relative := make([]string, len(paths))
	for i, p := range paths {
		relative[i] = g.tree.FromRoot(p)
	}
	return relative
}

func (g *Guard) describe(m *store.Manifest) *Session {
	commits := cmp.Or(m.Branch, &m.Commits)
	post := commits.Post
	if commits.Check.ID != "" {
		post = commits.Check
	}
	s := &Session{
		ID:          m.ID,
		Comment:     m.Comment,
		Status:      m.Status,
		Time:        m.Time,
		Pre:         commits.Pre.ID,
		PreComment:  commits.Pre.Subject,
		Post:        post.ID,
		PostComment: post.Subject,
		OnBranch:    m.Branch != nil,
		Paths:       g.fromRoot(m.Protected()),
	}
	switch {
	case m.Status == Opened:
		s.PostComment = "the session is still open"
	case m.Post.ID == "":
		s.PostComment = "no POST commit was needed: nothing changed"
	case s.Post == "":
		s.PostComment = "no POST commit was needed: nothing changed that belongs on the branch"
	}
	return s
}

func describeDamage(d *store.Damage) *Session {
	return &Session{ID: d.ID, Comment: d.Cause.Error(), Status: Damaged, Time: d.Time, Paths: []string{}}
}

// Sessions returns the newest n sessions, the newest first.
func (g *Guard) Sessions(ctx context.Context, n int) ([]*Session, error) {
	if !g.hasStore() {
		return []*Session{}, nil
	}
	s, err := g.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer g.unlock(s)
	return g.listSessions(s, n)
}

func (g *Guard) listSessions(s *lockedStore, n int) ([]*Session, error) {
	entries, err := g.newestEntries(s, n, func(*store.Manifest) bool { return true })
	sessions := make([]*Session, len(entries))
	for i, entry := range entries {
		sessions[i] = entry.Session
	}
	return sessions, err
}

// Show returns a session and the files that it changed, with paths from the top
// of the repository. The id "" means the newest, with a path in the root if one
// was named. An open session is compared with the files as they are.
func (g *Guard) Show(ctx context.Context, id string) (*Session, []Edit, error) {
	s, err := g.lockForSession(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	defer g.unlock(s)
	isMeant := func(m *store.Manifest) bool { return !m.Saved && g.touchesRoot(m) }
	m, err := s.Find(id, isMeant, store.NoSession(""))
	if err != nil {
		return nil, nil, err
	}
	edits, err := g.editsOf(s, m)
	if err != nil {
		return nil, nil, err
	}
	return g.describe(m), edits, nil
}

func (g *Guard) editsOf(s *lockedStore, m *store.Manifest) (edits []Edit, err error) {
	var current []worktree.File
	if m.Status == Opened {
		current, err = g.scanPost(m)
		if err != nil {
			return nil, err
		}
	}
	blobs, err := s.OpenPacks(m.Packs)
	if err != nil {
		return nil, err
	}
	defer blobs.Close()
	for i, e := range m.Files {
		if !e.Changed() {
			continue
		}
		edit := Edit{Path: string(e.Path), Private: e.Private}
		edit.Before, err = loadFile(blobs, e.Pre)
		if err != nil {
			return nil, err
		}
		if m.Status != Opened {
			edit.After, err = loadFile(blobs, e.Post)
			if err != nil {
				return nil, err
			}
		} else if e.Post.Exists() {
			edit.After = fileOf(current[i].Observation)
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

func loadFile(blobs *pack.Reader, v worktree.Version) (File, error) {
	if !v.Exists() {
		return File{}, nil
	}
	text, err := blobs.Blob(v.Blob)
	return File{Exists: true, Mode: fs.FileMode(v.Mode), Text: text}, err
}

// Prune removes the closed sessions that are beyond the newest keep of them and
// were made before cutoff, and returns their ids. They can no longer be undone.
func (g *Guard) Prune(ctx context.Context, keep int, cutoff time.Time) ([]string, error) {
	if !g.hasStore() {
		return []string{}, nil
	}
	s, err := g.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer g.unlock(s)
	return s.Prune(keep, cutoff)
}

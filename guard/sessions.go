package guard

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/pack"
)

// Status is where a session stands.
type Status string

// The statuses.
const (
	Opened Status = "open"   // it has its PRE, and waits for its POST
	Closed Status = "closed" // it has both
	Undone Status = "undone" // it is closed, and its files were put back
	// Damaged is a session that cannot be read. Only its ID and Time are known, and its Comment says what is wrong.
	Damaged Status = "damaged"
)

// A Commit is a snapshot's name, and the first line of its message.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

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
	Files   []string `json:"files"`
	Notices []Notice `json:"notes,omitempty"`
	// Saved is the session that holds what a forced undo or redo overwrote.
	Saved string `json:"saved,omitempty"`
	// Commit is what an undo or redo added to the branch.
	Commit Commit `json:"commit,omitzero"`
}

func (g *Guard) outcome(m *manifest, t *transaction, notices []Notice) Outcome {
	o := Outcome{Session: g.describe(m), Files: []string{}}
	o.Notices = slices.Concat(m.news.take(), notices, t.commits.told())
	for _, moved := range t.Moves {
		o.Files = append(o.Files, g.shown(string(moved.Path)))
	}
	return o
}

func (g *Guard) describe(m *manifest) *Session {
	shown := cmp.Or(m.Branch, &m.snapshots)
	s := &Session{
		ID: m.ID, Comment: m.Comment, Status: m.Status, Time: m.Time, OnBranch: m.Branch != nil, Paths: m.protected(),
		Pre: shown.Pre.ID, PreComment: shown.Pre.Subject, Post: shown.Post.ID, PostComment: shown.Post.Subject,
	}
	if shown.Check.ID != "" {
		s.Post, s.PostComment = shown.Check.ID, shown.Check.Subject
	}
	for i, p := range s.Paths {
		s.Paths[i] = g.shown(p)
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

func (s *store) newSession(comment string) *manifest {
	s.state.Last++
	return &manifest{
		stored:  stored{formatVersion},
		ID:      s.state.id(s.state.Last),
		Comment: cmp.Or(oneLine(comment), "no comment"),
		Time:    time.Now().UTC().Truncate(time.Second),
		Status:  Closed,
		news:    &s.news,
	}
}

func noSession(id string) error {
	if id == "" {
		return refuse(Missing, "",
			"there is no session here yet; check the root (-C), or start one with inlay apply or inlay guard pre")
	}
	return refuse(Missing, "", "there is no session %q here; inlay guard sessions lists them", id)
}

// lockSessions is lock for a command that has nothing to do where there is no store.
func (g *Guard) lockSessions(ctx context.Context, id string) (*store, error) {
	if !g.found || !g.inStore("") {
		return nil, noSession(id)
	}
	return g.lock(ctx)
}

// session reads a session, and mends what is derived from it. The error is a
// refusal if there is no such session, and a *damage if it cannot be trusted.
func (s *store) session(id string) (*manifest, error) {
	if _, ok := parseID(id); !ok {
		return nil, noSession(id)
	}
	m := &manifest{}
	err := s.load(manifestName(id), m)
	if errors.Is(err, fs.ErrNotExist) && !s.g.inStore(refName(id)) { // Prune removes the ref first
		return nil, noSession(id)
	}
	if errors.Is(err, errTooNew) {
		return nil, err
	}
	if err == nil {
		err = s.examine(id, m)
	}
	if err != nil {
		return nil, s.damaged(id, err)
	}
	m.Version = formatVersion // in which it is written again
	return m, nil
}

// newestFirst reads only as many sessions as are asked for.
func (s *store) newestFirst() iter.Seq2[*manifest, error] {
	return func(yield func(*manifest, error) bool) {
		for id := range s.state.ids() {
			m, err := s.session(id)
			if _, pruned := errors.AsType[Refusals](err); !pruned && !yield(m, err) {
				return
			}
		}
	}
}

// newest returns the session named by id, or else the newest that suits.
func (s *store) newest(id string, suits func(*manifest) bool, none error) (*manifest, error) {
	if id != "" {
		return s.session(id)
	}
	for m, err := range s.newestFirst() {
		if err != nil || suits(m) {
			return m, err
		}
	}
	return nil, none
}

// current returns the session named by id, or else the open one, or else the newest.
func (s *store) current(id string) (*manifest, error) {
	if slices.ContainsFunc(s.state.Open, s.isClosed) { // the state is behind
		if err := s.rebuildState(); err != nil {
			return nil, err
		}
	}
	open := s.state.Open
	if id == "" && len(open) > 1 {
		return nil, refuse(Conflict, "", "%d sessions are open (%s); name one with --session",
			len(open), strings.Join(open, ", "))
	}
	if id == "" && len(open) == 1 {
		id = open[0]
	}
	return s.newest(id, notSaved, noSession(""))
}

func (s *store) isClosed(id string) bool {
	m, err := s.session(id)
	return err == nil && m.Status != Opened
}

func notSaved(m *manifest) bool { return !m.Saved }

// Sessions returns the newest n sessions, the newest first.
func (g *Guard) Sessions(ctx context.Context, n int) ([]*Session, error) {
	if !g.found || !g.inStore("") {
		return []*Session{}, nil
	}
	s, err := g.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.list(n)
}

func (s *store) list(n int) ([]*Session, error) {
	sessions := []*Session{}
	for m, err := range s.newestFirst() {
		if len(sessions) == n {
			break
		}
		if d, ok := errors.AsType[*damage](err); ok {
			sessions = append(sessions, d.describe())
			continue
		}
		if err != nil {
			return sessions, err
		}
		sessions = append(sessions, s.g.describe(m))
	}
	return sessions, nil
}

// Show returns a session and the files that it changed, with paths from the top
// of the repository. The id "" means the newest. An open session is compared
// with the files as they are.
func (g *Guard) Show(ctx context.Context, id string) (*Session, []Edit, error) {
	s, err := g.lockSessions(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	defer s.close()
	m, err := s.newest(id, notSaved, noSession(""))
	if err != nil {
		return nil, nil, err
	}
	var live []sighting
	if m.Status == Opened {
		if live, err = g.catchUp(m); err != nil {
			return nil, nil, err
		}
	}
	blobs, err := pack.Open(s.Root, m.Packs)
	if err != nil {
		return nil, nil, err
	}
	defer blobs.Close()
	read := func(v version) (f File) {
		if f.Exists, f.Mode = v.exists(), fs.FileMode(v.Mode); f.Exists && err == nil {
			f.Text, err = blobs.Blob(v.Blob)
		}
		return f
	}
	var edits []Edit
	for i, e := range m.Files {
		if e.Pre.same(e.Post) {
			continue
		}
		edit := Edit{Path: string(e.Path), Before: read(e.Pre), Private: e.Private}
		if live == nil {
			edit.After = read(e.Post)
		} else if e.Post.exists() {
			edit.After = fileOf(live[i].Sight)
		}
		edits = append(edits, edit)
	}
	return g.describe(m), edits, err
}

// Prune removes the closed sessions that are beyond the newest keep of them and
// were made before cutoff, and returns their ids. They can no longer be undone.
func (g *Guard) Prune(ctx context.Context, keep int, cutoff time.Time) ([]string, error) {
	pruned := []string{}
	if !g.found || !g.inStore("") {
		return pruned, nil
	}
	s, err := g.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer s.close()
	for m, err := range s.newestFirst() {
		if d, ok := errors.AsType[*damage](err); ok {
			m = &manifest{ID: d.id, Time: d.time}
		} else if err != nil {
			return pruned, err
		}
		if m.Status == Opened || m.Status == "" && slices.Contains(s.state.Open, m.ID) {
			continue
		}
		if keep--; keep >= 0 || !m.Time.Before(cutoff) {
			continue
		}
		if err := s.forget(m); err != nil {
			return pruned, err
		}
		pruned = append(pruned, m.ID)
	}
	return pruned, s.sweepPacks()
}

// forget removes a session, but for its packs.
func (s *store) forget(m *manifest) error {
	if last, _ := s.Root.ReadFile(runName(m.Run)); string(last) == m.ID {
		if err := s.Remove(runName(m.Run)); err != nil {
			return err
		}
	}
	if err := s.Remove(refName(m.ID)); err != nil {
		return err
	}
	return s.Remove(manifestName(m.ID))
}

// has reports whether a session is in the store, whole or damaged.
func (s *store) has(id string) bool {
	return s.g.inStore(manifestName(id)) || s.g.inStore(refName(id))
}

// sweepPacks removes the packs of sessions that are gone for good.
func (s *store) sweepPacks() error {
	if err := disk.Sync(s.Dir); err != nil {
		return err
	}
	packs, err := s.List(packFolder)
	for _, p := range packs {
		name := strings.TrimPrefix(p.Name(), "pack-")
		if end := strings.LastIndexByte(name, '-'); end > 0 && err == nil && !s.has(name[:end]) {
			err = s.Remove(packFolder + "/" + p.Name())
		}
	}
	return err
}

package apply

import (
	"errors"
	"time"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A guardedTree shows the planner a root through the guard's rules.
type guardedTree struct {
	guard *guard.Guard
	seen  map[string]guard.File
	saves *saves
}

// saves tells which files something else has changed since a run began.
type saves struct {
	began time.Time
	// first has each file as it was first read, unless it had changed by then.
	first   map[string]guard.File
	changed map[string]bool
}

func newSaves(began time.Time) *saves {
	return &saves{began: began, first: map[string]guard.File{}, changed: map[string]bool{}}
}

// observe takes in a file that has just been read. Before the first reading only
// its timestamps can tell of a save; after it, a save that changes nothing is none.
func (s *saves) observe(g *guard.Guard, path string, f guard.File) {
	if first, known := s.first[path]; known {
		s.changed[path] = f.Exists && f.Text != first.Text || f.Exists != first.Exists
		return
	}
	if s.changed[path] || g.ChangedSince(path, s.began) {
		s.changed[path] = true
		return
	}
	s.first[path] = f
}

func (s *saves) has(path string) bool { return s.changed[path] }

func (t guardedTree) Resolve(name string, follow bool) (plan.Target, error) {
	target, err := t.guard.Resolve(name, follow)
	return plan.Target(target), asProblem(err)
}

func (t guardedTree) Read(path string) (plan.File, error) {
	f, err := t.guard.Read(path)
	if err == nil {
		t.seen[path] = f
		t.saves.observe(t.guard, path, f)
	}
	return plan.File(f), asProblem(err)
}

// changed reports whether a file is no longer as the planner saw it.
func (t guardedTree) changed() bool {
	for path, was := range t.seen {
		if now, err := t.guard.Read(path); err != nil || now != was {
			return true
		}
	}
	return false
}

func asProblem(err error) error {
	if refusals, ok := errors.AsType[guard.Refusals](err); ok {
		return problemOf(refusals[0])
	}
	return err
}

func problemOf(r guard.Refusal) *change.Problem {
	return &change.Problem{Code: change.Code(r.Code), Path: r.Path, Message: r.Message}
}

// target returns the file that a change acts on.
func (r *run) target(c *change.Change) (plan.Target, error) {
	return r.tree.Resolve(c.Path, c.FollowsLink())
}

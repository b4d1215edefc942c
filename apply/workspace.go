package apply

import (
	"context"
	"errors"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A workspace is the tree that one run is planned against and committed to.
type workspace struct {
	opts *Options
	// guard is nil if the tree is [Options.Tree].
	guard   *guard.Guard
	outside *outsideChanges
}

func openWorkspace(opts *Options, outside *outsideChanges) (*workspace, error) {
	w := &workspace{opts: opts, outside: outside}
	if opts.Tree != nil {
		return w, nil
	}
	var err error
	w.guard, err = guard.Open(opts.forGuard())
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (w *workspace) close() {
	if w.guard != nil {
		_ = w.guard.Close() // it only holds a folder open
	}
}

// recover rolls back a run that was interrupted, unless the root is to stay as it is.
func (w *workspace) recover(ctx context.Context) error {
	if w.opts.keepsRootUnchanged() {
		return nil
	}
	return w.guard.Recover(ctx)
}

// tree returns the planner's view of the workspace. Each file that is read through it is put in seen.
func (w *workspace) tree(seen map[string]guard.File) plan.Tree {
	if w.guard == nil {
		return plan.FS(w.opts.Tree)
	}
	return guardedTree{guard: w.guard, seen: seen, outside: w.outside}
}

// target returns the file that a change acts on. A path that is refused gives the zero Target.
func (w *workspace) target(c *change.Change) plan.Target {
	target, err := w.tree(nil).Resolve(c.Path, c.FollowsLink())
	if err != nil {
		return plan.Target{}
	}
	return target
}

// A guardedTree shows the planner a root through the guard's rules.
type guardedTree struct {
	guard   *guard.Guard
	seen    map[string]guard.File
	outside *outsideChanges
}

func (t guardedTree) Resolve(name string, follow bool) (plan.Target, error) {
	target, err := t.guard.Resolve(name, follow)
	if err == nil && t.guard.RedirectedSince(name, t.outside.began) {
		t.outside.redirected[target.Path] = true
	}
	return plan.Target(target), asProblem(err)
}

func (t guardedTree) Read(path string) (plan.File, error) {
	f, err := t.guard.Read(path)
	if err == nil {
		t.seen[path] = f
		t.outside.observe(t.guard, path, f)
	}
	return plan.File(f), asProblem(err)
}

func (t guardedTree) Survey(limit int) []string { return t.guard.Survey(limit) }

// asProblem turns the guard's refusal of one path into a problem, and leaves any other error as it is.
func asProblem(err error) error {
	if refusals, ok := errors.AsType[guard.Refusals](err); ok {
		return problemOf(refusals[0])
	}
	return err
}

func problemOf(r guard.Refusal) *change.Problem {
	return &change.Problem{
		Code: change.Code(r.Code), Path: r.Path, Message: r.Message, Remedy: change.Remedy(r.Remedy),
		ForUser: r.Code == guard.TooLarge, // it is the file that is too large, so a smaller edit would not help
	}
}

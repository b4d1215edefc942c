package apply

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// A draft is a plan in the making. It takes a reply's events one by one, so that
// each change can be judged while the reply is still streaming.
type draft struct {
	w       *workspace
	planner *plan.Planner
	seen    map[string]guard.File
	// err is why the tree could not be read. No event is taken after it.
	err error
}

func (w *workspace) newDraft() *draft {
	seen := map[string]guard.File{}
	opts := w.opts.forPlanner()
	opts.Changed = w.outside.affect
	return &draft{w: w, planner: plan.New(w.tree(seen), opts), seen: seen}
}

// plan fits a whole reply to the tree as it is now. Like every function here that
// returns a plan and an error, it returns a plan in any case, for the report of the failure.
func (w *workspace) plan(reply *Reply) (*Plan, error) {
	d := w.newDraft()
	for _, e := range reply.Events {
		d.add(e)
	}
	return d.finish(reply)
}

// refresh returns p, or a new plan of its reply if a file has changed since p was made.
func (w *workspace) refresh(p *Plan) (*Plan, error) {
	if !w.isOutdated(p) {
		return p, nil
	}
	return w.plan(p.reply)
}

// isOutdated reports whether some file is no longer as p found it.
func (w *workspace) isOutdated(p *Plan) bool {
	for path, was := range p.seen {
		now, err := w.guard.Read(path)
		if err != nil || now != was {
			return true
		}
	}
	return false
}

func (d *draft) add(e change.Event) plan.Verdict {
	if d.err != nil {
		return plan.Verdict{}
	}
	var verdict plan.Verdict
	verdict, d.err = d.planner.Add(e)
	return verdict
}

func (d *draft) hasProblem() bool { return d.err != nil || len(d.planner.Verdict().Problems) > 0 }

// finish returns the plan of reply, all of whose events d has taken.
func (d *draft) finish(reply *Reply) (*Plan, error) {
	w := d.w
	verdict := d.planner.Verdict()
	p := &Plan{reply: reply, opts: w.opts, outside: w.outside, problems: verdict.Problems, notes: verdict.Notes}
	p.setSteps(nil)
	if d.err != nil || !reply.showsEdit() || reply.isCutShort() {
		return p, d.err
	}
	p.seen = d.seen
	key := d.key(reply)
	if w.findInPlace(p, key) {
		return p, nil
	}
	steps, more, err := d.steps(len(p.problems) > 0)
	p.setSteps(steps)
	p.problems = append(p.problems, more...)
	if len(p.problems) == 0 {
		p.key = key
	}
	return p, err
}

// steps returns the planner's steps, and the problems that only show once all changes are known.
func (d *draft) steps(hasProblem bool) ([]plan.Step, []*change.Problem, error) {
	mayBePartial := d.w.opts.Partial
	steps, verdict, err := d.planner.Steps(mayBePartial && hasProblem)
	if err == nil && mayBePartial && !hasProblem && len(verdict.Problems) > 0 {
		steps, verdict, err = d.planner.Steps(true) // the plan has only now turned out to be partial
	}
	return steps, verdict.Problems, err
}

// key is equal for two replies that ask for the same edits to the same files. It
// is "" where an earlier run of the reply does not count.
func (d *draft) key(reply *Reply) string {
	opts := d.w.opts
	if d.w.guard == nil || opts.Out != "" || opts.AllowRepeat || reply.hasProblem() {
		return ""
	}
	sum := sha256.New()
	// The resolved paths count too, since a symlink may lead elsewhere by now.
	_, _ = fmt.Fprintf(sum, "%v %q", opts.Read.ByteExact, slices.Sorted(maps.Keys(d.seen)))
	for _, e := range reply.Events {
		if isUnplaced(e) {
			id := e.Note.Unplaced.ID()
			sum.Write(id[:])
		}
		if e.Change != nil {
			id := e.Change.ID()
			sum.Write(id[:])
			sum.Write([]byte(e.Change.Path + "\x00"))
		}
	}
	return string(sum.Sum(nil))
}

// findInPlace reports whether an earlier run made the changes that key stands
// for, and they still stand. If so, it makes p a plan that changes nothing.
func (w *workspace) findInPlace(p *Plan, key string) bool {
	if key == "" {
		return false
	}
	id, paths := w.guard.InPlace(key)
	if id == "" {
		return false
	}
	note := infof("", "session %s made these very changes, and they are still in place", id)
	note.Remedy = change.AllowRepeat
	p.notes = []*change.Note{note}
	p.problems = nil
	steps := make([]plan.Step, len(paths))
	for i, path := range paths {
		steps[i] = plan.Step{Target: plan.Target{Path: path}, Action: plan.Unchanged}
	}
	p.setSteps(steps)
	return true
}

package plan

import (
	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/apply/plan/internal/codec"
	"github.com/inlay/inlay/parse/change"
)

// Action is what a plan does to a file.
type Action string

// The actions.
const (
	Created   Action = "created"
	Modified  Action = "modified"
	Deleted   Action = "deleted"
	Renamed   Action = "renamed"
	Unchanged Action = "unchanged"
)

// A Step takes one path from what it is to what it would become.
type Step struct {
	Target
	Before, After File
	Action        Action
	// From is the path that the text came from, if that is another.
	From string
	// Folded marks the old name of a rename, which its new name's step stands for.
	Folded bool
	// Backup marks a .bak copy.
	Backup bool
	// Pos is the place of the file's first change in the input.
	Pos change.Pos
	// CallID is the id of the first tool call that changes the file, if there is one.
	CallID string

	was   diff.Side // what the diff starts from: for a rename, the old name
	codec codec.Codec
}

// Steps returns the plan: a step for each path, in the order first named. It leaves
// out each file that a problem names, whether of a change or of the input. For a
// partial plan, one to be written despite its problems, it also leaves out all
// that took part in a delete or a rename. The verdict has the problems that only show now.
func (p *Planner) Steps(partial bool) ([]Step, Verdict, error) {
	var steps []Step
	var verdict Verdict
	unread := p.pathsWithInputProblems()
	verdict.Problems = p.settleDoubts()
	for _, problem := range verdict.Problems {
		unread[problem.Path] = true
	}
	renamedFrom := map[string]bool{}
	for _, f := range p.fileOrder {
		if !f.named || f.refused || unread[f.Path] {
			continue
		}
		if partial && f.moved {
			problem := change.Problemf(change.Conflict, "the reply deletes or moves this file, "+
				"which is not safe while other changes are refused; mend those first")
			verdict.Problems = append(verdict.Problems, f.placeProblem(problem))
			continue
		}
		if problem := p.checkSyntax(f); problem != nil {
			verdict.Problems = append(verdict.Problems, f.placeProblem(problem))
			continue
		}
		step := f.step()
		if step.Action == Renamed {
			renamedFrom[step.From] = true
		}
		if !f.backup || f.Secret || step.Action != Modified {
			steps = append(steps, step)
			continue
		}
		backup, problem, err := p.backupStep(f)
		switch {
		case err != nil:
			return nil, verdict, err
		case problem != nil:
			verdict.Problems = append(verdict.Problems, f.placeProblem(problem))
		default:
			steps = append(steps, step, backup)
		}
	}
	for i := range steps {
		steps[i].Folded = renamedFrom[steps[i].Path]
	}
	return steps, verdict, nil
}

// pathsWithInputProblems returns the resolved paths of the edits that could not be read.
func (p *Planner) pathsWithInputProblems() map[string]bool {
	paths := map[string]bool{}
	for _, e := range p.events {
		if e.Problem == nil || e.Problem.Path == "" {
			continue
		}
		if target, err := p.resolve(e.Problem.Path, true); err == nil {
			paths[target.Path] = true
		}
	}
	return paths
}

// placeProblem puts a problem at f's first change.
func (f *file) placeProblem(problem *change.Problem) *change.Problem {
	problem.Pos = f.pos
	problem.CallID = f.callID
	problem.Path = f.Path
	return problem
}

func (f *file) step() Step {
	s := Step{Target: f.Target, Before: f.before, After: f.current(), Pos: f.pos, CallID: f.callID, codec: f.codec}
	s.was = side(f.Path, f.before)
	madeAgain := s.Before.Exists && s.After.Exists && f.origin == nil // after a delete or a rename
	if madeAgain && s.Before.Mode.IsRegular() && s.After.Mode.IsRegular() {
		s.After.Mode = withMode(s.Before.Mode, modeOf(s.After))
	}
	if f.origin != nil && f.origin != f {
		s.From = f.origin.Path
	}
	switch {
	case s.Before == s.After:
		s.Action = Unchanged
	case !s.After.Exists:
		s.Action = Deleted
	case s.Before.Exists:
		s.Action = Modified
	case s.From != "" && !f.origin.Exists:
		s.Action = Renamed
		s.was = side(s.From, f.origin.before)
	default:
		s.Action = Created
	}
	return s
}

func modeOf(f File) change.Mode {
	if f.Mode&0o100 != 0 {
		return change.Executable
	}
	return ""
}

// backupStep returns the step that copies f's old text to its .bak file.
func (p *Planner) backupStep(f *file) (Step, *change.Problem, error) {
	to, problem, err := p.open(f.Path+".bak", false)
	switch {
	case to == nil:
		return Step{}, problem, err
	case to.named:
		return Step{}, change.Problemf(change.Conflict,
			"the reply asks for a backup, and also edits %s; drop one of them", to.Path), nil
	case to.Exists && !to.Mode.IsRegular():
		return Step{}, change.Problemf(change.NotText,
			"the backup cannot go to %s, which is not a plain file; move that away", to.Path), nil
	}
	old := contents{File: f.before, codec: f.codec, origin: f}
	backup := file{Target: to.Target, before: to.before, contents: old, pos: f.pos, callID: f.callID}
	step := backup.step()
	step.Backup = true
	return step, nil, nil
}

func side(path string, f File) diff.Side { return diff.SideOf(path, diff.File(f)) }

// Count returns how many lines the step adds and removes.
func (s *Step) Count() (added, removed int) {
	return diff.Count(s.codec.Readable(s.was.Text), s.codec.Readable(s.After.Text))
}

// Patch returns the step as a diff that `git apply` accepts, with prefix before its paths.
func (s *Step) Patch(prefix string) string {
	if s.Folded {
		return ""
	}
	was := s.was
	if was.Path != "" {
		was.Path = prefix + was.Path
	}
	return diff.Patch(was, side(prefix+s.Path, s.After))
}

// Preview adds an event as Add does, and also returns a diff of what its change
// alone did. For an event that is no change, the diff is empty.
func (p *Planner) Preview(e change.Event) (string, Verdict, error) {
	c := e.Change
	var f *file
	if c != nil {
		f, _, _ = p.open(c.Path, c.FollowsLink()) // Add reports why there is none
	}
	if f == nil {
		verdict, err := p.Add(e)
		return "", verdict, err
	}
	before := side(f.Path, f.current())
	verdict, err := p.Add(e)
	if err != nil {
		return "", verdict, err
	}
	if c.Op == change.Rename && len(verdict.Problems) == 0 {
		f, _, _ = p.open(c.To, false) // Add has just opened it
	}
	after := side(f.Path, f.current())
	before.Text = f.codec.Readable(before.Text)
	after.Text = f.codec.Readable(after.Text)
	return diff.Patch(before, after), verdict, nil
}

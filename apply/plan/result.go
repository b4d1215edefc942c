package plan

import (
	"github.com/inlay/inlay/apply/internal/diff"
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

	was   diff.Side
	codec codec
}

// Steps returns the plan: a step for each path, in the order first named. For a
// partial plan, which is one with problems, it leaves out the files that were
// refused, and all that took part in a delete or a rename; the verdict says so.
func (p *Planner) Steps(partial bool) ([]Step, Verdict, error) {
	var steps []Step
	var verdict Verdict
	folded := map[string]bool{}
	for _, e := range p.events {
		if e.Problem != nil {
			p.Refuse(e.Problem.Path)
		}
	}
	for _, f := range p.order {
		p.verdict, p.failure = Verdict{}, nil
		switch {
		case f.refused || f.pos.Line == 0 && f.seen == nil:
		case partial && f.moved:
			p.refuse(change.Conflict, "the reply deletes or moves this file, which is not safe while other changes are refused; mend those first")
		default:
			step := f.step()
			folded[step.From] = folded[step.From] || step.Action == Renamed
			if backup, ok := p.backup(f, step); len(p.verdict.Problems) == 0 {
				if steps = append(steps, step); ok {
					steps = append(steps, backup)
				}
			}
		}
		for _, problem := range p.verdict.Problems {
			problem.Pos, problem.Path = f.pos, f.Path
		}
		if verdict.Problems = append(verdict.Problems, p.verdict.Problems...); p.failure != nil {
			return nil, verdict, p.failure
		}
	}
	for i := range steps {
		steps[i].Folded = folded[steps[i].Path]
	}
	return steps, verdict, nil
}

func (f *file) step() Step {
	s := Step{Target: f.Target, Before: f.before, After: f.current(), Pos: f.pos, was: side(f.Path, f.before), codec: f.codec}
	if s.Before.Mode.IsRegular() && s.After.Exists && s.After.Mode.IsRegular() && f.origin == nil && s.Before.Exists {
		s.After.Mode = withMode(s.Before.Mode, modeOf(s.After)) // deleted and made again: the mode stays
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
		s.Action, s.was = Renamed, side(s.From, f.origin.before)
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

func (p *Planner) backup(f *file, step Step) (Step, bool) {
	if !f.backup || f.Secret || step.Action != Modified {
		return Step{}, false
	}
	copied := p.open(f.Path+".bak", false)
	switch {
	case copied == nil:
		return Step{}, false
	case copied.seen != nil:
		p.refuse(change.Conflict, "the reply asks for a backup, and also edits %s; drop one of them", copied.Path)
	case copied.Exists && !copied.Mode.IsRegular():
		p.refuse(change.NotText, "the backup cannot go to %s, which is not a plain file; move that away", copied.Path)
	}
	backup := (&file{Target: copied.Target, before: copied.before, contents: contents{File: f.before, codec: f.codec, origin: f}, pos: f.pos}).step()
	backup.Backup = true
	return backup, true
}

func side(path string, f File) diff.Side { return diff.SideOf(path, diff.File(f)) }

// Count returns how many lines the step adds and removes.
func (s *Step) Count() (added, removed int) {
	return diff.Count(s.codec.readable(s.was.Text), s.codec.readable(s.After.Text))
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

// Preview returns a diff of what the change of event e would do next, and adds
// it as Add does.
func (p *Planner) Preview(e change.Event) (string, Verdict, error) {
	c := e.Change
	f := p.open(c.Path, c.FollowsLink())
	if f == nil {
		verdict, err := p.Add(e)
		return "", verdict, err
	}
	before := side(f.Path, f.current())
	verdict, err := p.Add(e)
	if c.Op == change.Rename && len(verdict.Problems) == 0 {
		f = p.open(c.To, false)
	}
	after := side(f.Path, f.current())
	before.Text, after.Text = f.codec.readable(before.Text), f.codec.readable(after.Text)
	return diff.Patch(before, after), verdict, err
}

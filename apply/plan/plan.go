// Package plan fits changes to a read-only tree, and says what each file would
// become. It knows no format and writes nothing.
//
// A search text must name exactly one place, unless its change says otherwise.
// Where it occurs nowhere, a few kinds of drift are forgiven, each on the same
// terms. Nothing is ever matched by similarity. Bytes outside an edit stay as
// they are.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"path"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

// Options say how changes are fitted.
type Options struct {
	Strict           bool // a tolerant match or a repeat is a problem
	Unique           bool // every search text must occur exactly once
	ByteExact        bool // no handling of line endings or final newlines
	AllowPlaceholder bool
	AllowRepeat      bool
	MaxFile          int // bytes that a file may grow to; 64 MiB if 0
	// MaxTotal bounds the bytes by which all files together may grow; 1 GiB if 0.
	MaxTotal int64

	// Changed reports whether the file at a resolved path has changed since the
	// reply began. It is asked after the file is read, and may be nil. In such a
	// file only a search can place a change: one that counts on a line number, or
	// would discard text that the model has not seen, is refused as stale.
	Changed func(path string) bool
}

// hintBudget is how many bytes a Planner reads in all, to explain its refusals.
const hintBudget = 256 << 20

// A Planner fits the changes of one run, each to the result of those before.
type Planner struct {
	Options
	tree      Tree
	targets   map[spelling]Target
	files     map[string]*file
	order     []*file
	folders   map[string]bool // that the planned files need
	budget    int
	growth    int64 // of all files together
	movedLink bool  // a symlink has been deleted or renamed

	events   []change.Event // that still count, so that a void can start over
	standing Verdict        // on all of them

	seed     maphash.Seed
	previous sighting // the change before, if it stood alone
	verdict  Verdict  // of the change being fitted
	failure  error
}

type spelling struct {
	name   string
	follow bool
}

// A Verdict is what became of one change.
type Verdict struct {
	Problems []*change.Problem
	Notes    []*change.Note
}

// New returns a Planner for tree.
func New(tree Tree, opts Options) *Planner {
	opts.MaxFile = cmp.Or(opts.MaxFile, 64<<20)
	opts.MaxTotal = cmp.Or(opts.MaxTotal, 1<<30)
	return &Planner{Options: opts, tree: tree, targets: map[spelling]Target{}, files: map[string]*file{}, folders: map[string]bool{}, budget: hintBudget, seed: maphash.MakeSeed()}
}

// Add takes the next event of a run, and returns the verdict on it if it is a
// change. A Void note takes back the events that it cancels. An error means that
// the tree could not be read. The Planner keeps the event, which must not be
// altered afterwards.
func (p *Planner) Add(e change.Event) (Verdict, error) {
	if e.Note != nil && e.Note.Code == change.Void {
		return Verdict{}, p.startOver(change.Keep(p.events, e))
	}
	return p.add(e)
}

// Verdict returns the problems and notes of all the events that still count,
// those of the input itself included. A plan with a problem must not be written whole.
func (p *Planner) Verdict() Verdict {
	return Verdict{Problems: slices.Clip(p.standing.Problems), Notes: slices.Clip(p.standing.Notes)}
}

func (p *Planner) startOver(events []change.Event) error {
	*p = *New(p.tree, p.Options)
	for _, e := range events {
		if _, err := p.add(e); err != nil {
			return err
		}
	}
	return nil
}

func (p *Planner) add(e change.Event) (Verdict, error) {
	p.events = append(p.events, e)
	switch {
	case e.Problem != nil:
		p.standing.Problems = append(p.standing.Problems, e.Problem)
	case e.Note != nil:
		p.standing.Notes = append(p.standing.Notes, e.Note)
	case e.Change != nil:
		verdict, err := p.addChange(e)
		p.standing.Problems = append(p.standing.Problems, verdict.Problems...)
		p.standing.Notes = append(p.standing.Notes, verdict.Notes...)
		return verdict, err
	}
	return Verdict{}, nil
}

func (p *Planner) addChange(e change.Event) (Verdict, error) {
	c := e.Change
	p.verdict, p.failure = Verdict{}, nil
	name := c.Path
	f := p.open(c.Path, c.FollowsLink())
	if f != nil {
		name, f.pos = f.Path, cmp.Or(f.pos, e.Pos)
		if f.enterTurn(e.Turn); !p.isRepeat(f, c, e.Pos) {
			p.fit(f, c, e)
		}
		f.refused = f.refused || len(p.verdict.Problems) > 0
	}
	for _, problem := range p.verdict.Problems {
		problem.Pos, problem.Path = e.Pos, cmp.Or(problem.Path, name)
	}
	for _, note := range p.verdict.Notes {
		note.Pos, note.Path = e.Pos, name
	}
	return p.verdict, p.failure
}

// Refuse marks the named file as one that a partial plan must leave alone.
func (p *Planner) Refuse(name string) {
	if target, err := p.resolve(name, true); name != "" && err == nil {
		if f, err := p.load(target); err == nil {
			f.refused = true
		}
	}
}

func (p *Planner) refuse(code change.Code, format string, args ...any) {
	p.verdict.Problems = append(p.verdict.Problems, change.Problemf(code, format, args...))
}

// refuseStale refuses a change that counts on the file being as the model saw it.
func (p *Planner) refuseStale(consequence string) {
	p.refuse(change.Stale, "the file has changed since the reply began, so %s; read the file and make the edit again",
		consequence)
}

func (p *Planner) note(code change.Code, format string, args ...any) {
	note := &change.Note{Code: code, Message: fmt.Sprintf(format, args...)}
	if problem := note.Strict(); problem != nil && p.Strict {
		p.verdict.Problems = append(p.verdict.Problems, problem)
	} else {
		p.verdict.Notes = append(p.verdict.Notes, note)
	}
}

func (p *Planner) resolve(name string, follow bool) (Target, error) {
	target, known := p.targets[spelling{name, follow}]
	if known {
		return target, nil
	}
	target, err := p.tree.Resolve(name, follow)
	if err == nil {
		p.targets[spelling{name, follow}] = target
	}
	return target, err
}

func (p *Planner) load(target Target) (*file, error) {
	f := p.files[target.Path]
	if f == nil {
		before, err := p.tree.Read(target.Path)
		if err != nil {
			return nil, err
		}
		f = &file{Target: target, before: before, contents: contents{File: before}}
		if before.Exists {
			f.origin = f
			f.stale = p.Changed != nil && p.Changed(target.Path)
		}
		p.files[target.Path], p.order = f, append(p.order, f)
	}
	f.Secret = f.Secret || target.Secret
	return f, nil
}

// open returns the file that name stands for, or nil after reporting why not.
func (p *Planner) open(name string, follow bool) *file {
	// Once the plan has deleted or moved a symlink, its name no longer leads through it.
	if follow && p.movedLink {
		if own, err := p.resolve(name, false); err == nil && p.files[own.Path] != nil && p.files[own.Path].moved {
			follow = false
		}
	}
	target, err := p.resolve(name, follow)
	var f *file
	if err == nil {
		f, err = p.load(target)
	}
	if problem, ok := errors.AsType[*change.Problem](err); ok {
		problem.Path = name
		p.verdict.Problems = append(p.verdict.Problems, problem)
	} else {
		p.failure = err
	}
	return f
}

// claim reports whether a new file can stand at f's path.
func (p *Planner) claim(f *file) bool {
	if p.folders[f.Path] {
		p.refuse(change.Conflict, "an earlier change puts a file inside %s, so that is a folder; give one of them another path", f.Path)
		return false
	}
	for folder := path.Dir(f.Path); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if other := p.files[folder]; other != nil && other.Exists && !other.Mode.IsDir() {
			p.refuse(change.Conflict, "an earlier change makes %s a file, so nothing can go inside it; give one of them another path", folder)
			return false
		}
		p.folders[folder] = true
	}
	return true
}

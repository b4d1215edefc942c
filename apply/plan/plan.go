// Package plan fits changes to a read-only tree, and says what each file would
// become. It knows no format and writes nothing.
//
// A search text must name exactly one place, unless its change says otherwise.
// Where it occurs nowhere, a few kinds of drift are forgiven, each on the same
// terms. Nothing is ever matched by similarity. Bytes outside an edit stay as
// they are.
//
// Give a [Planner] every event of a run with [Planner.Add]. Then [Planner.Verdict]
// has the problems and notes, and [Planner.Steps] the new bytes of each file.
package plan

import (
	"cmp"
	"errors"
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
	AllowSnippet     bool // a Write needs no evidence that it is the whole file
	AllowArtifact    bool // new text may hold terminal codes, markup, line numbers and the like
	AllowSyntax      bool // a JSON file may stop parsing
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

// explainBudget is how many bytes a Planner reads in all, to explain its refusals.
const explainBudget = 256 << 20

// A Planner fits the changes of one run, each to the result of those before.
type Planner struct {
	opts    Options
	tree    Tree
	seed    maphash.Seed
	targets map[pathQuery]Target // the tree's answers so far
	files   map[string]*file     // by resolved path
	folders map[string]bool      // that the planned files need
	// byBaseName has the tree's files, by [baseNameKey]; nil until needed.
	byBaseName map[string][]string

	progress
	checkpoint checkpoint // what a Void note rolls back to
}

// progress is the part of a Planner's state that a plain copy can save: the
// slices only ever grow at their ends.
type progress struct {
	events      []change.Event // that still count
	verdict     Verdict        // on all of those
	fileOrder   []*file        // the values of Planner.files, in the order first named
	folderOrder []string       // the keys of Planner.folders, likewise
	doubts      []doubt        // to be settled once all changes are known
	previous    earlierChange  // the latest change, if it was Standalone
	budget      int            // what is left of explainBudget
	growth      int64          // of all files together, in bytes
	usesBlocks  bool           // a change from a plain code block has been made
	weighed     int            // counts against maxWeighed
	movedLink   bool           // a symlink has been deleted or renamed
	moreFollows bool           // since its latest change, the reply has said that it is one part of several
}

// A pathQuery is the arguments of [Tree.Resolve].
type pathQuery struct {
	name   string
	follow bool
}

// A Verdict is what the Planner has found: problems refuse a change, and notes do not.
type Verdict struct {
	Problems []*change.Problem
	Notes    []*change.Note
	// Pending says that a code block was not applied. [Planner.Steps] tells whether
	// that is a problem, since it may only show what other changes do.
	Pending bool
}

func (v Verdict) setCallID(id string) {
	for _, problem := range v.Problems {
		problem.CallID = id
	}
	for _, note := range v.Notes {
		note.CallID = id
	}
}

// New returns a Planner for tree.
func New(tree Tree, opts Options) *Planner {
	opts.MaxFile = cmp.Or(opts.MaxFile, 64<<20)
	opts.MaxTotal = cmp.Or(opts.MaxTotal, 1<<30)
	p := &Planner{
		opts:     opts,
		tree:     tree,
		seed:     maphash.MakeSeed(),
		targets:  map[pathQuery]Target{},
		files:    map[string]*file{},
		folders:  map[string]bool{},
		progress: progress{budget: explainBudget},
	}
	p.setCheckpoint()
	return p
}

// Add takes the next event of a run, and returns the verdict on it if it is a
// change. A Void note takes back the events that it cancels. An error means that
// the tree could not be read. The Planner keeps the event, which must not be
// altered afterwards.
func (p *Planner) Add(e change.Event) (Verdict, error) {
	if e.Note != nil && e.Note.Code == change.Void {
		if err := p.cancelEvents(e); err != nil {
			return Verdict{}, err
		}
	}
	return p.add(e)
}

// Verdict returns the problems and notes of all the events that still count,
// those of the input itself included. A plan with a problem must not be written
// whole. A later Void note may overwrite the slices, so copy them to keep them.
func (p *Planner) Verdict() Verdict {
	return Verdict{Problems: slices.Clip(p.verdict.Problems), Notes: slices.Clip(p.verdict.Notes)}
}

func (p *Planner) add(e change.Event) (Verdict, error) {
	e = refuseUnreplayable(SkipListed(e))
	p.events = append(p.events, e)
	switch {
	case e.Problem != nil:
		p.verdict.Problems = append(p.verdict.Problems, e.Problem)
	case e.Note != nil && e.Note.Unplaced != nil:
		return Verdict{}, p.addUnplaced(e)
	case e.Note != nil:
		p.verdict.Notes = append(p.verdict.Notes, e.Note)
	case e.Meta != nil:
		p.moreFollows = p.moreFollows || e.Meta.More || e.Meta.FollowUp != ""
	case e.Change != nil:
		p.moreFollows = false
		verdict, err := p.addChange(e)
		verdict.setCallID(e.CallID)
		p.verdict.Problems = append(p.verdict.Problems, verdict.Problems...)
		p.verdict.Notes = append(p.verdict.Notes, verdict.Notes...)
		return verdict, err
	}
	return Verdict{}, nil
}

func (p *Planner) addChange(event change.Event) (Verdict, error) {
	c := event.Change
	f, problem, err := p.open(c.Path, c.FollowsLink())
	if err != nil {
		return Verdict{}, err
	}
	if problem != nil {
		problem.Pos = event.Pos
		return Verdict{Problems: []*change.Problem{problem}}, nil
	}
	if c.Claim != change.Certain {
		c = p.weigh(f, event)
		if c == nil {
			return Verdict{Pending: true}, nil
		}
	}
	f.pos = cmp.Or(f.pos, event.Pos)
	f.callID = cmp.Or(f.callID, event.CallID)
	f.enterTurn(event.Turn)

	e := editor{planner: p, file: f, change: c, pos: event.Pos}
	if !e.checkRepeat() {
		err = e.apply()
	}
	if e.refused() {
		f.refused = true
	}
	return e.verdict, err
}

func (p *Planner) resolve(name string, follow bool) (Target, error) {
	key := pathQuery{name, follow}
	if target, known := p.targets[key]; known {
		return target, nil
	}
	target, err := p.tree.Resolve(name, follow)
	if err == nil {
		p.targets[key] = target
	}
	return target, err
}

// open returns the file that name stands for. If there is none, either the tree
// refuses the name, which is a problem, or it cannot be read, which is an error.
func (p *Planner) open(name string, follow bool) (*file, *change.Problem, error) {
	f, err := p.load(name, follow && !p.isMovedLink(name))
	if problem, ok := errors.AsType[*change.Problem](err); ok {
		problem.Path = name
		return nil, problem, nil
	}
	return f, nil, err
}

// isMovedLink reports whether the plan has deleted or moved a symlink of that
// name. The name then no longer leads to the link's target.
func (p *Planner) isMovedLink(name string) bool {
	if !p.movedLink {
		return false
	}
	link, err := p.resolve(name, false)
	if err != nil {
		return false
	}
	f := p.files[link.Path]
	return f != nil && f.moved
}

// load returns the named file, which it reads from the tree the first time. Every
// file that is to be altered comes through here, so that the checkpoint can save it.
func (p *Planner) load(name string, follow bool) (*file, error) {
	target, err := p.resolve(name, follow)
	if err != nil {
		return nil, err
	}
	if f := p.files[target.Path]; f != nil {
		p.checkpoint.save(f)
		f.Secret = f.Secret || target.Secret
		return f, nil
	}
	before, err := p.tree.Read(target.Path)
	if err != nil {
		return nil, err
	}
	f := &file{Target: target, index: len(p.fileOrder), before: before, contents: contents{File: before}}
	if before.Exists {
		f.origin = f
		f.stale = p.opts.Changed != nil && p.opts.Changed(target.Path)
	}
	p.files[target.Path] = f
	p.fileOrder = append(p.fileOrder, f)
	return f, nil
}

// reservePath records the folders that a new file needs. It is a problem if the
// plan would need one path as both a file and a folder, as with "a" and "a/b".
func (p *Planner) reservePath(name string) *change.Problem {
	if p.folders[name] {
		return change.Problemf(change.Conflict,
			"an earlier change puts a file inside %s, so that is a folder; give one of them another path", name)
	}
	for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if other := p.files[folder]; other != nil && other.Exists && !other.Mode.IsDir() {
			return change.Problemf(change.Conflict,
				"an earlier change makes %s a file, so nothing can go inside it; give one of them another path", folder)
		}
		if !p.folders[folder] {
			p.folders[folder] = true
			p.folderOrder = append(p.folderOrder, folder)
		}
	}
	return nil
}

// mayExplain takes the cost of an explanation, in bytes, from the budget. It
// reports whether the explanation may quote f.
func (p *Planner) mayExplain(f *file, cost int) bool {
	p.budget -= cost
	return !f.Secret && p.budget > 0
}

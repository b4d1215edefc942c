package plan

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

// An earlierChange is a change that was made to a file.
type earlierChange struct {
	file   *file
	change *change.Change
	line   int // of the input
}

// checkRepeat reports whether the change is an exact repeat that must not be
// applied. If so, it has recorded a note or a problem.
func (e *editor) checkRepeat() bool {
	first, found := e.findOriginal()
	if !found {
		return false
	}
	repeats := fmt.Sprintf("this change is an exact repeat of the one on line %d", first.line)
	switch {
	case !accumulates(e.change):
		e.note(change.Repeat, "%s, and counts once", repeats)
	case e.planner.opts.AllowRepeat:
		return false
	default:
		e.refuse(change.Problemf(change.Duplicate, "%s; drop one", repeats).With(change.AllowRepeat))
	}
	return true
}

// findOriginal returns the change that this one repeats: one of the same turn, or
// for a Standalone change the one directly before. If there is none, it remembers this one.
func (e *editor) findOriginal() (earlierChange, bool) {
	p, f, c := e.planner, e.file, e.change
	this := earlierChange{file: f, change: c, line: e.pos.Line}
	previous := p.previous
	p.previous = earlierChange{}
	if c.Standalone {
		p.previous = this
	}
	if c.Recorded {
		return earlierChange{}, false
	}
	key := p.hash(c)
	same := func(other earlierChange) bool { return other.file == f && other.change.ID() == c.ID() }
	if i := slices.IndexFunc(f.earlier[key], same); i >= 0 {
		return f.earlier[key][i], true
	}
	if c.Standalone && same(previous) {
		return previous, true
	}
	if c.Op != change.Delete && c.Op != change.Rename {
		f.earlier[key] = append(f.earlier[key], this)
	}
	return earlierChange{}, false
}

// hash is equal for changes with the same ID, and costs far less than the ID.
func (p *Planner) hash(c *change.Change) uint64 {
	const prime = 1099511628211
	sum := uint64(c.Start)*prime + uint64(c.End)
	for _, h := range c.Hunks {
		sum = sum*prime + uint64(h.Line)
	}
	c.EachText(func(text string) bool {
		sum = sum*prime + maphash.String(p.seed, text)
		return true
	})
	return sum
}

// accumulates reports whether a second c would change the file again, whatever it holds.
func accumulates(c *change.Change) bool {
	return c.Op == change.Append || c.Op == change.Prepend || c.Op == change.Insert || c.Op == change.DeleteLines
}

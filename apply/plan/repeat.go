package plan

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

// A sighting is a change that was made to a file.
type sighting struct {
	file   *file
	change *change.Change
	line   int // of the input
}

// isRepeat deals with a change that the turn has made before.
func (p *Planner) isRepeat(f *file, c *change.Change, pos change.Pos) bool {
	key, this, first := p.sketch(c), sighting{f, c, pos.Line}, p.previous
	same := func(s sighting) bool { return s.file == f && s.change.ID() == c.ID() }
	if p.previous = (sighting{}); c.Standalone {
		p.previous = this
	}
	if c.Recorded {
		return false
	}
	if i := slices.IndexFunc(f.seen[key], same); i >= 0 {
		first = f.seen[key][i]
	} else if !c.Standalone || !same(first) {
		if c.Op != change.Delete && c.Op != change.Rename {
			f.seen[key] = append(f.seen[key], this)
		}
		return false
	}
	repeats := fmt.Sprintf("this change is an exact repeat of the one on line %d", first.line)
	switch {
	case !adds(c):
		p.note(change.Repeat, "%s, and counts once", repeats)
	case p.AllowRepeat:
		return false
	default:
		p.refuse(change.Duplicate, "%s; drop one, or pass --allow repeat to apply both", repeats)
	}
	return true
}

// sketch is equal for changes with the same ID, and costs far less than that.
func (p *Planner) sketch(c *change.Change) uint64 {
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

// adds reports whether a second c would change the file again, whatever it holds.
func adds(c *change.Change) bool {
	return c.Op == change.Append || c.Op == change.Prepend || c.Op == change.Insert || c.Op == change.DeleteLines
}

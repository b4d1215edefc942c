package plan

import "math/rand/v2"

// A numbering says where the lines that a turn began with are now. Lines count
// from 0. It follows two points of each: its start, 2*line, and its text, 2*line+1.
type numbering struct {
	lines   int     // how many there were
	pending []shift // not yet in runs: most turns never ask for a line
	runs    *run
}

// A shift is what one edit did to the line numbers.
type shift struct {
	line           int  // where the edit starts
	removed, added int  // newlines
	intoNext       bool // it also changed the line after the last removed newline
	// before is the number, from 1, that an insert named. It orders the insert
	// among lines that a deletion has brought to one place.
	before int
}

func (n *numbering) record(s shift) {
	if last := len(n.pending) - 1; last < 0 || s.added != s.removed || s.removed > 0 || n.pending[last] != s { // once for many edits in a line
		n.pending = append(n.pending, s)
	}
}

// placeOf returns where the start of a line is now, or false if an edit has
// replaced it. The first line of replaced text keeps its place.
func (n *numbering) placeOf(line int) (int, bool) {
	if line > n.lines {
		return 0, false
	}
	moved, ok := n.find(2*line, 2*line)
	return line + moved, ok
}

// rangeOf returns where the lines first to last are now, or false if an edit has
// touched them or gone between them.
func (n *numbering) rangeOf(first, last int) (int, int, bool) {
	moved, ok := n.find(2*first+1, 2*last+1)
	return first + moved, last + moved, ok
}

// find returns how many lines the points first to last have moved, if they are in one run.
func (n *numbering) find(first, last int) (moved int, ok bool) {
	if n.runs == nil {
		n.runs = &run{last: 2*n.lines + 1}
	}
	for _, s := range n.pending {
		n.apply(s)
	}
	n.pending = n.pending[:0]
	for r := n.runs; r != nil; {
		switch moved += r.moved; {
		case first < r.first:
			r = r.left
		case first > r.last:
			r = r.right
		default:
			return moved, last <= r.last
		}
	}
	return 0, false
}

func (n *numbering) apply(s shift) {
	var above, below *run
	end := 2 * (s.line + s.removed)
	if s.intoNext {
		end += 2
	}
	switch {
	case s.before > 0:
		above, below = n.runs.split(2*(s.before-1), false)
	case end == 2*s.line:
		above, below = n.runs.split(end, true)
	default:
		above, below = n.runs.split(2*s.line+1, true)
		_, below = below.split(end, true)
	}
	below.move(s.added - s.removed)
	n.runs = join(above, below)
}

// A run is points that no edit has gone between, and a node of a treap of runs.
type run struct {
	first, last int
	moved       int // lines, for this run and all below it in the treap
	priority    uint32
	left, right *run
}

func (r *run) move(lines int) {
	if r != nil {
		r.moved += lines
	}
}

// split parts the points before at from the others. With now, at is a place in
// the text as it is now.
func (r *run) split(at int, now bool) (before, after *run) {
	before, cut, after := r.cut(at, now)
	// A new run joins from the top, where its priority can keep the treap balanced.
	return before, join(cut, after)
}

// cut is split, but if at lies inside a run, its second part is returned by itself.
func (r *run) cut(at int, now bool) (before, part, after *run) {
	if r == nil {
		return nil, nil, nil
	}
	if now {
		at -= 2 * r.moved
	}
	switch {
	case at <= r.first:
		before, part, r.left = r.left.cut(at, now)
		before.move(r.moved)
		part.move(r.moved)
		return before, part, r
	case at > r.last:
		r.right, part, after = r.right.cut(at, now)
	default:
		part = &run{first: at, last: r.last, priority: rand.Uint32()}
		after = r.right
		r.last, r.right = at-1, nil
	}
	part.move(r.moved)
	after.move(r.moved)
	return r, part, after
}

func join(a, b *run) *run {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.priority > b.priority:
		b.move(-a.moved)
		a.right = join(a.right, b)
		return a
	}
	a.move(-b.moved)
	b.left = join(a, b.left)
	return b
}

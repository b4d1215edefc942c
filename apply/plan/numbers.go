package plan

import "math/rand/v2"

// A numbering says where the lines that a turn began with are now. Lines count from 0.
//
// It follows two points of each line: its start, numbered 2*line, and its text,
// numbered 2*line+1. They can part: once a line is replaced, its text is gone, but
// something can still be inserted at its start.
//
// The surviving points form segments, each of which has moved as one. After two lines
// are inserted before line 5, points 0 to 9 have moved by 0, and the others by 2.
type numbering struct {
	lines    int     // how many there were
	pending  []shift // not yet in segments: most turns never ask for a line
	segments *segment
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
	// Many edits within one line all have the same effect, so one record will do.
	withinLine := s.added == 0 && s.removed == 0
	if withinLine && len(n.pending) > 0 && n.pending[len(n.pending)-1] == s {
		return
	}
	n.pending = append(n.pending, s)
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

// find returns how many lines the points first to last have moved, if they are in one segment.
func (n *numbering) find(first, last int) (moved int, ok bool) {
	if n.segments == nil {
		n.segments = &segment{last: 2*n.lines + 1}
	}
	for _, s := range n.pending {
		n.apply(s)
	}
	n.pending = n.pending[:0]
	for r := n.segments; r != nil; {
		moved += r.moved
		switch {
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
	var above, below *segment
	end := 2 * (s.line + s.removed)
	if s.intoNext {
		end += 2
	}
	switch {
	case s.before > 0: // an insert at an original line number
		above, below = n.segments.split(2*(s.before-1), false)
	case end == 2*s.line: // any other insert
		above, below = n.segments.split(end, true)
	default: // the points inside the replaced text are dropped
		above, below = n.segments.split(2*s.line+1, true)
		_, below = below.split(end, true)
	}
	below.move(s.added - s.removed)
	n.segments = join(above, below)
}

// A segment is points that no edit has gone between. It is also a node of a treap, a search
// tree that random priorities keep balanced. Its move is the sum of moved from the root down.
type segment struct {
	first, last int
	moved       int // lines, for this segment and all below it in the treap
	priority    uint32
	left, right *segment
}

func (r *segment) move(lines int) {
	if r != nil {
		r.moved += lines
	}
}

// split parts the points before at from the others. With now, at is a place in
// the text as it is now; without, in the text as the turn found it.
func (r *segment) split(at int, now bool) (before, after *segment) {
	before, cut, after := r.cut(at, now)
	// A new segment joins from the top, where its priority can keep the treap balanced.
	return before, join(cut, after)
}

// cut is split, but if at lies inside a segment, its second part is returned by itself.
func (r *segment) cut(at int, now bool) (before, part, after *segment) {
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
		part = &segment{first: at, last: r.last, priority: rand.Uint32()}
		after = r.right
		r.last = at - 1
		r.right = nil
	}
	part.move(r.moved)
	after.move(r.moved)
	return r, part, after
}

// join makes one treap of two. All points of a come before those of b.
func join(a, b *segment) *segment {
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

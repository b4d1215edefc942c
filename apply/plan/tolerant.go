package plan

import (
	"strings"

	"github.com/inlay/inlay/apply/diff"
	"github.com/inlay/inlay/apply/plan/internal/rope"
	"github.com/inlay/inlay/parse/change"
)

// A tier is how much drift a match forgives. Each includes those before it.
type tier int

const (
	exact tier = iota
	trailingSpace
	indentation
	typography
	entities
)

func (t tier) String() string {
	return [...]string{"nothing forgiven", "trailing white space ignored", "its indentation adjusted", "typographic marks folded", "entities decoded"}[t]
}

const (
	maxCompared = 50_000 // lines that one tolerant search compares
	longLine    = 256    // bytes that count as one more line
)

// A pattern is a search text as lines. Its first line may be the end of a line
// of the file, and its last the start of one, unless head and tail say not.
type pattern struct {
	old, new   []string
	head, tail bool
	// The newlines around a substring that go with the match, as new lacks them.
	eatBefore, eatAfter bool
}

func newPattern(q query) (p pattern) {
	old, text := q.old, q.new
	if q.span != change.Substring {
		old, text = strings.TrimSuffix(old, "\n"), strings.TrimSuffix(text, "\n")
		p.head, p.tail = q.span == change.Lines, q.span == change.Lines
	} else {
		var both bool
		if old, p.head = cutBlankStart(old); p.head {
			text, both = cutBlankStart(text)
			p.eatBefore = !both
		}
		if old, p.tail = cutBlankEnd(old); p.tail {
			text, both = cutBlankEnd(text)
			p.eatAfter = !both
		}
	}
	p.old, p.new = strings.Split(old, "\n"), strings.Split(text, "\n")
	first, last := foldMarks(p.old[0]), foldMarks(p.old[len(p.old)-1])
	// White space is forgiven only at the ends of lines, so it must stand at one.
	p.head = p.head || first == "" || indentOf(first) != ""
	p.tail = p.tail || last == "" || trimEnd(last) != last
	return p
}

func cutBlankStart(text string) (string, bool) {
	if rest, ok := strings.CutPrefix(unindented(text), "\n"); ok {
		return rest, true
	}
	return text, false
}

func cutBlankEnd(text string) (string, bool) {
	if rest, ok := strings.CutSuffix(trimEnd(text), "\n"); ok {
		return rest, true
	}
	return text, false
}

// tolerantly returns the places of q in the first tolerant tier that has any.
// Whatever a tier could match has the same skeleton, so that finds the candidates.
func (d *document) tolerantly(q query) (found []match) {
	p := newPattern(q)
	needle := strings.TrimSuffix(skeletonOf(strings.Join(p.old, "\n")), "\n")
	if strings.Trim(needle, "\n") == "" {
		return nil
	}
	size, lead := len(needle), 0
	if p.head {
		needle, lead = "\n"+needle, 1
	}
	if p.tail {
		needle += "\n"
	}
	s, compared := d.skeletonRope(), 0
	for at := range s.Find(needle, s.LineStart(d.LineOf(q.from)+1)-1) {
		if compared += max(len(p.old), 16); compared > maxCompared+2*len(p.old) {
			if found = best(found); len(found) < 2 {
				return nil // too repetitive to be sure
			}
			break
		}
		at += lead
		line := s.LineOf(at)
		c := candidate{pattern: p, line: line - 1, column: at - s.LineStart(line)}
		if end := at + size; !s.NewlineAt(end) {
			c.cutAt = end - s.LineStart(line+len(p.old)-1)
		}
		compared += (s.LineStart(line+len(p.old)) - s.LineStart(line)) / longLine
		if m, ok := d.try(q, c); ok && m.start >= q.from && (!q.atEnd || m.end == d.Len()) {
			found = append(found, m)
		}
	}
	found = best(found)
	return found[:min(len(found), maxPlaces)]
}

// skeletonRope returns a newline, and then the skeleton of each line.
func (d *document) skeletonRope() *rope.Rope {
	if d.skeleton == nil {
		d.skeleton, d.marks = rope.New(skeletonOf("\n"+d.String())), marksIn(d.String())
	}
	return d.skeleton
}

// A candidate is a place where the skeletons agree.
type candidate struct {
	pattern
	line   int // of the file, counted from 0
	column int // where it starts in the skeleton of that line
	cutAt  int // where it ends in the skeleton of its last line; 0 at the line's end
}

func (d *document) try(q query, c candidate) (match, bool) {
	m := match{start: d.LineStart(c.line), end: d.lineEnd(c.line + len(c.old) - 1)}
	file := strings.Split(d.Slice(m.start, m.end), "\n")
	last := len(file) - 1
	keep := len(file[last])
	if c.cutAt > 0 {
		keep = offsetIn(file[last], c.cutAt)
	} else if !c.tail && q.span == change.Substring && !lostTrailingSpace(c.old[:last], file) {
		keep = offsetIn(file[last], len(skeletonOf(file[last]))-1)
	}
	m.end, file[last] = m.end-len(file[last])+keep, file[last][:keep]

	// A first line without indentation may have lost it with the other lines, or
	// may have been quoted from its first word on.
	readings := []reading{wholeFirst}
	switch {
	case c.column > 0:
		readings = []reading{midLine}
	case !c.head && q.span == change.Substring:
		readings = []reading{firstWord, wholeFirst, firstWordConverted}
	case !c.head:
		readings = []reading{wholeFirst, firstWord}
	}
	for _, r := range readings {
		indents, ok := fitIndent(c.old, file, r)
		if !ok {
			continue
		}
		if r != wholeFirst {
			skip := offsetIn(file[0], c.column)
			m.start, file[0] = m.start+skip, file[0][skip:]
		}
		m.tier = tierOf(c.old, file)
		indents.nearby = d.Slice(m.start-nearby, m.end+nearby)
		m.text, m.unfit = rewrite(c.pattern, file, indents, d.marks)
		return d.close(q, c.pattern, m), true
	}
	return match{}, false
}

// close gives a tolerant match the newlines that its pattern set aside.
func (d *document) close(q query, p pattern, m match) match {
	if q.span != change.Substring {
		if strings.HasSuffix(q.new, "\n") {
			m.text += "\n"
		}
		return d.onLines(q, m)
	}
	if p.eatBefore {
		m.start = max(0, m.start-1)
	}
	if p.eatAfter {
		m.end = min(d.Len(), m.end+1)
	}
	return m
}

func tierOf(old, file []string) tier {
	t := trailingSpace
	for i := range old {
		switch {
		case trimEnd(old[i]) == trimEnd(file[i]):
		case strings.Trim(old[i], blanks) == strings.Trim(file[i], blanks):
			t = indentation
		default:
			return typography
		}
	}
	return t
}

// rewrite returns the new text in the file's terms. A line that the change keeps
// stays as the file has it, and one that it moves keeps its words; from the
// others, the drift seen in the old text is taken out.
func rewrite(p pattern, file []string, indents indentMap, own markCounts) (text string, unfit bool) {
	oldText := strings.Join(p.old, "\n")
	unmark := marksInvented(oldText, strings.Join(file, "\n"), own)
	junk := trailingJunk(p.old, file)
	drifted := map[string]string{}
	for i, line := range p.old {
		if quoted, real := unindented(line), unindented(file[i]); quoted != real && quoted != "" {
			drifted[quoted] = real
		}
	}
	lines := make([]string, len(p.new))
	var fresh []int
	for i, kept := range diff.Kept(oldText+"\n", strings.Join(p.new, "\n")+"\n") {
		if kept >= 0 && (kept == 0 && i == 0 || kept > 0 && i > 0 || indents.reading == wholeFirst) {
			lines[i] = file[kept]
			continue
		}
		if real, ok := drifted[unindented(p.new[i])]; ok {
			lines[i] = indentOf(p.new[i]) + real
		} else if lines[i], ok = unmark(strings.TrimSuffix(p.new[i], junk)); !ok {
			return "", true
		}
		if i > 0 || indents.reading == wholeFirst {
			fresh = append(fresh, i)
		}
	}
	unfit = !indents.apply(lines, fresh)
	return strings.Join(lines, "\n"), unfit
}

// lostTrailingSpace reports whether the model left out white space that ends a line.
// What follows its last word is then part of the line that it meant, too.
func lostTrailingSpace(old, file []string) bool {
	for i, line := range old {
		if trimEnd(line) == line && trimEnd(file[i]) != file[i] {
			return true
		}
	}
	return false
}

// trailingJunk returns the white space that the model put after every line, if it did.
func trailingJunk(old, file []string) (junk string) {
	for i, line := range old {
		if trimEnd(line) == "" || i == len(old)-1 && i > 0 && trimEnd(line) == line {
			continue
		}
		extra, ok := strings.CutPrefix(line[len(trimEnd(line)):], file[i][len(trimEnd(file[i])):])
		if !ok || extra == "" || junk != "" && extra != junk {
			return ""
		}
		junk = extra
	}
	return junk
}

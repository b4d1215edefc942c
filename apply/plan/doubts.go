package plan

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/codec"
	"github.com/inlay/inlay/apply/plan/internal/evidence"
	"github.com/inlay/inlay/parse/change"
)

// A doubt is a code block that could not be applied. It is a problem unless it only shows
// what the run's other changes do, and those may come after it.
type doubt struct {
	file    *file // nil if the block names none
	change  *change.Change
	problem *change.Problem
	// isUnplaced says that it came in a note, and so may not matter to the run.
	isUnplaced bool
}

// addUnplaced makes a doubt of a note's unplaced edit, unless that is no business of this tree.
func (p *Planner) addUnplaced(event change.Event) error {
	c := event.Note.Unplaced
	problem := &change.Problem{Code: change.Snippet, Pos: event.Pos, Message: event.Note.Message}
	if c.Op != change.Write {
		problem.Code = change.Malformed
	}
	d := doubt{change: c, problem: problem, isUnplaced: true}
	if c.Path != "" {
		f, _, err := p.open(c.Path, c.FollowsLink())
		if f == nil || !f.Exists && !c.Create { // outside the root, or moved already
			return err
		}
		d.file = f
		problem.Path = f.Path
	}
	p.doubts = append(p.doubts, d)
	return nil
}

// maxDoubtWork bounds the bytes that are compared to settle doubts. Any that are left stay problems.
const maxDoubtWork = 64 << 20

// settleDoubts returns the problems of the blocks that the run leaves undone.
func (p *Planner) settleDoubts() []*change.Problem {
	if len(p.doubts) == 0 {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(p.fileOrder), func(f *file) bool { return !f.named })
	var problems []*change.Problem
	work := 0
	for _, d := range p.doubts {
		candidates := named
		if d.file != nil && d.file.before.Exists {
			candidates = []*file{d.file}
		}
		settled := d.isUnplaced && !p.dependsOn(d.change, len(named) > 0)
		for i := 0; !settled && i < len(candidates) && work < maxDoubtWork; i++ {
			f := candidates[i]
			work += len(f.before.Text) + len(f.text()) + d.change.Size() + len(f.Path)
			settled = (f.named || d.isUnplaced) && f.hasMade(d.change)
		}
		if !settled {
			problems = append(problems, d.problem)
		}
	}
	return problems
}

// dependsOn reports whether a run would be incomplete without an unplaced edit.
func (p *Planner) dependsOn(c *change.Change, changesFiles bool) bool {
	switch {
	case c.Op == change.Patch:
		return true
	case c.Claim == change.ClaimsFile: // a reply that gives its edits in some format would have given this one so
		return p.usesBlocks
	}
	return changesFiles
}

// hasMade reports whether the run has done to f what c shows.
func (f *file) hasMade(c *change.Change) bool {
	before, now := f.versions()
	if !f.named && c.Content == "" { // nothing has changed, and there is nothing to look for
		return false
	}
	switch c.Op {
	case change.Delete, change.Rename:
		return !f.Exists
	case change.Append: // of some words, to no certain place
		return f.named || strings.Contains(f.text(), c.Content)
	case change.Write:
		block := evidence.Split(c.Content)
		if c.Claim == change.ClaimsFile {
			return now.Quotes(block) || before.Quotes(block)
		}
		return now.Quotes(block) && !before.Quotes(block)
	}
	isLeftOver := func(h change.Hunk) bool {
		old, text := evidence.Split(h.Old), evidence.Split(h.New)
		return now.Count(old) > now.Count(text)*text.Count(old)
	}
	return f.mayHaveMade(c) && !slices.ContainsFunc(hunksOf(c), isLeftOver)
}

// mayHaveMade reports whether f has gained the new lines of each hunk of c, and lost its old ones.
func (f *file) mayHaveMade(c *change.Change) bool {
	const maxHunks = 100 // each costs a search of the file
	before, now := f.versions()
	hunks := hunksOf(c)
	if len(hunks) > maxHunks {
		return false
	}
	for _, h := range hunks {
		old, text := evidence.Split(h.Old), evidence.Split(h.New)
		onlyRemoves := len(text) == 0 || old.Count(text) > 0
		onlyAdds := len(old) == 0 || text.Count(old) > 0
		gained := onlyRemoves || now.Count(text) > before.Count(text)
		lost := onlyAdds || now.Count(old) < before.Count(old)
		if !gained || !lost || onlyAdds && onlyRemoves {
			return false
		}
	}
	return len(hunks) > 0
}

func hunksOf(c *change.Change) []change.Hunk {
	if c.Op == change.Replace {
		return []change.Hunk{{Old: c.Old, New: c.New}}
	}
	return c.Hunks
}

// decoded returns the text of a file's bytes.
func decoded(data string) string {
	text, _, _ := codec.Decode(data, "")
	return text
}

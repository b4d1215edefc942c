package plan

import (
	"io/fs"

	"github.com/inlay/inlay/parse/change"
)

// A file is one path of the tree, as the plan has left it so far.
type file struct {
	Target
	before File
	contents
	pos     change.Pos // of its first change
	backup  bool
	refused bool
	moved   bool // it took part in a delete or a rename

	turn   int
	seen   map[uint64][]sighting // the changes of this turn, by their sketch
	edited bool                  // in this turn, since it was last deleted or moved
	cursor int                   // the end of this turn's latest replacement
}

// contents are what a rename takes along.
type contents struct {
	File             // its Text is out of date while there is a doc
	doc    *document // the decoded text
	codec  codec
	origin *file // where the text stood in the tree, if it did
	stale  bool  // the text is not the one that the model saw
	growth int64 // the bytes that it counts against MaxTotal
}

func (f *file) enterTurn(turn int) {
	if f.turn != turn || f.seen == nil {
		f.turn, f.seen, f.edited, f.cursor = turn, map[uint64][]sighting{}, false, 0
		if f.doc != nil {
			f.doc.renumber()
		}
	}
}

// current returns the file with its edits in it.
func (f *file) current() File {
	if f.doc != nil && f.doc.dirty {
		f.Text, f.doc.dirty = f.codec.encode(f.doc.render()), false
	}
	return f.File
}

func (p *Planner) fit(f *file, c *change.Change, e change.Event) {
	switch {
	case f.Exists && !f.Mode.IsRegular() && (f.Mode&fs.ModeSymlink == 0 || c.Op != change.Delete && c.Op != change.Rename):
		p.refuse(change.NotText, "this is %s, not a text file; name a file", describe(f.Mode))
	case !f.Exists && (!c.Create || c.Op == change.Delete || c.Op == change.Rename):
		p.refuseMissing(f, c)
	case c.Op == change.Delete:
		p.delete(f, c)
	case c.Op == change.Rename:
		p.rename(f, c, e)
	case f.Exists || p.claim(f):
		if c.Op != change.Patch || len(c.Hunks) > 0 {
			p.edit(f, c)
		}
	}
	if len(p.verdict.Problems) == 0 && f.Exists {
		f.Mode = withMode(f.Mode, c.Mode)
		if c.Backup && !f.backup && f.Secret && f.before.Exists {
			p.note(change.Info, "no .bak copy is made of a secret file, since git could take it; "+
				"undo brings the old text back")
		}
		f.backup = f.backup || c.Backup
	}
}

func describe(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "a folder"
	case mode&fs.ModeSymlink != 0:
		return "a symlink that the reply has moved"
	}
	return "a device, pipe or socket"
}

func (p *Planner) refuseMissing(f *file, c *change.Change) {
	switch {
	case f.moved:
		p.refuse(change.Missing, "an earlier change deleted or moved this file; put this change before that one")
	case c.Standalone:
		p.refuse(change.Missing, "there is no such file; check the path and the root (-C), or set createIfMissing to make it")
	default:
		p.refuse(change.Missing, "there is no such file; check the path and the root (-C), or write the file whole")
	}
}

// withMode lets whoever may read a file run it, or nobody.
func withMode(mode fs.FileMode, want change.Mode) fs.FileMode {
	switch {
	case !mode.IsRegular():
	case want == change.Executable:
		return mode | 0o100 | mode&0o044>>2
	case want == change.Regular:
		return mode &^ 0o111
	}
	return mode
}

func (p *Planner) delete(f *file, c *change.Change) {
	if c.Old != "" && loosely(c.Old) != loosely(f.current().Text) {
		p.refuse(change.NoMatch, "the file is not the one that the diff deletes: their lines differ; make the diff again from the file as it is")
		return
	}
	if c.Old == "" && f.stale {
		p.refuseStale("deleting it would discard that change")
		return
	}
	p.charge(f, 0)
	p.vacate(f)
}

func (p *Planner) vacate(f *file) {
	p.movedLink = p.movedLink || f.Mode&fs.ModeSymlink != 0
	f.contents, f.moved, f.edited = contents{}, true, false
	clear(f.seen)
}

func (p *Planner) rename(f *file, c *change.Change, e change.Event) {
	to := p.open(c.To, false)
	switch {
	case to == nil || to == f:
	case to.Exists:
		to.moved = true
		p.refuse(change.Exists, "the file cannot move to %s, which is there already; delete that first, or choose another name", to.Path)
	case f.Secret && !to.Secret:
		p.refuse(change.UnsafePath, "this is a secret file, and under the name %s it could be quoted or committed; "+
			"move it by hand if that is meant", to.Path)
	case p.claim(to):
		to.enterTurn(e.Turn)
		to.contents = f.contents
		to.moved, to.edited = true, false
		if to.pos.Line == 0 {
			to.pos = e.Pos
		}
		p.vacate(f)
	}
	f.moved = f.moved || to != f
}

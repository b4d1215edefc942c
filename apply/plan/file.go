package plan

import (
	"io/fs"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/codec"
	"github.com/inlay/inlay/parse/change"
)

// A file is one path of the tree, as the plan has left it so far.
type file struct {
	Target
	contents
	turnState
	index   int        // in Planner.fileOrder
	before  File       // as the tree has it
	pos     change.Pos // of its first change
	callID  string     // of the first tool call that changes it
	named   bool       // some change names it; a file may also be loaded just to look at it
	backup  bool       // some change asks for a .bak copy
	refused bool       // some change to it has a problem
	moved   bool       // it took part in a delete or a rename
}

// contents are what a rename takes along.
type contents struct {
	File             // its Text is out of date while doc is dirty
	doc    *document // the decoded text; nil until a change edits it
	codec  codec.Codec
	origin *file // where the text stood in the tree, if it did
	stale  bool  // the text is not the one that the model saw
	growth int64 // the bytes that it counts against MaxTotal
	// proposed says that doc has been edited by a change that no transcript records as done.
	proposed bool
}

// turnState is what a file remembers for the length of one turn.
type turnState struct {
	turn    int
	earlier map[uint64][]earlierChange // the turn's changes, by hash; nil outside a turn
	edited  bool                       // since it was last deleted or moved
	written bool                       // whole, since then
	cursor  int                        // the end of the latest replacement
}

// enterTurn notes that a change of a turn names f. In a new turn, line numbers
// refer to the text as it is now.
func (f *file) enterTurn(turn int) {
	f.named = true
	if f.turn == turn && f.earlier != nil {
		return
	}
	f.turnState = turnState{turn: turn, earlier: map[uint64][]earlierChange{}}
	if f.doc != nil {
		f.doc.renumber()
	}
}

// current returns the file with its edits in it.
func (f *file) current() File {
	if f.doc != nil && f.doc.dirty {
		f.Text = f.codec.Encode(f.doc.render())
		f.doc.dirty = false
	}
	return f.File
}

func (f *file) isSymlink() bool { return f.Mode&fs.ModeSymlink != 0 }

// normalizePair returns both sides of a replacement as the document would hold
// them: without a byte-order mark, and with LF line endings.
func (f *file) normalizePair(old, text string) (string, string) {
	if f.codec.BOM != "" {
		old = strings.TrimPrefix(old, codec.UTF8BOM)
		text = strings.TrimPrefix(text, codec.UTF8BOM)
	}
	return f.doc.normalize(old), f.doc.normalize(text)
}

// withMode lets whoever may read a file run it, or nobody.
func withMode(mode fs.FileMode, want change.Mode) fs.FileMode {
	if !mode.IsRegular() {
		return mode
	}
	switch want {
	case change.Executable:
		othersRun := (mode & 0o044) >> 2 // the read bits of group and others, as execute bits
		return mode | 0o100 | othersRun
	case change.Regular:
		return mode &^ 0o111
	}
	return mode
}

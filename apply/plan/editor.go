package plan

import (
	"cmp"
	"fmt"
	"io/fs"

	"github.com/inlay/inlay/parse/change"
)

// An editor applies one change to one file, and collects the verdict on it.
//
// A step that ends at its first problem returns that problem. Only where a change
// can go on, as a patch does with its next hunk, is one recorded on the way.
type editor struct {
	planner *Planner
	file    *file
	change  *change.Change
	pos     change.Pos // of the change in the input
	verdict Verdict
}

// refuse records a problem, unless it is nil.
func (e *editor) refuse(problem *change.Problem) {
	if problem == nil {
		return
	}
	problem.Pos = e.pos
	problem.Path = cmp.Or(problem.Path, e.file.Path)
	e.verdict.Problems = append(e.verdict.Problems, problem)
}

func (e *editor) refused() bool { return len(e.verdict.Problems) > 0 }

// note records a note, or the problem that it is in a strict run.
func (e *editor) note(code change.Code, format string, args ...any) {
	note := &change.Note{Code: code, Path: e.file.Path, Pos: e.pos, Message: fmt.Sprintf(format, args...)}
	if e.planner.opts.Strict {
		if problem := note.Strict(); problem != nil {
			e.refuse(problem)
			return
		}
	}
	e.verdict.Notes = append(e.verdict.Notes, note)
}

// staleProblem refuses a change that counts on the file being as the model saw it.
func staleProblem(consequence string) *change.Problem {
	return change.Problemf(change.Stale,
		"the file has changed since the reply began, so %s; read the file and make the edit again", consequence)
}

// apply makes the change. An error means that the tree could not be read.
func (e *editor) apply() error {
	f, c := e.file, e.change
	e.refuse(e.checkTarget())
	if e.refused() {
		return nil
	}
	switch {
	case c.Op == change.Delete:
		e.refuse(e.delete())
	case c.Op == change.Rename:
		to, problem, err := e.planner.open(c.To, false)
		if err != nil {
			return err
		}
		if to != f {
			f.moved = true
			e.refuse(problem)
			if problem == nil {
				e.refuse(e.rename(to))
			}
		}
	case c.Op == change.Patch && len(c.Hunks) == 0: // it only sets the mode
	default:
		e.editText()
	}
	if e.refused() || !f.Exists {
		return nil
	}
	f.Mode = withMode(f.Mode, c.Mode)
	if c.Backup && !f.backup {
		f.backup = true
		if f.Secret && f.before.Exists {
			e.note(change.Info,
				"no .bak copy is made of a secret file, since git could take it; undo brings the old text back")
		}
	}
	return nil
}

// checkTarget returns a problem unless the path holds a file that the change can
// act on, or the change may create one there.
func (e *editor) checkTarget() *change.Problem {
	f, c := e.file, e.change
	movesFile := c.Op == change.Delete || c.Op == change.Rename
	if f.Exists {
		if f.Mode.IsRegular() || f.isSymlink() && movesFile {
			return nil
		}
		return change.Problemf(change.NotText, "this is %s, not a text file; name a file", describeMode(f.Mode))
	}
	if c.Create && !movesFile {
		return e.planner.reservePath(f.Path)
	}
	if f.moved {
		return change.Problemf(change.Missing,
			"an earlier change deleted or moved this file; put this change before that one")
	}
	return e.planner.explainMissing(f.Path)
}

func describeMode(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "a folder"
	case mode&fs.ModeSymlink != 0:
		return "a symlink that the reply has moved"
	}
	return "a device, pipe or socket"
}

func (e *editor) delete() *change.Problem {
	f, old := e.file, e.change.Old
	if old != "" && !nearlyEqual(old, f.current().Text) {
		return change.Problemf(change.NoMatch, "the file is not the one that the change deletes: "+
			"their lines differ; make the change again from the file as it is")
	}
	// Some tools run a reply's deletes first, and some in order, so the model may mean either.
	// A scratch file that the run itself has made may go.
	discardsWrite := f.written && f.before.Exists && !e.change.Recorded
	if old == "" && discardsWrite {
		return change.Problemf(change.Conflict, "deleting the file would discard what this turn has just "+
			"written to it; drop the write or the delete")
	}
	if old == "" && f.stale {
		return staleProblem("deleting it would discard that change")
	}
	e.planner.recordSize(f, 0)
	e.removeFile()
	return nil
}

func (e *editor) rename(to *file) *change.Problem {
	f := e.file
	if to.Exists {
		to.moved = true
		return change.Problemf(change.Exists,
			"the file cannot move to %s, which is there already; delete that first, or choose another name", to.Path)
	}
	if f.Secret && !to.Secret {
		return change.Problemf(change.UnsafePath, "this is a secret file, and under the name %s it could be "+
			"quoted or committed; only the user may move it", to.Path)
	}
	if problem := e.planner.reservePath(to.Path); problem != nil {
		return problem
	}
	to.enterTurn(f.turn)
	to.contents = f.contents
	to.moved = true
	to.edited = false
	to.written = false
	if to.pos.Line == 0 {
		to.pos = e.pos
	}
	e.removeFile()
	return nil
}

// removeFile leaves nothing at the file's path, after a delete or a rename.
func (e *editor) removeFile() {
	f := e.file
	if f.isSymlink() {
		e.planner.movedLink = true
	}
	f.contents = contents{}
	f.moved = true
	f.edited = false
	f.written = false
	clear(f.earlier)
}

package guard

import (
	"path"
	"strings"

	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// checkWritable refuses a file that its owner has marked as not to be changed.
func checkWritable(name string, f File) error {
	const ownerWrite = 0o200
	if f.Exists && f.Mode.IsRegular() && f.Mode&ownerWrite == 0 {
		return refusal.WithRemedy(refusal.New(Excluded, name, "the file is read-only"), MakeWritable)
	}
	return nil
}

// admitEdits refuses the edits that break a path rule.
func (g *Guard) admitEdits(edits []Edit) error {
	if err := refusal.CheckEach(edits, g.admitEdit); err != nil {
		return err
	}
	return g.checkDistinct(edits)
}

func (g *Guard) admitEdit(e Edit) error {
	if err := g.rules.Admit(e.Path); err != nil {
		return err
	}
	if e.From != "" {
		if err := g.rules.Admit(e.From); err != nil {
			return err
		}
		fromSecret := g.rules.HoldsSecret(g.tree.Prefix + e.From)
		if fromSecret && !g.rules.HoldsSecret(g.tree.Prefix+e.Path) {
			return refusal.New(UnsafePath, e.Path,
				"%s is secret and this name is not, so git could take the file; only the user may move it", e.From)
		}
	}
	if !e.changes() {
		return nil
	}
	return checkWritable(e.Path, e.Before)
}

// checkDistinct refuses two edits of one file. Two spellings of it may only be a rename.
func (g *Guard) checkDistinct(edits []Edit) error {
	seen := map[string]bool{}
	remaining := map[string]string{} // the files that exist afterwards, by their folded path
	return refusal.CheckEach(edits, func(e Edit) error {
		if seen[e.Path] {
			return refusal.New(Conflict, e.Path, "the batch has two edits of this file; join them into one")
		}
		seen[e.Path] = true
		if !e.After.Exists {
			return nil
		}
		folded := worktree.Fold(e.Path)
		other, twice := remaining[folded]
		remaining[folded] = e.Path
		if twice && g.tree.IgnoresCase(g.tree.Prefix+sharedFolder(e.Path, other)) {
			return refusal.New(Conflict, e.Path,
				"this file system ignores case, so this is also %s; spell it one way", other)
		}
		return nil
	})
}

// sharedFolder returns the deepest folder that holds both paths.
func sharedFolder(one, other string) string {
	folder := path.Dir(one)
	for folder != "." && !strings.HasPrefix(other, folder+"/") {
		folder = path.Dir(folder)
	}
	return folder
}

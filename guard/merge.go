package guard

import (
	"runtime"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/txn"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// A divergence is a file that an undo or redo has to move, and that something
// else has changed since the session left it.
type divergence struct {
	move *txn.Move
	// base is how the session left the file.
	base worktree.Version
	// merged says that move now leads to a file with the later changes in it.
	merged bool
}

// mergeAll merges each divergence that can be merged. The moves have their texts loaded.
func mergeAll(s *lockedStore, diverged []divergence, packs []string) error {
	blobs, err := s.OpenPacks(packs)
	if err != nil {
		return err
	}
	defer blobs.Close()
	return s.engine.WithGit(func(work *git.Work) error {
		return disk.Each(len(diverged), runtime.GOMAXPROCS(0), func(i int) error {
			d := &diverged[i]
			if !d.base.IsRegular() || !d.move.From.IsRegular() || !d.move.To.IsRegular() {
				return nil
			}
			baseText, err := blobs.Blob(d.base.Blob)
			if err != nil {
				return err
			}
			return d.merge(work, baseText)
		})
	})
}

// merge makes the move keep the later changes, unless they overlap its own.
func (d *divergence) merge(work *git.Work, baseText string) error {
	m := d.move
	mergedMode, ok := mergeWhole(d.base.Mode, m.From.Mode, m.To.Mode)
	if !ok {
		return nil
	}
	text, ok := mergeWhole(baseText, m.Found.Text, m.Text)
	if !ok {
		var err error
		text, ok, err = work.Merge(baseText, m.Found.Text, m.Text)
		if !ok {
			return err
		}
	}
	m.Text = text
	m.To.Blob = pack.BlobID(text)
	m.To.Mode = mergedMode
	if mergedMode == m.From.Mode {
		m.To.Owner = m.From.Owner // an ACL that was changed along with the mode stays too
	}
	d.merged = true
	return nil
}

// mergeWhole returns the side that differs from base. It reports false if both
// do, each in its own way.
func mergeWhole[T comparable](base, ours, theirs T) (T, bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

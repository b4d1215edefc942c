package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
)

// ChangedSince reports whether the file at a resolved path was written, replaced
// or made after a moment, going by its timestamps.
func (g *Guard) ChangedSince(path string, moment time.Time) bool {
	changed, err := disk.ChangeTime(filepath.Join(g.tree.Root, path))
	// A file that is gone holds nothing to lose.
	return err == nil && g.isAfter(changed, moment)
}

// RedirectedSince reports whether a name, as given to [Guard.Resolve], may have led
// to another file at some moment: a symlink on its way was made later, or a folder
// on its way was moved there.
func (g *Guard) RedirectedSince(name string, moment time.Time) bool {
	if !filepath.IsAbs(name) {
		name = filepath.Join(g.tree.Root, name)
	}
	for ; len(name) > len(g.tree.Root); name = filepath.Dir(name) {
		changed, err := disk.ChangeTime(name)
		if err != nil || !g.isAfter(changed, moment) {
			continue
		}
		info, err := os.Lstat(name)
		if err != nil {
			continue
		}
		// A new or removed file in a folder sets both of its times, and a move only one.
		wasMoved := info.IsDir() && changed.After(info.ModTime())
		if wasMoved || info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// isAfter reports whether a file's change time shows that something else changed it after a moment.
func (g *Guard) isAfter(changed, moment time.Time) bool {
	if g.recovery.contains(changed) {
		return false // a rollback brought back the very file that was there before
	}
	// A time in the future comes from a file server's clock, and tells nothing.
	return changed.After(moment) && !changed.After(time.Now())
}

// fileClockLag is how far a file's timestamp may trail the clock: Linux takes it
// from a clock that moves once a tick.
const fileClockLag = 10 * time.Millisecond

// A period is a stretch of time. The zero period contains no moment.
type period struct{ start, end time.Time }

func (p period) contains(timestamp time.Time) bool {
	return timestamp.After(p.start.Add(-fileClockLag)) && !timestamp.After(p.end)
}

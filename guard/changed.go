package guard

import (
	"path/filepath"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
)

// ChangedSince reports whether the file at a resolved path was written, replaced
// or made after a moment, going by its timestamps.
func (g *Guard) ChangedSince(path string, moment time.Time) bool {
	changed, err := disk.ChangeTime(filepath.Join(g.tree.Root, path))
	if err != nil {
		return false // a file that is gone holds nothing to lose
	}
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

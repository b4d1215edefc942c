//go:build unix

package disk

import (
	"time"

	"golang.org/x/sys/unix"
)

// ChangeTime returns when a file was last written, renamed or given another mode.
// Unlike its modification time, no program can set that back.
func ChangeTime(name string) (time.Time, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(name, &stat); err != nil {
		return time.Time{}, err
	}
	return time.Unix(stat.Ctim.Unix()), nil
}

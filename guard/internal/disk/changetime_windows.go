package disk

import (
	"os"
	"time"
)

// ChangeTime returns when a file was last written.
func ChangeTime(name string) (time.Time, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

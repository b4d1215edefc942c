//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// Opening a pipe must not wait, and for a file the flag spares Go four system calls.
const nonblocking = syscall.O_NONBLOCK

func idsOf(info fs.FileInfo) (user, group int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid)
}

// HardLinked reports whether a file has other names.
func HardLinked(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

func syncFolder(root *os.Root, name string) error {
	f, err := root.OpenFile(name, os.O_RDONLY|nonblocking, 0)
	if Absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	// Some network file systems have no such thing as a folder's sync.
	if err := f.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

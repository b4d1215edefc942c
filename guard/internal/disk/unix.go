//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// nonblocking keeps the opening of a named pipe from waiting for its other end. For a
// plain file it saves the four system calls with which Go would set and clear the flag.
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
	}
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	// Some network file systems have no such thing as a folder's sync.
	if err := f.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

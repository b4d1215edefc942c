package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteBack gets the disk going, so that the sync to come has less to wait for.
func startWriteBack(f *os.File) {
	_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}

//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

const nonblocking = 0

// idsOf returns zeros: access is a matter of the file's DACL.
func idsOf(fs.FileInfo) (user, group int) { return 0, 0 }

// HardLinked reports false, since a file's information does not tell.
func HardLinked(fs.FileInfo) bool { return false }

// Windows cannot sync a folder; NTFS journals the names itself.
func syncFolder(*os.Root, string) error { return nil }

//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

const nonblocking = 0

// OwnerOf returns nil: files inherit their access rules from their folder.
func OwnerOf(fs.FileInfo) *Owner { return nil }

// HardLinked reports false, since a file's information does not tell.
func HardLinked(fs.FileInfo) bool { return false }

// Windows cannot sync a folder; NTFS journals the names itself.
func syncFolder(*os.Root, string) error { return nil }

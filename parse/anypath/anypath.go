// Package anypath reads paths that may have been written on another system, as those of
// a transcript are. Unlike path/filepath, it gives the same answers wherever it runs.
package anypath

import (
	"path"
	"strings"
)

// Clean returns the shortest form of name, with slashes in place of backslashes.
func Clean(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// HasDrive reports whether name starts with a Windows drive, such as "C:".
func HasDrive(name string) bool { return len(name) > 1 && name[1] == ':' }

// IsAbs reports whether name starts at the top of a disk, or in a home folder as "~/a" does.
func IsAbs(name string) bool {
	return path.IsAbs(name) || HasDrive(name) || strings.HasPrefix(name, "~")
}

// CutFolder returns name relative to folder, and whether it lies below it.
// Both must be clean. Windows paths ignore case.
func CutFolder(name, folder string) (rest string, ok bool) {
	folder = strings.TrimSuffix(folder, "/") + "/"
	if len(name) <= len(folder) {
		return "", false
	}
	start, rest := name[:len(folder)], name[len(folder):]
	if HasDrive(folder) {
		return rest, strings.EqualFold(start, folder)
	}
	return rest, start == folder
}

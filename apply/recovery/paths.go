package recovery

import (
	"path"
	"strings"

	"github.com/inlay/inlay/parse/anypath"
)

// pathKey is the same for all spellings of a path. Windows ignores case.
func pathKey(name string) string {
	if anypath.HasDrive(name) {
		return strings.ToLower(name)
	}
	return name
}

// nameOf returns the relative path that stands for a recorded one: /a/b is a/b, and C:/a is C/a.
func nameOf(recorded, stripPrefix string) string {
	if stripPrefix != "" {
		if rest, ok := anypath.CutFolder(recorded, anypath.Clean(stripPrefix)); ok {
			return rest
		}
	}
	if anypath.HasDrive(recorded) {
		return path.Join(strings.ToUpper(recorded[:1]), recorded[2:])
	}
	return strings.TrimPrefix(recorded, "/")
}

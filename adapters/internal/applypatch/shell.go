package applypatch

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/inlay/inlay/parse/change"
)

var changeFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bcd\s+(?:'([^']+)'|"([^"]+)"|([^\s;&]+))\s*(?:&&|;|\n)`)
})

// folderAfter returns where a shell that starts in folder is once it has read command.
func folderAfter(folder, command string) string {
	if strings.Contains(command, "cd") {
		for _, cd := range changeFolder().FindAllStringSubmatch(command, -1) {
			folder = within(folder, cd[1]+cd[2]+cd[3])
		}
	}
	return folder
}

func within(folder, name string) string {
	if name == "" || folder == "" || path.IsAbs(name) || len(name) > 1 && name[1] == ':' {
		return name
	}
	return path.Join(folder, name)
}

func moved(edit change.Change, folder string) change.Change {
	edit.Path, edit.To = within(folder, edit.Path), within(folder, edit.To)
	return edit
}

// isAlteredByShell reports whether the patch that starts rest is quoted by the
// end of command, and holds something that a shell would read in its own way.
func isAlteredByShell(command string, rest []byte) bool {
	patch, _, _ := bytes.Cut(rest, []byte(End))
	switch {
	case strings.HasSuffix(command, `"`):
		return bytes.ContainsAny(patch, "\\\"$`")
	case strings.HasSuffix(command, "$'"):
		return bytes.ContainsAny(patch, `\'`)
	}
	return strings.HasSuffix(command, "'") && bytes.Contains(patch, []byte("'"))
}

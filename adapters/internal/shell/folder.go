package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/anypath"
)

// maxPath is the longest folder that is followed. No system has longer ones.
const maxPath = 4096

// A Folder is a shell's working folder.
type Folder struct {
	// Path is "" for the folder that relative paths start from.
	Path string
	// Unknown says that only running the script would tell, as after "cd $DIR".
	Unknown bool
}

// Resolve returns the path that name has, seen from f, which must be known.
func (f Folder) Resolve(name string) string {
	if name == "" || f.Path == "" || isAbsolute(name) {
		return name
	}
	return path.Join(f.Path, name)
}

// isAbsolute leaves out "~/a", unlike anypath.IsAbs: a tilde that the shell does not expand is a plain name.
func isAbsolute(name string) bool { return path.IsAbs(name) || anypath.HasDrive(name) }

// A place is what a shell knows of folders. A subshell gets a copy.
type place struct {
	folder   Folder
	previous *Folder // for "cd -"
	pushed   *place  // for popd
}

// follow returns the place after a command with these words.
func (p place) follow(words []Word) place {
	for len(words) > 1 && (words[0].Text == "builtin" || words[0].Text == "command") {
		words = words[1:]
	}
	if len(words) == 0 {
		return p
	}
	next := place{folder: Folder{Unknown: true}, previous: &p.folder, pushed: p.pushed}
	switch words[0].Text {
	case "cd":
		next.folder = p.target(words[1:])
	case "pushd":
		next.folder = p.target(words[1:])
		next.pushed = &p
	case "popd":
		if p.pushed != nil && len(words) == 1 {
			next.folder = p.pushed.folder
			next.pushed = p.pushed.pushed
		}
	case "eval": // it may hold a cd
	default:
		return p
	}
	return next
}

// target returns the folder that the arguments of cd name.
func (p place) target(args []Word) Folder {
	for len(args) > 0 && slices.Contains([]string{"--", "-L", "-P"}, args[0].Text) {
		args = args[1:]
	}
	if len(args) != 1 || args[0].Expands {
		return Folder{Unknown: true}
	}
	name := args[0].Text
	isOption := strings.HasPrefix(name, "-") || strings.HasPrefix(name, "+")
	switch {
	case name == "-" && p.previous != nil:
		return *p.previous
	case isAbsolute(name):
		return Folder{Path: name}
	case isOption || p.folder.Unknown || len(p.folder.Path) > maxPath:
		return Folder{Unknown: true}
	}
	return Folder{Path: path.Join(p.folder.Path, name)}
}

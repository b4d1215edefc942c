package worktree

import (
	"cmp"
	"io/fs"
	"slices"
	"strconv"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// A Version is one state of a file, as manifests and journals store it. The zero
// Version is no file.
type Version struct {
	// Blob is git's id of the file's bytes, or of a symlink's target.
	Blob  string      `json:"blob"`
	Mode  Mode        `json:"mode"`
	Owner *disk.Owner `json:"owner,omitempty"`
	// Umask says that the file is yet to be made, and the umask will decide its permissions.
	Umask bool `json:"umask,omitempty"`
}

// NewVersion returns the version of a file or a symlink. Like git, it takes
// anything else, such as a folder or a pipe, for no file.
func NewVersion(mode fs.FileMode, text string, owner *disk.Owner) Version {
	if !mode.IsRegular() && mode.Type() != fs.ModeSymlink {
		return Version{}
	}
	return Version{Blob: pack.BlobID(text), Mode: Mode(mode), Owner: owner, Umask: FollowsUmask(mode) && owner == nil}
}

// Exists reports whether v is a file or a symlink.
func (v Version) Exists() bool { return v.Blob != "" }

// IsLink reports whether v is a symlink.
func (v Version) IsLink() bool { return fs.FileMode(v.Mode)&fs.ModeSymlink != 0 }

// IsRegular reports whether v is a regular file.
func (v Version) IsRegular() bool { return v.Exists() && fs.FileMode(v.Mode).IsRegular() }

// Same reports whether v and w agree in bytes, type and permissions. Owners may differ.
func (v Version) Same(w Version) bool {
	if v.Blob != w.Blob || v.IsLink() != w.IsLink() {
		return false
	}
	ignorePermissions := v.IsLink() || v.Umask || w.Umask
	return ignorePermissions || v.Mode == w.Mode
}

// A Folder is a folder as manifests and journals store it.
type Folder struct {
	Path git.Path `json:"path"`
	Mode Mode     `json:"mode,omitempty"` // 0 follows the umask
	// Owner is recorded for a folder that may have to be made again.
	Owner *disk.Owner `json:"owner,omitempty"`
}

// SortFolders puts each folder before those inside it.
func SortFolders(folders []Folder) {
	slices.SortFunc(folders, func(a, b Folder) int { return cmp.Compare(a.Path, b.Path) })
}

const ownerExecute fs.FileMode = 0o100

// FollowsUmask reports whether mode is that of a new file whose permissions are
// left to the umask: it has no bits, or only the one that asks for an executable.
func FollowsUmask(mode fs.FileMode) bool { return mode == 0 || mode == ownerExecute }

// CreatePerm returns the permissions with which to create a file that follows the umask.
func CreatePerm(mode fs.FileMode) fs.FileMode {
	if mode&ownerExecute != 0 {
		return 0o777
	}
	return 0o666
}

// A Mode is a file mode that is stored in octal, with the bits of POSIX's st_mode.
type Mode fs.FileMode

// modeBits has the bits that Go and POSIX number differently.
var modeBits = [...]struct {
	inGo  fs.FileMode
	posix uint64
}{
	{fs.ModeSymlink, 0o120000},
	{fs.ModeDir, 0o40000},
	{fs.ModeSetuid, 0o4000},
	{fs.ModeSetgid, 0o2000},
	{fs.ModeSticky, 0o1000},
}

// MarshalText implements [encoding.TextMarshaler].
func (m Mode) MarshalText() ([]byte, error) {
	bits := uint64(fs.FileMode(m).Perm())
	for _, bit := range modeBits {
		if fs.FileMode(m)&bit.inGo != 0 {
			bits |= bit.posix
		}
	}
	return strconv.AppendUint(nil, bits, 8), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *Mode) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 8, 32)
	*m = Mode(bits & 0o777)
	for _, bit := range modeBits {
		if bits&bit.posix == bit.posix {
			*m |= Mode(bit.inGo)
		}
	}
	return err
}

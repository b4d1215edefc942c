package guard

import (
	"io/fs"
	"strconv"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// A manifest is a session as it is stored. Its paths are from the top.
type manifest struct {
	stored
	ID      string    `json:"id"`
	Comment string    `json:"comment"`
	Time    time.Time `json:"time"`
	Status  Status    `json:"status"`
	// Saved marks the record of what a forced undo or redo overwrote.
	Saved bool     `json:"saved,omitempty"`
	Run   string   `json:"run,omitempty"`
	Packs []string `json:"packs"`

	snapshots
	Branch *snapshots `json:"branch,omitempty"`

	Files   []entry  `json:"files"`
	Made    []folder `json:"made,omitempty"`
	Removed []folder `json:"removed,omitempty"`

	// Targets are the paths given to `guard pre`.
	Targets []git.Path `json:"targets,omitempty"`
	// While the session is open: the folders that there were, and what was left out.
	Folders []folder   `json:"folders,omitempty"`
	LeftOut []git.Path `json:"left_out,omitempty"`

	news *news // of the store that has just made the session
}

type snapshots struct {
	Pre  Commit `json:"pre"`
	Post Commit `json:"post,omitzero"`
	// Check, on the branch only, holds what a passing check did to the files after Post.
	Check Commit `json:"check,omitzero"`
}

type entry struct {
	Path git.Path `json:"path"`
	Pre  version  `json:"pre,omitzero"`
	Post version  `json:"post,omitzero"`
	// Private keeps the file out of commits on the branch.
	Private bool `json:"private,omitempty"`
}

// A version is one state of a file. The zero version is no file.
type version struct {
	Blob  string      `json:"blob"`
	Mode  mode        `json:"mode"`
	Owner *disk.Owner `json:"owner,omitempty"`
	// Umask says that the file is yet to be made, so only the type in Mode is certain.
	Umask bool `json:"umask,omitempty"`
}

func (v version) exists() bool { return v.Blob != "" }

func (v version) isLink() bool { return fs.FileMode(v.Mode)&fs.ModeSymlink != 0 }

func (v version) same(w version) bool {
	return v.Blob == w.Blob && v.isLink() == w.isLink() && (v.Mode == w.Mode || v.isLink() || v.Umask || w.Umask)
}

type folder struct {
	Path git.Path `json:"path"`
	Mode mode     `json:"mode,omitempty"` // 0 follows the umask
	// Owner is known for a folder that was removed, or may be.
	Owner *disk.Owner `json:"owner,omitempty"`
}

// A mode is stored in octal, with the bits of st_mode.
type mode fs.FileMode

var modeBits = [...]struct {
	own   fs.FileMode
	posix uint64
}{{fs.ModeSymlink, 0o120000}, {fs.ModeDir, 0o40000}, {fs.ModeSetuid, 0o4000}, {fs.ModeSetgid, 0o2000}, {fs.ModeSticky, 0o1000}}

func (m mode) MarshalText() ([]byte, error) {
	bits := uint64(fs.FileMode(m).Perm())
	for _, bit := range modeBits {
		if fs.FileMode(m)&bit.own != 0 {
			bits |= bit.posix
		}
	}
	return strconv.AppendUint(nil, bits, 8), nil
}

func (m *mode) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 8, 32)
	*m = mode(bits & 0o777)
	for _, bit := range modeBits {
		if bits&bit.posix == bit.posix {
			*m |= mode(bit.own)
		}
	}
	return err
}

func (m *manifest) filePaths() []string {
	paths := make([]string, len(m.Files))
	for i, e := range m.Files {
		paths[i] = string(e.Path)
	}
	return paths
}

// protected returns the paths that the session was asked to protect.
func (m *manifest) protected() []string {
	if m.Targets == nil {
		return m.filePaths()
	}
	return convert[string](m.Targets)
}

func convert[To, From ~string](from []From) []To {
	to := make([]To, len(from))
	for i, s := range from {
		to[i] = To(s)
	}
	return to
}

func pre(e entry) version  { return e.Pre }
func post(e entry) version { return e.Post }

// snapshot adds to p the commit of one side of the files.
func (m *manifest) snapshot(p *pack.Pack, side func(entry) version, subject string) (Commit, error) {
	var files []pack.File
	for _, e := range m.Files {
		if v := side(e); v.exists() {
			files = append(files, pack.File{Path: string(e.Path), Mode: fs.FileMode(v.Mode), Blob: v.Blob})
		}
	}
	id, err := p.Snapshot(files, subject, m.Pre.ID, time.Now())
	return Commit{id, subject}, err
}

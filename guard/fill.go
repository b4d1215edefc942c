package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/inlay/inlay/guard/internal/disk"
)

// fill makes the new, empty file f what the move is to leave.
func (m *move) fill(f *os.File) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	made, err := disk.OwnerOf(f, info)
	if err != nil {
		return err
	}
	if m.To.Umask {
		m.To = version{Blob: m.To.Blob, Mode: mode(info.Mode()), Owner: made}
		_, err := f.WriteString(m.text)
		return err
	}
	if m.To.Owner != nil {
		if err := m.handOver(f, made); err != nil {
			return err
		}
	}
	// The mode comes last, since a write clears the set-user-ID bit.
	if _, err := f.WriteString(m.text); err != nil {
		return err
	}
	return f.Chmod(fs.FileMode(m.To.Mode))
}

// handOver gives f, which has the owner that it was made with, the one that it is to have.
func (m *move) handOver(f *os.File, made *disk.Owner) error {
	want := m.To.Owner
	if !want.SameIDs(made) {
		err := f.Chown(want.User, want.Group)
		if err != nil && want.SameIDs(m.From.Owner) {
			return fmt.Errorf("its owner or group cannot be kept (%w); run inlay as its owner, or chown the file",
				errors.Unwrap(err))
		}
		// A file that comes back or moves may belong to whoever does that. But what
		// was granted to one group must not go to another.
		if err != nil && f.Chown(-1, want.Group) != nil {
			m.To.Mode = m.To.Mode.withoutGroupRights()
		}
	}
	if err := disk.SetAttributes(f, made.Attributes, want.Attributes); err != nil {
		return fmt.Errorf("its ACL or attributes cannot be kept (%w); run inlay as a user who may set them", err)
	}
	return nil
}

// withoutGroupRights leaves the group only what everybody may do: 0o664 becomes 0o644.
func (m mode) withoutGroupRights() mode {
	const group, others = 0o070, 0o007
	allowed := (m & others) << 3
	return m&^group | m&allowed
}

// ownerAfter returns the owner for a file that an undo or redo takes to the
// version wanted. The session left it as left, and it is now present.
func ownerAfter(left, present, wanted version) *disk.Owner {
	switch {
	case !present.exists() || !wanted.exists():
		return wanted.Owner
	case present.Owner.Equal(left.Owner) && wanted.Owner != nil:
		return wanted.Owner
	case present.Mode != wanted.Mode:
		// With an ACL, a mode's group bits are its mask. Without it they would be the group's rights.
		return present.Owner.WithACLOf(wanted.Owner)
	}
	return present.Owner
}

// noteOwners records who may use each folder, so that one which is removed comes back no more open than it was.
func noteOwners(tree *disk.Dir, folders []folder) error {
	for i, f := range folders {
		info, err := tree.Root.Lstat(string(f.Path))
		if err == nil {
			folders[i].Owner, err = tree.Owner(string(f.Path), info)
		}
		if err != nil && !disk.Absent(err) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// restrict gives a folder that has just come back its owner and ACL, before any
// file enters it. It stays open to its owner until the files are in.
func (f *folder) restrict(tree *disk.Dir) error {
	if f.Owner == nil {
		return nil
	}
	dir, err := tree.Root.Open(string(f.Path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	info, err := dir.Stat()
	if err != nil {
		return err
	}
	made, err := disk.OwnerOf(dir, info)
	if err != nil {
		return err
	}
	back := move{To: version{Mode: f.Mode, Owner: f.Owner}}
	if err := back.handOver(dir, made); err != nil {
		return err
	}
	f.Mode = back.To.Mode
	return tree.Root.Chmod(string(f.Path), fs.FileMode(f.Mode)|0o700)
}

package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// fill gives the new, empty file f the text, owner and mode of m.To. If those
// follow the umask, it sets m.To to what the file got instead.
func (m *Move) fill(f *os.File) error {
	info, current, err := statWithOwner(f)
	if err != nil {
		return err
	}
	if m.To.Umask {
		m.To = worktree.Version{Blob: m.To.Blob, Mode: worktree.Mode(info.Mode()), Owner: current}
		_, err := f.WriteString(m.Text)
		return err
	}
	if m.To.Owner != nil {
		if err := setOwner(f, current, &m.To, m.From.Owner); err != nil {
			return err
		}
	}
	// The mode comes last, since a write clears the set-user-ID bit.
	if _, err := f.WriteString(m.Text); err != nil {
		return err
	}
	return f.Chmod(fs.FileMode(m.To.Mode))
}

func statWithOwner(f *os.File) (fs.FileInfo, *disk.Owner, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, nil, err
	}
	owner, err := disk.OwnerOf(f, info)
	return info, owner, err
}

// setOwner changes the owner and attributes of f from current to those of want.
// replaced is the owner of the file that f will replace, or nil. If the group cannot
// be set, setOwner takes the group's rights out of want.Mode.
func setOwner(f *os.File, current *disk.Owner, want *worktree.Version, replaced *disk.Owner) error {
	owner := want.Owner
	if !owner.SameIDs(current) {
		err := f.Chown(owner.User, owner.Group)
		if err != nil && owner.SameIDs(replaced) {
			return fmt.Errorf("its owner or group cannot be kept (%w); run inlay as its owner, or chown the file",
				errors.Unwrap(err))
		}
		// A file that is restored or renamed may belong to whoever does that. But what
		// was granted to one group must not go to another.
		if err != nil && f.Chown(-1, owner.Group) != nil {
			want.Mode = withoutGroupRights(want.Mode)
		}
	}
	if err := disk.SetAttributes(f, current.Attributes, owner.Attributes); err != nil {
		return fmt.Errorf("its ACL or attributes cannot be kept (%w); run inlay as a user who may set them", err)
	}
	return nil
}

// withoutGroupRights leaves the group only what everybody may do: 0o664 becomes 0o644.
func withoutGroupRights(m worktree.Mode) worktree.Mode {
	const group, others = 0o070, 0o007
	allowed := (m & others) << 3
	return m&^group | m&allowed
}

// restoreFolderOwner gives a folder that has just come back its owner and ACL, before
// any file enters it. It stays writable for its owner until the files are in.
func restoreFolderOwner(tree *disk.Dir, f *worktree.Folder) error {
	if f.Owner == nil {
		return nil
	}
	dir, err := tree.Root.Open(string(f.Path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	_, current, err := statWithOwner(dir)
	if err != nil {
		return err
	}
	want := worktree.Version{Mode: f.Mode, Owner: f.Owner}
	if err := setOwner(dir, current, &want, nil); err != nil {
		return err
	}
	f.Mode = want.Mode
	return tree.Root.Chmod(string(f.Path), fs.FileMode(f.Mode)|0o700)
}

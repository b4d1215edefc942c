package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/inlay/inlay/guard/internal/disk"
)

func (m *move) fill(f *os.File) error {
	if _, err := f.WriteString(m.text); err != nil {
		return err
	}
	info, err := f.Stat()
	if err != nil {
		return err
	}
	made := disk.OwnerOf(info)
	if m.To.Umask {
		m.To.Mode, m.To.Owner, m.To.Umask = mode(info.Mode()), made, false
		return nil
	}
	if want := m.To.Owner; want != nil && made != nil && *want != *made {
		// A file that comes back may belong to whoever restores it; one that is there keeps its owner.
		if err := f.Chown(want.User, want.Group); err != nil && m.From.exists() {
			return fmt.Errorf("its owner or group cannot be kept (%w); run inlay as its owner, or chown the file", errors.Unwrap(err))
		}
	}
	return f.Chmod(fs.FileMode(m.To.Mode))
}

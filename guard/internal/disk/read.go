package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"
	"unsafe"
)

// ErrTooLarge is the error of a file beyond the limit given to Read.
var ErrTooLarge = errors.New("the file is too large")

// An Observation is what was at a path at one moment.
type Observation struct {
	Info fs.FileInfo // nil if nothing was there
	Text string      // a file's bytes, or a symlink's target
	// recent says that the file was modified so lately that another write could leave its
	// modification time the same. Only its text then shows whether it has changed.
	recent bool
}

// Read looks at name, without following a symlink at its end. If the file holds
// the expected text, the Observation shares that, and takes no memory of its own.
func (d *Dir) Read(name string, limit int64, expected string) (s Observation, err error) {
	s.Info, err = d.Root.Lstat(name)
	switch {
	case Absent(err):
		return Observation{}, nil
	case err != nil:
		return Observation{}, err
	case s.Info.Mode()&fs.ModeSymlink != 0:
		s.Text, err = d.Root.Readlink(name)
	case !s.Info.Mode().IsRegular(): // a folder, a pipe or a device has no text
	case s.Info.Size() > limit:
		err = ErrTooLarge
	default:
		tick := 20 * time.Millisecond
		if s.Info.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second // the file system keeps whole seconds, and FAT only every other one
		}
		s.recent = time.Since(s.Info.ModTime()) < tick
		if int64(len(expected)) == s.Info.Size() && d.holds(name, expected) {
			s.Text = expected
		} else {
			s.Text, err = d.text(name, s.Info.Size())
		}
	}
	return s, err
}

// text reads a file into a string without a second copy of it.
func (d *Dir) text(name string, size int64) (string, error) {
	f, err := d.Root.OpenFile(name, os.O_RDONLY|nonblocking, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	data := make([]byte, size+1) // a file that has grown reads as another text
	n, err := io.ReadAtLeast(f, data, int(max(size, 1)))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return unsafe.String(unsafe.SliceData(data), n), err
}

// pieces are the buffers in which holds reads a file.
var pieces = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// holds reports whether a file can be read, and is exactly text.
func (d *Dir) holds(name, text string) bool {
	f, err := d.Root.OpenFile(name, os.O_RDONLY|nonblocking, 0)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	piece := pieces.Get().(*[64 << 10]byte)
	defer pieces.Put(piece)
	for {
		n, err := f.Read(piece[:])
		if n > len(text) || string(piece[:n]) != text[:n] {
			return false
		}
		text = text[n:]
		if err != nil {
			return text == "" && errors.Is(err, io.EOF)
		}
	}
}

// Still reports whether name is as it was seen.
func (d *Dir) Still(name string, s Observation) bool {
	info, err := d.Root.Lstat(name)
	switch {
	case s.Info == nil && err == nil && info.Mode().IsRegular():
		// FUSE and network mounts remember a file for a moment after it was removed under another spelling.
		f, err := d.Root.OpenFile(name, os.O_RDONLY|nonblocking, 0)
		if err == nil {
			_ = f.Close()
		}
		return Absent(err)
	case s.Info == nil || err != nil:
		return s.Info == nil && Absent(err)
	case !sameMetadata(info, s.Info):
		return false
	case s.recent:
		return d.holds(name, s.Text)
	}
	return true
}

// sameMetadata reports whether a and b describe one file, with the same size, mode and modification time.
func sameMetadata(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

// List returns what a folder holds, in no order.
func (d *Dir) List(folder string) ([]fs.DirEntry, error) {
	f, err := d.Root.Open(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return f.ReadDir(-1)
}

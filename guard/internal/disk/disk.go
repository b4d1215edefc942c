// Package disk changes files inside one folder, and remembers what has to be
// synced for the changes to survive a loss of power. Syncs are left until many
// can be made at once.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// MaxConcurrentIO is how many steps that wait for the disk are worth having under way.
const MaxConcurrentIO = 16

const maxOpen = 200 // so that a limit of 256 open files is enough

// A Fault is asked before every step, and fails it by returning an error. Only
// tests set one.
type Fault func(step string) error

// Before asks f, if there is one.
func (f Fault) Before(step string) error {
	if f == nil {
		return nil
	}
	return f(step)
}

// A Dir is a folder that no name can lead out of. Names are slash-separated.
type Dir struct {
	Root  *os.Root
	Fault Fault
	// MaxOpen is how many files may wait for their sync.
	MaxOpen int

	mu      sync.Mutex
	written []*os.File
	touched map[string]bool
}

// Open returns the Dir of a folder that exists.
func Open(folder string) (*Dir, error) {
	root, err := os.OpenRoot(folder)
	return &Dir{Root: root, MaxOpen: maxOpen, touched: map[string]bool{}}, err
}

// Absent reports whether err says that nothing is at a path.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Touch notes that the folder which holds name needs a sync.
func (d *Dir) Touch(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.touched[path.Dir(name)] = true
}

// Fill opens a file for writing with the given flags, and has fill write it. The
// next Sync covers the file, but not its name.
func (d *Dir) Fill(name string, flags int, perm fs.FileMode, fill func(*os.File) error) error {
	if err := d.Fault.Before("create"); err != nil {
		return err
	}
	f, err := d.Root.OpenFile(name, os.O_WRONLY|os.O_CREATE|nonblocking|flags, perm)
	if err != nil {
		return err
	}
	err = d.Fault.Before("write")
	if err == nil {
		err = fill(f)
	}
	if err != nil {
		_ = f.Close()
		return err
	}
	startWriteBack(f)
	d.mu.Lock()
	defer d.mu.Unlock() // other writers wait for a flush, so that they open no more files
	d.written = append(d.written, f)
	if len(d.written) < d.MaxOpen {
		return nil
	}
	due := d.written
	d.written = nil
	return d.flush(due, nil)
}

// writeBackSize is how many bytes a Stream writes before it has the disk start on them.
const writeBackSize = 1 << 20

// A Stream writes a large file, and has the disk take each part while the next is made.
type Stream struct {
	File    *os.File
	waiting int // bytes written since the last write-back began
}

func (s *Stream) Write(p []byte) (int, error) {
	if s.waiting >= writeBackSize {
		startWriteBack(s.File)
		s.waiting = 0
	}
	s.waiting += len(p)
	return s.File.Write(p)
}

// Write makes text the content of a private file, in place.
func (d *Dir) Write(name, text string) error {
	d.Touch(name)
	return d.Fill(name, 0, 0o600, func(f *os.File) error {
		if _, err := f.WriteString(text); err != nil {
			return err
		}
		return f.Truncate(int64(len(text))) // afterwards, so that a full disk can still take an old text back
	})
}

// Reserve makes a file that only takes up space. It is not synced.
func (d *Dir) Reserve(name string, size int64) error {
	if err := d.Fault.Before("create"); err != nil {
		return err
	}
	f, err := d.Root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(f, rand.NewChaCha8([32]byte{}), size) // zeros take no space on a disk that compresses
	return errors.Join(err, f.Close())
}

// Symlink makes a link.
func (d *Dir) Symlink(target, name string) error {
	return d.step("link", name, func() error { return d.Root.Symlink(target, name) })
}

// Rename moves a file, over whatever file is at to.
func (d *Dir) Rename(from, to string) error {
	d.Touch(from)
	return d.step("rename", to, func() error { return d.Root.Rename(from, to) })
}

// Remove removes a file or an empty folder, if it is there.
func (d *Dir) Remove(name string) error {
	if err := d.step("remove", name, func() error { return d.Root.Remove(name) }); !Absent(err) {
		return err
	}
	return nil
}

// Mkdir makes a folder, unless something is there.
func (d *Dir) Mkdir(name string, perm fs.FileMode) error {
	if err := d.step("mkdir", name, func() error { return d.Root.Mkdir(name, perm) }); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// step makes one change to name, unless the Fault fails it, and notes that its folder needs a sync.
func (d *Dir) step(what, name string, do func() error) error {
	if err := d.Fault.Before(what); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	d.Touch(name)
	return nil
}

// Sync makes all that was done in dirs durable.
func Sync(dirs ...*Dir) error {
	return Each(len(dirs), len(dirs), func(i int) error {
		d := dirs[i]
		files := d.written
		folders := slices.Collect(maps.Keys(d.touched))
		d.written = nil
		err := d.flush(files, folders)
		if err == nil {
			clear(d.touched)
		}
		return err
	})
}

// flush syncs files and folders, several at a time, and closes the files.
func (d *Dir) flush(files []*os.File, folders []string) error {
	err := Each(len(files)+len(folders), min(MaxConcurrentIO, d.MaxOpen), func(i int) error {
		if err := d.Fault.Before("sync"); err != nil {
			return err
		}
		if i < len(files) {
			return files[i].Sync()
		}
		return syncFolder(d.Root, folders[i-len(files)])
	})
	for _, f := range files {
		err = errors.Join(err, f.Close())
	}
	return err
}

// Abandon closes the files that wait for a sync.
func (d *Dir) Abandon() {
	for _, f := range d.written {
		_ = f.Close()
	}
	d.written = nil
}

// Each calls do for 0 to n-1, some at a time, and stops at the first error.
func Each(n, atOnce int, do func(i int) error) error {
	if n == 0 {
		return nil
	}
	var next atomic.Int64
	work := func() error {
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return nil
			}
			if err := do(i); err != nil {
				next.Store(int64(n)) // leaves the other workers nothing to take
				return err
			}
		}
	}
	var others errgroup.Group
	for range min(n, atOnce) - 1 {
		others.Go(work)
	}
	err := work()
	if other := others.Wait(); err == nil {
		return other
	}
	return err
}

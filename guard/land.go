package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"syscall"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
)

// A landing takes the tree from one state to another.
type landing struct {
	Moves []move   `json:"files,omitempty"`
	Make  []folder `json:"make,omitempty"`
	Drop  []folder `json:"drop,omitempty"` // each only if it ends up empty
}

type move struct {
	Path git.Path `json:"path"`
	From version  `json:"from,omitzero"`
	To   version  `json:"to,omitzero"`
	Temp git.Path `json:"temp"`

	text  string     // of To
	sight disk.Sight // of From
}

// arrange completes l from a survey of its paths: the folders that must be made,
// and for each file a temporary name in a folder that will be there throughout.
func (l *landing) arrange(s *survey, session string) {
	wanted, needed := map[git.Path]mode{}, map[git.Path]bool{}
	need := func(name string) {
		for ; name != "." && !needed[git.Path(name)]; name = path.Dir(name) {
			needed[git.Path(name)] = true
		}
	}
	for _, f := range l.Make {
		wanted[f.Path] = f.Mode
		need(string(f.Path))
	}
	for _, m := range l.Moves {
		if m.To.exists() {
			need(path.Dir(string(m.Path)))
		}
	}
	l.Make = nil
	for name := range needed {
		if !s.isFolder(string(name)) {
			l.Make = append(l.Make, folder{name, wanted[name]})
		}
	}
	dropped := map[string]bool{}
	l.Drop = slices.DeleteFunc(slices.Clone(l.Drop), func(f folder) bool { return needed[f.Path] || !s.isFolder(string(f.Path)) })
	for i, f := range l.Drop {
		l.Drop[i].Mode, dropped[string(f.Path)] = mode(s.folders[string(f.Path)].Mode()), true
	}
	for i := range l.Moves {
		home := path.Dir(string(l.Moves[i].Path))
		for !s.isFolder(home) || dropped[home] {
			home = path.Dir(home)
		}
		l.Moves[i].Temp = git.Path(path.Join(home, fmt.Sprintf(".inlay-%s-%d.tmp", session, i)))
	}
	sortFolders(l.Make)
	sortFolders(l.Drop)
}

// sortFolders puts each folder before those inside it.
func sortFolders(folders []folder) {
	slices.SortFunc(folders, func(a, b folder) int { return cmp.Compare(a.Path, b.Path) })
}

// prepare writes the temporary files, and learns the modes that the umask gives.
func (l *landing) prepare(tree *disk.Dir) error {
	return disk.Each(len(l.Moves), min(runtime.GOMAXPROCS(0), disk.WaitsAtOnce), func(i int) (err error) {
		switch m := &l.Moves[i]; {
		case !m.To.exists():
		case m.To.isLink():
			if err = tree.Symlink(m.text, string(m.Temp)); err == nil && m.To.Owner != nil {
				_ = tree.Root.Lchown(string(m.Temp), m.To.Owner.User, m.To.Owner.Group) // a link's owner grants nothing
			}
		case m.To.Umask:
			err = tree.Fill(string(m.Temp), os.O_EXCL, widest(fs.FileMode(m.To.Mode)), m.fill)
		default:
			err = tree.Fill(string(m.Temp), os.O_EXCL, 0o600, m.fill)
		}
		return l.Moves[i].failed(err)
	})
}

func (m *move) failed(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok && error(cause) == err { //nolint:errorlint // only an unwrapped one names the temporary file
		err = cause.Err
	}
	return fmt.Errorf("%s cannot be written: %w", m.Path, err)
}

// swap puts the prepared files in place. What goes, goes first: a file and a
// folder may be trading a name.
func (l *landing) swap(g *Guard) error {
	tree := g.tree
	files := func(present bool) error {
		return disk.Each(len(l.Moves), disk.WaitsAtOnce, func(i int) error {
			m := &l.Moves[i]
			if m.To.exists() != present {
				return nil
			}
			if !m.From.exists() && m.sight.Info != nil {
				if !tree.Still(string(m.Path), disk.Sight{}) {
					return refuse(Stale, g.shown(string(m.Path)), "this has to be a file, but something else is there now; move that away")
				}
			} else if !tree.Still(string(m.Path), m.sight) {
				return refuse(Stale, g.shown(string(m.Path)), "something else changed this path just as inlay was about to; run the command again")
			}
			if present {
				return m.failed(tree.Rename(string(m.Temp), string(m.Path)))
			}
			return m.failed(tree.Remove(string(m.Path)))
		})
	}
	if err := files(false); err != nil {
		return err
	}
	var dropped []folder
	for _, f := range slices.Backward(l.Drop) {
		if info, err := tree.Root.Lstat(string(f.Path)); err != nil || !info.IsDir() {
			continue
		}
		if err := tree.Remove(string(f.Path)); err == nil {
			dropped = append(dropped, f)
		} else if _, refused := errors.AsType[syscall.Errno](err); !refused { // it holds something, or is in use
			return err
		}
	}
	sortFolders(dropped)
	l.Drop = dropped
	for _, f := range l.Make {
		if err := tree.Mkdir(string(f.Path), 0o777); err != nil {
			return err
		}
		if info, err := tree.Root.Lstat(string(f.Path)); err != nil || !info.IsDir() {
			return refuse(Stale, g.shown(string(f.Path)), "this has to be a folder, but something else is there now; move that away")
		}
	}
	if err := files(true); err != nil {
		return err
	}
	for _, f := range slices.Backward(l.Make) {
		if f.Mode != 0 {
			if err := tree.Root.Chmod(string(f.Path), fs.FileMode(f.Mode)); err != nil {
				return err
			}
		}
	}
	return nil
}

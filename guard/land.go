package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
)

// A landing takes the tree from one state to another.
type landing struct {
	Moves []move   `json:"files,omitempty"`
	Make  []folder `json:"make,omitempty"`
	Drop  []folder `json:"drop,omitempty"` // each only if it ends up empty
	// Stage is the name of the folders in which files wait, out of git's sight.
	Stage string `json:"stage,omitempty"`

	asides map[git.Path]asideFolder // of Drop
	// returning names the folders of Make that were set aside, and where they are.
	returning map[git.Path]string
}

type move struct {
	Path    git.Path `json:"path"`
	From    version  `json:"from,omitzero"`
	To      version  `json:"to,omitzero"`
	Private bool     `json:"private,omitempty"`
	// Temp is the temporary file in a journal of format 1 or 2.
	Temp git.Path `json:"temp,omitempty"`

	text  string     // of To
	sight disk.Sight // of From
	// In the stage, To waits as staged, and From as aside unless that is "".
	stage, staged, aside string
}

// arrange completes l from a survey of its paths: the folders that must be made,
// and those that can be dropped.
func (l *landing) arrange(s *survey, session string) {
	wanted, needed := map[git.Path]folder{}, map[git.Path]bool{}
	need := func(name string) {
		for ; name != "." && !needed[git.Path(name)]; name = path.Dir(name) {
			needed[git.Path(name)] = true
		}
	}
	for _, f := range l.Make {
		wanted[f.Path] = f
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
			l.Make = append(l.Make, folder{name, wanted[name].Mode, wanted[name].Owner})
		}
	}
	l.Drop = slices.DeleteFunc(slices.Clone(l.Drop), func(f folder) bool {
		return needed[f.Path] || !s.isFolder(string(f.Path))
	})
	for i, f := range l.Drop {
		l.Drop[i].Mode = mode(s.folders[string(f.Path)].Mode())
	}
	l.Stage = stageName(session)
	sortFolders(l.Make)
	sortFolders(l.Drop)
}

// sortFolders puts each folder before those inside it.
func sortFolders(folders []folder) {
	slices.SortFunc(folders, func(a, b folder) int { return cmp.Compare(a.Path, b.Path) })
}

func (m *move) failed(err error) error {
	if err == nil {
		return nil
	}
	//nolint:errorlint // only an unwrapped one names the staged file
	if cause, ok := errors.AsType[*fs.PathError](err); ok && error(cause) == err {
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
					return refuse(Stale, g.shown(string(m.Path)),
						"this has to be a file, but something else is there now; move that away")
				}
			} else if !tree.Still(string(m.Path), m.sight) {
				return refuse(Stale, g.shown(string(m.Path)),
					"something else changed this path just as inlay was about to; run the command again")
			}
			if present {
				return m.failed(tree.Place(m.staged, string(m.Path)))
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
		if err := l.dropFolder(tree, f.Path); err == nil {
			dropped = append(dropped, f)
		} else if !isRefusal(err) { // a refusal says that it holds something, or is in use
			return err
		}
	}
	sortFolders(dropped)
	l.Drop = dropped
	for i := range l.Make {
		f := &l.Make[i]
		if err := l.makeFolder(tree, f.Path); err != nil {
			return err
		}
		if info, err := tree.Root.Lstat(string(f.Path)); err != nil || !info.IsDir() {
			return refuse(Stale, g.shown(string(f.Path)),
				"this has to be a folder, but something else is there now; move that away")
		}
		if err := f.restrict(tree); err != nil {
			return fmt.Errorf("the owner or ACL of %s cannot be restored: %w", f.Path, err)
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

// dropFolder removes an empty folder. If it can, it moves it to a stage instead,
// from where it comes back whole and without taking space.
func (l *landing) dropFolder(tree *disk.Dir, name git.Path) error {
	aside, wanted := l.asides[name]
	if entries, err := tree.List(string(name)); wanted && err == nil && len(entries) == 0 {
		if err := tree.Rename(string(name), aside.name); !isRefusal(err) {
			return err
		}
	}
	return tree.Remove(string(name))
}

// makeFolder makes a folder, or brings back the one that dropFolder set aside.
func (l *landing) makeFolder(tree *disk.Dir, name git.Path) error {
	if aside, ok := l.returning[name]; ok {
		if err := tree.Place(aside, string(name)); !isRefusal(err) {
			return err
		}
	}
	return tree.Mkdir(string(name), 0o777)
}

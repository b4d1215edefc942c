package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"syscall"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
)

func stageName(session string) string { return ".inlay-" + session + ".tmp" }

// stageFor returns the stage that serves name: in the nearest folder above it
// that does not come or go.
func (l *landing) stageFor(name git.Path, passing git.Scope) string {
	home := path.Dir(string(name))
	for passing[home] {
		home = path.Dir(home)
	}
	return path.Join(home, l.Stage)
}

// nameStaged names what waits in the stages. The names follow from the journal,
// so that a rollback finds them again.
func (l *landing) nameStaged() {
	passing := git.Scope{}
	for _, f := range slices.Concat(l.Make, l.Drop) {
		passing[string(f.Path)] = true
	}
	for i := range l.Moves {
		m := &l.Moves[i]
		m.stage = l.stageFor(m.Path, passing)
		m.staged = disk.InStage(m.stage, fmt.Sprint("new-", i))
		m.aside = disk.InStage(m.stage, fmt.Sprint("old-", i))
	}
	l.asides = map[git.Path]asideFolder{}
	for i, f := range l.Drop {
		stage := l.stageFor(f.Path, passing)
		l.asides[f.Path] = asideFolder{stage, disk.InStage(stage, fmt.Sprint("folder-", i))}
	}
}

// An asideFolder is where a dropped folder waits for the commit point.
type asideFolder struct{ stage, name string }

// spareFolders takes out of Drop the folders that will not end up empty. Their
// files can then be set aside close by, on the same mount.
func (l *landing) spareFolders(tree *disk.Dir) {
	going := git.Scope{}
	for _, m := range l.Moves {
		going[string(m.Path)] = !m.To.exists()
	}
	var emptied []folder
	for _, f := range slices.Backward(l.Drop) {
		name := string(f.Path)
		entries, _ := tree.List(name) // if it cannot be listed, the attempt to remove it will tell
		stays := func(e fs.DirEntry) bool { return !going[path.Join(name, e.Name())] }
		if !slices.ContainsFunc(entries, stays) {
			going[name] = true
			emptied = append(emptied, f)
		}
	}
	sortFolders(emptied)
	l.Drop = emptied
}

// prepare takes all the space that the files need, on the way there and on the
// way back. It learns the modes that the umask gives.
func (l *landing) prepare(tree *disk.Dir) error {
	failures := map[string]error{}
	makeStage := func(stage string) error {
		if _, tried := failures[stage]; !tried {
			failures[stage] = tree.MakeStage(stage)
		}
		return failures[stage]
	}
	for i := range l.Moves {
		m := &l.Moves[i]
		err := makeStage(m.stage)
		if isForbidden(err) && !m.To.exists() {
			m.aside = "" // a file may be deleted below a folder that cannot be written
		} else if err != nil {
			return m.failed(err)
		}
	}
	for _, aside := range l.asides {
		if err := makeStage(aside.stage); err != nil && !isForbidden(err) {
			return err
		}
	}
	return disk.Each(len(l.Moves), min(runtime.GOMAXPROCS(0), disk.WaitsAtOnce), func(i int) error {
		m := &l.Moves[i]
		if err := m.write(tree); err != nil {
			return m.failed(err)
		}
		return m.failed(m.setAside(tree))
	})
}

func isForbidden(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// isRefusal reports whether the file system itself turned a step down.
func isRefusal(err error) bool {
	_, refused := errors.AsType[syscall.Errno](err)
	return refused
}

// write makes the staged file.
func (m *move) write(tree *disk.Dir) error {
	switch {
	case !m.To.exists():
		return nil
	case m.To.isLink():
		err := tree.Symlink(m.text, m.staged)
		if err == nil && m.To.Owner != nil {
			_ = tree.Root.Lchown(m.staged, m.To.Owner.User, m.To.Owner.Group) // a link's owner grants nothing
		}
		return err
	case m.To.Umask:
		return tree.Fill(m.staged, os.O_EXCL, widest(fs.FileMode(m.To.Mode)), m.fill)
	}
	return tree.Fill(m.staged, os.O_EXCL, 0o600, m.fill)
}

// setAside keeps the file that is about to go, so that one rename brings it
// back: as a hard link, or as a copy where there are none.
func (m *move) setAside(tree *disk.Dir) error {
	if !m.From.exists() || m.aside == "" {
		return nil
	}
	err := tree.Link(string(m.Path), m.aside)
	if errors.Is(err, syscall.EXDEV) {
		return nil // its whole mount is being emptied, so only the snapshot can bring it back
	}
	if !isRefusal(err) {
		return err
	}
	duplicate := move{Path: m.Path, To: m.From, text: m.sight.Text, staged: m.aside}
	return duplicate.write(tree)
}

// removeStages removes the stages of l and of any attempt to roll it back.
func (l *landing) removeStages(g *Guard) error {
	above := &survey{folders: map[string]fs.FileInfo{}}
	var names []git.Path
	for _, m := range l.Moves {
		names = append(names, m.Path)
	}
	for _, f := range l.Drop {
		names = append(names, f.Path)
	}
	for _, name := range names {
		if err := above.addFolder(g.tree, path.Dir(string(name))); err != nil {
			return err
		}
	}
	var stages []string
	for _, home := range append(slices.Collect(maps.Keys(above.folders)), ".") {
		stage := path.Join(home, l.Stage)
		if l.Stage == "" || !above.isFolder(home) {
			continue
		}
		if info, err := g.tree.Root.Lstat(stage); err == nil && info.IsDir() {
			stages = append(stages, stage)
		}
	}
	occupied := make([]bool, len(stages))
	err := disk.Each(len(stages), disk.WaitsAtOnce, func(i int) error {
		err := g.tree.RemoveStage(stages[i])
		occupied[i] = errors.Is(err, fs.ErrExist)
		if occupied[i] {
			return nil
		}
		return err
	})
	for i, stage := range stages {
		if occupied[i] {
			g.announce("something was saved in a folder as inlay removed it; it is now below %s", Quote(g.shown(stage)))
		}
	}
	return err
}

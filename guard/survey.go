package guard

import (
	"io/fs"
	"math"
	"path"
	"runtime"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/pack"
)

const noLimit = math.MaxInt64 - 1

// A survey is some paths, from the top, as they are now.
type survey struct {
	files []sighting
	// folders has the folders above them. One that is nil is missing, or is
	// something else: then nothing counts as being below it, even through a link.
	folders map[string]fs.FileInfo
}

type sighting struct {
	disk.Sight
	version
}

func (g *Guard) survey(paths []string, limit int64) (*survey, error) {
	return g.surveyExpecting(paths, limit, func(int) string { return "" })
}

// surveyExpecting keeps no second copy of a file that has the text expected of it.
func (g *Guard) surveyExpecting(paths []string, limit int64, expected func(i int) string) (*survey, error) {
	s := &survey{files: make([]sighting, len(paths)), folders: map[string]fs.FileInfo{}}
	for _, p := range paths {
		if err := s.addFolder(g.tree, path.Dir(p)); err != nil {
			return nil, err
		}
	}
	return s, disk.Each(len(paths), runtime.GOMAXPROCS(0), func(i int) (err error) {
		if s.isFolder(path.Dir(paths[i])) {
			s.files[i], err = g.sight(paths[i], limit, expected(i))
		}
		return err
	})
}

func (g *Guard) sight(name string, limit int64, expected string) (sighting, error) {
	seen, err := g.look(name, limit, expected)
	if err != nil || seen.Info == nil {
		return sighting{Sight: seen}, err
	}
	owner, err := g.tree.Owner(name, seen.Info)
	return sighting{seen, versionOf(fileOf(seen), owner)}, err
}

func (s *survey) isFolder(name string) bool { return name == "." || s.folders[name] != nil }

func (s *survey) addFolder(tree *disk.Dir, name string) error {
	if _, known := s.folders[name]; known || name == "." {
		return nil
	}
	s.folders[name] = nil
	if err := s.addFolder(tree, path.Dir(name)); err != nil || !s.isFolder(path.Dir(name)) {
		return err
	}
	info, err := tree.Root.Lstat(name)
	if err == nil && info.IsDir() {
		s.folders[name] = info
	}
	if disk.Absent(err) {
		return nil
	}
	return err
}

// versionOf takes anything but a file or a symlink for nothing, as git does.
func versionOf(f File, owner *disk.Owner) version {
	if !f.Exists || f.Mode.Type()&^fs.ModeSymlink != 0 {
		return version{}
	}
	return version{Blob: pack.BlobID(f.Text), Mode: mode(f.Mode), Owner: owner, Umask: f.followsUmask() && owner == nil}
}

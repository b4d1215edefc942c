package apply

import (
	"time"

	"github.com/inlay/inlay/guard"
)

// outsideChanges tells which files something else has changed since a reply began. It
// outlives each plan of that reply.
type outsideChanges struct {
	began time.Time
	// first has each file as it was first read, unless it had changed by then.
	first   map[string]guard.File
	changed map[string]bool
	// redirected has the files that a path of the reply's did not lead to when it began.
	redirected map[string]bool
}

func newOutsideChanges(began time.Time) *outsideChanges {
	return &outsideChanges{
		began:      began,
		first:      map[string]guard.File{},
		changed:    map[string]bool{},
		redirected: map[string]bool{},
	}
}

// observe takes in a file that has just been read. Before the first reading only
// its timestamps can tell of a save; after that, only a change of content counts.
func (s *outsideChanges) observe(g *guard.Guard, path string, f guard.File) {
	if first, known := s.first[path]; known {
		s.changed[path] = f.Exists != first.Exists || f.Text != first.Text
		return
	}
	if s.changed[path] || g.ChangedSince(path, s.began) {
		s.changed[path] = true
		return
	}
	s.first[path] = f
}

func (s *outsideChanges) affect(path string) bool { return s.changed[path] || s.redirected[path] }

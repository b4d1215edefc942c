package guard

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay/inlay/guard/internal/store"
)

// A LogEntry is a session, and the files that it changed.
type LogEntry struct {
	*Session
	// Files are relative to the root. An open session has none yet.
	Files []string `json:"files"`
}

// Log returns the newest n sessions that changed something at or below one of
// the paths, the newest first. Without paths it returns those of the root if one
// was named, and otherwise all. A damaged session is always listed, since its files are not known.
func (g *Guard) Log(ctx context.Context, paths []string, n int) ([]LogEntry, error) {
	if !g.hasStore() {
		return nil, nil
	}
	s, err := g.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer g.unlock(s)
	wanted := g.pathsFromTop(paths)
	return g.newestEntries(s, n, func(m *store.Manifest) bool {
		if len(paths) == 0 {
			return g.touchesRoot(m)
		}
		if m.Status == Opened {
			return overlap(m.Protected(), wanted)
		}
		return overlap(store.Paths(m.ChangedFiles()), wanted)
	})
}

// newestEntries returns the newest n sessions that are wanted or damaged, the newest first.
func (g *Guard) newestEntries(s *lockedStore, n int, isWanted func(*store.Manifest) bool) ([]LogEntry, error) {
	var entries []LogEntry
	for m, err := range s.NewestFirst() {
		if len(entries) == n {
			break
		}
		if d, ok := errors.AsType[*store.Damage](err); ok {
			entries = append(entries, LogEntry{describeDamage(d), []string{}})
			continue
		}
		if err != nil {
			return nil, err
		}
		if !isWanted(m) {
			continue
		}
		var changed []string
		if m.Status != Opened {
			changed = store.Paths(m.ChangedFiles())
		}
		entries = append(entries, LogEntry{g.describe(m), g.fromRoot(changed)})
	}
	return entries, nil
}

// pathsFromTop returns names, which are absolute or relative to the root, as paths
// from the top. They need not exist any more.
func (g *Guard) pathsFromTop(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		if relative, err := filepath.Rel(g.tree.Root, name); err == nil && filepath.IsAbs(name) {
			name = relative
		}
		paths[i] = path.Join(g.tree.Prefix, filepath.ToSlash(name))
	}
	return paths
}

// overlap reports whether a path of one list is, or is below, a path of the other.
func overlap(these, those []string) bool {
	holds := func(folder, name string) bool { return folder == "." || strings.HasPrefix(name+"/", folder+"/") }
	return slices.ContainsFunc(these, func(a string) bool {
		return slices.ContainsFunc(those, func(b string) bool { return holds(a, b) || holds(b, a) })
	})
}

// StoreSize returns about how many bytes the repository's sessions take. [Guard.Prune] frees them.
func (g *Guard) StoreSize() int64 {
	var size int64
	// What cannot be read is not counted.
	_ = filepath.WalkDir(g.store.Path("objects"), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}

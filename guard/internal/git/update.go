package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An Update moves a branch, and the index with it. It holds all that taking it back needs.
type Update struct {
	Ref     string       `json:"ref"`
	Old     string       `json:"old"`
	New     string       `json:"new"`
	Subject string       `json:"subject"`
	Files   []FileUpdate `json:"files"`
}

// A FileUpdate is what an Update does to one entry of the index.
type FileUpdate struct {
	Path Path  `json:"path"`
	Old  Entry `json:"old"`
	New  Entry `json:"new"`
	// Intent says that the path was marked by `git add -N`, which Old cannot express.
	Intent bool `json:"intent,omitempty"`
}

// A Path is a file's name in JSON. One that is not UTF-8, which JSON would
// damage, or that starts with a quote, is written as a quoted Go string.
type Path string

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(p)) || strings.HasPrefix(string(p), `"`) {
		return strconv.AppendQuote(nil, string(p)), nil
	}
	return []byte(p), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*p = Path(name)
	return err
}

// Publish carries u out. It fails if the branch has moved meanwhile.
func (w *Work) Publish(u *Update) error {
	move := call{args: []string{"update-ref", "--no-deref", "-m", u.Subject, u.Ref, u.New, u.Old}}
	if err := w.do(move, ""); err != nil {
		return err
	}
	entries := map[string]Entry{}
	for _, f := range u.Files {
		entries[string(f.Path)] = f.New
	}
	return w.setIndex(entries, u.New)
}

func (w *Work) setIndex(entries map[string]Entry, commit string) error {
	if len(entries) == 0 {
		return nil
	}
	if err := w.do(call{args: []string{"update-index", "-z", "--index-info"}}, indexInfo(entries, commit)); err != nil {
		return err
	}
	var present []string
	for p, entry := range entries {
		if entry.ID != "" {
			present = append(present, p)
		}
	}
	// The new entries have no times yet, so scripts built on plumbing would see changes.
	refresh := scoped(present, "add", "--refresh")
	if len(present) > maxPathspecs {
		refresh = []string{"update-index", "-q", "--refresh"}
	}
	if len(present) > 0 {
		_ = w.do(call{args: refresh}, "") // the next `git status` would do it too
	}
	return nil
}

// markIntents runs `git add -N` on those of paths that are still files.
func (w *Work) markIntents(paths []string) error {
	paths = slices.DeleteFunc(paths, func(p string) bool {
		info, err := os.Lstat(filepath.Join(w.Top, p))
		return err != nil || info.IsDir()
	})
	for some := range slices.Chunk(paths, maxPathspecs) {
		if err := w.do(call{args: scoped(some, "add", "--intent-to-add", "--force")}, ""); err != nil {
			return err
		}
	}
	return nil
}

// Retract takes back as much of u as was carried out. It reports false, and does
// nothing, if the branch has moved elsewhere since.
func (w *Work) Retract(u *Update) (bool, error) {
	now, err := w.commitAt(u.Ref)
	if err != nil || now != u.New {
		return now == u.Old, err
	}
	var paths []string
	for _, f := range u.Files {
		paths = append(paths, string(f.Path))
	}
	index, err := w.Index(paths)
	if err != nil {
		return false, err
	}
	entries := map[string]Entry{}
	var intents []string
	head, _ := w.ask("symbolic-ref", "-q", "HEAD") // fails if HEAD is detached
	stillCheckedOut := u.Ref == "HEAD" || strings.TrimSpace(head) == u.Ref
	if stillCheckedOut {
		for _, f := range u.Files {
			entry, listed := index[string(f.Path)]
			if entry == f.New {
				entries[string(f.Path)] = f.Old
			}
			if f.Intent && (entry == f.New || !listed) {
				intents = append(intents, string(f.Path))
			}
		}
	}
	if err := w.setIndex(entries, u.New); err != nil {
		return false, err
	}
	if err := w.markIntents(intents); err != nil {
		return false, err
	}
	args := []string{"update-ref", "--no-deref", "-m", "guard: roll back " + u.Subject, u.Ref, u.Old, u.New}
	if u.Old == "" {
		args = []string{"update-ref", "--no-deref", "-d", u.Ref, u.New}
	}
	return true, w.do(call{args: args}, "")
}

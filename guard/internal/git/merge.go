package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// maxConflicts is the highest exit code by which `git merge-file` counts conflicts.
const maxConflicts = 127

// Merge returns ours with the changes from base to theirs made in it. It reports
// false if the two sets of changes overlap or touch, or if a text is binary.
// It is safe for concurrent use.
func (w *Work) Merge(base, ours, theirs string) (merged string, clean bool, err error) {
	folder, err := os.MkdirTemp(w.scratch, "merge")
	if err != nil {
		return "", false, err
	}
	defer func() { _ = os.RemoveAll(folder) }()

	args := []string{"merge-file", "--stdout", "--quiet"}
	for _, side := range []struct{ name, text string }{{"ours", ours}, {"base", base}, {"theirs", theirs}} {
		if strings.Contains(side.text, "\x00") {
			return "", false, nil
		}
		name := filepath.Join(folder, side.name)
		if err := os.WriteFile(name, []byte(side.text), 0o600); err != nil {
			return "", false, err
		}
		args = append(args, name)
	}
	merged, err = w.ask(args...)
	if exit, ok := errors.AsType[*exitError](err); ok && exit.code > 0 && exit.code <= maxConflicts {
		return "", false, nil
	}
	return merged, err == nil, err
}

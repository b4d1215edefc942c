package apply

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// check runs the user's check, and takes the run back if that fails.
func (l *landing) check() {
	output, err := l.Check(l.ctx)
	if err == nil {
		return
	}
	if !l.mayQuoteSecret(output) {
		l.report.CheckOutput = output
	}
	problem := change.Problemf(change.CheckFailed, "the check failed (%v); mend what it reports", err)
	if session := l.report.Session; session == nil {
		problem.Message += "; the files were as the reply wants them before this run, so nothing was undone"
		l.report.allInPlace = true
	} else if undone, err := l.guard.Undo(context.WithoutCancel(l.ctx), session.ID, true); err != nil {
		l.failure = fmt.Errorf("the check failed, and the edits cannot be undone (%v); deal with that, and then run %s --force", err, l.report.Undo) //nolint:errorlint // this is no mere refusal
		return
	} else {
		l.report.Session, l.report.Undo = undone.Session, ""
		problem.Message += "; the edits were undone, and " + l.guard.Command("redo", session.ID) + " brings them back"
		if undone.Saved != "" {
			l.inform("", "the check had changed files of the run; session %s holds its versions", undone.Saved)
		}
	}
	l.Problems, l.steps, l.failure = append(l.Problems, problem), nil, l.ctx.Err()
}

// minSecret is the length below which a value of a .env file is too common to look for.
const minSecret = 6

// mayQuoteSecret reports whether the reply names a secret file, or output holds a
// value from one of the root's .env files.
func (l *landing) mayQuoteSecret(output string) bool {
	if slices.ContainsFunc(l.events, func(e change.Event) bool {
		if e.Change == nil {
			return false
		}
		target, _ := l.target(e.Change) // a refused path is no secret
		return target.Secret
	}) {
		return true
	}
	root := os.DirFS(filepath.Clean(l.Root))
	names, _ := fs.Glob(root, ".env*") // the pattern is valid
	for _, name := range names {
		if target, err := l.guard.Resolve(name, true); err == nil && !target.Secret {
			continue
		}
		text, _ := fs.ReadFile(root, name) // what cannot be read here, the check could not quote
		for line := range strings.Lines(string(text)) {
			_, value, _ := strings.Cut(line, "=")
			if value = strings.Trim(value, " \t\r\n\"'"); len(value) >= minSecret && strings.Contains(output, value) {
				return true
			}
		}
	}
	return false
}

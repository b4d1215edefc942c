package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Work is a series of git commands that write. Each runs to its end even if
// inlay is killed, and [Settle] waits for that.
type Work struct {
	Repo
	scratch string
	hold    *os.File // a locked file that each command inherits, so the lock lasts until the last one ends
	// vars asks git for its settings, once, when they are first needed.
	vars func() (variables, error)
}

// Begin starts some work, with a scratch folder of its own.
func (r Repo) Begin(scratch string) (*Work, error) {
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return nil, err
	}
	hold, err := os.OpenFile(filepath.Join(scratch, "hold"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, errors.Join(err, os.Remove(scratch))
	}
	w := &Work{Repo: r, scratch: scratch, hold: hold, vars: sync.OnceValues(r.variables)}
	if err := share(hold); err != nil {
		w.End()
		return nil, err
	}
	return w, nil
}

// End removes the scratch folder. If that fails, Settle will.
func (w *Work) End() {
	_ = w.hold.Close()
	_ = os.RemoveAll(w.scratch)
}

// Settle waits for the commands of a Work whose process died, and clears up after them.
func Settle(ctx context.Context, scratch string) error {
	if _, err := os.Lstat(scratch); err != nil {
		return nil //nolint:nilerr // there was no such work
	}
	hold := flock.New(filepath.Join(scratch, "hold"))
	if _, err := hold.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(hold.Close(), os.RemoveAll(scratch))
}

// writeConfig is for each command that writes.
var writeConfig = []string{"core.fsync=committed,reference,index", "core.safecrlf=false"}

// keepHeap stops glibc from handing zlib's memory back to the kernel after each object that git
// compresses, only to fault it in again for the next. Other C libraries pass over it.
const keepHeap = "MALLOC_TOP_PAD_=4194304"

// do runs a command that writes. Its input comes from a file, since a pipe would
// break off in the middle if inlay died.
func (w *Work) do(c call, input string) error {
	vars, err := w.vars()
	if err != nil {
		return err
	}
	c.hold = w.hold
	c.env = append(c.env, keepHeap)
	c.config = slices.Concat(writeConfig, vars.namedHooksOff(), c.config) // the last value counts
	if input != "" {
		f, err := os.CreateTemp(w.scratch, "input")
		if err != nil {
			return err
		}
		defer func() { _ = f.Close() }()
		if _, err := f.WriteString(input); err != nil {
			return err
		}
		if _, err := f.Seek(0, io.SeekStart); err != nil {
			return err
		}
		c.input = f
	}
	_, err = w.run(c)
	return err
}

// Init makes the repository.
func (w *Work) Init() error { return w.do(call{args: []string{"init", "-q"}}, "") }

// fallbackUser is set in a repository for which git knows no user.
var fallbackUser = []struct{ key, value string }{{"name", "inlay"}, {"email", "inlay@local.invalid"}}

// identity returns the author and the committer, having given the repository a
// user of its own if git knows none.
func (w *Work) identity() (author, committer string, err error) {
	vars, err := w.vars()
	if err != nil {
		return "", "", err
	}
	added := false
	for _, field := range fallbackUser {
		if vars.knowsUser(field.key) {
			continue
		}
		if err := w.do(call{args: []string{"config", "--local", "user." + field.key, field.value}}, ""); err != nil {
			return "", "", err
		}
		added = true
	}
	if added {
		vars, err = w.variables()
	}
	return vars["GIT_AUTHOR_IDENT"], vars["GIT_COMMITTER_IDENT"], err
}

// variables are git's settings and what it derives from them, by name.
type variables map[string]string

func (r Repo) variables() (variables, error) {
	out, err := r.ask("var", "-l")
	vars := variables{}
	for line := range strings.SplitSeq(out, "\n") {
		if name, value, ok := strings.Cut(line, "="); ok {
			vars[name] = value // as in git, the last value counts
		}
	}
	return vars, err
}

// namedHooksOff returns settings that turn off each hook that is set in config. The first
// gits to have such hooks cannot turn off a whole event, as [noHooks] does.
func (v variables) namedHooksOff() (settings []string) {
	for key := range v {
		if hook, ok := strings.CutSuffix(key, ".event"); ok && strings.HasPrefix(hook, "hook.") {
			settings = append(settings, hook+".enabled=false")
		}
	}
	return settings
}

// knowsUser reports whether key, "name" or "email", is set for both the author and the committer.
func (v variables) knowsUser(key string) bool {
	isSetFor := func(role string) bool {
		return v[role+"."+key] != "" || os.Getenv(strings.ToUpper("GIT_"+role+"_"+key)) != ""
	}
	return v["user."+key] != "" || isSetFor("author") && isSetFor("committer")
}

// Free returns an error if another git command holds the index.
func (r Repo) Free() error {
	if r.has("index.lock") {
		return fmt.Errorf("%s exists, so another git command is running; wait for it, or remove that file if none is",
			filepath.Join(r.Dir, "index.lock"))
	}
	return nil
}

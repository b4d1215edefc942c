package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Work is a series of git commands that write. Each runs to its end even if
// inlay is killed, and [Settle] waits for that.
type Work struct {
	Repo
	scratch string
	hold    *os.File
	config  []string // for each of the commands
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
	w := &Work{Repo: r, scratch: scratch, hold: hold}
	w.config = []string{"core.fsync=committed,reference,index", "core.safecrlf=false"}
	if err := errors.Join(share(hold), w.disableNamedHooks()); err != nil {
		w.End()
		return nil, err
	}
	return w, nil
}

// disableNamedHooks turns off each hook that is set in config. The first gits
// to have such hooks cannot turn off a whole event, as [noHooks] does.
func (w *Work) disableNamedHooks() error {
	out, err := w.ask("config", "-z", "--name-only", "--get-regexp", `^hook\.[^=]*\.event$`)
	if saidNo(err) {
		return nil
	}
	for _, key := range fields(out) {
		w.config = append(w.config, strings.TrimSuffix(key, "event")+"enabled=false")
	}
	return err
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

// do runs a command that writes. Its input comes from a file, since a pipe would
// break off in the middle if inlay died.
func (w *Work) do(c call, input string) error {
	c.hold = w.hold
	c.config = append(c.config, w.config...)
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
	_, err := w.run(c)
	return err
}

// Init makes the repository.
func (w *Work) Init() error { return w.do(call{args: []string{"init", "-q"}}, "") }

// identity returns the author and the committer, having given the repository a
// user of its own if git knows none.
func (w *Work) identity(mayAdd bool) (author, committer string, err error) {
	out, err := w.ask("var", "-l")
	value := func(name string) string {
		start := strings.LastIndex("\n"+out, "\n"+name+"=")
		if start < 0 {
			return ""
		}
		line, _, _ := strings.Cut(out[start+len(name)+1:], "\n")
		return line
	}
	added := false
	for _, part := range [...][2]string{{"name", "inlay"}, {"email", "inlay@local.invalid"}} {
		key, upper := part[0], strings.ToUpper(part[0])
		given := value("author."+key)+os.Getenv("GIT_AUTHOR_"+upper) != "" && value("committer."+key)+os.Getenv("GIT_COMMITTER_"+upper) != ""
		if err == nil && mayAdd && !given && value("user."+key) == "" {
			err, added = w.do(call{args: []string{"config", "--local", "user." + key, part[1]}}, ""), true
		}
	}
	if err == nil && added {
		return w.identity(false)
	}
	return value("GIT_AUTHOR_IDENT"), value("GIT_COMMITTER_IDENT"), err
}

// Free returns an error if another git command holds the index.
func (r Repo) Free() error {
	if r.has("index.lock") {
		return fmt.Errorf("%s exists, so another git command is running; wait for it, or remove that file if none is", filepath.Join(r.Dir, "index.lock"))
	}
	return nil
}

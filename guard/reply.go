package guard

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/refusal"
)

// replyName returns the name of the root's reply in the store. Each root has its own.
func (g *Guard) replyName() string { return "reply-" + g.runKey("reply") }

// KeepReply stores what write produces as the root's refused reply, in place of
// any before. Where there is no repository it keeps nothing, and reports false.
func (g *Guard) KeepReply(ctx context.Context, write func(io.Writer) error) (bool, error) {
	if !g.hasRepo {
		return false, nil
	}
	s, err := g.lock(ctx)
	if err != nil {
		return false, err
	}
	defer g.unlock(s)
	const temp = "reply.tmp"
	err = s.Fill(temp, os.O_TRUNC, 0o600, func(f *os.File) error { return write(f) })
	if err == nil {
		err = disk.Sync(s.Dir)
	}
	if err == nil {
		err = s.Rename(temp, g.replyName())
	}
	if err != nil {
		_ = s.Remove(temp)
		return false, err
	}
	return true, disk.Sync(s.Dir)
}

// Reply returns the reply that KeepReply stored.
func (g *Guard) Reply() ([]byte, error) {
	reply, err := os.ReadFile(g.store.Path(g.replyName()))
	if errors.Is(err, fs.ErrNotExist) {
		err = refusal.New(Missing, "", "no refused reply is kept for this root; pipe the reply in again")
	}
	return reply, err
}

// DropReply forgets the stored reply, unless another has taken its place.
func (g *Guard) DropReply(ctx context.Context, reply []byte) error {
	s, err := g.lock(ctx)
	if err != nil {
		return err
	}
	defer g.unlock(s)
	if now, err := s.Root.ReadFile(g.replyName()); err != nil || !bytes.Equal(now, reply) {
		return nil //nolint:nilerr // it is gone
	}
	return s.Remove(g.replyName())
}

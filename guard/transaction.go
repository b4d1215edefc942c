package guard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// A transaction changes the tree, the store and the branch together, or not at all.
type transaction struct {
	journal
	sessions []*manifest // to store
	// snapshots are a new pack of the first session.
	snapshots *pack.Pack
	// landed, if set, is called once the files are in place.
	landed  func()
	commits *commitPlan
}

// run carries t out. The state is stored as it stands in s.
func (s *store) run(ctx context.Context, t *transaction) error {
	if err := errors.Join(context.Cause(ctx), s.listRecords(t)); err != nil {
		return err
	}
	var err error
	if t.commits == nil {
		err = s.advance(ctx, t)
	} else {
		err = s.withGit(func(work *git.Work) (err error) {
			if t.commits.series, err = work.Series(t.commits.paths); err != nil {
				return err
			}
			return s.advance(ctx, t)
		})
	}
	if err == nil {
		if err := disk.Sync(s.Dir); err != nil {
			return fmt.Errorf("the %s is complete, but may not survive a loss of power: %w; check the disk", t.What, err)
		}
		return nil
	}
	if _, _, failure := s.rollBack(); failure != nil {
		return fmt.Errorf("%v; rolling back failed too (%w), so mend that, and the next inlay command finishes it", err, failure) //nolint:errorlint // this is no longer a mere refusal
	}
	return err
}

// listRecords notes in the journal every file of the store that t will write.
func (s *store) listRecords(t *transaction) error {
	t.Version = formatVersion
	names := []string{stateName}
	if t.snapshots != nil {
		m := t.sessions[0]
		name := packName(m.ID, len(m.Packs)+1)
		m.Packs, t.Packs = append(m.Packs, name), append(t.Packs, name)
		t.Records = append(t.Records, record{Name: name + ".pack"}, record{Name: name + ".idx"})
		if names = append(names, refName(m.ID)); m.Run != "" {
			names = append(names, runName(m.Run))
		}
	}
	for _, m := range t.sessions {
		names = append(names, manifestName(m.ID))
	}
	for _, name := range names {
		old, err := s.Root.ReadFile(name)
		switch {
		case err == nil:
			t.Records = append(t.Records, record{name, new(string(old))})
		case errors.Is(err, fs.ErrNotExist):
			t.Records = append(t.Records, record{Name: name})
		default:
			return err
		}
	}
	return nil
}

func (s *store) advance(ctx context.Context, t *transaction) error {
	if err := s.note(&t.journal); err != nil {
		return err
	}
	var beside errgroup.Group
	if t.commits != nil {
		beside.Go(t.commits.addBefore)
	}
	if t.snapshots != nil {
		beside.Go(func() error {
			if err := s.writePack(t.Packs[len(t.Packs)-1], t.snapshots); err != nil {
				return fmt.Errorf("the snapshot cannot be written: %w", err)
			}
			return disk.Sync(s.Dir)
		})
	}
	err := t.prepare(s.g.tree)
	if err == nil {
		err = disk.Sync(s.g.tree)
	}
	for _, err := range []error{beside.Wait(), err} {
		if err != nil {
			return err
		}
	}
	steps := []func() error{
		func() error { return context.Cause(ctx) }, // the last moment at which giving up is quicker than going on
		func() error { return t.swap(s.g) },
		t.commits.addAfter,
		func() error { return t.commits.publish(s) },
		func() error { return s.writeRecords(t) },
		s.retire,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) writeRecords(t *transaction) error {
	if t.landed != nil {
		t.landed()
	}
	s.state.Version = formatVersion
	err := s.Write(stateName, encode(s.state))
	for _, m := range t.sessions {
		err = errors.Join(err, s.Write(manifestName(m.ID), encode(m)))
	}
	if m := t.sessions[0]; t.snapshots != nil {
		tip := slices.DeleteFunc([]string{m.Post.ID, m.Pre.ID}, func(id string) bool { return id == "" })[0]
		if err = errors.Join(err, s.Write(refName(m.ID), tip+"\n")); m.Run != "" {
			err = errors.Join(err, s.Write(runName(m.Run), m.ID))
		}
	}
	return err
}

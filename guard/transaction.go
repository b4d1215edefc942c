package guard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
	s.completeJournal(t)
	if err := noteOwners(s.g.tree, t.Drop); err != nil {
		return err
	}
	planned := t.journal // the swap narrows Drop to the folders that went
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
	if err != nil {
		return s.giveUp(err)
	}
	if err := disk.Sync(s.Dir); err != nil {
		return fmt.Errorf("the %s is complete, but may not survive a loss of power: %w; check the disk", t.What, err)
	}
	return s.retire(&planned)
}

// giveUp rolls back the transaction that cause has stopped.
func (s *store) giveUp(cause error) error {
	s.Abandon()
	s.g.tree.Abandon()
	j, err := s.readJournal(journalName)
	leftovers := ""
	if j != nil {
		leftovers, err = s.rollBack(j)
	}
	if err != nil {
		//nolint:errorlint // this is no longer a mere refusal
		return fmt.Errorf("%v; rolling back failed too (%w), so %s", cause, err, mendAdvice)
	}
	if leftovers != "" {
		s.g.announce("rolled back the %s%s", j.What, leftovers)
	}
	return cause
}

// completeJournal settles the folders and the stages, and adds what a rollback
// needs to keep a session.
func (s *store) completeJournal(t *transaction) {
	t.spareFolders(s.g.tree)
	t.nameStaged()
	t.Spare = s.state.id(s.state.Last + 1)
	private := map[git.Path]bool{}
	for _, m := range t.sessions {
		for _, e := range m.Files {
			private[e.Path] = private[e.Path] || e.Private
		}
	}
	for i, m := range t.Moves {
		t.Moves[i].Private = private[m.Path]
	}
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
		beside.Go(s.takeReserve)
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
	return inOrder(
		func() error { return context.Cause(ctx) }, // the last moment at which giving up is quicker than going on
		func() error { return t.swap(s.g) },
		t.commits.addAfter,
		func() error { return t.commits.publish(s) },
		func() error { return s.writeRecords(t) },
		func() error { return disk.Sync(s.g.tree, s.Dir) },
		func() error { return s.Rename(journalName, landedName) }, // the commit point
	)
}

const reserveName = "reserve.tmp"

// takeReserve holds the space that git needs to take commits back: it writes a
// new index beside the old one, and a few small files.
func (s *store) takeReserve() error {
	size := int64(64 << 10)
	if index, err := os.Stat(filepath.Join(s.g.repo.Dir, "index")); err == nil {
		size += index.Size()
	}
	if err := s.Reserve(reserveName, size); err != nil {
		return fmt.Errorf("there is no room for the commits: %w", err)
	}
	return nil
}

func (s *store) releaseReserve() error {
	if !s.g.inStore(reserveName) {
		return nil
	}
	return s.Remove(reserveName)
}

// writeRecords sets the old records aside, so that restoring them takes no space.
func (s *store) writeRecords(t *transaction) error {
	for _, r := range t.Records {
		if r.Old == nil {
			continue
		}
		if err := s.Rename(r.Name, r.asideName()); err != nil {
			return err
		}
	}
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

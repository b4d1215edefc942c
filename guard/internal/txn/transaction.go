// Package txn changes the work tree, the store and the user's branch together, or
// not at all. Its caller holds the store's lock, and has checked the paths.
//
// A transaction takes these steps:
//
//  1. Journal: write down, durably, all that a rollback would need.
//  2. Stage: write the snapshots, and put each new file in a stage, a hidden folder
//     on the same mount. Each old file gets a backup there. No target has changed yet.
//  3. Swap: rename the staged files into place.
//  4. Publish: move the branch, if there are commits, and meanwhile write the store's records.
//  5. Commit: rename the journal. This is the commit point.
//  6. Clean up: remove the stages and the old records.
//
// After a failure or a crash before the commit point, a rollback takes everything
// back. It can be interrupted and run again, and it never overwrites a file that
// something else has changed in the meantime.
//
// All paths are from the top of the work tree.
package txn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// A Transaction is what is to change.
type Transaction struct {
	// What names the operation in messages, such as "apply" or "undo".
	What string
	Changes
	// Sessions are the manifests to save. There is at least one.
	Sessions []*store.Manifest
	// Snapshots, if set, becomes a new pack of the first session.
	Snapshots *pack.Pack
	// Packs and Snapshots together hold every file's old bytes.
	Packs []string
	// Commits, if set, are made on the user's branch.
	Commits *Commits
	// AfterSwap, if set, is called before the sessions are saved. By then, Changes has
	// the modes that new files got, and only the folders that really were removed.
	AfterSwap func()
}

// An Engine runs transactions and rolls them back.
type Engine struct {
	Tree  *worktree.Tree
	Store *store.Store
	// MarkSecrets sets Private on the secret files of a session that a rollback makes.
	MarkSecrets func([]store.Entry)
	// OnRollback is told of each rollback that succeeds.
	OnRollback func(Rollback)
	// OnStageKept is told of a stage that cannot be removed, because something saved
	// a file in a folder just as that was moved there.
	OnStageKept func(stage string)
}

// A LateError is a failure after the commit point. The transaction stands.
type LateError struct{ error }

// Run carries t out, and saves the store's State with it. After any error but a
// [LateError], t has been rolled back, or the error says why not.
func (e *Engine) Run(ctx context.Context, t *Transaction) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j, err := e.newJournal(t)
	if err != nil {
		return err
	}
	if t.Commits == nil {
		err = e.runToCommitPoint(ctx, t, j)
	} else {
		err = e.runWithGit(ctx, t, j)
	}
	if err != nil {
		return e.abort(err)
	}
	if err := e.syncStore(); err != nil {
		const message = "the %s is complete, but may not survive a loss of power: %w; check the disk"
		return LateError{fmt.Errorf(message, t.What, err)}
	}
	if err := e.cleanUp(j); err != nil {
		return LateError{err}
	}
	return nil
}

// WithGit calls do with a git whose temporary files are in the store.
func (e *Engine) WithGit(do func(*git.Work) error) error {
	work, err := e.Tree.Repo.Begin(e.Store.Path(store.ScratchName))
	if err != nil {
		return err
	}
	defer work.End()
	return do(work)
}

func (e *Engine) runWithGit(ctx context.Context, t *Transaction, j *journal) error {
	return e.WithGit(func(work *git.Work) error {
		t.Commits.work = work
		return e.runToCommitPoint(ctx, t, j)
	})
}

// runToCommitPoint takes every step up to and including the commit point.
func (e *Engine) runToCommitPoint(ctx context.Context, t *Transaction, j *journal) error {
	if err := e.prepare(t, j); err != nil {
		return err
	}
	// This is the last moment at which giving up is quicker than going on.
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := t.swap(e.Tree); err != nil {
		return err
	}
	if t.Commits != nil {
		if err := e.storeCommits(t.Commits); err != nil {
			return err
		}
	}
	if t.AfterSwap != nil {
		t.AfterSwap()
	}
	if err := e.publish(t, j); err != nil {
		return err
	}
	return e.Store.Rename(JournalName, committedName)
}

// prepare writes the journal and stages the files. Meanwhile git prepares the commit from before
// them. That needs no journal, since it only adds objects that nothing points to.
func (e *Engine) prepare(t *Transaction, j *journal) error {
	var background errgroup.Group
	if t.Commits != nil {
		background.Go(t.Commits.begin)
	}
	err := e.appendJournal(j)
	if err == nil {
		err = e.stageAll(t, j)
	}
	return cmp.Or(background.Wait(), err)
}

// publish moves the branch, and meanwhile makes the records and the swap durable.
func (e *Engine) publish(t *Transaction, j *journal) error {
	var background errgroup.Group
	if t.Commits != nil {
		background.Go(t.Commits.moveBranch)
	}
	err := e.writeRecords(t, j)
	if err == nil {
		err = disk.Sync(e.Tree.Dir, e.Store.Dir)
	}
	return cmp.Or(background.Wait(), err)
}

// stageAll stages the files, and meanwhile writes the snapshots.
func (e *Engine) stageAll(t *Transaction, j *journal) error {
	var background errgroup.Group
	if t.Commits != nil {
		background.Go(e.takeReserve)
	}
	if t.Snapshots != nil {
		background.Go(func() error {
			newPack := j.Packs[len(j.Packs)-1]
			if err := e.Store.WritePack(newPack, t.Snapshots); err != nil {
				return fmt.Errorf("the snapshot cannot be written: %w", err)
			}
			return e.syncStore()
		})
	}
	err := t.stageFiles(e.Tree.Dir)
	if err == nil {
		err = disk.Sync(e.Tree.Dir)
	}
	return cmp.Or(background.Wait(), err)
}

func (e *Engine) syncStore() error { return disk.Sync(e.Store.Dir) }

// reserveName is a file that only takes up space. A rollback on a full disk removes
// it, which gives git the room that it needs to take commits back.
const reserveName = "reserve.tmp"

// takeReserve reserves room for a second copy of git's index, and a few small files.
func (e *Engine) takeReserve() error {
	size := int64(64 << 10)
	if index, err := os.Stat(filepath.Join(e.Tree.Repo.Dir, "index")); err == nil {
		size += index.Size()
	}
	if err := e.Store.Reserve(reserveName, size); err != nil {
		return fmt.Errorf("there is no room for the commits: %w", err)
	}
	return nil
}

func (e *Engine) releaseReserve() error {
	if !e.Store.Has(reserveName) {
		return nil
	}
	return e.Store.Remove(reserveName)
}

// writeRecords saves the state and the sessions. It renames the old files first, so
// that restoring them takes no space.
func (e *Engine) writeRecords(t *Transaction, j *journal) error {
	s := e.Store
	for _, r := range j.Records {
		if r.Old == nil {
			continue
		}
		if err := s.Rename(r.Name, r.backupName()); err != nil {
			return err
		}
	}
	s.State.Version = store.FormatVersion
	err := s.Write(store.StateName, store.Encode(s.State))
	for _, m := range t.Sessions {
		err = errors.Join(err, s.Write(store.ManifestName(m.ID), store.Encode(m)))
	}
	if t.Snapshots == nil {
		return err
	}
	m := t.Sessions[0]
	err = errors.Join(err, s.Write(store.RefName(m.ID), m.Tip()+"\n"))
	if m.Run != "" {
		err = errors.Join(err, s.Write(store.RunName(m.Run), m.ID))
	}
	return err
}

// cleanUp removes the temporary files of a transaction that has passed its commit point.
func (e *Engine) cleanUp(j *journal) error {
	var background errgroup.Group
	background.Go(e.releaseReserve)
	for _, r := range j.Records {
		if r.Old != nil {
			background.Go(func() error { return e.Store.Remove(r.backupName()) })
		}
	}
	err := errors.Join(e.removeStages(&j.Changes), background.Wait())
	if err == nil {
		err = e.Store.Remove(committedName)
	}
	if err != nil {
		return fmt.Errorf("the %s is complete, but its temporary files remain: %w; %s", j.What, err, retryAdvice)
	}
	return nil
}

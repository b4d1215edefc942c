package txn

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/store"
)

const retryAdvice = "mend that, and the next inlay command finishes it"

// A Rollback says what taking a transaction back came to.
type Rollback struct {
	// What is the transaction's What.
	What string
	// Interrupted says that the transaction was that of a run which died.
	Interrupted bool
	// BranchMoved says that the branch was left alone, since something else has moved it.
	BranchMoved bool
	// LeftAlone are the files that something else has changed since.
	LeftAlone []string
	// Rescue is the session that keeps the old text of those files, or "".
	Rescue string
}

// Recover finishes what a run that died has left: it cleans up after a transaction
// that passed its commit point, and rolls back one that did not. It reports whether
// it attempted a rollback.
func (e *Engine) Recover() (rolledBack bool, err error) {
	committed, err := e.readJournal(committedName)
	if committed != nil {
		err = e.cleanUp(committed)
	}
	if err != nil {
		return false, err
	}
	j, err := e.readJournal(JournalName)
	if err != nil {
		return false, fmt.Errorf("an interrupted run cannot be rolled back: %w; %s", err, retryAdvice)
	}
	if j == nil {
		return false, nil
	}
	result, err := e.rollBack(j)
	if err != nil {
		return true, fmt.Errorf("an interrupted %s cannot be rolled back: %w; %s", j.What, err, retryAdvice)
	}
	result.Interrupted = true
	e.OnRollback(result)
	return true, nil
}

// abort rolls back the running transaction, which cause has stopped, and returns the error to report.
func (e *Engine) abort(cause error) error {
	e.Store.Abandon()
	e.Tree.Dir.Abandon()
	// The journal is read from the disk, so that a failure and a crash are rolled back in one way.
	j, err := e.readJournal(JournalName)
	if j != nil {
		var result Rollback
		result, err = e.rollBack(j)
		if err == nil {
			e.OnRollback(result)
		}
	}
	if err != nil {
		//nolint:errorlint // cause is not wrapped: a refusal would promise that the tree is unchanged
		return fmt.Errorf("%v; rolling back failed too (%w), so %s", cause, err, retryAdvice)
	}
	return cause
}

// rollBack undoes what the journal's transaction has done. The disk may be full, so
// the steps that give space back come before those that take some.
func (e *Engine) rollBack(j *journal) (Rollback, error) {
	result := Rollback{What: j.What}
	leftAlone, err := e.restoreFiles(j)
	if err != nil {
		return result, err
	}
	for _, m := range leftAlone.Moves {
		result.LeftAlone = append(result.LeftAlone, string(m.Path))
	}
	var packs, others []record
	for _, r := range j.Records {
		if path.Dir(r.Name) == store.PackFolder {
			packs = append(packs, r)
		} else {
			others = append(others, r)
		}
	}
	if err := errors.Join(e.releaseReserve(), e.restoreRecords(others)); err != nil {
		return result, err
	}
	if j.Branch != nil {
		err := e.WithGit(func(work *git.Work) error {
			retracted, err := work.Retract(j.Branch)
			result.BranchMoved = !retracted
			return err
		})
		if err != nil {
			return result, err
		}
	}
	if len(j.Moves) > 0 {
		result.Rescue, err = e.rescue(j, leftAlone)
		if err != nil {
			return result, fmt.Errorf("the old text of files that have changed since cannot be kept: %w", err)
		}
	}
	return result, e.finishRollback(packs)
}

// finishRollback removes the transaction's pack, and then its journal. Each goes
// only when all before it is durable, since a second attempt would need it.
func (e *Engine) finishRollback(packs []record) error {
	if err := e.syncStore(); err != nil {
		return err
	}
	if err := e.restoreRecords(packs); err != nil {
		return err
	}
	if err := e.syncStore(); err != nil {
		return err
	}
	if err := e.Store.Remove(JournalName); err != nil {
		return err
	}
	return e.syncStore()
}

func (e *Engine) restoreRecords(records []record) error {
	for _, r := range slices.Backward(records) {
		if err := e.restoreRecord(r); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) restoreRecord(r record) error {
	s := e.Store
	if r.Old == nil {
		return s.Remove(r.Name)
	}
	if err := s.Rename(r.backupName(), r.Name); err != nil && !disk.Absent(err) {
		return err
	}
	// The file may have been overwritten without a backup: by format 1 or 2, or by an
	// earlier attempt at this rollback that made a rescue session.
	if now, _ := s.Root.ReadFile(r.Name); string(now) != *r.Old {
		return s.Write(r.Name, *r.Old)
	}
	return nil
}

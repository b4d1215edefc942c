package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/pack"
)

// A journal is all that rolling a transaction back needs. It is the first line
// of its file. A second line, once the commits are known, has Branch.
type journal struct {
	stored
	What string `json:"what,omitempty"`
	landing
	// Packs hold the bytes that the files had.
	Packs   []string    `json:"packs,omitempty"`
	Records []record    `json:"records,omitempty"`
	Branch  *git.Update `json:"branch,omitempty"`
	// Spare is an unused id, for the session of what a rollback leaves alone.
	Spare string `json:"spare,omitempty"`
}

// landedName is what the journal is renamed to at the commit point. It then only
// tells what is left to clear up.
const landedName = "landed.tmp"

// A record is a file of the store, and what it held. Without Old it is new.
type record struct {
	Name string  `json:"name"`
	Old  *string `json:"old,omitempty"`
}

// asideName is where a record waits, once it is replaced, for the commit point.
func (r record) asideName() string { return strings.ReplaceAll(r.Name, "/", "-") + ".tmp" }

// inOrder takes steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// note makes one more line of the journal durable.
func (s *store) note(line *journal) error {
	s.Touch(journalName)
	err := s.Fill(journalName, os.O_APPEND, 0o600, func(f *os.File) error {
		_, err := f.WriteString(encode(line))
		return err
	})
	if err != nil {
		return err
	}
	return disk.Sync(s.Dir)
}

// readJournal returns nil if there is none.
func (s *store) readJournal(name string) (*journal, error) {
	data, err := s.Root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	j := &journal{What: "run"}
	j.Stage = stageName("recovery") // formats 1 and 2 name none
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(line, "\n") || !json.Valid([]byte(line)) {
			continue // one that was cut short was never acted on
		}
		if err := errors.Join(json.Unmarshal([]byte(line), j), s.tooNew(name, j)); err != nil {
			return nil, err
		}
	}
	return j, nil
}

const mendAdvice = "mend that, and the next inlay command finishes it"

func (s *store) recover() error {
	landed, err := s.readJournal(landedName)
	if landed != nil {
		err = s.retire(landed)
	}
	if err != nil {
		return err
	}
	j, err := s.readJournal(journalName)
	if err != nil {
		return fmt.Errorf("an interrupted run cannot be rolled back: %w; %s", err, mendAdvice)
	}
	if j == nil {
		return nil
	}
	start := time.Now()
	leftovers, err := s.rollBack(j)
	s.g.recovery = period{start, time.Now()}
	if err != nil {
		return fmt.Errorf("an interrupted %s cannot be rolled back: %w; %s", j.What, err, mendAdvice)
	}
	s.recovered = true
	s.g.announce("rolled back an interrupted %s%s", j.What, leftovers)
	return nil
}

// retire clears up after a transaction that has passed its commit point.
func (s *store) retire(j *journal) error {
	err := errors.Join(j.removeStages(s.g), s.releaseReserve())
	for _, r := range j.Records {
		if r.Old != nil {
			err = errors.Join(err, s.Remove(r.asideName()))
		}
	}
	if err == nil {
		err = s.Remove(landedName)
	}
	if err != nil {
		return fmt.Errorf("the %s is complete, but its temporary files remain: %w; %s", j.What, err, mendAdvice)
	}
	return nil
}

// rollBack undoes what the journal's transaction has done, and may itself be
// interrupted. It returns the end of a sentence on what it left. The steps that
// give space back come before those that take some.
func (s *store) rollBack(j *journal) (leftovers string, err error) {
	left, err := s.restoreFiles(j)
	if err != nil {
		return "", err
	}
	var packs, others []record
	for _, r := range j.Records {
		if path.Dir(r.Name) == packFolder {
			packs = append(packs, r)
		} else {
			others = append(others, r)
		}
	}
	if err := errors.Join(s.releaseReserve(), s.restoreRecords(others)); err != nil {
		return "", err
	}
	if j.Branch != nil {
		err = s.withGit(func(work *git.Work) error {
			retracted, err := work.Retract(j.Branch)
			if !retracted {
				leftovers = "; the branch has moved since, and was left alone"
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	kept := ""
	if len(j.Moves) > 0 {
		if kept, err = s.keepLeft(j, left); err != nil {
			return "", fmt.Errorf("the old text of files that have changed since cannot be kept: %w", err)
		}
	}
	sync := func() error { return disk.Sync(s.Dir) }
	return leftovers + s.g.tellLeft(left.Moves, kept), inOrder(
		sync,
		func() error { return s.restoreRecords(packs) },
		sync,
		func() error { return s.Remove(journalName) },
		sync,
	)
}

func (s *store) restoreRecords(records []record) error {
	for _, r := range slices.Backward(records) {
		if err := s.restoreRecord(r); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) restoreRecord(r record) error {
	if r.Old == nil {
		return s.Remove(r.Name)
	}
	if err := s.Rename(r.asideName(), r.Name); err != nil && !disk.Absent(err) {
		return err
	}
	// Formats 1 and 2 wrote records in place, and so does a rollback that keeps a session.
	if now, _ := s.Root.ReadFile(r.Name); string(now) != *r.Old {
		return s.Write(r.Name, *r.Old)
	}
	return nil
}

// loadTexts reads what the files are to hold from the snapshots.
func (s *store) loadTexts(moves []move, packs []string) error {
	if len(moves) == 0 {
		return nil
	}
	blobs, err := pack.Open(s.Root, packs)
	if err != nil {
		return err
	}
	defer blobs.Close()
	return disk.Each(len(moves), runtime.GOMAXPROCS(0), func(i int) (err error) {
		if m := &moves[i]; m.To.exists() {
			m.text, err = blobs.Blob(m.To.Blob)
		}
		return err
	})
}

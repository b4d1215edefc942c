package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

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
}

// A record is a file of the store, and what it held. Without Old it is new.
type record struct {
	Name string  `json:"name"`
	Old  *string `json:"old,omitempty"`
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

// retire is the commit point.
func (s *store) retire() error {
	if err := disk.Sync(s.g.tree, s.Dir); err != nil {
		return err
	}
	return s.Remove(journalName)
}

func (s *store) recover() error {
	what, leftovers, err := s.rollBack()
	if err != nil {
		return fmt.Errorf("an interrupted %s cannot be rolled back: %w; mend that, and the next inlay command finishes it", what, err)
	}
	if s.recovered = what != ""; s.recovered {
		s.g.announce("rolled back an interrupted %s%s", what, leftovers)
	}
	return nil
}

// rollBack undoes what the journal's transaction has done, and may itself be
// interrupted. It returns what that was, and the end of a sentence on what it left.
func (s *store) rollBack() (what, leftovers string, err error) {
	s.Abandon()
	s.g.tree.Abandon()
	data, err := s.Root.ReadFile(journalName)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", nil
	} else if err != nil {
		return "run", "", err
	}
	j := journal{What: "run"}
	for line := range strings.Lines(string(data)) {
		if json.Valid([]byte(line)) { // one that was cut short was never acted on
			if err := errors.Join(json.Unmarshal([]byte(line), &j), s.tooNew(journalName, &j)); err != nil {
				return j.What, "", err
			}
		}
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
			return j.What, "", err
		}
	}
	changed, err := s.restoreFiles(&j)
	if len(changed) > 0 {
		leftovers += "; left alone, since something else has changed them: " + strings.Join(changed, ", ")
	}
	for _, r := range slices.Backward(j.Records) {
		if err == nil && r.Old == nil {
			err = s.Remove(r.Name)
		} else if now, _ := s.Root.ReadFile(r.Name); err == nil && string(now) != *r.Old {
			err = s.Write(r.Name, *r.Old)
		}
	}
	if err == nil {
		err = s.retire()
	}
	if err == nil {
		err = disk.Sync(s.Dir)
	}
	return j.What, leftovers, err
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

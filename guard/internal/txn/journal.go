package txn

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/store"
)

const (
	// JournalName is the journal's file in the store.
	JournalName = "journal"
	// committedName is what the journal is renamed to at the commit point. It then
	// only tells what is left to clean up.
	committedName = "landed.tmp"
)

// A journal is all that rolling a transaction back needs. It is the first line
// of its file. A second line, once the commits are known, has Branch.
type journal struct {
	store.Header
	What string `json:"what,omitempty"`
	Changes
	// Packs hold the bytes that the files had.
	Packs   []string    `json:"packs,omitempty"`
	Records []record    `json:"records,omitempty"`
	Branch  *git.Update `json:"branch,omitempty"`
	// RescueID is an unused id, for the rescue session that a rollback may have to make.
	RescueID string `json:"spare,omitempty"`
}

// A record is a file of the store that a transaction writes.
type record struct {
	Name string `json:"name"`
	// Old is what the file held, or nil if it is new.
	Old *string `json:"old,omitempty"`
}

// backupName is where the old file is kept until the commit point.
func (r record) backupName() string { return strings.ReplaceAll(r.Name, "/", "-") + ".tmp" }

// Unfinished reports whether a transaction is running in a store, or died there.
func Unfinished(at store.Location) bool {
	return at.Has(JournalName) || at.Has(committedName) || at.Has(store.ScratchName)
}

// newJournal settles the last details of t, and returns its journal.
func (e *Engine) newJournal(t *Transaction) (*journal, error) {
	t.limitDropToEmptied(e.Tree.Dir)
	t.assignStagePaths()
	t.markPrivateMoves()
	if err := e.Tree.ReadOwners(t.Drop); err != nil {
		return nil, err
	}
	j := &journal{
		Header:   store.Header{Version: store.FormatVersion},
		What:     t.What,
		Changes:  t.Changes,
		Packs:    t.Packs,
		RescueID: e.Store.State.NextID(),
	}
	return j, e.addRecords(j, t)
}

// markPrivateMoves copies Private from the sessions' files, so that a rescue session has it too.
func (t *Transaction) markPrivateMoves() {
	private := map[git.Path]bool{}
	for _, m := range t.Sessions {
		for _, e := range m.Files {
			if e.Private {
				private[e.Path] = true
			}
		}
	}
	for i, m := range t.Moves {
		t.Moves[i].Private = private[m.Path]
	}
}

// addRecords names t's new pack, and lists in j every file of the store that t will write.
func (e *Engine) addRecords(j *journal, t *Transaction) error {
	names := []string{store.StateName}
	if t.Snapshots != nil {
		m := t.Sessions[0]
		newPack := store.PackName(m.ID, len(m.Packs)+1)
		m.Packs = append(m.Packs, newPack)
		j.Packs = append(j.Packs, newPack)
		j.Records = append(j.Records, record{Name: newPack + ".pack"}, record{Name: newPack + ".idx"})
		names = append(names, store.RefName(m.ID))
		if m.Run != "" {
			names = append(names, store.RunName(m.Run))
		}
	}
	for _, m := range t.Sessions {
		names = append(names, store.ManifestName(m.ID))
	}
	for _, name := range names {
		old, err := e.Store.Root.ReadFile(name)
		switch {
		case err == nil:
			j.Records = append(j.Records, record{Name: name, Old: new(string(old))})
		case errors.Is(err, fs.ErrNotExist):
			j.Records = append(j.Records, record{Name: name})
		default:
			return err
		}
	}
	return nil
}

// appendJournal makes one more line of the journal durable.
func (e *Engine) appendJournal(line *journal) error {
	e.Store.Touch(JournalName)
	err := e.Store.Fill(JournalName, os.O_APPEND, 0o600, func(f *os.File) error {
		_, err := f.WriteString(store.Encode(line))
		return err
	})
	if err != nil {
		return err
	}
	return e.syncStore()
}

// readJournal returns the lines of a journal as one value, or nil if there is no such file.
func (e *Engine) readJournal(name string) (*journal, error) {
	data, err := e.Store.Root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	j := &journal{What: "run"}
	j.Stage = stageName("recovery") // for formats 1 and 2, which name no stage
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(line, "\n") || !json.Valid([]byte(line)) {
			continue // a line that was cut short was never acted on
		}
		decodeErr := json.Unmarshal([]byte(line), j)
		if err := errors.Join(decodeErr, e.Store.CheckFormat(name, j)); err != nil {
			return nil, err
		}
	}
	return j, nil
}

package txn

import (
	"errors"

	"github.com/inlay/inlay/guard/internal/pack"
	"github.com/inlay/inlay/guard/internal/store"
)

// A rollback leaves alone a file that something else has changed since the swap, and
// then removes the transaction's snapshots. So that the file's old text is not lost,
// it first saves the moves that it left alone as a session: the rescue session.

// rescue saves the rescue session and returns its id, or "" if none is needed. If an
// interrupted rollback has saved it already, that one stands, since the transaction's
// own pack may be gone. The store's records must have been restored.
func (e *Engine) rescue(j *journal, leftAlone *Changes) (string, error) {
	id := e.rescueID(j)
	alreadySaved := e.Store.Load(store.ManifestName(id), &store.Manifest{}) == nil
	if alreadySaved {
		return id, e.Store.MarkUsed(id)
	}
	if err := e.removePartialRescue(id); err != nil {
		return "", err
	}
	if len(leftAlone.Moves) == 0 {
		return "", nil
	}
	snapshots, err := e.copyBlobs(leftAlone.Moves, j.Packs)
	if errors.Is(err, pack.ErrIncomplete) || errors.Is(err, pack.ErrDamaged) {
		return "", nil // no file is swapped before the snapshot is whole, so no text was replaced
	}
	if err != nil {
		return "", err
	}
	if err := e.writeRescue(e.rescueManifest(id, j.What, leftAlone), snapshots); err != nil {
		return "", err
	}
	return id, e.Store.MarkUsed(id)
}

func (e *Engine) rescueID(j *journal) string {
	if j.RescueID != "" {
		return j.RescueID
	}
	// A journal of format 1 or 2 names none. Its transaction used at most the next id.
	var names []string
	for _, r := range j.Records {
		names = append(names, r.Name)
	}
	return e.Store.IDAfterNext(names)
}

func (e *Engine) removePartialRescue(id string) error {
	packName := store.PackName(id, 1)
	for _, name := range []string{store.ManifestName(id), store.RefName(id), packName + ".idx", packName + ".pack"} {
		if !e.Store.Has(name) {
			continue
		}
		if err := e.Store.Remove(name); err != nil {
			return err
		}
	}
	return nil
}

// copyBlobs returns a new pack with the bytes of both sides of each move.
func (e *Engine) copyBlobs(moves []Move, packs []string) (*pack.Pack, error) {
	var sides []Move // LoadTexts reads the To of a move, so each side becomes one
	for _, m := range moves {
		sides = append(sides, Move{To: m.From}, Move{To: m.To})
	}
	if err := LoadTexts(e.Store, sides, packs); err != nil {
		return nil, err
	}
	p := &pack.Pack{}
	for _, side := range sides {
		store.AddBlob(p, side.To, side.Text)
	}
	return p, nil
}

func (e *Engine) rescueManifest(id, what string, leftAlone *Changes) *store.Manifest {
	m := store.NewManifest(id, "left in place by an unfinished "+what)
	m.Saved = true
	m.Packs = []string{store.PackName(id, 1)}
	m.Made = leftAlone.Make
	m.Removed = leftAlone.Drop
	for _, move := range leftAlone.Moves {
		m.Files = append(m.Files, store.Entry{Path: move.Path, Pre: move.From, Post: move.To, Private: move.Private})
	}
	e.MarkSecrets(m.Files)
	return m
}

// writeRescue writes the manifest last, so that one that loads has its snapshots.
func (e *Engine) writeRescue(m *store.Manifest, snapshots *pack.Pack) error {
	if err := m.SnapshotBoth(snapshots); err != nil {
		return err
	}
	if err := e.Store.WritePack(m.Packs[0], snapshots); err != nil {
		return err
	}
	if err := e.Store.Write(store.RefName(m.ID), m.Tip()+"\n"); err != nil {
		return err
	}
	if err := e.syncStore(); err != nil {
		return err
	}
	return e.Store.Write(store.ManifestName(m.ID), store.Encode(m))
}

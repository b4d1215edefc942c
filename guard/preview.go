package guard

import (
	"context"
	"io/fs"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/refusal"
)

// A Preview is what an undo or redo would do.
type Preview struct {
	Session *Session
	// Edits take the files from what they are now. Their paths are from the top of the repository.
	Edits   []Edit
	Notices []Notice
}

// PreviewUndo returns what [Guard.Undo] would do, or its refusal, and changes nothing.
func (g *Guard) PreviewUndo(ctx context.Context, id string, force bool) (Preview, error) {
	return g.preview(ctx, id, strategyFor(force), undo)
}

// PreviewRedo returns what [Guard.Redo] would do, or its refusal, and changes nothing.
func (g *Guard) PreviewRedo(ctx context.Context, id string, force bool) (Preview, error) {
	return g.preview(ctx, id, strategyFor(force), redo)
}

func (g *Guard) preview(ctx context.Context, id string, how strategy, dir direction) (Preview, error) {
	if g.Interrupted() { // taking the lock might roll it back
		return Preview{}, refusal.New(Conflict, "",
			"another run is writing here, or died while it was; a real %s would wait for it, or roll it back", dir)
	}
	s, err := g.lockForSession(ctx, id)
	if err != nil {
		return Preview{}, err
	}
	defer g.unlock(s)
	m, err := g.sessionToRestore(s, id, dir)
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Session: g.describe(m)}
	if m.Status == Opened { // an undo would close it, and then take back all that has changed
		preview.Edits, err = g.editsOf(s, m)
		for i, e := range preview.Edits {
			preview.Edits[i].Before = e.After
			preview.Edits[i].After = e.Before
		}
		return preview, err
	}
	plan, err := g.planRestore(s, m, how, dir)
	if err != nil {
		return Preview{}, err
	}
	preview.Notices = plan.notices
	private := map[git.Path]bool{}
	for _, e := range m.Files {
		private[e.Path] = e.Private
	}
	for _, move := range plan.Moves {
		edit := Edit{Path: string(move.Path), Before: fileOf(move.Found), Private: private[move.Path]}
		if move.To.Exists() {
			edit.After = File{Exists: true, Mode: fs.FileMode(move.To.Mode), Text: move.Text}
		}
		preview.Edits = append(preview.Edits, edit)
	}
	return preview, nil
}

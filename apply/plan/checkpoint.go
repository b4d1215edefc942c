package plan

import "github.com/inlay/inlay/parse/change"

// A checkpoint is the state of a Planner just before the latest Void note, or at
// its start. The next Void note rolls back to it, and adds again the events since
// then that still count. So no event is added more than twice, however many notes come.
type checkpoint struct {
	progress progress
	// files holds the old state of each file that was loaded before the
	// checkpoint, and has been used since. Files loaded later are simply dropped.
	files map[*file]file
}

func (p *Planner) setCheckpoint() {
	p.checkpoint = checkpoint{progress: p.progress, files: map[*file]file{}}
}

// save keeps the state of f, which is about to be altered, if rolling back will need it.
func (c *checkpoint) save(f *file) {
	if f.index >= len(c.progress.fileOrder) {
		return
	}
	if _, saved := c.files[f]; saved {
		return
	}
	old := *f
	old.turnState = turnState{} // a Void note ends the turn
	if f.doc != nil {
		old.doc = f.doc.clone()
	}
	c.files[f] = old
}

func (p *Planner) rollBack() {
	old := p.checkpoint.progress
	for f, saved := range p.checkpoint.files {
		*f = saved
	}
	for _, f := range p.fileOrder[len(old.fileOrder):] {
		delete(p.files, f.Path)
	}
	for _, folder := range p.folderOrder[len(old.folderOrder):] {
		delete(p.folders, folder)
	}
	p.progress = old
	p.setCheckpoint()
}

// cancelEvents leaves p as if the events that a Void note cancels had never been added.
func (p *Planner) cancelEvents(void change.Event) error {
	kept := change.Keep(p.events, void)
	kept = kept[:len(kept)-1] // without the note itself
	if len(kept) < len(p.checkpoint.progress.events) {
		*p = *New(p.tree, p.opts) // this note reaches further back than the one before
	} else {
		p.rollBack()
	}
	for _, e := range kept[len(p.events):] {
		if _, err := p.add(e); err != nil {
			return err
		}
	}
	p.setCheckpoint()
	return nil
}

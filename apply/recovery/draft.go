package recovery

import (
	"slices"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

// A draft replays edits on one text, with the planner.
type draft struct {
	base    string
	planner *plan.Planner // nil before the first edit
	turn    int
}

const draftName = "file"

func newDraft(text string) *draft { return &draft{base: text} }

// Resolve and Read make a draft the planner's tree, of one file.
func (*draft) Resolve(string, bool) (plan.Target, error) {
	return plan.Target{Path: draftName, Secret: true}, nil // a secret's misfits are not explained, which saves time
}

func (d *draft) Read(string) (plan.File, error) {
	return plan.File{Exists: true, Mode: 0o644, Text: d.base}, nil
}

// add applies an edit, and reports whether it fits exactly.
func (d *draft) add(c *change.Change) bool {
	if d.planner == nil {
		// The tools that replace text keep a file's CRLF, though the model writes LF.
		keepsCRLF := c.Op == change.Replace && isMostlyCRLF(d.base)
		d.planner = plan.New(d, plan.Options{
			ByteExact:        !keepsCRLF,
			AllowPlaceholder: true, AllowArtifact: true, AllowSyntax: true, AllowRepeat: true,
		})
	}
	edit := *c
	edit.Path = draftName
	edit.Outside = false
	edit.Backup = false
	d.turn++
	verdict, err := d.planner.Add(change.Event{Turn: d.turn, Change: &edit})
	// Each tool forgives drift in its own way, so a tolerant match may not be what it wrote.
	isInexact := func(n *change.Note) bool { return n.Code == change.Tolerant }
	return err == nil && len(verdict.Problems) == 0 && !slices.ContainsFunc(verdict.Notes, isInexact)
}

// text returns the text with the edits in it.
func (d *draft) text() (string, bool) {
	steps, _, err := d.planner.Steps(false)
	if err != nil || len(steps) != 1 {
		return "", false
	}
	return steps[0].After.Text, true
}

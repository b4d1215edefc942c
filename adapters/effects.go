package adapters

import (
	"slices"

	"github.com/inlay/inlay/adapters/internal/effect"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse/anypath"
	"github.com/inlay/inlay/parse/change"
)

// reportEffects hands on what a call did to files besides its changes. A shell command
// that failed may still have done some of its work.
func (in *input) reportEffects(e *queuedEvent) {
	if !in.opts.Effects {
		return
	}
	for _, recorded := range e.Effects {
		in.reportEffect(e.Pos, recorded)
	}
	if e.Call == nil {
		return
	}
	if e.status == callUnanswered {
		for _, c := range toolcall.Decode(e.toolCall(), in.out.Limits).Changes {
			in.reportEffect(e.Pos, change.Effect{Kind: change.Unanswered, Path: c.Path, Cause: "an edit with no result"})
		}
	}
	call := toolcall.Call{Name: e.Call.Name, Input: e.Call.Input, Elsewhere: e.Call.Elsewhere}
	if name := toolcall.ServerEdit(call, in.out.Limits.Depth); e.status == callSucceeded && anypath.IsAbs(name) {
		in.reportEffect(e.Pos, change.Effect{Kind: change.Rewritten, Path: name, Cause: "the tool " + printable(call.Name)})
	}
	scripts, folder, certain := toolcall.Scripts(call, in.out.Limits.Depth)
	for _, script := range scripts {
		for _, found := range effect.Of(script, folder, certain && e.status == callSucceeded) {
			in.reportEffect(e.Pos, found)
		}
	}
}

func (in *input) reportEffect(pos change.Pos, found change.Effect) {
	found.Path = printable(in.folders.absolute(found.Path))
	found.To = printable(in.folders.absolute(found.To))
	if found.Kind == change.Written && printable(found.Text) != found.Text {
		found.Kind = change.Rewritten
	}
	in.out.Effect(pos, found)
}

// orphanEvent returns what is left of a call whose own record is lost: the texts of its result.
// If those show an edit but not how it ended, that edit is lost.
func orphanEvent(event *unwrap.Event) unwrap.Event {
	result := event.Result
	orphan := unwrap.Event{Type: unwrap.FileTexts, Pos: event.Pos, Provenance: event.Provenance}
	orphan.Provenance.CallID = result.CallID
	texts := result.FileTexts
	isWhole := func(t change.FileText) bool { return t.Moment == change.AfterEdit && t.FirstLine == 0 }
	isOfEdit := func(t change.FileText) bool { return t.Moment != change.WhenRead && t.Path != "" }
	edit := slices.IndexFunc(texts, isOfEdit)
	switch {
	case result.Failed:
	case edit >= 0 && !slices.ContainsFunc(texts, isWhole):
		orphan.Effects = []change.Effect{unwrap.LostEdit(texts[edit].Path)}
	default:
		orphan.FileTexts = texts
	}
	return orphan
}

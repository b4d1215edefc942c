package adapters

import (
	"github.com/inlay/inlay/adapters/internal/unidiff"
	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/anypath"
	"github.com/inlay/inlay/parse/change"
)

// An aiderReply says what became of each edit in one reply of an aider history.
type aiderReply struct {
	*unwrap.Outcome
	applied, declined map[string]bool
}

func newAiderReply(outcome *unwrap.Outcome) *aiderReply {
	return &aiderReply{Outcome: outcome, applied: pathSet(outcome.Applied), declined: pathSet(outcome.Declined)}
}

func pathSet(paths []string) map[string]bool {
	set := map[string]bool{}
	for _, path := range paths {
		set[anypath.Clean(path)] = true
	}
	return set
}

// mark says in c whether aider rejected it, or by which rules aider made it. If the
// output tells of neither, c stays an ordinary proposed change.
func (r *aiderReply) mark(c *change.Change) {
	path := anypath.Clean(c.Path)
	wasNotRead := r.NotRead && !r.applied[path]
	if wasNotRead || r.declined[path] || r.Failed(c.Old+"======="+c.New) {
		c.Rejected = true
		return
	}
	if !r.applied[path] && !r.OthersApplied {
		return
	}
	c.Recorded = true
	if c.Op == change.Replace {
		c.Place = change.Top
		c.FinalNewline = true
	}
}

// scanAiderReply reads the message at the head of the queue, in the format that aider read it in.
func (in *input) scanAiderReply(outcome *unwrap.Outcome) {
	in.aiderReply = newAiderReply(outcome)
	defer func() { in.aiderReply = nil }()
	scanner := in.scanner
	if outcome.InDiffs {
		scanner = parse.NewScanner([]parse.Format{unidiff.Format()}, in.out)
		defer scanner.Release()
	}
	_, _ = scanner.Scan(&messageReader{queue: &in.queue}) // a message has no read errors
}

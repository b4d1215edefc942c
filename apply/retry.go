package apply

import (
	"io"
	"slices"

	"github.com/inlay/inlay/parse/change"
)

const (
	// maxRaw is how much of a reply is held word for word. Of a longer one the
	// events are kept, since prose must cost no memory.
	maxRaw   = 8 << 20
	rawChunk = 64 << 10
)

// A rawReply remembers what is read through it, for a retry with other flags.
type rawReply struct {
	r      io.Reader
	chunks [][]byte
	size   int
	whole  bool // r has ended
}

func (raw *rawReply) Read(p []byte) (int, error) {
	n, err := raw.r.Read(p)
	if raw.size += n; raw.size > maxRaw {
		raw.chunks = nil
		return n, err
	}
	if last := len(raw.chunks) - 1; last >= 0 && len(raw.chunks[last]) < rawChunk {
		raw.chunks[last] = append(raw.chunks[last], p[:n]...)
	} else {
		raw.chunks = append(raw.chunks, slices.Clone(p[:n]))
	}
	raw.whole = err == io.EOF
	return n, err
}

// discard is for a reply of which a run has ended, and so must not be read again.
func (raw *rawReply) discard() {
	if raw != nil {
		raw.size, raw.chunks = maxRaw+1, nil
	}
}

// keepReply stores the events, or the reply that they came from, if they did not land.
func (r *run) keepReply(events []change.Event, report *Report) {
	if r.reply == nil || r.ctx.Err() != nil {
		return
	}
	verbatim := r.reply.whole && r.reply.size <= maxRaw && !r.Read.Each
	switch report.Status {
	case Refused, Failed:
	case Partial:
		events, verbatim = r.notLanded(events, report), false
	case Empty:
		// A note on an empty run names a flag that would find its edits.
		if len(r.Notes) == 0 || !verbatim {
			return
		}
	default:
		return
	}
	if r.overflowed() && !verbatim || r.guard == nil && !r.openGuard() {
		return
	}
	var err error
	report.Kept, err = r.guard.KeepReply(r.ctx, func(w io.Writer) error {
		if verbatim {
			_, err := w.Write(slices.Concat(r.reply.chunks...))
			return err
		}
		if r.ended {
			events = append(slices.Clip(events), change.Event{Source: r.source, Turn: 1, End: true})
		}
		encoder := change.NewEncoder(w)
		for _, e := range events {
			if err := encoder.Encode(e); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		r.inform("", "the reply could not be kept for --retry: %v", err)
	}
}

// notLanded leaves out the changes to the files that a partial run wrote.
func (r *run) notLanded(events []change.Event, report *Report) []change.Event {
	done := map[string]bool{}
	for _, f := range report.Files {
		done[f.Path] = true
	}
	return slices.DeleteFunc(slices.Clone(events), func(e change.Event) bool {
		if e.Change == nil {
			return false
		}
		target, err := r.tree.Resolve(e.Change.Path, true)
		return err == nil && done[target.Path]
	})
}

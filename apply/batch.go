package apply

import (
	"context"
	"iter"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/inlay/inlay/parse/change"
)

// A batch cuts the events of some inputs into runs.
type batch struct {
	*Options
	ctx     context.Context
	folders map[string]bool // given out under Out, in lower case
}

func (b *batch) events(inputs []Input) iter.Seq[change.Event] {
	return reading{ctx: b.ctx, opts: b.Read, tee: b.Tee, toApply: true}.all(inputs)
}

// inTurn fits each change as it arrives, and ends each run before the next starts.
func (b *batch) inTurn(inputs []Input) iter.Seq[*Report] {
	return func(yield func(*Report) bool) {
		var r *run
		var reply *rawReply
		if b.KeepRefused && !b.independent() && len(inputs) == 1 && inputs[0].Reader != nil {
			reply = &rawReply{r: inputs[0].Reader}
			inputs = []Input{inputs[0]}
			inputs[0].Reader = reply
		}
		abandoned := false // the rest of a run that FailFast has ended
		for e := range b.events(inputs) {
			if abandoned {
				abandoned = !e.End
				continue
			}
			if r == nil {
				r = b.start(e.Source, reply)
			}
			r.take(e)
			if abandoned = !e.End && b.FailFast && r.doomed(); e.End || abandoned {
				if !yield(r.finish()) {
					return
				}
				r = nil
				reply.discard()
			}
		}
		if r != nil {
			yield(r.finish())
		}
	}
}

// atOnce fits independent runs on all cores.
func (b *batch) atOnce(inputs []Input) iter.Seq[*Report] {
	type job struct {
		*run
		events []change.Event
	}
	jobs := func(yield func(job) bool) {
		var events []change.Event
		for e := range b.events(inputs) {
			if events = append(events, e); e.End {
				if !yield(job{b.start(e.Source, nil), events}) {
					return
				}
				events = nil
			}
		}
	}
	return inOrder(jobs, func(j job, emit func(*Report) bool) {
		for _, e := range j.events {
			j.take(e)
		}
		emit(j.finish())
	})
}

func (b *batch) start(source string, reply *rawReply) *run {
	r := &run{Options: b.Options, ctx: b.ctx, source: source, reply: reply}
	if b.Out != "" {
		r.folder = filepath.Join(b.Out, b.folderFor(source))
	}
	return r
}

// folderFor returns a name that no other run of the batch has. A run's id comes
// from the input, so only its harmless characters are kept.
func (b *batch) folderFor(source string) string {
	file, id, _ := strings.Cut(source, "#")
	if file == "-" {
		file = "stdin"
	}
	base := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, filepath.Base(file)+"-"+id)
	if base = strings.Trim(strings.ToValidUTF8(base[:min(len(base), 200)], ""), "-."); base == "" {
		base = "run"
	}
	name := base
	for n := len(b.folders) + 1; b.folders[strings.ToLower(name)]; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	b.folders[strings.ToLower(name)] = true
	return name
}

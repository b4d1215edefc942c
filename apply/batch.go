package apply

import (
	"context"
	"iter"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// A batch cuts the events of some inputs into runs.
type batch struct {
	*Options
	ctx     context.Context
	folders map[string]bool // given out under Out, in lower case
	keeper  *keeper         // nil if the input can be read again
	wrapped atomic.Bool     // some input is no bare reply, so its lines are not the model's
	clock   *clock
	goOn    bool // after a run that has an error
}

func newBatch(ctx context.Context, opts *Options, k *keeper) *batch {
	if opts.independent() {
		k = nil
	}
	return &batch{Options: opts, ctx: ctx, folders: map[string]bool{}, keeper: k, clock: newClock()}
}

func (b *batch) events(inputs []Input) iter.Seq[change.Event] {
	opts := b.Read
	opts.OnKind = func(kind envelope.Kind) {
		if kind != envelope.Plain && kind != envelope.IR && kind != envelope.Binary {
			b.wrapped.Store(true)
		}
		if b.Read.OnKind != nil {
			b.Read.OnKind(kind)
		}
	}
	return reading{ctx: b.ctx, opts: opts, tee: b.Tee, toApply: true, onRead: b.clock.read}.all(inputs)
}

func (b *batch) runs(inputs []Input, yield func(*Report) bool) {
	b.goOn = b.KeepGoing || !b.FailFast && (b.independent() || b.Read.Each && len(inputs) == 1)
	if b.keeper != nil {
		b.keeper.r, inputs = inputs[0].Reader, []Input{inputs[0]}
		inputs[0].Reader = b.keeper
	}
	if !b.independent() || len(inputs) == 1 || b.Review != nil || b.FailFast {
		b.inTurn(inputs, yield)
		return
	}
	for report := range b.atOnce(inputs) {
		if !yield(report) || b.ctx.Err() != nil {
			return
		}
	}
}

// inTurn fits each change as it arrives, and ends each run before the next starts.
func (b *batch) inTurn(inputs []Input, yield func(*Report) bool) {
	var r *run
	var held *Report // until it is known whether its reply is kept
	over, abandoned := false, false
	for e := range b.events(inputs) {
		switch {
		case over: // the later runs of the input are kept along with the refused one
			b.keeper.left = append(b.keeper.left, e)
			continue
		case abandoned: // the rest of a run that FailFast has ended
			abandoned = !e.End
			continue
		case held != nil && !yield(held):
			return
		case r == nil:
			r, held = b.start(e.Source), nil
		}
		r.take(e)
		if abandoned = !e.End && b.FailFast && r.doomed(); !e.End && !abandoned {
			continue
		}
		held = r.finish()
		b.clock.endRun()
		over = r.quit || b.ctx.Err() != nil || held.Err() != nil && !b.goOn
		if !b.hold(r, held) {
			if !yield(held) || over {
				return
			}
			held = nil
		} else if over && (b.FailFast || b.ctx.Err() != nil) {
			break
		}
		r = nil
	}
	if held != nil {
		b.keeper.store(held)
		yield(held)
	}
}

// hold tells the keeper of a run, and reports whether its report has to wait for the input's end.
func (b *batch) hold(r *run, report *Report) bool {
	k := b.keeper
	if k == nil {
		return false
	}
	if k.note(r, report); k.perTurn() {
		k.store(report)
		return false
	}
	return k.left != nil || k.stored != nil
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
				if !yield(job{b.start(e.Source), events}) {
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

func (b *batch) start(source string) *run {
	r := &run{Options: b.Options, ctx: b.ctx, source: source, wrapped: b.wrapped.Load(), saves: newSaves(b.clock.began())}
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

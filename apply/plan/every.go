package plan

import (
	"iter"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

const (
	// fewOccurrences is how many are cheaper to replace one by one than in one pass.
	fewOccurrences = 16
	// maxFollowed is how many occurrences line numbers are followed through. With
	// more, all from the first to the last counts as one replaced text.
	maxFollowed = 1 << 18
)

// A spread is where the occurrences of a text lie.
type spread struct{ count, from, to int }

// replaceEvery reports false if the text does not occur exactly.
func (p *Planner) replaceEvery(f *file, c *change.Change, q query) bool {
	d := f.doc
	var all spread
	for start := range d.apart(q) {
		if all.count == 0 {
			all.from = start
		}
		all.count++
		all.to = start + len(q.old)
	}
	if all.count == 0 {
		return false
	}
	if !p.admit(f, f.size()+int64(all.count)*(f.sizeOf(q.new)-f.sizeOf(q.old))) {
		return true
	}
	p.checkPlaceholder(f, c, q.old, q.new)
	dense := all.count > fewOccurrences || all.count > 1 && all.count*len(q.new) > d.Len()
	if dense && q.span == change.Substring {
		d.replaceAll(all, q.old, q.new)
	} else {
		for _, start := range slices.Backward(slices.Collect(d.apart(q))) {
			m := d.matchAt(q, start)
			d.replace(m.start, m.end, m.text)
		}
	}
	if all.count > 1 {
		p.note(change.Info, "replaced %d occurrences", all.count)
	}
	return true
}

// apart yields the occurrences of q.old that do not overlap the one before.
func (d *document) apart(q query) iter.Seq[int] {
	return func(yield func(int) bool) {
		next := 0
		for start := range d.occurrences(q) {
			if start < next {
				continue
			}
			if !yield(start) {
				return
			}
			next = start + len(q.old)
		}
	}
}

// replaceAll replaces each occurrence of old, in one splice.
func (d *document) replaceAll(all spread, old, text string) {
	region, first := d.Slice(all.from, all.to), d.LineOf(all.from)
	removed, gained := strings.Count(old, "\n"), strings.Count(text, "\n")-strings.Count(old, "\n")
	if all.count <= maxFollowed {
		moved := 0
		for line, atStart := range linesOf(region, old, text, d.startsLine(all.from)) {
			d.numbers.record(shiftOf(first+line+moved, old, text, atStart))
			moved += gained
		}
	} else {
		lines := strings.Count(region, "\n")
		d.numbers.record(shift{line: first, removed: lines, added: lines + all.count*gained, intoNext: true})
	}
	if d.mixed != nil {
		var endings []byte
		sources, done := endingSources(old, text), first
		for line := range linesOf(region, old, text, false) {
			endings = append(endings, d.mixed.Slice(done, first+line)...)
			endings = d.appendEndings(endings, first+line, sources)
			done = first + line + removed
		}
		d.mixed.Splice(first, done, string(endings))
	}
	// Where most of the result is new, it is built in one piece, and so never copied.
	if rest := d.Len() - len(region); rest < len(region)+all.count*(len(text)-len(old)) {
		all.from, all.to, region = 0, d.Len(), d.String()
	}
	d.spliceText(all.from, all.to, strings.ReplaceAll(region, old, text))
}

// linesOf yields the line of each old in a region that ends with one, and whether
// it starts that line once those before it have become text.
func linesOf(region, old, text string, atStart bool) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		line, removed := 0, strings.Count(old, "\n")
		for region != "" {
			var between string
			between, region, _ = strings.Cut(region, old)
			line += strings.Count(between, "\n")
			atStart = endsAtLineStart(between, atStart)
			if !yield(line, atStart) {
				return
			}
			line += removed
			atStart = endsAtLineStart(text, atStart)
		}
	}
}

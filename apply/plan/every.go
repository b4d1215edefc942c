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

// An extent is how often a text occurs, from the start of its first occurrence to the end of its last.
type extent struct{ count, from, to int }

func (d *document) extentOf(q query) extent {
	var all extent
	for start := range d.disjointOccurrences(q) {
		if all.count == 0 {
			all.from = start
		}
		all.count++
		all.to = start + len(q.old)
	}
	return all
}

// checkCount returns a problem unless q occurs, to the letter, as often as the change
// expects. A count of one is left to the rules for a unique text, which tolerate more.
func (e *editor) checkCount(q query) *change.Problem {
	expected := e.change.Count
	if expected == 1 {
		return nil
	}
	found := e.file.doc.extentOf(q).count
	if found == expected {
		return nil
	}
	code := change.NoMatch
	if found > expected {
		code = change.Ambiguous
	}
	return change.Problemf(code, "the change expects %d occurrences of %s, but the file has %d; "+
		"copy the text from the file exactly, and give the right count", expected, q.what, found)
}

// replaceEvery replaces all the exact occurrences of q.
func (e *editor) replaceEvery(q query, all extent) *change.Problem {
	f, d := e.file, e.file.doc
	growth := int64(all.count) * (f.sizeOf(q.new) - f.sizeOf(q.old))
	if problem := e.planner.checkSize(f, f.size()+growth); problem != nil {
		return problem
	}
	e.refuse(e.checkReplacement(q, all.from))
	dense := all.count > fewOccurrences || all.count > 1 && all.count*len(q.new) > d.Len()
	if dense && q.span == change.Substring {
		d.replaceAll(all, q.old, q.new)
	} else {
		for _, start := range slices.Backward(slices.Collect(d.disjointOccurrences(q))) {
			m := d.matchAt(q, start)
			d.replace(m.start, m.end, m.text)
		}
	}
	if all.count > 1 {
		e.note(change.Info, "replaced %d occurrences", all.count)
	}
	return nil
}

// disjointOccurrences yields the occurrences of q.old that do not overlap the one before.
func (d *document) disjointOccurrences(q query) iter.Seq[int] {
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
func (d *document) replaceAll(all extent, old, text string) {
	region := d.Slice(all.from, all.to)
	first := d.LineOf(all.from)
	removed := strings.Count(old, "\n")
	gained := strings.Count(text, "\n") - removed
	if all.count <= maxFollowed {
		moved := 0
		for line, atStart := range occurrenceLines(region, old, text, d.startsLine(all.from)) {
			d.numbers.record(shiftOf(first+line+moved, old, text, atStart))
			moved += gained
		}
	} else {
		lines := strings.Count(region, "\n")
		d.numbers.record(shift{line: first, removed: lines, added: lines + all.count*gained, intoNext: true})
	}
	if d.mixed != nil {
		var endings []byte
		sources := endingSources(old, text)
		done := first // the line up to which endings is complete
		for line := range occurrenceLines(region, old, text, false) {
			endings = append(endings, d.mixed.Slice(done, first+line)...)
			endings = d.appendEndings(endings, first+line, sources)
			done = first + line + removed
		}
		d.mixed.Splice(first, done, string(endings))
	}
	// Where most of the result is new, it is built in one piece, and so never copied.
	if rest := d.Len() - len(region); rest < len(region)+all.count*(len(text)-len(old)) {
		all.from, all.to = 0, d.Len()
		region = d.String()
	}
	d.spliceText(all.from, all.to, strings.ReplaceAll(region, old, text))
}

// occurrenceLines yields the line of each old in a region that ends with one, and whether
// it starts that line once those before it have become text.
func occurrenceLines(region, old, text string, atStart bool) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		line := 0
		removed := strings.Count(old, "\n")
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

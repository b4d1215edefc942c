package plan

import (
	"iter"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// findAsQuoted is findExact, but a sole match that has lost its indentation gets its new lines adjusted.
func (d *document) findAsQuoted(q query, limit int) []match {
	found := d.findExact(q, limit)
	if len(found) == 1 && d.lostIndent(q, found[0]) {
		found[0] = d.reindented(q, found[0])
	}
	return found
}

// findExact returns up to limit places where q.old stands as it is.
func (d *document) findExact(q query, limit int) (found []match) {
	for start := range d.occurrences(q) {
		found = append(found, d.matchAt(q, start))
		if len(found) == limit {
			break
		}
	}
	return found
}

// occurrences yields the offsets where q.old stands as it is, overlapping ones included.
func (d *document) occurrences(q query) iter.Seq[int] {
	body := q.old
	if q.span != change.Substring {
		body = strings.TrimSuffix(body, "\n")
	}
	from := q.from
	if q.atEnd {
		from = max(from, d.Len()-len(body)-1)
	}
	switch q.span {
	case change.Lines:
		return d.wholeLines(body, from)
	case change.Block:
		return d.blocks(body, from)
	}
	return d.Find(body, from)
}

// wholeLines yields where body, which lacks its last newline, stands as whole lines.
func (d *document) wholeLines(body string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		framed := "\n" + body + "\n"
		if from == 0 && d.linesAt(0, framed[1:]) && !yield(0) {
			return
		}
		for at := range d.Find(framed, max(0, from-1)) {
			if !yield(at + 1) {
				return
			}
		}
		last := d.Len() - len(body)
		if last > 0 && last >= from && !d.startsLine(d.Len()) && d.linesAt(last, framed[1:]) {
			yield(last)
		}
	}
}

// blocks is wholeLines, but the first line of body may lack indentation.
func (d *document) blocks(body string, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := range d.Find(body, from) {
			if !d.endsLine(at + len(body)) {
				continue
			}
			if _, ok := d.indentBefore(at); ok && !yield(at) {
				return
			}
		}
	}
}

// linesAt reports whether the whole lines old stand at an offset. The end of the
// file counts as the end of a line.
func (d *document) linesAt(at int, old string) bool {
	body := strings.TrimSuffix(old, "\n")
	end := at + len(body)
	if !d.startsLine(at) || d.Slice(at, end) != body || !d.endsLine(end) {
		return false
	}
	return end < d.Len() || !d.startsLine(end) // no empty line follows a final newline
}

func (d *document) matchAt(q query, start int) match {
	if q.span == change.Substring {
		return match{start: start, end: start + len(q.old), text: q.new}
	}
	return d.onLines(q, match{start: start, end: start + len(strings.TrimSuffix(q.old, "\n")), text: q.new})
}

// onLines takes a match of whole lines that ends before its last newline, and
// extends it over that newline. At the end of a file there may be none.
func (d *document) onLines(q query, m match) match {
	if !d.startsLine(m.start) {
		m = d.fromLineStart(q, m)
	}
	switch {
	case m.end < d.Len():
		m.end++
	case q.setsFinalNewline || d.byteExact:
	case m.text == "": // a missing final newline stays missing
		m.start = max(0, m.start-1)
	default:
		m.text = strings.TrimSuffix(m.text, "\n")
	}
	return m
}

// fromLineStart deals with the indentation that the first line of a block lacks. It
// stays for the first new line, if that lacks it too.
func (d *document) fromLineStart(q query, m match) match {
	lineStart, _ := d.indentBefore(m.start)
	first := firstLine(m.text)
	_, others, _ := strings.Cut(q.old, "\n")
	switch {
	case unindented(first) == "":
		m.start = lineStart
	case others == "" || indentOf(first) == indentOf(q.old):
	case strings.Contains("\n"+others, "\n"+first+"\n"): // the first old line goes, and this one stays
		m.start = lineStart
	default:
		m.tier = max(m.tier, indentation)
		m.textErr = textUncertain
	}
	return m
}

// lostIndent reports whether a block of one line matched only because it lost
// its indentation. The new lines have then lost theirs too.
func (d *document) lostIndent(q query, m match) bool {
	if q.span != change.Block {
		return false
	}
	oldIsOneLine := !strings.Contains(strings.TrimSpace(q.old), "\n")
	newIsOneLine := strings.Count(q.new, "\n") == 1
	if !oldIsOneLine || newIsOneLine {
		return false
	}
	return q.new != "" && !strings.HasPrefix(d.Slice(d.skipBack(m.start, isBlank), m.end)+"\n", q.old)
}

// reindented returns a match that has lost its indentation with the new lines adjusted.
func (d *document) reindented(q query, m match) match {
	lineStart, _ := d.indentBefore(m.start)
	q.span = change.Lines
	q.from = lineStart
	shifted := d.findTolerant(q)
	if len(shifted) == 0 || shifted[0].start > m.start {
		m.tier = indentation
		m.textErr = textUncertain
		return m
	}
	// If the second new line has exactly the file's indentation, and the first opens
	// no block, then perhaps only the first lost its indentation. That is too unsure to adjust.
	first, rest, _ := strings.Cut(q.new, "\n")
	margin := d.Slice(lineStart, d.skip(lineStart, isBlank))
	if indentOf(rest) == margin && indentOf(first) == indentOf(q.old) && !opensBlock(first) {
		shifted[0].textErr = textUncertain
	}
	return shifted[0]
}

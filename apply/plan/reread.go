package plan

import (
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/artifact"
	"github.com/inlay/inlay/apply/plan/internal/marker"
	"github.com/inlay/inlay/parse/change"
)

// A rereading is how a tier understood a query, and how well that fits the file.
type rereading struct {
	query query
	tier  tier
}

// findReread tries each tier that rereads the query, and returns the places in the first that has any.
func (d *document) findReread(q query) []match {
	for t, rule := range tiers {
		if rule.reread == nil || !q.allows(tier(t)) {
			continue
		}
		var best []match
		for _, meant := range rule.reread(q) {
			found := d.findMeant(meant)
			if len(found) > 0 && (len(best) == 0 || found[0].tier < best[0].reread.tier) {
				best = asReread(found, meant, tier(t))
			}
		}
		if len(best) > 0 {
			return best
		}
	}
	return nil
}

// findMeant returns the places of a query that a tier has reread.
func (d *document) findMeant(q query) []match {
	if q.pieces != nil {
		return d.findPieces(q)
	}
	found := d.findAsQuoted(q, maxPlaces)
	if len(found) == 0 {
		found = d.findTolerant(q)
	}
	if len(found) == 1 && q.onlyAtLine > 0 && d.LineOf(found[0].start)+1 != q.onlyAtLine {
		return nil
	}
	return found
}

// asReread marks places as found by tier t, for the query meant.
func asReread(found []match, meant query, t tier) []match {
	for i := range found {
		found[i].reread = &rereading{query: meant, tier: found[i].tier}
		found[i].tier = t
		if meant.newIsUncertain {
			found[i].textErr = textUncertain
		}
	}
	return found
}

func withoutEntities(q query) []query {
	decoded := decodeEntities(q.old)
	if decoded == q.old {
		return nil
	}
	q.old = decoded
	q.new = decodeEntities(q.new)
	return []query{q}
}

// onWholeLines returns q as a search for whole lines.
func (q query) onWholeLines() query {
	if q.span == change.Substring && !strings.HasSuffix(q.old, "\n") {
		q.old += "\n"
		q.new += "\n"
	}
	q.span = change.Lines
	return q
}

// withoutLineNumbers rereads a quote whose lines are numbered in order, as in "12 | a" or
// "    12→a". There may be several readings: in "12:  a", a space may belong to either side.
func withoutLineNumbers(q query) []query {
	var readings []query
	for _, gutter := range marker.Gutters {
		old, first, ok := cutNumbersInOrder(q.old, gutter)
		if !ok {
			continue
		}
		meant := q
		meant.old = old
		reach := strings.Count(q.old, "\n") + strings.Count(q.new, "\n") + 1
		meant.new, ok = cutAnyNumbers(q.new, gutter, first-reach, first+reach)
		meant.newIsUncertain = !ok
		if mayBeData(gutter) && !strings.Contains(strings.TrimSuffix(old, "\n"), "\n") {
			meant.onlyAtLine = first
		}
		readings = append(readings, meant.onWholeLines())
	}
	return readings
}

// mayBeData reports whether files have a gutter after numbers of their own, as in `404: "Not found"`.
func mayBeData(gutter string) bool { return strings.ContainsAny(gutter, ":\t") }

// cutLineNumber splits a line into its number and its text. An empty line may have lost its gutter's white space.
func cutLineNumber(line, gutter string) (number int, text string, ok bool) {
	number, rest, ok := artifact.CutLineNumber(line)
	if !ok {
		return 0, "", false
	}
	if strings.TrimSuffix(rest, "\n") == trimEnd(gutter) {
		gutter = trimEnd(gutter)
	}
	text, ok = strings.CutPrefix(rest, gutter)
	return number, text, ok
}

// cutNumbersInOrder returns text without its line numbers, if every line has one and they count up by one.
func cutNumbersInOrder(text, gutter string) (plain string, first int, ok bool) {
	var out strings.Builder
	count := 0
	for line := range strings.Lines(text) {
		number, rest, ok := cutLineNumber(line, gutter)
		if count == 0 {
			first = number
		}
		if !ok || number == 0 || number != first+count {
			return "", 0, false
		}
		out.WriteString(rest)
		count++
	}
	return out.String(), first, strings.TrimSpace(out.String()) != ""
}

// cutAnyNumbers returns new text without its line numbers. A model may number all its
// lines, none, or only those that it keeps. In the last case it reports false, unless
// the other lines are plainly text: they might be padded to the gutter, or marked as added.
// So it does for a number outside least to most, which may be code, as in "1 | 2 => true".
func cutAnyNumbers(text, gutter string, least, most int) (plain string, certain bool) {
	var out strings.Builder
	numbered, doubtful := false, false
	for line := range strings.Lines(text) {
		if number, rest, ok := cutLineNumber(line, gutter); ok {
			numbered = true
			doubtful = doubtful || number < least || number > most
			out.WriteString(rest)
			continue
		}
		out.WriteString(line)
		if strings.TrimSpace(line) == "" {
			continue
		}
		mayHavePrefix := strings.IndexAny(line, " +0123456789"+gutter) == 0
		doubtful = doubtful || mayHavePrefix || mayBeData(gutter)
	}
	return out.String(), !numbered || !doubtful
}

// A piece is the lines between two `...` of the old text, and those between the same two of the new.
type piece struct{ old, new string }

// splitAtDots rereads an edit in which a line of just `...` stands, in both halves alike, for lines that stay.
func splitAtDots(q query) []query {
	if !strings.Contains(q.old, "...") || !fewLines(q.old) || !fewLines(q.new) {
		return nil
	}
	q = q.onWholeLines()
	olds, oldDots := cutAtDots(q.old)
	news, newDots := cutAtDots(q.new)
	// Dots that are indented anew would ask for lines to be moved that the reply does not show.
	if len(oldDots) == 0 || !slices.Equal(oldDots, newDots) {
		return nil
	}
	for i, old := range olds {
		switch {
		case strings.TrimSpace(old) != "":
			q.pieces = append(q.pieces, piece{old: old, new: news[i]})
		case old != news[i]: // nothing says where these lines go
			return nil
		}
	}
	if q.pieces == nil {
		return nil
	}
	return []query{q}
}

// cutAtDots returns the lines of text that are just `...`, and the texts around them.
func cutAtDots(text string) (between, dots []string) {
	start, at := 0, 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "..." {
			between = append(between, text[start:at])
			dots = append(dots, indentOf(line))
			start = at + len(line)
		}
		at += len(line)
	}
	return append(between, text[start:]), dots
}

// findPieces returns a match with a part for each piece of q, if they stand in the file to the
// letter and in order. If they do so in more than one way, it returns the places of a piece that could move.
func (d *document) findPieces(q query) []match {
	places := make([][]match, len(q.pieces)) // of each piece, the first two after the earliest place of the one before
	from := q.from
	for i, p := range q.pieces {
		one := query{old: p.old, new: p.new, span: change.Lines, from: from}
		if i == len(q.pieces)-1 {
			one.atEnd = q.atEnd
			one.setsFinalNewline = q.setsFinalNewline
		}
		places[i] = d.findExact(one, 2)
		if len(places[i]) == 0 {
			return nil
		}
		from = places[i][0].end
	}
	parts := make([]match, len(places))
	limit := d.Len()
	for i, found := range slices.Backward(places) {
		if len(found) > 1 && found[1].end <= limit {
			return found
		}
		parts[i] = found[0]
		limit = found[0].start
	}
	last := &parts[len(parts)-1]
	if len(parts) > 1 && last.start < parts[len(parts)-2].end {
		// Removing a last line that has no newline takes the newline before it, which another piece has.
		last.start++
		previous := &parts[len(parts)-2]
		previous.text = strings.TrimSuffix(previous.text, "\n")
	}
	return []match{{start: parts[0].start, end: last.end, parts: parts}}
}

package plan

// A shift is what one edit did to the line numbers. Lines count from 0.
type shift struct {
	line           int  // where the edit starts
	removed, added int  // newlines
	intoNext       bool // it also changed the line after the last removed newline
}

// lastTouched returns the last line whose text the edit changed.
func (s shift) lastTouched() int {
	if s.intoNext {
		return s.line + s.removed
	}
	return s.line + s.removed - 1
}

// linesAtTurnStart returns how many lines the model saw.
func (d *document) linesAtTurnStart() int {
	if len(d.shifts) == 0 {
		return d.lineCount()
	}
	return d.turnLines
}

// placeOf returns where the start of a line of the turn's beginning is now, or
// false if an edit has replaced it. The first line of replaced text keeps its place.
func (d *document) placeOf(line int) (int, bool) {
	for _, s := range d.shifts {
		switch {
		case line > s.lastTouched():
			line += s.added - s.removed
		case line > s.line:
			return 0, false
		}
	}
	return min(line, d.lineCount()), true
}

// rangeOf returns where the lines first to last are now, or false if an edit has
// touched them or gone between them.
func (d *document) rangeOf(first, last int) (int, int, bool) {
	for _, s := range d.shifts {
		switch {
		case first > s.lastTouched():
			first, last = first+s.added-s.removed, last+s.added-s.removed
		case last >= s.line:
			return 0, 0, false
		}
	}
	return first, last, true
}

package fenced

// A section is the part of an answer that is about one file.
type section struct {
	sentence      // that named the file
	isUsed   bool // a block has been read for it
}

// followSection moves to the section that a line of prose starts, if it starts one. s is that line's sentence.
func (r *reader) followSection(s sentence, line string) {
	current := r.section
	isSameFile := false
	if len(s.paths) == 1 && len(current.paths) == 1 {
		var longer string
		longer, isSameFile = sameFile(s.paths[0], current.paths[0])
		if isSameFile {
			s.paths[0] = longer
		}
	}
	// Between a label and its block, "This is imported by `b.py`." does not turn to that file.
	awaitsBlock := current.isLabel() && !current.isUsed
	turnsToFile := len(s.paths) > 0 && !isSameFile && (!awaitsBlock || s.asksForEdit())
	// "**Before:**" and the like belong to the section that they stand in.
	isStep := s.level == boldLevel && s.otherWords == 0 || joinsPair(line)
	isSubheading := current.isHeading() && s.level > current.level
	endsSection := s.isHeading() && !isStep && !isSubheading
	switch {
	case s.isLabel() || turnsToFile:
		r.section = section{sentence: s}
	case isSameFile: // the section goes on
	case endsSection || line == "---":
		r.section = section{}
	}
}

// ownerOf returns the sentence that names the file of a block in a language: the section's
// own, or else the last above the block. It reports false if neither names just one that suits.
func (s *section) ownerOf(last sentence, language string) (owner sentence, ok bool) {
	if len(s.paths) == 1 && suits(language, s.paths[0]) {
		return s.sentence, true
	}
	return last, len(last.paths) == 1
}

// reachesBlock reports whether the file that s names is still the subject of a block
// further down, whose last sentence does not name it.
func (s *sentence) reachesBlock(last sentence, language string, isFirst bool) bool {
	goesOnEditing := s.pointsInto && last.cues.has(cuesOfChange)
	if !s.isLabel() && !isFirst && !goesOnEditing {
		return false
	}
	family := familyOfFile(s.paths[0])
	isLaterBareBlock := language == "" && !isFirst
	mayBeOutput := isLaterBareBlock || isPlainLanguage(language) && family != "txt"
	// A file such as .gitignore has no language, so it may well be fenced as plain text.
	isPlainFile := isFirst && s.isLabel() && family == ""
	return !mayBeOutput || isPlainFile || last.cues.has(cueEdit)
}

// cuesForSection returns what a heading says about the blocks below it.
func (s *sentence) cuesForSection() cues {
	if s.cues.has(cueEdit|cueCreate) || s.otherWords > maxAsideWords {
		return s.cues & (cueEdit | cueCreate | cueOptional)
	}
	return s.cues & (cueAside | cueExample | cueOptional)
}

// changesSubject reports whether a line of prose may turn to another file.
func changesSubject(line string) bool {
	s := readSentence(line, "")
	return s.isHeading() || len(s.paths) > 0 || s.cues.has(cueElsewhere)
}

package fenced

import (
	"strings"
	"unicode"
)

// A sentence is what one line of prose, or its end, says.
type sentence struct {
	paths      []string // that suit the block's language
	cues       cues
	otherWords int    // that are neither path, cue nor filler
	level      int    // of a heading, from 1; 0 for any other line
	isOrder    bool   // it starts with a verb of editing
	refersAway bool   // the first path is only referred to
	pointsInto bool   // the block goes somewhere inside the first path
	beforePath string // the word before the first path, articles aside, as in "Add the file `a.py`"
}

// boldLevel is the level of a line in bold, which is below every heading.
const boldLevel = 7

func (s *sentence) isHeading() bool { return s.level > 0 }

// isLabel reports whether the line is little more than one path.
func (s *sentence) isLabel() bool {
	return len(s.paths) == 1 && !s.refersAway && (s.isHeading() || s.otherWords == 0)
}

// headingLevel returns the number of # marks, boldLevel for a line in bold, or 0.
func headingLevel(line string) int {
	if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") {
		return len(line) - len(rest)
	}
	line = strings.TrimLeft(line, "0123456789.)- ")
	if strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimRight(line, ":"), "**") {
		return boldLevel
	}
	return 0
}

// readSentence reads a line above a block in the given language.
func readSentence(line, language string) sentence {
	line = strings.TrimSpace(line)
	if summary, ok := strings.CutPrefix(line, "<summary>"); ok {
		line = strings.NewReplacer("</summary>", "", "<code>", "`", "</code>", "`", "<b>", "", "</b>", "").Replace(summary)
	}
	r := sentenceReader{mayBeOrder: true}
	r.level = headingLevel(line)
	for token := range tokens(line) {
		if name := token.path(language); name != "" {
			r.readPath(token, name)
		} else if word := token.word(); word != "" {
			r.readWord(token, word)
		}
	}
	if r.previous == "before" { // as the last word, unlike "before the routes"
		r.cues |= cueOld
	}
	if strings.Contains(line, "root") { // "in the root folder"
		r.cues &^= cueFolder
	}
	return r.sentence
}

// A sentenceReader builds a sentence from its tokens.
type sentenceReader struct {
	sentence
	previous, beforePrevious string // the last two words
	// preposition is the last word that is no article, and beforePreposition the word before that.
	preposition, beforePreposition string

	mayBeOrder bool // only words such as "then" have come so far
	inRemark   bool // the rest follows "`a.py` (" or "`a.py` -"
}

func (r *sentenceReader) readPath(t token, name string) {
	if r.inRemark {
		return
	}
	if len(r.paths) == 0 {
		isReference := refersAway(r.preposition) && !namesContent(r.beforePreposition)
		mayBeEndOfPath := !t.isCode && strings.Contains(r.previous, "/") // as in "src/my notes.txt"
		r.refersAway = isReference || mayBeEndOfPath
		r.pointsInto = pointsInto(r.preposition)
		r.beforePath = r.preposition
		r.inRemark = r.otherWords == 0 && startsRemark(t.rest)
	}
	r.addPath(name)
}

func (r *sentenceReader) readWord(t token, word string) {
	wordCues := cuesByWord()[word]
	allCues := wordCues | phraseCues(r.beforePrevious, r.previous, word)
	if r.inRemark { // "`a.py` (run this first)" is a label all the same
		allCues &^= cueAside | cueOptional
	}
	r.cues |= allCues
	if t.isFolder() {
		r.cues |= cueFolder
	}
	if word == "option" && strings.IndexAny(t.rest, "123456789") == len(" ") { // "Option 2"
		r.cues |= cueChoice
	}
	if word == "new" && strings.HasPrefix(t.text, "(") {
		r.cues |= cueCreate
	}
	if wordCues == 0 && !r.inRemark {
		r.otherWords++
	}
	if r.mayBeOrder && wordCues.has(cuesOfOrder) {
		r.isOrder = true
	}
	r.mayBeOrder = r.mayBeOrder && leadsOrder(word)
	if !isArticle(word) {
		r.beforePreposition = r.previous
		r.preposition = word
	}
	r.beforePrevious = r.previous
	r.previous = word
}

// addPath adds name, unless it is another form of a path that s has.
func (s *sentence) addPath(name string) {
	for i, other := range s.paths {
		if longer, same := sameFile(name, other); same {
			s.paths[i] = longer
			return
		}
	}
	s.paths = append(s.paths, name)
}

func startsRemark(text string) bool {
	text = strings.TrimLeft(text, "*: ")
	return strings.IndexAny(text, "(-–—") == 0 || strings.HasPrefix(text, ", which ")
}

// lastSentence returns the end of a line, from its last full stop on.
func lastSentence(line string) string {
	for end := len(line); ; {
		end = strings.LastIndex(line[:end], ". ")
		if end < 1 {
			return line
		}
		isAbbreviation := strings.HasSuffix(line[:end], "e.g") || strings.HasSuffix(line[:end], "i.e")
		if !isAbbreviation && !unicode.IsDigit(rune(line[end-1])) {
			return line[end+len(". "):]
		}
	}
}

// asksForEdit reports whether s is like "Update `a.py`" or "In `a.py`, change this".
func (s *sentence) asksForEdit() bool {
	return s.isOrder && s.cues.has(cuesOfOrder) || s.pointsInto && s.cues.has(cueEdit)
}

// readLastSentence reads the last sentence of a line, with the files of the whole line if it names none itself.
func readLastSentence(line, language string) sentence {
	end := lastSentence(line)
	if end == line || headingLevel(line) > 0 {
		return readSentence(line, language)
	}
	s := readSentence(end, language)
	if len(s.paths) > 0 || !mayNameFile(line) {
		return s
	}
	whole := readSentence(line, language)
	whole.cues = s.cues | whole.cues&(cueCreate|cueFolder|cueEdit|cueRemove|cueOptional)
	whole.isOrder = whole.isOrder || s.isOrder
	return whole
}

package fenced

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Cues are what the words around a block say about it.
type cues uint16

const (
	cueEdit      cues = 1 << iota // it changes something
	cueRemove                     // it may be what is to go
	cueCreate                     // it is a new file
	cuePart                       // it is a part of a file
	cueWhole                      // it is all of a file
	cueOld                        // it is the code as it stands
	cueAside                      // it is an example, or output
	cueOptional                   // the user may do without it
	cueExample                    // it is an example, even if the words speak of a change
	cueResult                     // if it is data, it is what a program gives
	cuePut                        // it goes into a file, which may be new
	cueFolder                     // its folder is named apart from its name
	cueElsewhere                  // it is in another file
	cueFiller                     // the word says nothing, and may stand in a label
)

func (c cues) has(some cues) bool { return c&some != 0 }

// vocabulary has the words of each cue. Two words in a row are joined by "_".
var vocabulary = map[cues]string{
	cueEdit: `add append prepend insert put paste place replace change update modify edit adjust fix swap rewrite
		rename wrap register extend include set switch move apply updated modified revised corrected fixed refactored
		becomes should_be should_become should_read should_now needs need_to make_sure import_it import_the use_this
		use_it_in use_them_in call_it_in call_it_from solution solves resolves wire goes`,
	cueRemove: `remove delete drop comment_out`,
	cueCreate: `create save new_file new_module called named`,
	cuePart: `top bottom end beginning above below inside function functions method methods line lines snippet
		excerpt partial part section relevant only continued block append prepend insert`,
	cueWhole: `whole_file entire_file complete_file full_file entire_contents entire_content full_contents
		complete_contents whole_contents replace_everything complete_updated_file full_updated_file`,
	cueOld: `currently find locate look_for problem bug issue culprit you_have you_had instead_of buggy
		old_code old_version original_code original_version current_code current_version current_implementation`,
	cueAside: `example examples usage output outputs prints produces expected sample traceback run running try e.g
		for_instance use_it use_them can_use to_use be_used call_it can_call calling test_it should_see you'll_see
		verify`,
	cueExample:   `example examples usage e.g for_instance can_use can_call can_now`,
	cueOptional:  `optional optionally alternatively alternative if_you`,
	cueResult:    `result results response responses returns return gives get see shows request body payload error`,
	cuePut:       `put paste following_code following_content`,
	cueElsewhere: `other another test tests`,
	cueFolder:    `folder directory`,
	cueFiller: `a an the your this is are it its file filename filepath path step new now then first second with as
		following code content contents version final full complete entire whole for of to in and
		here here's finally next also before after let's we i'll`,
}

var cuesByWord = sync.OnceValue(func() map[string]cues {
	byWord := map[string]cues{}
	for cue, words := range vocabulary {
		for word := range strings.FieldsSeq(words) {
			byWord[word] |= cue
		}
	}
	return byWord
})

// wordSet returns a test for the words of a list, which is built on first use to keep start-up quick.
func wordSet(list string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

var (
	// After one of these, a path is not the block's own: "Tests for `a.py`".
	refersAway = wordSet(`for of from with using uses by like than imports import beside alongside on about`)
	// Unless one of these comes first: "The code for `a.py`".
	namesContent = wordSet(`code content contents version source text`)
	// After one of these, the block goes somewhere in the file.
	pointsInto = wordSet(`to in into inside within`)
	isArticle  = wordSet(`a an the your my our file updated new existing old`)
	// With one of these, a folder is where the answer's files go.
	isPlacing = wordSet(`add put place create save go live belong inside under files`)
	// These may stand before the verb of an order.
	leadsOrder = wordSet(`and then now next finally also first lastly just simply please step`)

	// The words between two blocks say that one replaces the other, as in "Change it to:",
	startsPair = wordSet(`with to into becomes be`)
	fitsPair   = wordSet(`and then now replace change update swap it that them this these those the following code line
		lines block version one so should instead by fix new fixed corrected updated`)
	// or give the second a title, as in "New code:".
	titlesPair = wordSet(`after new fixed corrected updated replacement`)
	fitsTitle  = wordSet(`the code version fix`)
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
	verb       string // the word before the first path, articles aside, as in "Add the file `a.py`"
}

// boldLevel is the level of a line in bold, which is below every heading.
const boldLevel = 7

func (s *sentence) isHeading() bool { return s.level > 0 }

// isLabel reports whether the line is little more than one path.
func (s *sentence) isLabel() bool {
	return len(s.paths) == 1 && !s.refersAway && (s.isHeading() || s.otherWords == 0)
}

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
	s := sentence{level: headingLevel(line)}
	var previous, beforePrevious, preposition, beforePreposition string
	mayBeOrder := true
	inRemark := false // after "`a.py` (" or "`a.py` -"
	for token := range tokens(line) {
		name := token.path(language)
		if name != "" && inRemark {
			continue
		}
		if name != "" {
			if len(s.paths) == 0 {
				s.refersAway = refersAway(preposition) && !namesContent(beforePreposition) ||
					!token.isCode && strings.Contains(previous, "/")
				s.pointsInto = pointsInto(preposition)
				s.verb = preposition
				inRemark = s.otherWords == 0 && startsRemark(token.rest)
			}
			s.addPath(name)
			continue
		}
		word := token.word()
		if word == "" {
			continue
		}
		own := cuesByWord()[word]
		said := own | phraseCues(beforePrevious, previous, word)
		if inRemark { // "`a.py` (run this first)" is a label all the same
			said &^= cueAside | cueOptional
		}
		s.cues |= said
		if token.isFolder() || word == "new" && strings.HasPrefix(token.text, "(") {
			s.cues |= token.impliedCue()
		}
		if own == 0 && !inRemark {
			s.otherWords++
		}
		s.isOrder = s.isOrder || mayBeOrder && own.has(cueEdit|cueRemove|cueCreate)
		mayBeOrder = mayBeOrder && leadsOrder(word)
		if !isArticle(word) {
			beforePreposition = previous
			preposition = word
		}
		beforePrevious = previous
		previous = word
	}
	if previous == "before" { // unlike "before the routes"
		s.cues |= cueOld
	}
	if strings.Contains(line, "root") {
		s.cues &^= cueFolder
	}
	return s
}

// phraseCues returns the cues of the phrases of two and three words that end in third.
func phraseCues(first, second, third string) cues {
	var buffer [64]byte
	phrase := append(append(buffer[:0], first...), '_')
	start := len(phrase)
	phrase = append(append(append(phrase, second...), '_'), third...)
	return cuesByWord()[string(phrase)] | cuesByWord()[string(phrase[start:])]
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

// joinsPair reports whether line says no more than that the next block replaces the one before.
func joinsPair(line string) bool {
	var words []string
	for token := range tokens(line) {
		word := token.word()
		if word == "" {
			continue
		}
		if !startsPair(word) && !fitsPair(word) && !titlesPair(word) {
			return false
		}
		words = append(words, word)
	}
	isOutOfTitle := func(word string) bool { return !titlesPair(word) && !fitsTitle(word) }
	if !slices.ContainsFunc(words, isOutOfTitle) {
		return slices.ContainsFunc(words, titlesPair)
	}
	return slices.ContainsFunc(words, startsPair) && !slices.Contains(words, "after")
}

// isResidue reports whether line is blank, or what copying from a web page leaves above a block.
func isResidue(line string) bool {
	const longest = len("Use code with caution.")
	line = strings.TrimSpace(line)
	if line == "" || len(line) > longest {
		return line == ""
	}
	switch line = strings.ToLower(line); line {
	case "copy", "copy code", "copyedit", "edit", "code", "content_copy", "download", "use code with caution.":
		return true
	}
	return line != "dockerfile" && line != "makefile" && (familyOf(line) != "" || isPlainLanguage(line))
}

package fenced

import (
	"slices"
	"strings"
	"sync"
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
	cueChoice                     // it is one of several ways, or a way not to take
	cueExample                    // it is an example, even if the words speak of a change
	cueResult                     // if it is data, it is what a program gives
	cuePut                        // it goes into a file, which may be new
	cueFolder                     // its folder is named apart from its name
	cueElsewhere                  // it is in another file
	cueFiller                     // the word says nothing, and may stand in a label
)

const (
	// cuesOfChange speak of code that is there already, so the block is not simply a file.
	cuesOfChange = cueEdit | cueOld | cueRemove
	// cuesOfOrder are those of the verbs that tell the reader to edit.
	cuesOfOrder = cueEdit | cueRemove | cueCreate
)

// has reports whether c has any one of some.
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
	cueExample:  `example examples usage e.g for_instance can_use can_call can_now`,
	cueOptional: `optional optionally alternatively alternative if_you`,
	cueChoice: `alternatively alternative optional optionally another_option another_way other_option option_a option_b
		don't_replace not_replace never_replace don't_change not_change never_change don't_apply not_apply don't_do`,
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
)

// phraseCues returns the cues of the phrases of two and three words that end in third.
func phraseCues(first, second, third string) cues {
	var buffer [64]byte // this runs for each word, so it makes no strings
	phrase := append(append(buffer[:0], first...), '_')
	start := len(phrase)
	phrase = append(append(append(phrase, second...), '_'), third...)
	return cuesByWord()[string(phrase)] | cuesByWord()[string(phrase[start:])]
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

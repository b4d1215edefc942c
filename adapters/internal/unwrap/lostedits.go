package unwrap

import (
	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/change"
)

var (
	editWord     = lazyRegexp(`(?i)"(write(_file)?|create|(multi|notebook)?edit|old_?(string|text|str))"|Begin Patch`)
	resultWord   = lazyRegexp(`"(tool_result|toolResult|\w+_call_output)"`)
	callIDString = lazyRegexp(`"(?:id|call_id)": *"((?:toolu|call)_[\w|-]+)"`)
	pathString   = lazyRegexp(`(?:"(?:file_?[pP]ath|notebook_path|path)": *"|\*\*\* (?:\w+ File|Move to): )` +
		`((?:[^"\\\n]|\\[\\/u])+)`)
)

// noteDamage looks in a line that is no record for the files that it may have edited.
// A damaged result is left to show as a call that has none.
func (r *Reader) noteDamage(line []byte) {
	if !r.FileTexts || !editWord().Match(line) || resultWord().Match(line) {
		return
	}
	var lost []change.Effect
	for _, match := range pathString().FindAllSubmatch(line, -1) {
		lost = append(lost, LostEdit(gjson.Parse(`"`+string(match[1])+`"`).Str))
	}
	if id := callIDString().FindSubmatch(line); id != nil { // so that a whole copy of the call can stand in
		r.provenance.CallID = string(id[1])
	}
	r.emit(Event{Type: FileTexts, Effects: lost})
	r.provenance.CallID = ""
}

// LostEdit returns the effect of an edit whose record is damaged.
func LostEdit(path string) change.Effect {
	return change.Effect{Kind: change.Lost, Path: path, Cause: "an edit whose record is damaged"}
}

package unwrap

import (
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// This file reads the whole texts that opencode records for a turn: a user's message and the answers to it.
// It compares snapshots from before and after the turn, and keeps the result in the user's message. The
// output of its read tool is not used, since that shows neither line endings nor a final newline.

// An openCodeTurn is what the answers to one message say about their snapshots.
type openCodeTurn struct {
	root       string // that the paths start from
	start, end time.Time
	lastAnswer string // its id
	// settled says that the last answer is complete and ran no tool. The comparison is made in
	// the background after each answer, so it may otherwise lack the latest edits.
	settled bool
	diffs   gjson.Result
}

// openCodeTurns returns the turns of a session, by the id of the user's message.
func openCodeTurns(messages gjson.Result) map[string]*openCodeTurn {
	turns := map[string]*openCodeTurn{}
	each(messages, func(message gjson.Result) {
		info := message.Get("info")
		id := info.Get("id").Str
		if info.Get("role").Str == "user" && identifies(id) {
			turns[id] = &openCodeTurn{diffs: info.Get("summary.diffs")}
			return
		}
		turn := turns[info.Get("parentID").Str]
		if turn == nil {
			return
		}
		if turn.start.IsZero() {
			turn.start = timeOf(info.Get("time.created"))
		}
		turn.root = folderText(info.Get("path.root"))
		turn.end = timeOf(info.Get("time.completed"))
		turn.lastAnswer = id
		isComplete := info.Get("finish").Str == "stop" && !turn.end.IsZero()
		turn.settled = isComplete && identifies(id) && !has(message, `parts.#(type=="tool")`)
	})
	return turns
}

// emitTurnTexts emits the texts from the start of a turn, or from its end. The turn may be nil.
func (d *openCode) emitTurnTexts(turn *openCodeTurn, moment change.Moment) {
	if turn == nil || !turn.settled || turn.root == "" || d.reverted {
		return
	}
	var texts []change.FileText
	each(turn.diffs, func(diff gjson.Result) {
		name := folderText(diff.Get("file"))
		before, after, ok := snapshotTexts(diff)
		isQuoted := strings.HasPrefix(name, `"`) // by git
		if !ok || name == "" || isQuoted {
			return
		}
		text := change.FileText{Path: path.Join(turn.root, name), Moment: moment, Text: before}
		absentIf := "added"
		if moment == change.AfterEdit {
			text.Text = after
			absentIf = "deleted"
		}
		status := diff.Get("status").Str
		text.Missing = status == absentIf
		mayBeAbsent := status == "" && text.Text == "" // early versions record no status
		if !mayBeAbsent && !strings.Contains(text.Text, "\uFFFD") {
			texts = append(texts, text)
		}
	})
	d.provenance.Time = turn.start
	if moment == change.AfterEdit {
		d.provenance.Time = turn.end
	}
	d.emitFileTexts(texts...)
}

// wholeFileHunk matches the end of the header of a snapshot's patch, which has all the lines of its file.
var wholeFileHunk = lazyRegexp(`\t\n@@ -[01],\d+ \+[01],\d+ @@\n`)

// snapshotTexts returns the two texts of a file. A binary file has none.
func snapshotTexts(diff gjson.Result) (before, after string, ok bool) {
	patch := jsonscan.Text(diff.Get("patch"))
	header := wholeFileHunk().FindStringIndex(patch)
	if header == nil { // early versions record the texts themselves
		before = jsonscan.Text(diff.Get("before"))
		after = jsonscan.Text(diff.Get("after"))
		return before, after, before != after
	}
	var oldText, newText strings.Builder
	rest := patch[header[1]:]
	for line := range strings.Lines(rest) {
		rest = rest[len(line):]
		text := line[1:]
		if strings.HasPrefix(rest, `\ No newline`) {
			text = strings.TrimSuffix(text, "\n")
		}
		switch line[0] {
		case ' ':
			oldText.WriteString(text)
			newText.WriteString(text)
		case '-':
			oldText.WriteString(text)
		case '+':
			newText.WriteString(text)
		case '\\':
		default: // a second hunk, so lines are left out
			return "", "", false
		}
	}
	return oldText.String(), newText.String(), true
}

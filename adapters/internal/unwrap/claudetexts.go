package unwrap

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// This file finds the texts of files that Claude Code records outside a [claudeOutcome].

// readLineLimit is how many lines Read shows, unless it is asked for more.
const readLineLimit = 2000

// readAttachment reads a file that the user mentioned, or the news that one has changed.
func (d *claudeCode) readAttachment() {
	if !d.FileTexts {
		return
	}
	switch string(d.line.attachmentType.Text()) {
	case "file":
		d.provenance.Time = parseTime(string(d.line.time.Text()))
		d.emitFileTexts(d.line.outcome.fileTexts()...)
	case "edited_text_file":
		d.provenance.Time = parseTime(string(d.line.time.Text()))
		path := string(d.line.attachedPath.Text())
		edit := change.Effect{Kind: change.MaybeChanged, Path: path, Cause: "the user or a linter"}
		d.emit(Event{Type: FileTexts, Effects: []change.Effect{edit}})
	}
}

func (d *claudeCode) trackReads(events []Event) {
	for i := range events {
		call := events[i].Call
		if !d.FileTexts || call == nil || call.Name != "Read" {
			continue
		}
		if input := gjson.Parse(call.Input); !has(input, "offset", "limit") {
			d.wholeReads[call.ID] = jsonscan.Text(input.Get("file_path"))
		}
	}
}

// resultTexts returns the texts that a result records. A subagent's transcript
// often has no outcome, but only the numbered lines that the model saw.
func (d *claudeCode) resultTexts(callID string, result *claudeBlock) []change.FileText {
	path := d.wholeReads[callID]
	delete(d.wholeReads, callID)
	if path == "" || d.line.outcome.kind != nil {
		return d.line.outcome.fileTexts()
	}
	text, ok := withoutLineNumbers(jsonscan.Text(result.output.Value()))
	if !ok || hasCutLine(text) {
		return nil
	}
	return []change.FileText{{Path: path, Moment: change.WhenRead, Text: text, Normalized: true}}
}

// withoutLineNumbers returns the text that Read showed, and whether that is all of the file.
// A final newline shows as one more line, which is empty.
func withoutLineNumbers(shown string) (string, bool) {
	numbered, reminder, _ := strings.Cut(shown, "\n\n<system-reminder>")
	reminder = strings.ToLower(reminder)
	if strings.Contains(reminder, "truncat") || strings.Contains(reminder, "partial") {
		return "", false
	}
	lines := strings.Split(numbered, "\n")
	for i, line := range lines {
		rest, hasNumber := strings.CutPrefix(strings.TrimLeft(line, " "), strconv.Itoa(i+1))
		text, hasSeparator := strings.CutPrefix(rest, "\t")
		if !hasSeparator {
			text, hasSeparator = strings.CutPrefix(rest, "→")
		}
		if !hasNumber || !hasSeparator && rest != "" {
			return "", false
		}
		lines[i] = text
	}
	return strings.Join(lines, "\n"), len(lines) < readLineLimit
}

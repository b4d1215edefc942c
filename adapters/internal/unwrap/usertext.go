package unwrap

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/inlay/inlay/parse/change"
)

// Cline and Roo record what became of an edit, and the working folder, only in
// the text of the user's next message.
var (
	// For example: [write_to_file for 'a.go'] Result:
	clineResult = lazyRegexp(`^\[(\w+)(?: for '(.*)'.*)?\] Result:`)
	// For example: # Current Working Directory (/home/dev/app) Files
	clineFolder = lazyRegexp(`^# Current (?:Working|Workspace) Directory \((.+)\) Files`)
)

const (
	clineDenial     = "The user denied this operation"
	clineOneTool    = "] was not executed because a tool has already been used"
	clineResumption = "[TASK RESUMPTION]" // a call that has had no result by then never ran
	// rooPartlyApplied starts the result of a call that made some of its edits.
	rooPartlyApplied = "But unable to apply all diff parts"
)

// readUserText reads a user's message for what it records, never for edits.
func (r *Reader) readUserText(text string) {
	var report EditReport
	rest := text
	for line := range strings.Lines(text) {
		rest = rest[len(line):]
		switch {
		case strings.HasPrefix(line, "# Current "):
			if match := clineFolder().FindStringSubmatch(line); match != nil {
				r.emit(Event{Type: Folder, Text: match[1], Workspace: true})
			}
		case strings.HasPrefix(line, clineDenial), strings.HasPrefix(line, clineResumption):
			report.Known = true
		case strings.HasPrefix(line, "Tool [") && strings.Contains(line, clineOneTool):
			report.OnlyFirst = true
		case strings.HasPrefix(line, "["):
			report.addResult(line, rest)
		}
	}
	r.emit(Event{Type: UserMessage, Report: &report})
	if r.FileTexts && len(report.Edited) > 0 {
		r.emitFileTexts(savedTexts(text, report.Edited)...)
	}
}

// savedTexts returns the files as Cline's editor saved them, after any formatting or changes by the user.
func savedTexts(message string, edited []string) []change.FileText {
	var texts []change.FileText
	for _, path := range edited {
		_, rest, _ := strings.Cut(message, "\n<final_file_content path=\""+path+"\">\n")
		end := strings.LastIndex(rest, "\n</final_file_content>")
		isNumbered := strings.HasPrefix(strings.TrimLeft(rest, " "), "1 | ") // as Roo gave it
		if end >= 0 && !isNumbered && !strings.Contains(rest[:end], "<final_file_content path=") {
			texts = append(texts, change.FileText{Path: path, Moment: change.AfterEdit, Text: rest[:end], Normalized: true})
		}
	}
	return texts
}

// addResult notes what a line says of an edit, if it is the label of a result. The outcome
// follows the label on that line, or else starts the rest of the message.
func (report *EditReport) addResult(line, rest string) {
	match := clineResult().FindStringSubmatch(line)
	if match == nil {
		return
	}
	label, tool, path := match[0], match[1], match[2]
	report.Known = true
	outcome := cmp.Or(strings.TrimSpace(line[len(label):]), rest)
	onlyReads := strings.HasPrefix(tool, "read_") || strings.HasPrefix(tool, "list_") || tool == "search_files"
	partlyApplied := strings.HasPrefix(strings.TrimSpace(outcome), rooPartlyApplied)
	if !onlyReads && (partlyApplied || !saysFailed(outcome)) {
		report.Edited = append(report.Edited, path)
	}
}

const (
	maxResultLabel = 512 // bytes of a label such as [write_to_file for 'a.go'] Result:
	maxOutcome     = 160 // bytes at the start of a result that are searched for words of failure
)

// saysFailed reports whether a tool's result, which has no field for it, starts
// by saying that the tool failed or was denied.
func saysFailed(result string) bool {
	result = strings.TrimSpace(result)
	if strings.HasPrefix(result, "[") {
		if _, outcome, ok := strings.Cut(firstBytes(result, maxResultLabel), "] Result:"); ok {
			result = strings.TrimSpace(outcome)
		}
	}
	start := strings.ToLower(firstBytes(result, maxOutcome))
	if strings.HasPrefix(start, "{") {
		withoutSpace := strings.Join(strings.Fields(start), "")
		return failedObject().MatchString(withoutSpace)
	}
	firstLine, _, _ := strings.Cut(start, "\n")
	return failedSentence().MatchString(firstLine) && !strings.Contains(firstLine, " successfully")
}

func firstBytes(text string, n int) string { return text[:min(len(text), n)] }

var (
	// failedObject matches a member such as "error":"no", "is_error":true or "ok":false.
	failedObject = lazyRegexp(`[{,]"(error":["{t][^"]|error":\{|is_?error":true|` +
		`status":"(error|denied|failed|cancel)|(success|ok)":false)`)
	// failedSentence matches only whole words, so that a file named errors.py is no failure.
	failedSentence = lazyRegexp(`^(<(tool_use_)?error|\w*error(: |:?$| ))|` +
		`(^| )(failed|denied|rejected|declined|cancell?ed|aborted|interrupted|not found|did not appear|` +
		`no replacement|no match(es)?|could not|cannot|unable to|doesn't want|skipping tool)([ ,:!]|\.( |$)|$)`)
)

// lazyRegexp compiles a pattern at its first use, to keep it out of the program's start-up time.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

package unwrap

import (
	"regexp"
	"strings"
	"sync"
)

// Cline and Roo record what became of an edit, and the working folder, only in
// the text of the user's next message.
var (
	clineResult = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[(\w+)(?: for '(.*)'.*)?\] Result:`) })
	clineFolder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^# Current (?:Working|Workspace) Directory \((.+)\) Files`)
	})
)

// userSaid reads a user's message for what it records, never for edits.
func (e *Reader) userSaid(text string) {
	verdict, rest := Event{Type: Verdict}, text
	for line := range strings.Lines(text) {
		rest = rest[len(line):]
		if strings.HasPrefix(line, "# Current ") {
			if folder := clineFolder().FindStringSubmatch(line); folder != nil {
				e.emit(Event{Type: Folder, Text: folder[1]})
			}
		}
		if !strings.HasPrefix(line, "[") {
			verdict.Judged = verdict.Judged || strings.HasPrefix(line, clineDenial)
		} else if result := clineResult().FindStringSubmatch(line); result != nil {
			verdict.Judged = true
			if outcome := strings.TrimSpace(line[len(result[0]):]); !saysFailed(outcome) && (outcome != "" || !saysFailed(rest)) {
				verdict.Done = append(verdict.Done, result[2])
			}
		}
	}
	e.emit(verdict)
}

const clineDenial = "The user denied this operation"

// saysFailed reports whether a tool's result, which has no field for it, starts
// by saying that the tool failed or was denied.
func saysFailed(result string) bool {
	result = strings.TrimSpace(result)
	if _, after, labelled := strings.Cut(result[:min(len(result), 512)], "] Result:"); labelled && result[0] == '[' {
		result = strings.TrimSpace(after)
	}
	start := strings.ToLower(result[:min(len(result), 160)])
	if strings.HasPrefix(start, "{") {
		return failedObject().MatchString(strings.Join(strings.Fields(start), ""))
	}
	start, _, _ = strings.Cut(start, "\n")
	return failedSentence().MatchString(start) && !strings.Contains(start, " successfully")
}

// The words must stand free, so that a file such as errors.py says nothing.
var (
	failedObject = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[{,]"(error":["{t][^"]|error":\{|is_?error":true|status":"(error|denied|failed|cancel)|(success|ok)":false)`)
	})
	failedSentence = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(<(tool_use_)?error|\w*error(: |:?$| ))|(^| )(failed|denied|rejected|declined|cancell?ed|aborted|interrupted|not found|` +
			`did not appear|no replacement|no match(es)?|could not|cannot|unable to|doesn't want|skipping tool)([ ,:!]|\.( |$)|$)`)
	})
)

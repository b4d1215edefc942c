package envelope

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
	start := strings.ToLower(result[:min(len(result), 64)])
	if strings.HasPrefix(start, "{") {
		start = strings.Join(strings.Fields(start), "")
	}
	for _, sign := range [...]string{
		"error", "failed", "denied", "rejected", "permission denied", "<error", "<tool_use_error", `{"error":"`, `{"error":{`,
		`{"status":"error`, `{"status":"denied`, `{"success":false`, "the tool execution failed",
		"the user denied", "the user rejected", "the user doesn't want", "user denied", "user rejected", "unable to apply", "skipping tool",
	} {
		if strings.HasPrefix(start, sign) {
			return true
		}
	}
	return false
}

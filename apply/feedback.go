package apply

import (
	"fmt"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// inPlace says how much of a reply that has problems is in the tree all the same.
type inPlace int

const (
	noneInPlace inPlace = iota
	someInPlace         // a partial run wrote the files that the report lists
	allInPlace          // an earlier run wrote it, and the check has failed now
)

// feedbackFrames has what is said before and after the problems.
var feedbackFrames = map[inPlace]struct{ state, request string }{
	noneInPlace: {
		"None of your edits is in place: every file is as it was before your reply.",
		"Send the whole set of edits again, the ones that were right included, with these mended.",
	},
	someInPlace: {
		"Only some of your edits were applied. These files are done:",
		"Every other file is as it was. Send all the edits for those files again, with these mended, " +
			"and none for the files that are done.",
	},
	allInPlace: {
		"Your edits are in place, as they were before this reply.",
		"Send further edits that mend this.",
	},
}

// maxFeedback is how many problems a model is told of at once.
const maxFeedback = 50

// Feedback returns a message that tells the model how to mend its reply, or ""
// if the run had no problem. It never quotes a secret file.
func (r *Report) Feedback() string {
	if len(r.Problems) == 0 || r.noFeedback {
		return ""
	}
	frame := feedbackFrames[r.inPlace]
	var out strings.Builder
	out.WriteString(frame.state + "\n")
	if r.inPlace == someInPlace {
		for _, f := range r.Files {
			out.WriteString("- " + f.Path + "\n")
		}
	}
	for i, p := range r.Problems[:min(len(r.Problems), maxFeedback)] {
		fmt.Fprintf(&out, "\n%d. %s: %s\n", i+1, r.heading(p), p.Message)
	}
	if more := len(r.Problems) - maxFeedback; more > 0 {
		fmt.Fprintf(&out, "\nThere are %d more problems.\n", more)
	}
	if r.CheckOutput != "" {
		out.WriteString("\nThe check printed:\n" + strings.TrimRight(r.CheckOutput, "\n") + "\n")
	}
	return out.String() + "\n" + frame.request + "\n"
}

// heading returns a problem's place and code, such as "a.go, line 3 of your reply, no_match".
func (r *Report) heading(p *change.Problem) string {
	var parts []string
	if p.Path != "" {
		parts = append(parts, p.Path)
	}
	if p.Line > 0 && !r.wrapped {
		parts = append(parts, fmt.Sprintf("line %d of your reply", p.Line))
	}
	return strings.Join(append(parts, string(p.Code)), ", ")
}

package apply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// inPlace says how much of a reply that has problems is in the tree all the same.
type inPlace int

const (
	noneInPlace inPlace = iota
	someInPlace         // a partial run wrote the files that the report lists
	allInPlace          // an earlier run wrote it, and the check has failed now
	otherTurns          // the run is one turn of a reply, whose other turns are runs of their own
)

func (o *Options) inPlaceAfterRefusal() inPlace {
	if o.Read.Each && !o.keepsRootUnchanged() {
		return otherTurns
	}
	return noneInPlace
}

// feedbackFrames has what is said before and after the problems.
var feedbackFrames = map[inPlace]struct{ state, request string }{
	noneInPlace: {
		"None of your edits is in place: every file is as it was before your reply.",
		"Send the whole set of edits again, the ones that were right included, with these mended.",
	},
	someInPlace: {
		"Only some of your edits were applied. These files are done:",
		"Send all the edits for the other files again, with these mended, and none for the files that are done.",
	},
	allInPlace: {
		"Your edits are in place, as they were before this reply.",
		"Send further edits that mend this.",
	},
	otherTurns: {
		"One set of your edits was refused, and none of that set is in place. It named these files:",
		"Send that set again, with these mended. Your other sets of edits are in place unless you are told " +
			"that they were refused, so do not repeat them.",
	},
}

// userCodes and userRemedies mark the problems that no reply of the model's could mend.
var (
	userCodes    = []change.Code{change.ProviderError, change.Staged, change.Skipped}
	userRemedies = []change.Remedy{change.NameInput, change.ChooseTurns, change.DropEach, change.MakeWritable}
)

func isForUser(p *change.Problem) bool {
	return p.ForUser || slices.Contains(userCodes, p.Code) || slices.Contains(userRemedies, p.Remedy)
}

// endsReply reports whether p cut the reply off from outside, as a provider's error, a
// dropped connection or a person's "quit" does. The other problems may only be its effects.
func endsReply(p *change.Problem) bool {
	return isForUser(p) && slices.Contains([]change.Code{change.ProviderError, change.Truncated, change.Skipped}, p.Code)
}

// maxFeedback is how many problems a model is told of at once.
const maxFeedback = 50

// Feedback returns a message that tells the model how to mend its reply. It holds
// only what a model can act on, and never quotes a secret file. After an empty run
// it says that no edit was found, and shows a format.
//
// It is "" if there is nothing to tell the model: the edits landed, or all that is
// wrong is the user's to mend (see [Report.NeedsUser]).
func (r *Report) Feedback() string {
	if r.Status == Empty {
		return r.emptyFeedback()
	}
	problems := slices.DeleteFunc(slices.Clone(r.Problems), isForUser)
	if len(problems) == 0 || slices.ContainsFunc(r.Problems, endsReply) || r.Status == Failed {
		return ""
	}
	frame := feedbackFrames[r.inPlace]
	var out strings.Builder
	out.WriteString(frame.state + "\n")
	for _, path := range r.feedbackPaths() {
		out.WriteString("- " + path + "\n")
	}
	for i, p := range problems[:min(len(problems), maxFeedback)] {
		fmt.Fprintf(&out, "\n%d. %s: %s\n", i+1, r.heading(p), p.Message)
	}
	if more := len(problems) - maxFeedback; more > 0 {
		fmt.Fprintf(&out, "\nThere are %d more problems.\n", more)
	}
	if r.CheckOutput != "" {
		out.WriteString("\nThe check printed:\n" + strings.TrimRight(r.CheckOutput, "\n") + "\n")
	}
	return out.String() + "\n" + frame.request + "\n"
}

func (r *Report) emptyFeedback() string {
	message := "No edit was found in your reply, so no file has changed."
	if r.inPlace == otherTurns {
		message = "No edit was found in one part of your reply, so that part changed no file. " +
			"Your other edits are in place unless you are told that they were refused."
	}
	if r.prompt == "" {
		return message + "\n"
	}
	return message + " If you meant to change a file, send the edits as follows.\n\n" + r.prompt
}

// feedbackPaths returns the files that the feedback's first sentence goes on to list.
func (r *Report) feedbackPaths() []string {
	var paths []string
	switch r.inPlace {
	case someInPlace:
		for _, f := range r.Files {
			paths = append(paths, f.Path)
		}
	case otherTurns:
		paths = r.named
	}
	return paths
}

// suggestedPrompt returns the instructions for the format that a model is shown after an empty run.
func suggestedPrompt(formats []parse.Format) string {
	if formats == nil {
		formats, _ = adapters.Select() // it fails only on a name
	}
	if len(formats) == 0 {
		return ""
	}
	// Models know this one best.
	i := slices.IndexFunc(formats, func(f parse.Format) bool { return f.Name == "search-replace" })
	return formats[max(i, 0)].Prompt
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

package apply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// Status is how a run ended.
type Status string

// The statuses.
const (
	Applied   Status = "applied"
	Unchanged Status = "unchanged" // the files were as the reply wants them
	Planned   Status = "planned"   // a dry run that would succeed
	Refused   Status = "refused"   // there are problems, and no file changed
	Partial   Status = "partial"   // there are problems, and the files without any were written
	Empty     Status = "empty"     // the input held no change and no problem
	Failed    Status = "failed"    // the disk, git or the lock failed, or the run was cancelled
)

// A Report says what became of one run. As JSON it is what `inlay apply --json` prints.
type Report struct {
	Source    string             `json:"source"`
	Status    Status             `json:"status"`
	Files     []File             `json:"files"`
	Problems  []*change.Problem  `json:"problems"`
	Notes     []*change.Note     `json:"notes"`
	Proposals []*change.Proposal `json:"proposals"`
	FollowUp  string             `json:"follow_up,omitempty"`
	Session   *guard.Session     `json:"session,omitempty"`
	// Undo is the command that takes the session back.
	Undo string `json:"undo,omitempty"`
	// Diff is a dry run's result, for `git apply`. It is there only if the run would write.
	Diff string `json:"diff,omitempty"`
	// Folder is where the files went, if [Options.Out] is set.
	Folder string `json:"folder,omitempty"`
	// Kept says that the reply, or the part of it that was refused, is stored for a retry.
	Kept bool `json:"kept,omitempty"`
	// CheckOutput is what a failed check printed, unless that may quote a secret file.
	CheckOutput string `json:"check_output,omitempty"`
	// Error says why the run failed.
	Error string `json:"error,omitempty"`

	failure error
	secrets []secretPatch
	// These shape the feedback.
	someInPlace, allInPlace, noFeedback, noLines bool
}

// A File is what a run did to one file, or would do.
type File struct {
	Path    string      `json:"path"`
	Action  plan.Action `json:"action"`
	From    string      `json:"from,omitempty"` // the name before a rename
	Added   int         `json:"added"`          // lines
	Removed int         `json:"removed"`
}

// Err returns why the run failed, or else its problems joined, each a
// [*change.Problem]. It is nil for a run that is empty.
func (r *Report) Err() error {
	if r.failure != nil {
		return r.failure
	}
	errs := make([]error, len(r.Problems))
	for i, p := range r.Problems {
		errs[i] = p
	}
	return errors.Join(errs...)
}

// A secretPatch is the part of a report's Diff that shows a secret file.
type secretPatch struct {
	path       string
	start, end int
}

// WithoutSecrets returns a copy of r that is fit to be stored or shared: its Diff
// leaves out the secret files, and a note names each.
func (r *Report) WithoutSecrets() *Report {
	public := *r
	public.secrets = nil
	public.Notes = slices.Clone(r.Notes)
	var diff strings.Builder
	done := 0
	for _, patch := range r.secrets {
		diff.WriteString(r.Diff[done:patch.start])
		done = patch.end
		note := &change.Note{Code: change.Info, Path: patch.path, Message: "left out of this diff, since the file is secret"}
		public.Notes = append(public.Notes, note)
	}
	public.Diff = diff.String() + r.Diff[done:]
	return &public
}

// maxFeedback is how many problems a model is told of at once.
const maxFeedback = 50

// Feedback returns a message that tells the model how to mend its reply, or ""
// if the run had no problem. It never quotes a secret file.
func (r *Report) Feedback() string {
	if len(r.Problems) == 0 || r.noFeedback {
		return ""
	}
	var out strings.Builder
	ask := "Send the whole set of edits again, the ones that were right included, with these mended."
	if r.allInPlace {
		out.WriteString("Your edits are in place, as they were before this reply.\n")
		ask = "Send further edits that mend this."
	} else if r.someInPlace {
		out.WriteString("Only some of your edits were applied. These files are done:\n")
		for _, f := range r.Files {
			out.WriteString("- " + f.Path + "\n")
		}
		ask = "Every other file is as it was. Send all the edits for those files again, with these mended, and none for the files that are done."
	} else {
		out.WriteString("None of your edits is in place: every file is as it was before your reply.\n")
	}
	for i, p := range r.Problems[:min(len(r.Problems), maxFeedback)] {
		var place []string
		if p.Path != "" {
			place = append(place, p.Path)
		}
		if p.Line > 0 && !r.noLines {
			place = append(place, fmt.Sprintf("line %d of your reply", p.Line))
		}
		fmt.Fprintf(&out, "\n%d. %s: %s\n", i+1, strings.Join(append(place, string(p.Code)), ", "), p.Message)
	}
	if more := len(r.Problems) - maxFeedback; more > 0 {
		fmt.Fprintf(&out, "\nThere are %d more problems.\n", more)
	}
	if r.CheckOutput != "" {
		out.WriteString("\nThe check printed:\n" + strings.TrimRight(r.CheckOutput, "\n") + "\n")
	}
	return out.String() + "\n" + ask + " Command-line flags are for the user, not for you.\n"
}

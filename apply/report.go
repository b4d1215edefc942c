package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// Status is how a run ended.
type Status string

// The statuses.
const (
	Applied   Status = "applied"
	Unchanged Status = "unchanged" // the files were as the reply wants them, or a review skipped all
	Planned   Status = "planned"   // a dry run that would succeed
	Refused   Status = "refused"   // there are problems, and no file changed
	Partial   Status = "partial"   // there are problems, and the files without any were written, or would be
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
	// NeedsUser says that something is wrong which no reply of the model's can mend,
	// such as staged changes, a provider's error or a full disk.
	NeedsUser bool `json:"needs_user,omitempty"`
	// Error says why the run failed.
	Error string `json:"error,omitempty"`

	failure error
	secrets []secretPatch

	// These shape the feedback.
	inPlace inPlace
	wrapped bool     // the model does not know the input's lines
	named   []string // the paths in the reply
	prompt  string   // to show after an empty run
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
// [*change.Problem]; errors.Is(err, change.NoMatch) asks for one kind. It is nil
// for a run that is empty.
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

// report returns the report of p, as it stands once p is written or refused.
func (p *Plan) report() *Report {
	r := newReport(p.reply.Source)
	r.Status = p.status()
	if !p.isRefused() {
		r.Files = p.files()
	}
	for _, problem := range p.problems {
		marked := *problem
		marked.ForUser = isForUser(problem)
		r.Problems = append(r.Problems, &marked)
	}
	r.Notes = append(r.Notes, p.notes...)
	r.NeedsUser = slices.ContainsFunc(r.Problems, isForUser)
	r.wrapped = p.reply.wrapped
	r.inPlace = p.opts.inPlaceAfterRefusal()
	if r.inPlace == otherTurns {
		r.named = p.reply.paths()
	}
	if r.Status == Empty {
		r.prompt = suggestedPrompt(p.opts.Read.Formats)
	}
	for _, e := range p.reply.Events {
		if e.Proposal != nil {
			r.Proposals = append(r.Proposals, e.Proposal)
		}
		if e.Meta != nil && e.Meta.FollowUp != "" {
			r.FollowUp = e.Meta.FollowUp
		}
	}
	if p.reply.omitted > 0 {
		r.inform("", "%d more proposals and notes are left out of this report; inlay parse prints them all", p.reply.omitted)
	}
	return r
}

func (p *Plan) status() Status {
	switch {
	case p.isRefused():
		return Refused
	case len(p.problems) > 0:
		return Partial
	case p.isEmpty():
		return Empty
	case p.writes():
		return Applied
	}
	return Unchanged
}

// failed returns the report of a plan that err has stopped.
func (p *Plan) failed(err error) *Report {
	r := p.refusedFor().report()
	r.fail(err)
	return r
}

// failedReport returns the report of a run that err stopped before it had a plan.
func failedReport(source string, err error) *Report {
	r := newReport(source)
	r.fail(err)
	return r
}

// newReport returns a report whose lists are empty, and so not null in JSON.
func newReport(source string) *Report {
	return &Report{
		Source:    source,
		Files:     []File{},
		Problems:  []*change.Problem{},
		Notes:     []*change.Note{},
		Proposals: []*change.Proposal{},
	}
}

// fail makes r the report of a run that err has stopped.
func (r *Report) fail(err error) {
	// An error that wraps one of these says for itself what is left to do.
	if err == context.Canceled || err == context.DeadlineExceeded { //nolint:errorlint // see above
		err = fmt.Errorf("the run was interrupted, and changed nothing: %w", err)
		r.Problems = []*change.Problem{} // they may only say that the input broke off
	}
	r.Status = Failed
	r.NeedsUser = true
	r.Files = []File{}
	r.Error = err.Error()
	r.failure = err
}

func (r *Report) inform(path, format string, args ...any) {
	r.Notes = append(r.Notes, infof(path, format, args...))
}

func (r *Report) addNotices(notices []guard.Notice) {
	for _, n := range notices {
		r.inform(n.Path, "%s", n.Message)
	}
}

func filesOf(steps []plan.Step) []File {
	files := []File{}
	for i := range steps {
		step := &steps[i]
		if step.Folded {
			continue
		}
		f := File{Path: step.Path, Action: step.Action}
		f.Added, f.Removed = step.Count()
		if step.Action == plan.Renamed {
			f.From = step.From
		}
		files = append(files, f)
	}
	return files
}

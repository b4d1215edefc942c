package apply

import (
	"slices"
	"strings"
)

// dryRun reports what committing p would do, with its diff.
func (w *workspace) dryRun(p *Plan) *Report {
	if w.guard == nil {
		return p.preview("")
	}
	p, notices, err := w.checkWithGuard(p)
	if err != nil {
		return p.failed(err)
	}
	_, prefix := w.guard.Repository()
	report := p.preview(prefix)
	if report.Status != Refused {
		report.addNotices(notices)
	}
	if w.guard.Interrupted() {
		report.inform("", "another run is writing here, or died while it was; "+
			"a real run would first wait for it, or roll it back")
	}
	return report
}

// preview returns p's report with a diff, whose paths start with prefix.
func (p *Plan) preview(prefix string) *Report {
	if p.isRefused() || p.isEmpty() {
		return p.report()
	}
	go p.files() // the lines are counted while the diff is made
	var patches strings.Builder
	var secrets []secretPatch
	for i := range p.steps {
		step := &p.steps[i]
		start := patches.Len()
		patches.WriteString(step.Patch(prefix))
		if step.Secret && patches.Len() > start {
			secrets = append(secrets, secretPatch{step.Path, start, patches.Len()})
		}
	}
	report := p.report()
	report.Diff = patches.String()
	report.secrets = secrets
	if report.Status != Partial {
		report.Status = Planned
	}
	return report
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
	var patches strings.Builder
	done := 0
	for _, patch := range r.secrets {
		patches.WriteString(r.Diff[done:patch.start])
		done = patch.end
		public.inform(patch.path, "left out of this diff, since the file is secret")
	}
	public.Diff = patches.String() + r.Diff[done:]
	return &public
}

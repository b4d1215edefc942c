package plan

import (
	"github.com/inlay/inlay/apply/plan/internal/codec"
	"github.com/inlay/inlay/apply/plan/internal/jsonfile"
	"github.com/inlay/inlay/parse/change"
)

// checkSyntax returns a problem if f is a JSON file that parsed before the run, and
// would not after it. Only the final text counts: one edit may open what the next closes.
func (p *Planner) checkSyntax(f *file) *change.Problem {
	if !f.proposed || p.moreFollows || p.opts.AllowSyntax || !jsonfile.IsNamed(f.Path) {
		return nil
	}
	fault := jsonfile.Check(f.Path, f.doc.String())
	if fault == nil {
		return nil
	}
	before := f.before
	if f.origin != nil {
		before = f.origin.before
	}
	if text, _, _ := codec.Decode(before.Text, ""); jsonfile.Check(f.Path, text) != nil {
		return nil
	}
	cause := ": " + fault.Error()
	if f.Secret {
		cause = ""
	}
	line := f.doc.LineOf(max(0, int(fault.Offset)-1)) + 1
	return change.Problemf(change.Syntax, "the file is valid JSON now, and would not be after the changes, "+
		"at line %d of the result%s; mend the new text", line, cause).With(change.AllowSyntax)
}

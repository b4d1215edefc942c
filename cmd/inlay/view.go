package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// maxShown is how many of a run's notes, and of its proposals, a person is shown.
const maxShown = 20

func (c *console) announce(message string) { c.err.linef("inlay: %s", message) }

// showVerdict says what became of a change while the reply is still coming.
func (c *console) showVerdict(e change.Event, verdict plan.Verdict) {
	s := c.err
	switch {
	case e.Problem != nil:
		s.print(s.paint(red, "✗ "+strings.TrimPrefix(e.Problem.Path+": ", ": ")+string(e.Problem.Code)) + "\n")
	case e.Change == nil:
	case len(verdict.Problems) > 0:
		s.print(s.paint(red, fmt.Sprintf("✗ %s %s: %s", e.Change.Op, e.Change.Path, verdict.Problems[0].Code)) + "\n")
	case verdict.Pending:
		s.print(s.paint(yellow, fmt.Sprintf("? %s: a quotation, or only a part of the file", e.Change.Path)) + "\n")
	case len(verdict.Notes) > 0:
		s.print(s.paint(yellow, fmt.Sprintf("✓ %s %s (%s)", e.Change.Op, e.Change.Path, verdict.Notes[0].Code)) + "\n")
	default:
		s.print(s.paint(green, fmt.Sprintf("✓ %s %s", e.Change.Op, e.Change.Path)) + "\n")
	}
}

// message lays out a problem or a note as a compiler would.
func (s *stream) message(as style, source string, pos change.Pos, code change.Code, path, text string) string {
	var out strings.Builder
	if source == "-" {
		source = "reply"
	}
	if pos.Line > 0 {
		out.WriteString(s.paint(bold, fmt.Sprintf("%s:%d:%d:", source, pos.Line, pos.Column)) + " ")
	}
	out.WriteString(s.paint(as, string(code)+":") + " ")
	if path != "" {
		out.WriteString(s.paint(bold, path) + ": ")
	}
	return out.String() + strings.ReplaceAll(escape(strings.TrimRight(text, "\n")), "\n", "\n  ") + "\n"
}

func (s *stream) problem(source string, p *change.Problem) string {
	return s.message(red, source, p.Pos, p.Code, p.Path, advise(p.Message, p.Remedy))
}

func (s *stream) note(source string, n *change.Note) string {
	return s.message(yellow, source, n.Pos, n.Code, n.Path, advise(n.Message, n.Remedy))
}

func (a *applier) showReport(r *apply.Report, ofSeveral bool) {
	s := a.err
	var out strings.Builder
	if ofSeveral && r.Source != "-" {
		out.WriteString(s.paint(bold, "== "+r.Source) + "\n")
	}
	showSome(&out, r.Notes, "note", func(n *change.Note) string { return s.note(r.Source, n) })
	for _, p := range r.Problems {
		out.WriteString(s.problem(r.Source, p))
	}
	for _, f := range r.Files {
		out.WriteString(s.fileLine(f))
	}
	proposals := slices.DeleteFunc(slices.Clone(r.Proposals), adapters.OnlyReads)
	showSome(&out, proposals, "proposal", s.proposalLine)
	if reads := len(r.Proposals) - len(proposals); reads > 0 {
		out.WriteString(s.paint(cyan, "not run:") + " " + plural(reads, "call") + " that would only read\n")
	}
	if r.FollowUp != "" {
		out.WriteString("follow-up: " + escapeLine(r.FollowUp) + "\n")
	}
	out.WriteString(a.outcome(r) + "\n")
	if r.Undo != "" {
		out.WriteString(s.snapshots(r.Session) + "undo: " + s.paint(bold, r.Undo) + "\n")
	}
	if r.Kept {
		out.WriteString("the reply is kept: " + s.paint(bold, a.retryCommand()) + " reads it again\n")
	}
	s.print(out.String())
}

func showSome[T any](out *strings.Builder, items []T, noun string, line func(T) string) {
	for _, item := range items[:min(len(items), maxShown)] {
		out.WriteString(line(item))
	}
	if more := len(items) - maxShown; more > 0 {
		out.WriteString(plural(more, "more "+noun) + "; --json lists them\n")
	}
}

func (a *applier) retryCommand() string {
	if a.opts.Root == "" {
		return "inlay apply --retry"
	}
	return "inlay apply -C " + guard.Quote(a.opts.Root) + " --retry"
}

func (s *stream) fileLine(f apply.File) string {
	line := fmt.Sprintf("  %-9s %s", f.Action, escapeLine(strings.TrimPrefix(f.From+" -> ", " -> ")+f.Path))
	if f.Added+f.Removed > 0 {
		line += "  " + s.paint(green, fmt.Sprint("+", f.Added)) + " " + s.paint(red, fmt.Sprint("-", f.Removed))
	}
	return line + "\n"
}

func (s *stream) proposalLine(p *change.Proposal) string {
	words := []string{p.Command}
	if p.Command == "" {
		words = nil
		for _, a := range p.Attributes {
			words = append(words, fmt.Sprintf("%s=%q", a.Name, a.Value))
		}
	}
	label := s.paint(cyan, "not run:")
	if p.Dangerous {
		label = s.paint(red, "not run (dangerous):")
	}
	return label + " " + escapeLine(strings.TrimSuffix(p.Kind+": "+strings.Join(words, " "), ": ")) + "\n"
}

func short(commit string) string { return cmp.Or(commit[:min(len(commit), 10)], "none") }

func (s *stream) snapshots(session *guard.Session) string {
	where := ""
	if session.OnBranch {
		where = ", on the branch"
	}
	line := fmt.Sprintf("session %s, PRE %s, POST %s%s", session.ID, short(session.Pre), short(session.Post), where)
	return s.paint(dim, line) + "\n"
}

func (a *applier) outcome(r *apply.Report) string {
	changed := 0
	for _, f := range r.Files {
		if f.Action != plan.Unchanged {
			changed++
		}
	}
	files := plural(changed, "file")
	problems := plural(len(r.Problems), "problem")
	done := files + " changed"
	if a.opts.DryRun {
		done = files + " would change; nothing was written"
	} else if r.Folder != "" {
		done += ", in " + r.Folder
	}
	as, text := green, done
	switch r.Status {
	case apply.Unchanged:
		text = "nothing had to be written"
	case apply.Partial:
		as, text = yellow, problems+"; "+done
	case apply.Refused:
		as, text = red, problems+"; no file changed"
	case apply.Empty:
		as, text = yellow, "the input holds no edit; inlay help prompt shows how to ask a model for some"
		if a.opts.Read.Turns != (adapters.Turns{}) {
			text = "the turns that --turns chooses hold no edit; inlay parse lists them all"
		}
	case apply.Failed:
		as, text = red, r.Error
	case apply.Applied, apply.Planned:
	}
	return a.err.paint(as, string(r.Status)+":") + " " + escape(text)
}

package plan

import (
	"strings"
	"unicode"

	"github.com/inlay/inlay/apply/plan/internal/artifact"
	"github.com/inlay/inlay/apply/plan/internal/placeholder"
	"github.com/inlay/inlay/parse/change"
)

// A textRule finds one kind of new text that is not file text.
type textRule struct {
	find func(artifact.Edit) (line string, found bool)
	code change.Code // Placeholder or Artifact
	// fault completes a sentence that starts with the line found.
	fault string
}

// redrawnByTerminal is the one fault that is not the model's.
const redrawnByTerminal = "holds a terminal's cursor codes, so the reply was wrapped or redrawn " +
	"on its way; capture it plainly (`ollama run` needs --nowordwrap)"

// textRules has a row for each kind. The first that finds anything decides.
var textRules = []textRule{
	{artifact.CursorCode, change.Artifact, redrawnByTerminal},
	{artifact.NestedEdit, change.Artifact, "belongs to a diff or an edit block, and would be written into the " +
		"file as it is; give the text itself, or send the edit on its own"},
	{artifact.Fenced, change.Artifact, "is a code fence, and would be written into the file; give the text without it"},
	{artifact.CharacterData, change.Artifact, "opens a CDATA section, which would be written into the file; " +
		"give the text without it"},
	{artifact.WriteTag, change.Artifact, "starts another edit inside this file's text; " +
		"close each file's tag before the next one opens"},
	{artifact.LeakedCloser, change.Artifact, "ends in a closing tag or token of the reply, which closes nothing " +
		"in the file; give the text without it"},
	{artifact.EscapedNewlines, change.Artifact, `has a literal \n where lines should end; ` +
		"give real line breaks, escaped no more than once"},
	{artifact.Gutter, change.Artifact, "starts with a line number, as a tool shows a file; " +
		"give the lines without their numbers"},
	{artifact.Entities, change.Artifact, "has an HTML entity where code has a sign such as > or &; " +
		"give the signs themselves"},
	{artifact.Mask, change.Placeholder, "has a mask where the file has a real value, which would be lost; " +
		"edit only the lines that change"},
	{findPlaceholder, change.Placeholder, "stands in for code that this change would remove; give that code in full"},
}

func findPlaceholder(e artifact.Edit) (string, bool) { return placeholder.Find(e.Path, e.Old, e.New) }

// checkNewText returns a problem if the edit's new text is not meant as file text. It
// fills in the edit's file. A tool has made a recorded edit just so, so that is never questioned.
func (e *editor) checkNewText(edit artifact.Edit) *change.Problem {
	if e.change.Recorded {
		return nil
	}
	edit.Path = e.file.Path
	edit.File = e.file.doc
	for _, rule := range textRules {
		remedy, allowed := e.planner.opts.allowance(rule.code)
		if allowed {
			continue
		}
		if line, found := rule.find(edit); found {
			problem := change.Problemf(rule.code, "%s %s", e.file.nameLine(line), rule.fault)
			problem.ForUser = rule.fault == redrawnByTerminal
			return problem.With(remedy)
		}
	}
	return nil
}

// checkReplacement is checkNewText for q, which matches at an offset.
func (e *editor) checkReplacement(q query, at int) *change.Problem {
	midLine := false
	if q.span == change.Substring {
		_, startsLine := e.file.doc.indentBefore(at)
		midLine = !startsLine
	}
	return e.checkNewText(artifact.Edit{Old: q.old, New: q.new, MidLine: midLine})
}

// allowance returns the remedy that lifts the rules with a code, and whether it is in force.
func (o *Options) allowance(code change.Code) (change.Remedy, bool) {
	if code == change.Placeholder {
		return change.AllowPlaceholder, o.AllowPlaceholder
	}
	return change.AllowArtifact, o.AllowArtifact
}

// nameLine returns the words for a line of new text in a message.
func (f *file) nameLine(line string) string {
	const maxQuoted = 160 // bytes
	if f.Secret {
		return "a line of the new text"
	}
	line = strings.TrimSpace(line)
	if len(line) > maxQuoted {
		line = strings.ToValidUTF8(line[:maxQuoted], "") + "…"
	}
	visible := func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}
	return "the line `" + strings.Map(visible, line) + "`"
}

// Holds reports whether the document had a mark when first asked. The answer is kept,
// so that many edits to one file cost one search.
func (d *document) Holds(mark string) bool {
	if holds, asked := d.held[mark]; asked {
		return holds
	}
	if d.held == nil {
		d.held = map[string]bool{}
	}
	d.held[mark] = len(d.findExact(query{old: mark}, 1)) > 0
	return d.held[mark]
}

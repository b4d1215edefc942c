package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/evidence"
	"github.com/inlay/inlay/apply/plan/internal/placeholder"
	"github.com/inlay/inlay/parse/change"
)

// maxWeighed bounds the bytes of files that are compared with blocks, beyond the blocks' own size.
const maxWeighed = 256 << 20

// weigh judges a change that has a [change.Claim]. It returns the change to make, or nil
// if the block is a quotation or has become a doubt.
func (p *Planner) weigh(f *file, event change.Event) *change.Change {
	c := event.Change
	var problem *change.Problem
	if p.weighed <= maxWeighed {
		p.weighed += max(0, len(f.text())-c.Size())
	}
	switch {
	case p.weighed > maxWeighed:
		problem = change.Problemf(change.Snippet, "the reply has too many code blocks for parts of large files; "+
			"give SEARCH/REPLACE blocks")
	case f.Exists && !f.Mode.IsRegular():
		return c // the editor refuses it
	case c.Op != change.Write:
		problem = f.checkShownEdit(c)
	case !f.Exists:
		problem = p.checkNewFile(f, c)
	default:
		c = keepPathComment(f, c)
		if f.isQuotedBy(c) {
			return nil
		}
		problem = p.checkWhole(f, c)
	}
	if problem == nil {
		p.usesBlocks = true
		return c
	}
	problem.Pos = event.Pos
	problem.Path = f.Path
	p.doubts = append(p.doubts, doubt{file: f, change: c, problem: problem})
	return nil
}

// text returns the file's text as the changes so far leave it.
func (f *file) text() string {
	if f.doc != nil {
		return f.doc.String()
	}
	return decoded(f.Text)
}

// isQuotedBy reports whether c shows just a part of f, as that is or as it was.
func (f *file) isQuotedBy(c *change.Change) bool {
	if c.Claim != change.ClaimsFile {
		return false
	}
	block := evidence.Split(c.Content)
	now := evidence.Split(f.text())
	if slices.Equal(now, block) { // all of it, perhaps with other indentation
		return false
	}
	// A file that only loses a line at one end looks like a quotation, and may be an edit.
	mayBeWhole := len(block)*10 >= len(now)*9
	return !mayBeWhole && (now.Quotes(block) || evidence.Split(decoded(f.before.Text)).Quotes(block))
}

func snippetProblem(reason string) *change.Problem {
	return change.Problemf(change.Snippet, "this code block may be only a part of the file: it %s; "+
		"give the whole file, or a SEARCH/REPLACE block", reason).With(change.AllowSnippet)
}

// checkWhole returns a problem unless c is evidently a new version of all of f.
func (p *Planner) checkWhole(f *file, c *change.Change) *change.Problem {
	now, block := evidence.Split(f.text()), evidence.Split(c.Content)
	if p.opts.AllowSnippet || slices.Equal(now, block) {
		return nil
	}
	reason := evidence.Doubt(now, block)
	isVouchedFor := c.Claim == change.ClaimsWhole && len(block) >= len(now) && fragmentSign(f.Path, c.Content) == ""
	extendsNewFile := !f.before.Exists && f.origin == nil && block.Count(now) > 0
	if reason == "" || isVouchedFor || extendsNewFile {
		return nil
	}
	return snippetProblem(reason)
}

// checkNewFile returns a problem unless c may create f.
func (p *Planner) checkNewFile(f *file, c *change.Change) *change.Problem {
	if !c.Create {
		return change.Problemf(change.Missing, "there is no such file, and the code block is not given as a new one; "+
			"put the file's path from the root alone on the line above it").With(change.NameRoot)
	}
	if p.opts.AllowSnippet {
		return nil
	}
	if others := p.otherForms(f.Path, c); len(others) > 0 {
		return change.Problemf(change.Missing, "there is no such file, but there is %s, which may be meant; "+
			"give the path from the root", pathsPhrase(others)).With(change.AllowSnippet)
	}
	if sign := fragmentSign(f.Path, c.Content); sign != "" {
		return snippetProblem(sign + ", and there is no such file yet")
	}
	return nil
}

// otherForms returns the existing files whose paths are name with more folders in front, or with
// fewer, as when a model starts "shop/src/cart.js" with the project's own folder.
func (p *Planner) otherForms(name string, c *change.Change) []string {
	others := p.longerPaths(name)
	for _, other := range p.namesakes(name) {
		if !strings.HasSuffix(name, "/"+other) {
			continue
		}
		existing, err := p.tree.Read(other)
		lines := evidence.Split(decoded(existing.Text))
		isRewritten := err == nil && len(lines) > 0 && evidence.Doubt(lines, evidence.Split(c.Content)) == ""
		if isRewritten || strings.Contains(other, "/") {
			others = append(others, other)
		}
	}
	return others
}

// fragmentSign returns what shows, by itself, that text is not a whole file, or "".
func fragmentSign(name, text string) string {
	const anyCode = "\x00" // for the placeholder to stand in for
	if _, found := placeholder.Find(name, anyCode, text); found {
		return "has a comment in place of some code"
	}
	isProse := slices.Contains([]string{".md", ".txt", ".rst", ""}, path.Ext(name))
	code := text[len(leadingBlankLines(text)):]
	switch {
	case !isProse && strings.TrimSpace(code) != "" && indentOf(code) != "":
		return "starts with an indented line"
	case path.Ext(name) == ".go" && !strings.Contains("\n"+text, "\npackage "):
		return "has no package clause"
	}
	return ""
}

// keepPathComment gives c the file's first line, if that is a comment which only names the
// file. A reader takes such a line of a block for its label, and drops it.
func keepPathComment(f *file, c *change.Change) *change.Change {
	text := f.text()
	first := firstLine(text)
	words := strings.Fields(strings.Trim(first, "/#*<!->; \r"))
	isComment := first != "" && strings.ContainsAny(first[:1], "/#<-;") && !strings.HasPrefix(first, "#!")
	namesFile := len(words) > 0 && len(words) <= 2 && path.Base(words[len(words)-1]) == path.Base(f.Path)
	if !isComment || !namesFile || len(first) == len(text) || strings.Contains(c.Content, strings.TrimSpace(first)) {
		return c
	}
	kept := *c
	kept.Content = toLF(first+"\n"+leadingBlankLines(text[len(first)+1:])) + c.Content
	return &kept
}

// checkShownEdit returns a problem if a replacement or a patch from a plain code block is not safe to make.
func (f *file) checkShownEdit(c *change.Change) *change.Problem {
	now := evidence.Split(f.text())
	if f.edited && f.mayHaveMade(c) {
		return change.Problemf(change.Ambiguous, "this block may only show an earlier change again, "+
			"or ask for the same in another place; give it some lines of context, or leave it out")
	}
	if c.Op == change.Replace && now.Overlaps(evidence.Split(c.Old), evidence.Split(c.New)) {
		return change.Problemf(change.Snippet, "the new code does not cover the same lines as the code that it is "+
			"said to replace; give the whole file, or a SEARCH/REPLACE block")
	}
	return nil
}

// includesEarlierEdits reports whether a block that shows the whole file sums up the turn's
// earlier changes to it, as in "Here is the complete file".
func (e *editor) includesEarlierEdits(text string) bool {
	if e.change.Claim == change.Certain {
		return false
	}
	before, now := e.file.versions()
	return evidence.Includes(evidence.Split(text), before, now)
}

// versions returns the file's lines in the tree, and after the changes so far.
func (f *file) versions() (before, now evidence.Lines) {
	return evidence.Split(decoded(cmp.Or(f.origin, f).before.Text)), evidence.Split(f.text())
}

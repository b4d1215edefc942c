package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A walker collects the commands of a script.
type walker struct {
	text        string // the script being walked
	place       place
	conditional bool
	depth       int // of nested shells
	mayLack     int // how many closing tokens a script may lack
	commands    []Command
	err         error
}

func (w *walker) script(text string) {
	file, err := parse(text, w.mayLack)
	if w.depth > maxDepth {
		err = errTooDeep
	}
	if err != nil {
		w.err = cmp.Or(w.err, err)
		return
	}
	outer := w.text
	w.text = text
	w.depth++
	w.statements(file.Stmts)
	w.depth--
	w.text = outer
}

func (w *walker) statements(list []*syntax.Stmt) {
	for _, s := range list {
		w.statement(s)
	}
}

// inSubshell calls walk, and undoes any change of folder that it made.
func (w *walker) inSubshell(walk func()) {
	before := w.place
	walk()
	w.place = before
}

// perhaps calls walk for commands that may not run. A cd among them leaves the folder unknown.
func (w *walker) perhaps(walk func()) {
	before := w.place.folder
	wasConditional := w.conditional
	w.conditional = true
	walk()
	w.conditional = wasConditional
	if w.place.folder != before {
		w.place = place{folder: Folder{Unknown: true}}
	}
}

func (w *walker) statement(s *syntax.Stmt) {
	if s.Background {
		w.inSubshell(func() { w.command(s) })
		return
	}
	w.command(s)
}

func (w *walker) command(s *syntax.Stmt) {
	call, isCall := s.Cmd.(*syntax.CallExpr)
	if isCall {
		w.call(call, s)
		return
	}
	if len(s.Redirs) > 0 {
		w.call(&syntax.CallExpr{}, s)
	}
	switch cmd := s.Cmd.(type) {
	case nil:
	case *syntax.Block:
		w.statements(cmd.Stmts)
	case *syntax.Subshell:
		w.inSubshell(func() { w.statements(cmd.Stmts) })
	case *syntax.BinaryCmd:
		w.chain(cmd)
	default:
		w.perhaps(func() { w.within(cmd) })
	}
}

// within walks the outermost statements below node.
func (w *walker) within(node syntax.Node) {
	syntax.Walk(node, func(child syntax.Node) bool {
		s, isStatement := child.(*syntax.Stmt)
		if isStatement {
			w.statement(s)
		}
		return !isStatement
	})
}

// chain walks commands that are joined by &&, || and pipes. The tree leans left,
// so a loop goes down that side, where recursion would be as deep as the chain is long.
func (w *walker) chain(last *syntax.BinaryCmd) {
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		link, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(link) != isPipe(last) {
			break
		}
		links = append(links, link)
	}
	slices.Reverse(links)
	if isPipe(last) {
		w.inSubshell(func() { w.statement(links[0].X) })
	} else {
		w.statement(links[0].X)
	}
	for _, link := range links {
		next := len(w.commands)
		walk := func() { w.statement(link.Y) }
		switch link.Op {
		case syntax.AndStmt:
			walk()
			for i := next; i < len(w.commands) && (i == next || w.commands[i].Piped); i++ {
				w.commands[i].AfterAnd = true
			}
		case syntax.OrStmt:
			w.perhaps(walk)
		default:
			w.inSubshell(walk)
			_, fromSimple := lastOf(link.X).Cmd.(*syntax.CallExpr)
			if fromSimple && next < len(w.commands) {
				w.commands[next].Piped = true
			}
		}
	}
}

func isPipe(link *syntax.BinaryCmd) bool { return link.Op == syntax.Pipe || link.Op == syntax.PipeAll }

// lastOf returns the last part of a pipeline.
func lastOf(s *syntax.Stmt) *syntax.Stmt {
	if link, ok := s.Cmd.(*syntax.BinaryCmd); ok {
		return link.Y
	}
	return s
}

// source returns a statement as it is written.
func (w *walker) source(s *syntax.Stmt) string {
	end := min(int(s.End().Offset()), len(w.text))
	return w.text[min(int(s.Pos().Offset()), end):end]
}

func (w *walker) call(call *syntax.CallExpr, s *syntax.Stmt) {
	c := Command{Source: w.source(s), Folder: w.place.folder, Conditional: w.conditional}
	for _, arg := range call.Args {
		c.Words = append(c.Words, readWord(arg))
	}
	for _, r := range s.Redirs {
		c.addRedirect(r)
	}
	if script, ok := c.nestedScript(); ok {
		w.inSubshell(func() { w.script(script) })
		return
	}
	w.commands = append(w.commands, c)
	w.place = w.place.follow(c.Words)
}

func (c *Command) addRedirect(r *syntax.Redirect) {
	op := r.Op.String()
	if r.N != nil {
		op = r.N.Value + op
	}
	switch strings.TrimPrefix(op, "0") {
	case "<<", "<<-":
		c.Heredoc = new(readHeredoc(r))
		c.Heredoc.Text, c.CutOff = strings.CutSuffix(c.Heredoc.Text, endMark)
	case "<<<":
		c.Heredoc = new(readWord(r.Word))
		c.Heredoc.Text += "\n"
	default:
		c.Redirects = append(c.Redirects, Redirect{Op: op, Target: readWord(r.Word)})
	}
}

// nestedScript returns the script that c gives to another shell, as an argument or a here-document.
func (c *Command) nestedScript() (string, bool) {
	if !slices.Contains(shells, c.Name()) {
		return "", false
	}
	if len(c.Words) == 1 && c.Heredoc != nil {
		return c.Heredoc.Text, !c.Heredoc.Expands
	}
	var argv []string
	for _, word := range c.Words {
		if word.Expands {
			return "", false
		}
		argv = append(argv, word.Text)
	}
	return scriptArgument(argv)
}

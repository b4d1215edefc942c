package shell

import "slices"

// Files holds the texts that a script has written so far, by their paths.
type Files map[string]Word

// Add notes the file that c writes, if its text shows what goes there.
func (f Files) Add(c *Command) {
	if text, known := c.Output(); known && len(c.Redirects) == 1 && c.Redirects[0].Op == ">" {
		f[c.Folder.Resolve(c.Redirects[0].Target.Text)] = text
	}
}

// Text returns the text of a file that c names.
func (f Files) Text(c *Command, name Word) (text Word, known bool) {
	text, known = f[c.Folder.Resolve(name.Text)]
	return text, known
}

// Input returns the standard input of c: a here-document, a file, or the output of the last earlier command.
func (f Files) Input(c *Command, earlier []Command) (text Word, known bool) {
	fromFile := slices.IndexFunc(c.Redirects, func(r Redirect) bool { return r.Op == "<" })
	switch {
	case c.Heredoc != nil:
		return *c.Heredoc, true
	case fromFile >= 0:
		return f.Text(c, c.Redirects[fromFile].Target)
	case c.Piped && len(earlier) > 0:
		return earlier[len(earlier)-1].Output()
	}
	return Word{}, false
}

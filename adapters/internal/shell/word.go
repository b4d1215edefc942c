package shell

import (
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A Word is an argument, the target of a redirection, or the body of a here-document.
type Word struct {
	// Text is what the program would get: quotes and escapes are gone. CRLF reads as LF.
	Text string
	// Expands says that the shell would put something else in, for a variable, a command,
	// a pattern or a tilde. Text then holds only the literal parts.
	Expands bool
}

// What a backslash escapes, inside double quotes and in a here-document.
const (
	escapedInQuotes  = "$`\\\"\n"
	escapedInHeredoc = "$`\\\n"
)

// A wordBuilder joins the parts of a word.
type wordBuilder struct {
	text    strings.Builder
	expands bool
}

func (b *wordBuilder) word() Word { return Word{Text: b.text.String(), Expands: b.expands} }

func readWord(word *syntax.Word) Word {
	var b wordBuilder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.addBare(part.Value)
		case *syntax.SglQuoted:
			b.addSingleQuoted(part)
		case *syntax.DblQuoted:
			b.addQuoted(part.Parts, escapedInQuotes)
		default:
			b.expands = true
		}
	}
	return b.word()
}

// addBare adds text that has no quotes around it.
func (b *wordBuilder) addBare(text string) {
	for i := 0; i < len(text); i++ {
		isHome := text[i] == '~' && b.text.Len() == 0
		if isHome || strings.IndexByte("*?[{", text[i]) >= 0 {
			b.expands = true
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		b.text.WriteByte(text[i])
	}
}

// dollarEscapes are the common escapes of $'...'. A word with any other counts as expanding.
var dollarEscapes = map[byte]byte{'n': '\n', 't': '\t', 'r': '\r', '\\': '\\', '\'': '\'', '"': '"'}

func (b *wordBuilder) addSingleQuoted(part *syntax.SglQuoted) {
	text := part.Value
	if !part.Dollar {
		b.text.WriteString(text)
		return
	}
	for i := 0; i < len(text); i++ {
		char := text[i]
		if char == '\\' && i+1 < len(text) {
			i++
			char = dollarEscapes[text[i]]
			b.expands = b.expands || char == 0
		}
		b.text.WriteByte(char)
	}
}

// addQuoted adds what stands in double quotes, or in a here-document with a bare delimiter.
func (b *wordBuilder) addQuoted(parts []syntax.WordPart, escaped string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.addEscaped(part.Value, escaped)
		case *syntax.CmdSubst:
			b.addOutput(part)
		default:
			b.expands = true
		}
	}
}

func (b *wordBuilder) addEscaped(text, escaped string) {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(escaped, text[i+1]) >= 0 {
			i++
			if text[i] == '\n' {
				continue
			}
		}
		b.text.WriteByte(text[i])
	}
}

// addOutput adds "$(cat <<'EOF' ...)", which is only a way to quote. Any other command expands.
func (b *wordBuilder) addOutput(sub *syntax.CmdSubst) {
	var w walker
	w.statements(sub.Stmts)
	if len(w.commands) != 1 {
		b.expands = true
		return
	}
	output, known := w.commands[0].Output()
	b.text.WriteString(strings.TrimRight(output.Text, "\n"))
	b.expands = b.expands || !known || output.Expands || len(w.commands[0].Redirects) > 0
}

// Output returns what c prints, if it only passes on a text: cat with a here-document,
// echo with one argument, or printf with "%s".
func (c *Command) Output() (text Word, known bool) {
	if c.Name() == "" || c.Conditional {
		return Word{}, false
	}
	args := c.Words[1:]
	switch {
	case c.Name() == "cat" && len(args) == 0 && c.Heredoc != nil:
		return *c.Heredoc, true
	case c.Name() == "echo" && len(args) == 1 && !args[0].IsOption():
		escapes := strings.Contains(args[0].Text, `\`) // shells differ on whether echo reads them
		return Word{Text: args[0].Text + "\n", Expands: args[0].Expands || escapes}, true
	case c.Name() == "printf" && len(args) == 2 && args[0].Text == "%s":
		return args[1], true
	case c.Name() == "printf" && len(args) == 2 && args[0].Text == `%s\n`:
		return Word{Text: args[1].Text + "\n", Expands: args[1].Expands}, true
	}
	return Word{}, false
}

func readHeredoc(r *syntax.Redirect) Word {
	if r.Hdoc == nil {
		return Word{}
	}
	var b wordBuilder
	delimiter := r.Word.Lit() // "" if any of it is in quotes
	if delimiter == "" || strings.Contains(delimiter, `\`) {
		b.addQuoted(r.Hdoc.Parts, "")
	} else {
		b.addQuoted(r.Hdoc.Parts, escapedInHeredoc)
	}
	body := b.word()
	if r.Op == syntax.DashHdoc {
		var text strings.Builder
		for line := range strings.Lines(body.Text) {
			text.WriteString(strings.TrimLeft(line, "\t"))
		}
		body.Text = text.String()
	}
	return body
}

// IsOption reports whether w starts with a dash.
func (w Word) IsOption() bool { return strings.HasPrefix(w.Text, "-") }

// IsDevice reports whether w names something like /dev/null, and not a file.
func (w Word) IsDevice() bool { return strings.HasPrefix(w.Text, "/dev/") }

var inPlaceOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-[0-9Elnprsz]*i|--in-place)`) })

// IsInPlaceOption reports whether w makes sed or perl change its files, as "-i.bak" and "-Ei" do.
func (w Word) IsInPlaceOption() bool { return inPlaceOption().MatchString(w.Text) }

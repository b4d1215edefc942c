// Package shell lists the commands of a Bash script, each with the folder that it
// would run in. It only parses: nothing is run, and nothing is expanded.
package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A Command is one simple command, such as "cat > f <<'EOF'".
type Command struct {
	// Source is the command as it is written.
	Source string
	// Folder is where it runs, if every cd before it succeeds.
	Folder Folder
	// Words are its name and arguments. A command that only assigns or redirects has none.
	Words []Word
	// Redirects are its redirections, apart from Heredoc.
	Redirects []Redirect
	// Heredoc is its here-document or here-string, or nil.
	Heredoc *Word
	// CutOff says that the script ends inside Heredoc, which Bash allows.
	CutOff bool
	// Piped says that it reads the output of the command before it in the list.
	Piped bool
	// AfterAnd says that it stands right after &&, or in a pipeline that does.
	AfterAnd bool
	// Conditional says that it may run never or often: it stands in an if, a case,
	// a loop or a function, or after ||. A command after && is not conditional.
	Conditional bool
}

// Name returns the program that c runs, without its folder, or "" if that is not known.
func (c *Command) Name() string {
	if len(c.Words) == 0 || c.Words[0].Expands {
		return ""
	}
	return path.Base(c.Words[0].Text)
}

// A Redirect is an operator and its target, as in "2>> log".
type Redirect struct {
	Op     string // with any descriptor, as in ">", "<" or "2>>"
	Target Word
}

// operator returns Op without its descriptor.
func (r Redirect) operator() string { return strings.TrimLeft(r.Op, "0123456789&") }

// Writes reports whether r sends some output to its target, as ">", "2>>" and "&>" do.
func (r Redirect) Writes() bool { return slices.Contains([]string{">", ">>", ">|"}, r.operator()) }

// WritesStdout reports whether r sends standard output alone to its target.
func (r Redirect) WritesStdout() bool {
	return r.Writes() && strings.TrimPrefix(r.Op, "1") == r.operator()
}

// Appends reports whether r adds to the end of its target.
func (r Redirect) Appends() bool { return r.operator() == ">>" }

// Parse returns the commands of a script that starts in folder, in the order written.
// The script of a nested shell, as in "bash -c '...'", stands in for that command.
func Parse(script, folder string) ([]Command, error) {
	w := walker{place: place{folder: Folder{Path: folder}}}
	w.script(script)
	return w.commands, w.err
}

// ParseStart is [Parse] for the start of a script. It closes the last here-document,
// and any quotes and brackets that are still open.
func ParseStart(script, folder string) ([]Command, error) {
	if commands, err := Parse(script, folder); err == nil {
		return commands, nil
	}
	if openers := heredocOpener().FindAllStringSubmatch(script, -1); openers != nil {
		script = strings.TrimSuffix(script, "\n") + "\n" + openers[len(openers)-1][1] + "\n"
	}
	w := walker{place: place{folder: Folder{Path: folder}}, mayLack: maxDepth}
	w.script(script)
	return w.commands, w.err
}

var heredocOpener = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<<-?[ \t]*['"\\]*([\w.-]+)`) })

// Script returns a script that does what the program and arguments in argv do.
func Script(argv []string) string {
	if len(argv) == 1 {
		return argv[0]
	}
	if script, ok := scriptArgument(argv); ok {
		return script
	}
	quoted := make([]string, len(argv))
	for i, word := range argv {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

var shells = []string{"sh", "bash", "zsh", "dash"}

// scriptArgument returns the script of a command such as "bash -lc SCRIPT".
func scriptArgument(argv []string) (string, bool) {
	if len(argv) < 3 || !slices.Contains(shells, path.Base(argv[0])) {
		return "", false
	}
	option := argv[len(argv)-2]
	takesScript := strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.Contains(option, "c")
	return argv[len(argv)-1], takesScript
}

// endMark is a comment that is put after a script. The parser accepts some here-documents
// that are never closed; such a one then ends in this.
const endMark = "\n\n#\x01\n"

func parse(script string, mayLack int) (*syntax.File, error) {
	parser := syntax.NewParser(syntax.RecoverErrors(mayLack))
	return parser.Parse(&shallowReader{text: strings.NewReader(script + endMark)}, "")
}

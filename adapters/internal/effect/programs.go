package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse/change"
)

// A program is a row of the table: some names, and how to read their arguments.
type program struct {
	names string
	read  func(*command, arguments)
}

func programTable() []program {
	return []program{
		{"rm unlink trash", (*command).remove},
		{"mv", (*command).move},
		{"cp install", (*command).copy},
		{"tee", (*command).tee},
		{"sed gsed perl", (*command).editInPlace},
		{"dos2unix unix2dos sponge", func(c *command, a arguments) { c.affectAll(change.Rewritten, a.operands()) }},
		{"patch", func(c *command, _ arguments) { c.affectAll(change.MaybeChanged, nil) }},
		{"git", (*command).git},
		{"python python3 node ruby", (*command).interpret},
		{"sudo env time command npx bunx uvx xargs timeout", (*command).wrap},
		{"find", (*command).find},
		{"make just task mise npm pnpm yarn bun deno uv poetry dotnet mix terraform", (*command).runTask},
		{"go", formatter("fmt fix generate", ".go")},
		{"gofmt gofumpt goimports", formatter("-w", ".go")},
		{"golangci-lint", formatter("fmt --fix", ".go")},
		{"cargo", formatter("fmt fix --fix", ".rs")},
		{"rustfmt", formatter("", ".rs")},
		{"black isort", formatter("", ".py")},
		{"ruff", formatter("format --fix", ".py")},
		{"prettier biome eslint rubocop clang-format shfmt", formatter("--write -w --fix -i -a -A")},
	}
}

var programsByName = sync.OnceValue(func() map[string]program {
	byName := map[string]program{}
	for _, p := range programTable() {
		for name := range strings.FieldsSeq(p.names) {
			byName[name] = p
		}
	}
	return byName
})

func (c *command) readProgram(words []shell.Word) {
	if len(words) == 0 {
		return
	}
	if p, ok := c.programs[path.Base(words[0].Text)]; ok {
		p.read(c, words[1:])
	}
}

// isIn reports whether a word is in a list that spaces separate.
func isIn(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// arguments are the words after a program's name.
type arguments []shell.Word

func (a arguments) has(list string) bool {
	return slices.ContainsFunc(a, func(w shell.Word) bool { return isIn(w.Text, list) })
}

func (a arguments) operands() arguments {
	return slices.DeleteFunc(slices.Clone(a), shell.Word.IsOption)
}

// formatter reads a program that rewrites files if it has one of some arguments, or always if none is listed.
func formatter(triggers string, suffixes ...string) func(*command, arguments) {
	return func(c *command, a arguments) {
		if triggers != "" && !a.has(triggers) || a.has("--check --diff") {
			return
		}
		var targets arguments
		for _, word := range a.operands() {
			if word.Text == "" || strings.ContainsAny(word.Text, "./") { // any other may be a subcommand
				word.Text = strings.TrimSuffix(word.Text, "...")
				word.Expands = word.Expands || strings.Contains(word.Text, "*") // it expands quoted patterns itself
				targets = append(targets, word)
			}
		}
		c.affectAll(change.MaybeChanged, targets, suffixes...)
	}
}

func (c *command) remove(a arguments) {
	for _, target := range a.operands() {
		c.affect(change.Removed, target)
	}
}

// transfers calls do for each source of a cp or mv. Only names show whether the destination
// is a folder; where they do not, do is called for both readings, and told so.
func (a arguments) transfers(do func(from, to shell.Word, isSure bool)) {
	operands := a.operands()
	if len(operands) < 2 {
		return
	}
	sources, to := operands[:len(operands)-1], operands[len(operands)-1]
	isFolder := len(sources) > 1 || strings.HasSuffix(to.Text, "/") || strings.HasSuffix(to.Text, ".")
	for _, from := range sources {
		inside := shell.Word{Text: path.Join(to.Text, path.Base(from.Text)), Expands: to.Expands || from.Expands}
		isPlainFile := path.Ext(from.Text) != "" && !inside.Expands && !a.has("-n -i -t -u")
		switch {
		case isFolder:
			do(from, inside, isPlainFile)
		case path.Ext(to.Text) != "":
			do(from, to, isPlainFile)
		default:
			do(from, to, false)
			do(from, inside, false)
		}
	}
}

func (c *command) move(a arguments) {
	a.transfers(func(from, to shell.Word, isSure bool) {
		if isSure && c.certain {
			c.add(change.Effect{Kind: change.Moved, Path: c.Folder.Resolve(from.Text), To: c.Folder.Resolve(to.Text)})
			return
		}
		c.affect(change.Removed, from)
		c.affect(change.Rewritten, to)
	})
}

func (c *command) copy(a arguments) {
	a.transfers(func(_, to shell.Word, _ bool) { c.affect(change.Rewritten, to) })
}

func (c *command) tee(a arguments) {
	for _, target := range a.operands() {
		if slices.ContainsFunc(a, shell.Word.IsOption) {
			c.affect(change.Rewritten, target)
		} else {
			c.writeInput(target)
		}
	}
}

func (c *command) editInPlace(a arguments) {
	if !slices.ContainsFunc(a, shell.Word.IsInPlaceOption) {
		return
	}
	// The first operand is the script, unless it is the empty suffix that BSD's sed wants.
	files := slices.DeleteFunc(a.operands(), func(w shell.Word) bool { return w == shell.Word{} })
	c.affectAll(change.Rewritten, files[min(1, len(files)):])
}

func (c *command) git(a arguments) {
	verb, a, folder := shell.GitVerb(a, c.Folder)
	c.Folder = folder
	switch {
	case a.has("--cached --check --dry-run -b -B -c list show drop"), a.has("--staged") && !a.has("--worktree"):
	case verb == "mv":
		c.move(a)
	case isIn(verb, "rm restore"), verb == "checkout" && (a.has("--") || len(a.operands()) > 1):
		c.remove(a)
	case verb == "checkout" && len(a) == 1 && path.Ext(a[0].Text) != "":
		c.remove(a)
	case isIn(verb, "checkout switch stash clean pull merge rebase cherry-pick revert apply am"),
		verb == "reset" && a.has("--hard"):
		c.affectAll(change.MaybeChanged, nil)
	}
}

var (
	writesFiles = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`write_text|write_bytes|writeFile|File\.write|, *(mode *= *)?['"][wa][bt+]?['"]`)
	})
	quotedPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`['"]([\w./@\[\]()-]*\.\w+)['"]`) })
	// openedPath matches a name that a program opens or keeps in a variable, and not one in the text that it writes.
	openedPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:open\(|Path\(|Sync\(|\.write\(|(?m:(?:^|;)\s*(?:const |let )?\w+ *= *))` +
			quotedPath().String())
	})
)

// interpret reads a program that is given inline. If that writes files, it may be to any that it names.
func (c *command) interpret(a arguments) {
	var code string
	switch {
	case len(a) > 1 && a[0].Text == "-m":
		c.readProgram(a[1:])
	case len(a) > 1 && isIn(a[0].Text, "-c -e"):
		code = a[1].Text
	case c.Heredoc != nil:
		code = c.Heredoc.Text
	}
	if !writesFiles().MatchString(code) {
		return
	}
	for _, match := range quotedPath().FindAllStringSubmatch(code, -1) {
		c.affect(change.MaybeChanged, shell.Word{Text: match[1]})
	}
	for _, match := range openedPath().FindAllStringSubmatch(code, -1) {
		c.affect(change.Rewritten, shell.Word{Text: match[1]})
	}
}

// wrap reads a program that runs the rest of its arguments.
func (c *command) wrap(a arguments) {
	isOwn := func(w shell.Word) bool {
		return w.IsOption() || strings.Contains(w.Text, "=") || strings.Trim(w.Text, "0123456789sm{}") == ""
	}
	for len(a) > 0 && isOwn(a[0]) {
		a = a[1:]
	}
	c.readProgram(a)
}

func (c *command) find(a arguments) {
	if i := slices.IndexFunc(a, func(w shell.Word) bool { return w.Text == "-exec" }); i >= 0 {
		c.readProgram(a[i+1:])
	}
}

// runTask reads a runner, which is taken to change files only for a task such as "fmt" or "lint:fix".
func (c *command) runTask(a arguments) {
	if len(a) > 1 && isIn(a[0].Text, "run exec dlx x") {
		first := len(c.effects)
		c.wrap(a[1:])
		if len(c.effects) > first {
			return
		}
	}
	var parts arguments
	for _, word := range a {
		for part := range strings.FieldsFuncSeq(word.Text, func(r rune) bool { return strings.ContainsRune(":-_", r) }) {
			parts = append(parts, shell.Word{Text: part})
		}
	}
	if parts.has("fmt format fix prettier") && !parts.has("check") {
		c.affectAll(change.MaybeChanged, nil)
	}
}

package toolcall

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/adapters/internal/unidiff"
	"github.com/inlay/inlay/parse/change"
)

// A diffCommand is a run of git apply or patch that changes files.
type diffCommand struct {
	folder   shell.Folder
	isGit    bool
	strip    string      // the value of -p, or "" if patch was given none
	diffFile *shell.Word // nil if the diff is its input
	unknown  bool        // it has an argument whose effect is not known, as -R
}

var (
	// With one of these, no file changes.
	checkingOptions = strings.Fields("--check --cached --stat --numstat --summary --dry-run")
	// These make no difference to a diff that fits.
	harmlessOptions = strings.Fields(`- -v --verbose -q --quiet -s --silent --apply --index --recount --unidiff-zero
		--whitespace=nowarn --whitespace=warn -N --forward -u -t --batch -f --force --no-backup-if-mismatch`)
)

// diffCommandOf returns nil unless c changes files by a diff.
func diffCommandOf(c *shell.Command) *diffCommand {
	var d diffCommand
	var arguments []shell.Word
	switch c.Name() {
	case "patch":
		d.folder = c.Folder
		arguments = c.Words[1:]
	case "git":
		var verb string
		verb, arguments, d.folder = shell.GitVerb(c.Words[1:], c.Folder)
		if verb != "apply" {
			return nil
		}
		d.isGit = true
		d.strip = "1"
	default:
		return nil
	}
	applies := slices.Contains(arguments, shell.Word{Text: "--apply"})
	for i, word := range arguments {
		followsInputOption := i > 0 && arguments[i-1].Text == "-i"
		isDiffFile := followsInputOption || d.isGit && !word.IsOption()
		switch {
		case slices.Contains(checkingOptions, word.Text) && !applies:
			return nil
		case word.Expands:
			d.unknown = true
		case word.Text == "-p0", word.Text == "-p1":
			d.strip = strings.TrimPrefix(word.Text, "-p")
		case isDiffFile && d.diffFile == nil:
			d.diffFile = &arguments[i]
		case word.Text != "-i" && !slices.Contains(harmlessOptions, word.Text):
			d.unknown = true
		}
	}
	return &d
}

// appliedDiffs reads the diffs that the commands of a script that succeeded give to git apply or patch.
func (r *reading) appliedDiffs(commands []shell.Command) {
	files := shell.Files{}
	// A script's status is that of its last command, and vouches for those that && joins to it.
	firstVouched := len(commands) - 1
	for firstVouched > 0 && commands[firstVouched].AfterAnd {
		firstVouched--
	}
	for i := range commands {
		c := &commands[i]
		files.Add(c)
		d := diffCommandOf(c)
		if d == nil {
			continue
		}
		diff, known := files.Input(c, commands[:i])
		if d.diffFile != nil {
			diff, known = files.Text(c, *d.diffFile)
		}
		if !known || d.folder.Unknown {
			r.fail("only running its script would show which diff it applies, and where")
			return
		}
		isPipedOn := i+1 < len(commands) && commands[i+1].Piped // a pipeline has the status of its last command
		succeeded := i >= firstVouched && !isPipedOn && !c.Conditional && !strings.HasPrefix(c.Source, "!")
		r.appliedDiff(d, diff, succeeded)
	}
}

func (r *reading) appliedDiff(d *diffCommand, diff shell.Word, succeeded bool) {
	changes, problem := unidiff.Text(diff.Text, r.limits)
	if problem != nil {
		r.addAll(nil, problem)
		return
	}
	if len(changes) == 0 {
		r.fail("what it applies is no unified diff")
	}
	names := headerNames(diff.Text)
	for _, c := range changes {
		name := d.folder.Resolve(c.Path)
		switch {
		case diff.Expands:
			r.unreplayable(name, "the shell put its diff together")
		case !succeeded:
			r.unreplayable(name, "its result does not show whether the diff was applied")
		case d.unknown || !d.agreesOnPath(c, names) || d.mayBeBelowRoot(c, r.Folder):
			r.unreplayable(name, "its options or its folder may change what the diff does")
		default:
			c.Path = name
			c.To = d.folder.Resolve(c.To)
			r.add(*c)
		}
	}
}

// headerNames returns the names on the header lines of a diff, as they are written.
func headerNames(diff string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ") {
			name, _, _ := strings.Cut(line[len("--- "):], "\t")
			names[strings.TrimSpace(name)] = true
		} else if both, ok := strings.CutPrefix(line, "diff --git "); ok {
			from, _, _ := strings.Cut(both, " b/")
			names[from] = true
		}
	}
	return names
}

// agreesOnPath reports whether the program takes as many folders off a name as inlay has.
func (d *diffCommand) agreesOnPath(c *change.Change, names map[string]bool) bool {
	isPrefixed := names["a/"+c.Path] || names["b/"+c.Path]
	switch d.strip {
	case "0":
		return names[c.Path] && !isPrefixed
	case "1":
		return isPrefixed
	}
	return !strings.Contains(c.Path, "/") // patch then keeps only the last part
}

// mayBeBelowRoot reports whether git may have run in a subfolder that the path starts with.
// It then takes the path from the repository's root, which no transcript records.
func (d *diffCommand) mayBeBelowRoot(c *change.Change, workingFolder string) bool {
	folder := d.folder.Path
	if !path.IsAbs(folder) {
		folder = path.Join(workingFolder, folder)
	}
	top, _, isBelow := strings.Cut(c.Path, "/")
	return d.isGit && isBelow && slices.Contains(strings.Split(folder, "/"), top)
}

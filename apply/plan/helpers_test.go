package plan_test

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

// A tree maps paths to texts. A name ending in .env is secret, one ending in .sh
// is executable, and one ending in .d is a folder.
type tree map[string]string

func (tree) Resolve(name string, _ bool) (plan.Target, error) {
	return plan.Target{Path: path.Clean(name), Secret: path.Ext(name) == ".env"}, nil
}

func (t tree) Read(name string) (plan.File, error) {
	text, ok := t[name]
	if !ok {
		return plan.File{}, nil
	}
	mode := fs.FileMode(0o644)
	switch path.Ext(name) {
	case ".sh":
		mode = 0o755
	case ".d":
		mode |= fs.ModeDir
	}
	return plan.File{Exists: true, Mode: mode, Text: text}, nil
}

func (t tree) after(steps []plan.Step) tree {
	result := tree{}
	maps.Copy(result, t)
	for _, s := range steps {
		result[s.Path] = s.After.Text
		if !s.After.Exists {
			delete(result, s.Path)
		}
	}
	return result
}

// nextTurn, among changes, ends a turn.
var nextTurn change.Change

// fit plans changes, the nth on line n of the reply. Their path is "f" by default.
func fit(t interface{ Fatal(...any) }, files plan.Tree, opts plan.Options, changes ...change.Change) ([]plan.Step,
	plan.Verdict) {
	p, turn := plan.New(files, opts), 1
	var all plan.Verdict
	for i, c := range changes {
		if c.Op == "" {
			turn++
			continue
		}
		c.Path = cmp.Or(c.Path, "f")
		verdict, err := p.Add(change.Event{Turn: turn, Pos: change.Pos{Line: i + 1}, Change: &c})
		if err != nil {
			t.Fatal(err)
		}
		all.Problems, all.Notes = append(all.Problems, verdict.Problems...), append(all.Notes, verdict.Notes...)
	}
	steps, verdict, err := p.Steps(len(all.Problems) > 0)
	if err != nil {
		t.Fatal(err)
	}
	all.Problems = append(all.Problems, verdict.Problems...)
	return steps, all
}

// codes lists a verdict's problems, and then its notes in brackets.
func codes(v plan.Verdict) string {
	var all []string
	for _, p := range v.Problems {
		all = append(all, string(p.Code))
	}
	for _, n := range v.Notes {
		all = append(all, "("+string(n.Code)+")")
	}
	return strings.Join(all, " ")
}

// A rule is some changes to the file "f", what it becomes, and the codes reported.
// Where there is a problem, the file must stay as it was.
type rule struct {
	name, before string
	changes      do
	after, codes string
}

type do []change.Change

func check(t *testing.T, opts plan.Options, rules []rule) {
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			files := tree{"f": r.before}
			steps, verdict := fit(t, files, opts, r.changes...)
			if len(verdict.Problems) > 0 && r.after == "" {
				r.after = r.before
			}
			if got := files.after(steps)["f"]; got != r.after || codes(verdict) != r.codes {
				t.Errorf("got  %q, %s\nwant %q, %s\n%v", got, codes(verdict), r.after, r.codes, verdict.Problems)
			}
		})
	}
}

func write(text string) change.Change {
	return change.Change{Op: change.Write, Content: text, Create: true}
}

func appendTo(text string) change.Change { return change.Change{Op: change.Append, Content: text} }

func prepend(text string) change.Change { return change.Change{Op: change.Prepend, Content: text} }

func insert(line int, text string) change.Change {
	return change.Change{Op: change.Insert, Start: line, Content: text}
}

func deleteLines(first, last int) change.Change {
	return change.Change{Op: change.DeleteLines, Start: first, End: last}
}

func replace(old, text string) change.Change {
	return change.Change{Op: change.Replace, Old: old, New: text}
}

func onLines(old, text string) change.Change {
	return change.Change{Op: change.Replace, Old: old, New: text, Span: change.Lines}
}

func block(old, text string) change.Change {
	return change.Change{Op: change.Replace, Old: old, New: text, Span: change.Block}
}

func every(old, text string) change.Change {
	return change.Change{Op: change.Replace, Old: old, New: text, Place: change.Every}
}

func patch(hunks ...change.Hunk) change.Change { return change.Change{Op: change.Patch, Hunks: hunks} }

func remove(name string) change.Change { return change.Change{Op: change.Delete, Path: name} }

func rename(from, to string) change.Change {
	return change.Change{Op: change.Rename, Path: from, To: to}
}

func in(name string, c change.Change) change.Change {
	c.Path = name
	return c
}

func encoded(name string, c change.Change) change.Change {
	c.Encoding = name
	return c
}

func with(c change.Change, set func(*change.Change)) change.Change {
	set(&c)
	return c
}

// literally is the rule that a replacement applies just as it is written.
func literally(file, old, text string) rule {
	return rule{text, file, do{replace(old, text)}, strings.Replace(file, old, text, 1), ""}
}

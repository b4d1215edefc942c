package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"strings"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

// otherContent shares no line with a real file, so every line counts as new.
const otherContent = "an earlier draft, which the write removes\n"

// A realFile is a file of the tree, with another that has the same extension.
type realFile struct{ name, text, other string }

// A setting is a way in which a real file's text comes to the planner. It returns the
// text that the tree holds, and a change that must not be refused.
type setting struct {
	name  string
	setUp func(f realFile, r *rand.Rand) (before string, c change.Change)
}

var settings = []setting{
	{"written over unrelated text", func(f realFile, _ *rand.Rand) (string, change.Change) {
		return otherContent, change.Change{Op: change.Write, Content: f.text}
	}},
	{"written over another file", func(f realFile, _ *rand.Rand) (string, change.Change) {
		return f.other, change.Change{Op: change.Write, Content: f.text}
	}},
	{"written over an older version", func(f realFile, r *rand.Rand) (string, change.Change) {
		above, _, below := cutBlock(f.text, r)
		return above + otherContent + below, change.Change{Op: change.Write, Content: f.text}
	}},
	{"a block replaced in an older version", func(f realFile, r *rand.Rand) (string, change.Change) {
		above, block, below := cutBlock(f.text, r)
		return above + otherContent + below, change.Change{Op: change.Replace, Old: otherContent, New: block}
	}},
}

// cutBlock splits text around a run of up to 20 lines.
func cutBlock(text string, r *rand.Rand) (above, block, below string) {
	lines := strings.SplitAfter(text, "\n")
	from := r.IntN(len(lines))
	to := min(len(lines), from+1+r.IntN(20))
	return strings.Join(lines[:from], ""), strings.Join(lines[from:to], ""), strings.Join(lines[to:], "")
}

// reportAlarms prints how many real files are refused in each setting, and returns an
// error if that is more than one in 1,000.
func reportAlarms(out io.Writer, tree *sourceTree, c config) error {
	files, raised, err := countAlarms(tree, c)
	if err != nil {
		return err
	}
	table := "| false alarms | files | refused | in 1,000 |\n|---|--:|--:|--:|\n"
	var missed error
	for i, s := range settings {
		perThousand := 1000 * float64(raised[i]) / float64(max(files, 1))
		table += fmt.Sprintf("| %s | %d | %d | %.2f |\n", s.name, files, raised[i], perThousand)
		if perThousand > 1 {
			missed = fmt.Errorf("%d false alarms in %d files; the target is one in 1,000", raised[i], files)
		}
	}
	_, err = io.WriteString(out, table)
	return errors.Join(err, missed)
}

// countAlarms returns how many files were tried, and how many each setting refused.
func countAlarms(tree *sourceTree, c config) (files int, raised []int, err error) {
	raised = make([]int, len(settings))
	r := rand.New(rand.NewPCG(c.seed, 1))
	latest := map[string]string{} // the text of the last file with each extension
	for _, i := range r.Perm(len(tree.paths)) {
		if files == c.files {
			break
		}
		name := tree.paths[i]
		text, err := tree.text(name)
		if err != nil {
			return 0, nil, err
		}
		if text == "" {
			continue
		}
		f := realFile{name: name, text: text, other: latest[path.Ext(name)]}
		latest[path.Ext(name)] = text
		files++
		for k, s := range settings {
			before, edit := s.setUp(f, r)
			problem, err := firstProblem(name, before, edit)
			if err != nil {
				return 0, nil, err
			}
			if problem != nil {
				raised[k]++
				_, _ = fmt.Fprintf(c.misses, "== alarm, %s, %s: %s\n", name, s.name, problem.Message)
			}
		}
	}
	return files, raised, nil
}

// firstProblem plans one change to a file, and returns why it is refused, or nil.
func firstProblem(name, before string, edit change.Change) (*change.Problem, error) {
	edit.Path = name
	planner := plannerFor(name, before, plan.Options{})
	early, err := planner.Add(change.Event{Turn: 1, Change: &edit})
	if err != nil {
		return nil, err
	}
	_, late, err := planner.Steps(false)
	if problems := append(early.Problems, late.Problems...); len(problems) > 0 {
		return problems[0], err
	}
	return nil, err
}

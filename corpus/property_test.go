package corpus_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
)

// dice make random files, of lines that could be taken for some format's syntax.
type dice struct {
	*rand.Rand
	serial int
}

func (d *dice) lines(n int) string {
	shapes := []string{
		"x%d := 1", "\tif a < b && c > %d {", "    say(\"%d\", '\\n')", "-- note %d", "++ n%d", "x @@ %d",
		"<div id=\"%d\">&amp;</div>", "{\"key\": %d}", "é😀 %d", "* item %d", "`%d`", "# %d  ", "\\ %d",
		"--- %d", "diff %d",
	}
	var out strings.Builder
	for range n {
		d.serial++
		fmt.Fprintf(&out, shapes[d.IntN(len(shapes))]+";\n", d.serial)
	}
	return out.String()
}

func (d *dice) path() string {
	d.serial++
	shapes := []string{"f%d.go", "src/deep/f%d.txt", "with space %d.py", "app/[id]/é%d.tsx"}
	return fmt.Sprintf(shapes[d.IntN(len(shapes))], d.serial)
}

func (d *dice) edit(moves bool) corpus.Edit {
	e := corpus.Edit{Path: d.path()}
	kind := d.IntN(6)
	switch {
	case kind == 0:
		e.New = true
		e.After = d.lines(1 + d.IntN(5))
		return e
	case kind == 1 && moves:
		e.Gone = true
		e.Before = d.lines(1 + d.IntN(5))
		return e
	case kind == 2 && moves:
		e.To = d.path()
	}
	for range 1 + d.IntN(3) {
		gap := d.lines(d.IntN(5)) + strings.Repeat("\n", d.IntN(2))
		h := corpus.Hunk{
			Line:  strings.Count(e.Before+gap, "\n") + 1,
			Above: d.lines(1),
			Cut:   d.lines(d.IntN(3)),
			Rest:  d.lines(1),
		}
		if h.Cut == "" || d.IntN(3) > 0 {
			h.Put = strings.Repeat("\n", d.IntN(2)) + d.lines(1+d.IntN(3))
		}
		e.Hunks = append(e.Hunks, h)
		e.Before += gap + h.Above + h.Cut + h.Rest
		e.After += gap + h.Above + h.Put + h.Rest
	}
	return e
}

func (d *dice) change(moves bool) (edits []corpus.Edit, before, after corpus.Tree) {
	before, after = corpus.Tree{}, corpus.Tree{}
	for range 1 + d.IntN(4) {
		e := d.edit(moves)
		edits = append(edits, e)
		if !e.New {
			before[e.Path] = corpus.Plain(e.Before)
		}
		if !e.Gone {
			after[cmp.Or(e.To, e.Path)] = corpus.Plain(e.After)
		}
	}
	return edits, before, after
}

func expectApplied(t *testing.T, reply string, seed uint64, opts apply.Options, before, after corpus.Tree) {
	t.Helper()
	opts.Root = scratch(t)
	must(t, before.Write(opts.Root))
	report, err := apply.Stream(t.Context(), corpus.RandomChunks(reply, seed), opts)
	unexpected := func(n *change.Note) bool { return !strings.HasPrefix(n.Message, "there was no git repository") }
	err = errors.Join(err, after.Expect(opts.Root))
	if err != nil || slices.ContainsFunc(report.Notes, unexpected) {
		t.Fatalf("seed %d: %v\nnotes: %v\n%s", seed, err, report.Notes, reply)
	}
}

func TestEveryFormatGivesTheSameTree(t *testing.T) {
	for _, speller := range corpus.Spellers() {
		t.Run(speller.Format, func(t *testing.T) {
			t.Parallel()
			var opts apply.Options
			opts.Read.Formats, _ = adapters.Select("default", speller.Format)
			for seed := range uint64(25) {
				d := dice{Rand: rand.New(rand.NewPCG(seed, 1))}
				edits, before, after := d.change(speller.Moves)
				reply := "Here you go.\n\n" + corpus.Spell(speller.Format, edits) + "\nThat is all.\n"
				if providers := corpus.Providers(); seed%2 == 1 {
					stream, end := providers[int(seed)%len(providers)].Frame(reply, 1+d.IntN(30))
					reply = stream + end
				}
				expectApplied(t, reply, seed, opts, before, after)
			}
		})
	}
}

func TestFormatsMixInOneReply(t *testing.T) {
	t.Parallel()
	for seed := range uint64(15) {
		d := dice{Rand: rand.New(rand.NewPCG(seed, 2))}
		reply := ""
		before, after := corpus.Tree{}, corpus.Tree{}
		for _, i := range d.Perm(len(corpus.Spellers())) {
			if speller := corpus.Spellers()[i]; speller.Format != "fenced" {
				e := d.edit(false)
				after[e.Path] = corpus.Plain(e.After)
				if !e.New {
					before[e.Path] = corpus.Plain(e.Before)
				}
				reply += "Next:\n\n" + corpus.Spell(speller.Format, []corpus.Edit{e}) + "\n"
			}
		}
		expectApplied(t, reply, seed, apply.Options{}, before, after)
	}
}

// roughen adds what only a diff can say: empty files, missing final newlines, and modes.
func (d *dice) roughen(t corpus.Tree, paths []string, modes bool) {
	for _, path := range paths {
		f, ok := t[path]
		switch d.IntN(8) {
		case 0, 1:
			f.Text = strings.TrimSuffix(f.Text, "\n")
		case 2:
			f.Text = ""
		case 3:
			if modes && runtime.GOOS != "windows" { // which has no executable bit
				f.Mode = 0o755
			}
		}
		if ok {
			t[path] = f
		}
	}
}

func (d *dice) roughChange(withGit bool) (before, after corpus.Tree) {
	edits, before, after := d.change(withGit)
	var paths []string
	for _, e := range edits {
		if withGit || !e.New { // diff -u cannot express an empty new file
			paths = append(paths, cmp.Or(e.To, e.Path))
		}
	}
	d.roughen(before, paths, withGit)
	d.roughen(after, paths, withGit)
	return before, after
}

func TestRealGitDiffs(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		before, after := (&dice{Rand: rand.New(rand.NewPCG(seed, 3))}).roughChange(true)
		repo := scratch(t)
		git(t, repo, "init", "-q")
		var trees []string
		for _, tree := range []corpus.Tree{before, after} {
			work := scratch(t)
			must(t, tree.Write(work))
			git(t, repo, "--work-tree", work, "add", "-A")
			trees = append(trees, strings.TrimSpace(git(t, repo, "write-tree")))
		}
		patch := git(t, repo, "diff", "-M", fmt.Sprint("-U", seed%4), trees[0], trees[1])
		expectApplied(t, patch, seed, apply.Options{}, before, after)
	}
}

func TestRealUnifiedDiffs(t *testing.T) {
	t.Parallel()
	if version, _ := exec.Command("diff", "--version").Output(); !strings.Contains(string(version), "GNU") {
		t.Skip("there is no GNU diff")
	}
	for seed := range uint64(40) {
		before, after := (&dice{Rand: rand.New(rand.NewPCG(seed, 4))}).roughChange(false)
		both := scratch(t)
		must(t, errors.Join(before.Write(filepath.Join(both, "a")), after.Write(filepath.Join(both, "b"))))
		cmd := exec.Command("diff", "-urN", "a", "b")
		cmd.Dir = both
		cmd.Env = append(os.Environ(), "TZ="+[]string{"UTC", "EST5"}[seed%2])
		patch, _ := cmd.Output() // it exits 1 for a difference
		expectApplied(t, string(patch), seed, apply.Options{}, before, after)
	}
}

func TestGitAppliesTheDryRun(t *testing.T) {
	t.Parallel()
	for seed := range uint64(25) {
		d := dice{Rand: rand.New(rand.NewPCG(seed, 5))}
		edits, before, after := d.change(true)
		for _, e := range edits {
			if to := cmp.Or(e.To, e.Path); len(e.Hunks) > 0 && d.IntN(2) == 0 {
				before[e.Path] = corpus.Plain(strings.ReplaceAll(e.Before, "\n", "\r\n"))
				after[to] = corpus.Plain(strings.ReplaceAll(e.After, "\n", "\r\n"))
			}
		}
		repo := scratch(t)
		root := filepath.Join(repo, []string{".", "sub folder"}[seed%2])
		git(t, repo, "init", "-q")
		before["stays"], after["stays"] = corpus.Plain(""), corpus.Plain("")
		must(t, before.Write(root))
		reply := strings.NewReader(corpus.Spell("apply-patch", edits))
		report, err := apply.Stream(t.Context(), reply, apply.Options{Root: root, DryRun: true})
		must(t, errors.Join(err, before.Expect(root)))
		patch := filepath.Join(scratch(t), "patch")
		must(t, os.WriteFile(patch, []byte(report.Diff), 0o600))
		git(t, root, "apply", "--whitespace=nowarn", patch)
		must(t, after.Expect(root))
	}
}

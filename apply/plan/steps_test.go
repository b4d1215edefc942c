package plan_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func TestSteps(t *testing.T) {
	files := tree{"a": "1\n2\n", "b": "3\n", "run.sh": "4\n", "x.d": "", "wide": "\xff\xfe\x0a\x01\n\x00"}
	backup := func(c change.Change) change.Change { return with(c, func(c *change.Change) { c.Backup = true }) }
	mode := func(name string, m change.Mode) change.Change {
		return change.Change{Op: change.Patch, Path: name, Mode: m}
	}
	for _, c := range []struct {
		name         string
		changes      do
		steps, codes string
	}{
		{"created empty", do{in("n", write(""))}, "n created +0 -0 0", ""},
		{"same bytes", do{in("a", replace("1", "9")), in("a", replace("9", "1"))}, "a unchanged +0 -0 644", ""},
		{"made and deleted", do{in("n", write("x")), remove("n")}, "n unchanged +0 -0 0", ""},
		{"deleted", do{remove("a")}, "a deleted +0 -2 0", ""},
		{"deleted and made keeps its mode", do{remove("run.sh"), in("run.sh", write("5\n"))},
			"run.sh modified +1 -1 755", ""},
		{"renamed and edited", do{rename("a", "n"), in("n", replace("2", "9"))},
			"a deleted +0 -2 0, n renamed +1 -1 644", ""},
		{"swapped", do{rename("a", "t"), rename("b", "a"), rename("t", "b")},
			"a modified +1 -2 644, t unchanged +0 -0 0, b modified +2 -1 644", ""},
		{"modes", do{mode("a", change.Executable), mode("run.sh", change.Regular)},
			"a modified +0 -0 755, run.sh modified +0 -0 644", ""},
		{"lines are counted decoded", do{in("wide", write("x\n"))}, "wide modified +1 -1 644", ""},
		{"backup", do{in("run.sh", backup(write("5\n")))}, "run.sh modified +1 -1 755, run.sh.bak created +1 -0 755",
			""},
		{"no backup without a change", do{in("b", backup(write("3\n")))}, "b unchanged +0 -0 644", ""},
		{"backup is edited too", do{in("b", backup(write("5\n"))), in("b.bak", write("6\n"))},
			"b.bak created +1 -0 0", "conflict"},
		{"missing", do{in("n", appendTo("x")), remove("m")}, "", "missing missing"},
		{"folder", do{in("x.d", write("x"))}, "", "not_text"},
		{"file, then folder", do{in("n", write("x")), in("n/m", write("x"))}, "n created +1 -0 0", "conflict"},
		{"folder, then file", do{in("n/m", write("x")), in("n", write("x"))}, "n/m created +1 -0 0", "conflict"},
		{"renamed onto another", do{rename("a", "b")}, "", "exists"},
		{"deleting other text", do{with(remove("a"), func(c *change.Change) { c.Old = "1\n" })}, "", "no_match"},
		{"partial moves nothing", do{in("a", replace("9", "")), in("b", write("5\n")), remove("run.sh")},
			"b modified +1 -1 644", "no_match conflict"},
	} {
		steps, verdict := fit(t, files, plan.Options{}, c.changes...)
		var got []string
		for _, s := range steps {
			added, removed := s.Count()
			got = append(got, fmt.Sprintf("%s %s +%d -%d %o", s.Path, s.Action, added, removed, s.After.Mode))
		}
		if got := strings.Join(got, ", "); got != c.steps || codes(verdict) != c.codes {
			t.Errorf("%s:\ngot  %s; %s\nwant %s; %s", c.name, got, codes(verdict), c.steps, c.codes)
		}
	}
}

func TestRenameIsOnePatch(t *testing.T) {
	steps, _ := fit(t, tree{"a": "1\n"}, plan.Options{}, rename("a", "b"))
	const want = "diff --git a/sub/a b/sub/b\nrename from sub/a\nrename to sub/b\n"
	if got := steps[0].Patch("sub/") + steps[1].Patch("sub/"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPreviewShowsOneChange(t *testing.T) {
	p := plan.New(tree{"f": "1\n"}, plan.Options{})
	for _, c := range [][2]string{{"1", "2"}, {"2", "3"}} {
		edit := in("f", replace(c[0], c[1]))
		got, _, err := p.Preview(change.Event{Change: &edit})
		if want := fmt.Sprintf("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-%s\n+%s\n", c[0],
			c[1]); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

type unreadable struct{}

func (unreadable) Open(string) (fs.File, error) { return nil, fs.ErrPermission }

func TestFS(t *testing.T) {
	files := plan.FS(fstest.MapFS{"a/b": {}})
	_, verdict := fit(t, files, plan.Options{}, in("../x", write("")), in("a", write("")), in("a/b/c", write("")),
		in("a/c", write("")))
	if got, want := codes(verdict), "unsafe_path not_text not_text"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	c := in("a", write(""))
	if _, err := plan.New(plan.FS(unreadable{}), plan.Options{}).Add(change.Event{Change: &c}); !errors.Is(err,
		fs.ErrPermission) {
		t.Errorf("a tree that cannot be read gave %v", err)
	}
}

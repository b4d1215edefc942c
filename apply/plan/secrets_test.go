package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func secretTree() plan.Tree {
	return plan.FS(fstest.MapFS{"api/.env": {Data: []byte("# hush\nA=1\nKEY=hush\nA=1\n  B=hush\n")}})
}

func TestSecretGetsNoBackup(t *testing.T) {
	edit := with(in("api/.env", appendTo("X=1\n")), func(c *change.Change) { c.Backup = true })
	steps, verdict := fit(t, secretTree(), plan.Options{}, edit)
	if len(steps) != 1 || steps[0].Action != plan.Modified || codes(verdict) != "(info)" {
		t.Errorf("got %d steps and %q, want the edit alone and a note", len(steps), codes(verdict))
	}
}

func TestSecretKeepsASecretName(t *testing.T) {
	for _, c := range []struct {
		changes do
		problem string
	}{
		{do{rename("api/.env", ".env.local")}, ""},
		{do{rename("api/.env", ".env.example")}, "unsafe_path"},
		{do{rename("api/.env", ".env.local"), rename(".env.local", "notes")}, "unsafe_path"},
	} {
		_, verdict := fit(t, secretTree(), plan.Options{}, c.changes...)
		if first, _, _ := strings.Cut(codes(verdict), " "); first != c.problem {
			t.Errorf("%v: got %q, want %q", c.changes, codes(verdict), c.problem)
		}
	}
}

func TestNoMessageQuotesASecret(t *testing.T) {
	for _, c := range []change.Change{
		onLines("A=1\nKEY=other\n", "x\n"),
		replace("A=1", "A=2"),
		replace("KEY=h", "KEY=x"),
		write("A=1\n# ... rest of the file unchanged ...\n"),
		patch(change.Hunk{Old: "A=1\n", New: "x\n", Anchors: []string{"KEY=h"}}),
		{Op: change.Delete, Old: "A=1\n"},
	} {
		_, verdict := fit(t, secretTree(), plan.Options{}, in("api/.env", c))
		if said := fmt.Sprint(verdict.Problems); len(verdict.Problems) == 0 || strings.Contains(said, "hush") {
			t.Errorf("%+v: %s", c, said)
		}
	}
}

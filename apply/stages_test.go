package apply_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

func planOf(t *testing.T, reply string, opts apply.Options) *apply.Plan {
	t.Helper()
	inputs := []apply.Input{{Name: "-", Reader: strings.NewReader(reply)}}
	replies := slices.Collect(apply.Read(t.Context(), inputs, opts.Read))
	if len(replies) != 1 {
		t.Fatalf("got %d replies", len(replies))
	}
	p, err := apply.NewPlan(replies[0], opts)
	must(t, err)
	return p
}

func TestAPlanChangesNothingUntilItIsCommitted(t *testing.T) {
	root := repository(t, holding("a\nb\n"))
	p := planOf(t, swap("b", "B"), apply.Options{Root: root})
	preview := p.Report()
	wantStatus(t, preview, apply.Planned, "")
	if !strings.Contains(preview.Diff, "-b\n+B\n") {
		t.Errorf("the diff is %q", preview.Diff)
	}
	must(t, holding("a\nb\n").Expect(root))
	if _, err := os.Stat(filepath.Join(root, ".git", ".guarded-edit")); err == nil {
		t.Error("planning made the guard's store")
	}
	report, err := p.Commit(t.Context())
	must(t, err)
	wantStatus(t, report, apply.Applied, "")
	must(t, holding("a\nB\n").Expect(root))

	report, _ = p.Commit(t.Context())
	wantStatus(t, report, apply.Unchanged, "")
}

func TestACommitMindsWhatWasSavedSinceThePlan(t *testing.T) {
	for _, c := range []struct {
		name, reply, want string
		status            apply.Status
		code              change.Code
	}{
		{"a search", swap("b", "B"), "mine\nB\n", apply.Applied, ""},
		{"a whole file", `<proposed_file_replace file_path="f">x</proposed_file_replace>`,
			"mine\nb\n", apply.Refused, change.Stale},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := repository(t, holding("a\nb\n"))
			p := planOf(t, c.reply, apply.Options{Root: root})
			must(t, holding("mine\nb\n").Write(root))
			report, err := p.Commit(t.Context())
			wantStatus(t, report, c.status, c.code)
			if c.code != "" && !errors.Is(err, c.code) {
				t.Errorf("errors.Is does not find %s in %v", c.code, err)
			}
			must(t, holding(c.want).Expect(root))
		})
	}
}

func TestWrongOptionsFailBeforeAnythingIsRead(t *testing.T) {
	check := func(context.Context) (string, error) { return "", nil }
	last := adapters.Turns{Last: true}
	for fields, opts := range map[string]apply.Options{
		"Out Check":  {Out: "out", Check: check},
		"Out Commit": {Out: "out", Commit: true},
		"Out Tree":   {Out: "out", Tree: fstest.MapFS{}},
		"Input":      {Read: adapters.Options{Input: "nope"}},
		"Turns":      {Read: adapters.Options{Turns: adapters.Turns{From: 3, To: 2}}},
		"Turns Each": {Read: adapters.Options{Turns: last, Options: parse.Options{Each: true}}},
		"Formats":    {Read: adapters.Options{Formats: []parse.Format{{Name: "mine"}}}},
	} {
		opts.Root = t.TempDir()
		report, err := apply.Stream(t.Context(), iotest.ErrReader(errors.New("read")), opts)
		wrong, _ := errors.AsType[*adapters.OptionError](err)
		if report.Status != apply.Failed || wrong == nil || strings.Join(wrong.Fields, " ") != fields {
			t.Errorf("%s: got %s, %v", fields, report.Status, err)
		}
	}
}

func TestFeedbackDoesNotDependOnABatchsOtherInputs(t *testing.T) {
	reply := swap("absent", "x")
	stream, end := corpus.Providers()[0].Frame(reply, 8)
	folder := t.TempDir()
	must(t, corpus.Tree{"1": corpus.Plain(stream + end), "2": corpus.Plain(reply)}.Write(folder))
	var hasLine []bool
	for report := range apply.Runs(t.Context(), apply.Find(folder), apply.Options{Tree: holding("a\n").FS()}) {
		hasLine = append(hasLine, strings.Contains(report.Feedback(), "of your reply"))
	}
	if !slices.Equal(hasLine, []bool{false, true}) {
		t.Errorf("the feedback names a line of the reply: %v", hasLine)
	}
}

func TestARemedyIsDataAndNoFlag(t *testing.T) {
	opts := apply.Options{Tree: holding("a\n").FS()}
	opts.Read.Limits.Changes = 1
	report, _ := apply.Stream(t.Context(), strings.NewReader(swap("a", "b")+swap("b", "c")), opts)
	wantStatus(t, report, apply.Refused, change.TooLarge)
	if got := report.Problems[0].Remedy; got != change.RaiseMaxChanges || strings.Contains(report.Feedback(), "--") {
		t.Errorf("the remedy is %q, and the feedback:\n%s", got, report.Feedback())
	}
}

func TestAReplyIsKeptThoughItsReportsAreNotAllTaken(t *testing.T) {
	opts := apply.Options{Root: repository(t, holding("x\n")), KeepRefused: true, KeepGoing: true}
	lines := batchLine("1", swap("a", "b")) + batchLine("2", swap("b", "c"))
	report, _ := apply.Stream(t.Context(), strings.NewReader(lines), opts)
	wantStatus(t, report, apply.Refused, change.NoMatch)
	must(t, holding("a\n").Write(opts.Root))
	for report := range apply.Retry(t.Context(), opts) {
		wantStatus(t, report, apply.Applied, "")
	}
	must(t, holding("c\n").Expect(opts.Root))
}

package apply_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
)

func TestMain(m *testing.M) {
	corpus.Isolate()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holding(text string) corpus.Tree { return corpus.Tree{"f": corpus.Plain(text)} }

func repository(t *testing.T, tree corpus.Tree) string {
	t.Helper()
	root := t.TempDir()
	must(t, errors.Join(tree.Write(root), exec.Command("git", "init", "-q", root).Run()))
	return root
}

func swap(old, new string) string {
	return corpus.Spell("replit", []corpus.Edit{{Path: "f", Hunks: []corpus.Hunk{{Cut: old + "\n", Put: new + "\n"}}}})
}

// batchLine returns one line of a provider's batch result.
func batchLine(id, reply string) string {
	const line = `{"custom_id":%q,"response":{"body":{"choices":[{"message":{"content":%s},"finish_reason":"stop"}]}}}`
	return fmt.Sprintf(line+"\n", id, corpus.Quote(reply))
}

func wantStatus(t *testing.T, report *apply.Report, status apply.Status, code change.Code) {
	t.Helper()
	problem, _ := errors.AsType[*change.Problem](report.Err())
	if report.Status != status || code != "" && (problem == nil || problem.Code != code) {
		t.Fatalf("got %s (%v), want %s %s", report.Status, report.Err(), status, code)
	}
}

func TestFileSavedDuringTheReplyIsFittedAgain(t *testing.T) {
	for _, c := range []struct {
		name, first, saved, want string
		status                   apply.Status
	}{
		{"elsewhere", "a\nb\n", "mine\nb\n", "mine\nB\n", apply.Applied},
		{"in the same place", "a\nb\n", "a\nmine\n", "a\nmine\n", apply.Refused},
		{"so that it fits", "a\n", "a\nb\n", "a\nB\n", apply.Applied},
		{"so that it is ambiguous", "b\n", "b\nb\n", "b\nb\n", apply.Refused},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := repository(t, holding(c.first))
			save := func(change.Event, plan.Verdict) { must(t, holding(c.saved).Write(root)) }
			report, _ := apply.Stream(t.Context(), strings.NewReader(swap("b", "B")), apply.Options{Root: root, OnEvent: save})
			wantStatus(t, report, c.status, "")
			must(t, holding(c.want).Expect(root))
		})
	}
}

func TestNothingLandsUnlessTheReplyEnds(t *testing.T) {
	root := repository(t, holding("a\n"))
	opts := apply.Options{Root: root}

	report, _ := apply.Stream(
		t.Context(),
		io.MultiReader(strings.NewReader(swap("a", "A")), iotest.ErrReader(io.ErrUnexpectedEOF)),
		opts,
	)
	wantStatus(t, report, apply.Refused, change.Truncated)

	w := apply.NewWriter(t.Context(), opts)
	_, err := io.WriteString(w, swap("a", "A"))
	must(t, err)
	if w.Abort(); !errors.Is(w.Close(), context.Canceled) {
		t.Errorf("after Abort: %v", w.Report().Err())
	}

	ctx, cancel := context.WithCancel(t.Context())
	opts.Partial, opts.OnEvent = true, func(change.Event, plan.Verdict) { cancel() }
	report, _ = apply.Stream(ctx, strings.NewReader(swap("a", "A")), opts)
	wantStatus(t, report, apply.Failed, "")
	must(t, holding("a\n").Expect(root))
}

func TestWriterFailsFast(t *testing.T) {
	w := apply.NewWriter(t.Context(), apply.Options{Tree: holding("a\n").FS(), FailFast: true})
	defer w.Abort()
	if _, err := io.WriteString(w, swap("b", "B")); err == nil {
		t.Fatal("the write succeeded")
	}
	wantStatus(t, w.Report(), apply.Refused, change.NoMatch)
}

func TestKeptReplyAppliesLater(t *testing.T) {
	for name, c := range map[string]struct {
		reply    io.Reader
		failFast bool
		status   apply.Status
	}{
		"short":            {strings.NewReader(swap("b", "B")), false, apply.Applied},
		"too long to hold": {strings.NewReader(strings.Repeat("prose\n", 2<<20) + swap("b", "B")), false, apply.Applied},
		"left half read":   {strings.NewReader(swap("b", "B") + "And then"), true, apply.Refused},
		"cut by an error": {
			io.MultiReader(strings.NewReader(swap("b", "B")), iotest.ErrReader(io.ErrClosedPipe)), false, apply.Refused,
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := repository(t, holding("a\n"))
			if report, _ := apply.Stream(
				t.Context(),
				c.reply,
				apply.Options{Root: root, KeepRefused: true, FailFast: c.failFast},
			); !report.Kept {
				t.Fatal("the reply was not kept")
			}
			must(t, holding("b\n").Write(root))
			wantStatus(t, slices.Collect(apply.Retry(t.Context(), apply.Options{Root: root}))[0], c.status, "")
		})
	}
}

func TestSkippedChangeShiftsNoLaterLineNumber(t *testing.T) {
	insert := func(line int) string {
		return fmt.Sprintf("<proposed_file_insert file_path=\"f\" line_number=\"%d\">\nnew%[1]d\n"+
			"</proposed_file_insert>\n<proposed_actions summary=\"s\"/>\n", line)
	}
	decisions := []apply.Decision{apply.Skip, apply.AcceptAll}
	report, _ := apply.Stream(t.Context(), strings.NewReader(insert(1)+insert(3)), apply.Options{
		Tree: holding("a\nb\nc\n").FS(), Review: func(p apply.Preview) apply.Decision { return decisions[p.Number-1] },
	})
	wantStatus(t, report, apply.Refused, change.Conflict)
}

func TestCheckOutputQuotesNoSecret(t *testing.T) {
	check := func(context.Context) (string, error) { return "TOKEN=hunter2", errors.New("exit 1") }
	for _, c := range []struct {
		path, env string
		shown     bool
	}{{"sub/.env", "", false}, {"f", "TOKEN='hunter2'\n", false}, {"f", "TOKEN=another\n", true}} {
		reply := corpus.Spell("replit", []corpus.Edit{{Path: c.path, New: true, After: "x\n"}})
		root := repository(t, corpus.Tree{".env.local": corpus.Plain(c.env)})
		report, _ := apply.Stream(t.Context(), strings.NewReader(reply), apply.Options{Root: root, Check: check})
		if wantStatus(
			t,
			report,
			apply.Refused,
			change.CheckFailed,
		); strings.Contains(
			report.Feedback(),
			"hunter2",
		) != c.shown {
			t.Errorf("%v: %s", c, report.Feedback())
		}
	}
}

func TestOutKeepsEveryRunInsideItsOwnFolder(t *testing.T) {
	var lines strings.Builder
	for _, id := range []string{"../../up", "a/b", "a-b", "A-B"} {
		lines.WriteString(batchLine(id, swap("a", id)))
	}
	out := t.TempDir()
	report, err := apply.Stream(
		t.Context(),
		strings.NewReader(lines.String()),
		apply.Options{Root: repository(t, holding("a\n")), Out: out},
	)
	if must(t, err); report.Folder != filepath.Join(out, "stdin-A-B-4") {
		t.Errorf("the last folder is %s", report.Folder)
	}
	must(t, corpus.Tree{
		"stdin-..-..-up/f": corpus.Plain("../../up\n"), "stdin-a-b/f": corpus.Plain("a/b\n"),
		"stdin-a-b-3/f": corpus.Plain("a-b\n"), "stdin-A-B-4/f": corpus.Plain("A-B\n"),
	}.Expect(out))
}

func TestBatchOrderIsFixed(t *testing.T) {
	tree, folder := corpus.Tree{
		"picture.png": corpus.Plain("\x89PNG\x00" + swap("a", "b")),
		".hidden/1":   corpus.Plain(swap("a", "b")),
	}, t.TempDir()
	var want []string
	for i := range 120 {
		name := fmt.Sprintf("r%d.txt", i)
		tree[name] = corpus.Plain(strings.Repeat(swap("a", strings.Repeat("b", 5000)), 1+i%7*i%600))
		want = append(want, filepath.Join(folder, name))
	}
	must(t, tree.Write(folder))
	var got []string
	for e := range apply.Events(t.Context(), apply.Find(folder), adapters.Options{}) {
		got = append(got, e.Source)
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("the order is %v", got)
	}
	for report := range apply.Runs(t.Context(), apply.Find(folder), apply.Options{Tree: holding("a\n").FS()}) {
		if report.Source != want[0] {
			t.Errorf("the first report is of %s", report.Source)
		}
		break // which must leave no worker behind
	}
	must(t, os.RemoveAll(folder))
}

func TestEndlessProposalsAreNotAllHeld(t *testing.T) {
	flood := strings.Repeat("<proposed_shell_command>\n"+strings.Repeat("x", 1<<20)+"</proposed_shell_command>\n", 20)
	report, _ := apply.Stream(
		t.Context(),
		strings.NewReader(flood+swap("a", "A")),
		apply.Options{Tree: holding("a\n").FS()},
	)
	if wantStatus(
		t,
		report,
		apply.Planned,
		"",
	); len(report.Proposals) != 15 ||
		!strings.HasPrefix(report.Notes[0].Message, "5 more proposals") {
		t.Errorf("%d proposals, and the note %q", len(report.Proposals), report.Notes[0].Message)
	}
}

func TestHalfReadReplyNeverLands(t *testing.T) {
	root := repository(t, holding("a\nb\n"))
	_, err := apply.Stream(t.Context(), strings.NewReader(swap("a", "A")), apply.Options{Root: root})
	must(t, err)
	other := corpus.Spell("replit", []corpus.Edit{{Path: "g", New: true, After: "g\n"}})
	limited := apply.Options{Partial: true}
	limited.Read.Limits.Changes = 1
	for reply, opts := range map[string]apply.Options{
		swap("a", "A") + swap("b", "B"):         {FailFast: true}, // what is read of it is in place
		other + swap("x", "y") + swap("b", "B"): {FailFast: true, Partial: true},
		swap("x", "y") + other: {
			FailFast: true, Review: func(apply.Preview) apply.Decision { return apply.Skip },
		},
		swap("b", "B") + swap("A", "a"): limited,
	} {
		opts.Root = root
		report, _ := apply.Stream(t.Context(), strings.NewReader(reply), opts)
		wantStatus(t, report, apply.Refused, "")
		must(t, holding("A\nb\n").Expect(root))
	}
}

func TestDamagedBatchLineSpoilsNoOtherRun(t *testing.T) {
	line := batchLine("a", swap("a", "A"))
	var got []string
	inputs := []apply.Input{
		{Name: "in", Reader: strings.NewReader(line + line[:40] + "\n" + strings.Replace(line, `"a"`, `"c"`, 1))},
	}
	for report := range apply.Runs(t.Context(), inputs, apply.Options{Tree: holding("a\n").FS()}) {
		got = append(got, report.Source+" "+string(report.Status))
	}
	if want := []string{"in#a planned", "in refused", "in#c planned"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStreamReportsTheRunThatWrote(t *testing.T) {
	root, line := repository(t, holding("a\n")), `{"messages":[{"role":"assistant","content":%s}]}`+"\n"
	input := fmt.Sprintf(line+line, corpus.Quote(swap("a", "b")), `"Nothing to do."`)
	report, _ := apply.Stream(t.Context(), strings.NewReader(input), apply.Options{Root: root})
	wantStatus(t, report, apply.Applied, "")
	must(t, holding("b\n").Expect(root))
}

func TestFeedbackNamesOnlyLinesThatTheModelWrote(t *testing.T) {
	stream, end := corpus.Providers()[0].Frame(swap("x", "y"), 4)
	for input, want := range map[string]string{
		swap("x", "y"): "1. f, line 1 of your reply, no_match",
		stream + end:   "1. f, no_match",
	} {
		report, _ := apply.Stream(t.Context(), strings.NewReader(input), apply.Options{Tree: holding("a\n").FS()})
		if !strings.Contains(report.Feedback(), want) {
			t.Errorf("want %q in\n%s", want, report.Feedback())
		}
	}
}

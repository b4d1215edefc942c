package apply_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
)

func TestFeedbackLeavesOutWhatOnlyTheUserCanMend(t *testing.T) {
	stream, _ := corpus.Providers()[0].Frame(swap("a", "b")[:40], 8)
	limited := stream + `data: {"error":{"message":"429 Too Many Requests"}}` + "\n\n"
	for name, reply := range map[string]string{
		"staged": swap("a", "b"), "a provider's error": limited, "a dropped connection": stream,
		"colour codes":            "\x1b[1mdiff --git a/f b/f\x1b[m\n",
		"UTF-16 that has no mark": "H\x00i\x00\n\x00",
	} {
		root := repository(t, holding("a\n"))
		must(t, exec.Command("git", "-C", root, "add", "f").Run())
		report, _ := apply.Stream(t.Context(), strings.NewReader(reply), apply.Options{Root: root})
		if report.Status != apply.Refused || !report.NeedsUser || report.Feedback() != "" {
			t.Errorf("%s: %s, needs the user: %v, feedback: %q", name, report.Status, report.NeedsUser, report.Feedback())
		}
	}
}

func TestFeedbackOnAFailedCheckNamesNoCommandOfInlay(t *testing.T) {
	opts := apply.Options{Root: repository(t, holding("a\n"))}
	opts.Check = func(context.Context) (string, error) { return "FAIL", errors.New("exit status 1") }
	report, _ := apply.Stream(t.Context(), strings.NewReader(swap("a", "b")), opts)
	if feedback := report.Feedback(); report.NeedsUser || !strings.Contains(feedback, "FAIL") ||
		strings.Contains(feedback, "inlay") {
		t.Errorf("the feedback is:\n%s", feedback)
	}
}

func TestFeedbackOnAnEmptyRunShowsAFormatThatIsRead(t *testing.T) {
	for format, want := range map[string]string{"default": "<<<<<<< SEARCH", "replit": "<proposed_file_"} {
		opts := apply.Options{Tree: holding("a\n").FS()}
		opts.Read.Formats, _ = adapters.Select(format)
		report, _ := apply.Stream(t.Context(), strings.NewReader("Done!"), opts)
		if feedback := report.Feedback(); !strings.HasPrefix(feedback, "No edit") || !strings.Contains(feedback, want) {
			t.Errorf("%s: the feedback is:\n%s", format, feedback)
		}
	}
}

func TestFeedbackOnOneTurnDoesNotDenyTheOthers(t *testing.T) {
	const endOfTurn = "<proposed_actions summary=\"s\"/>\n"
	opts := apply.Options{Root: repository(t, holding("a\n"))}
	opts.Read.Each = true
	report, _ := apply.Stream(t.Context(), strings.NewReader(swap("a", "b")+endOfTurn+swap("x", "y")+endOfTurn), opts)
	must(t, holding("b\n").Expect(opts.Root))
	feedback := report.Feedback()
	if strings.Contains(feedback, "every file is as it was") || !strings.Contains(feedback, "do not repeat them") {
		t.Errorf("the feedback is:\n%s", feedback)
	}
}

func TestFeedbackDoesNotSayHowToLiftAnExclusion(t *testing.T) {
	opts := apply.Options{Root: repository(t, holding("a\n"))}
	const reply = `<proposed_file_replace file_path="node_modules/m">x</proposed_file_replace>`
	report, _ := apply.Stream(t.Context(), strings.NewReader(reply), opts)
	feedback := report.Feedback()
	if !strings.Contains(feedback, "leave this file out") || strings.Contains(feedback, "guarded-edit.ignore") {
		t.Errorf("the feedback is:\n%s", feedback)
	}
}

func TestFeedbackOnATurnWithoutEditsDoesNotDenyTheOthers(t *testing.T) {
	const endOfTurn = "<proposed_actions summary=\"s\"/>\n"
	const reply = "<proposed_shell_command>make</proposed_shell_command>\n" + endOfTurn
	opts := apply.Options{Root: repository(t, holding("a\n"))}
	opts.Read.Each = true
	inputs := []apply.Input{{Name: "-", Reader: strings.NewReader(swap("a", "b") + endOfTurn + reply)}}
	var feedback string
	for report := range apply.Runs(t.Context(), inputs, opts) {
		feedback += report.Feedback()
	}
	must(t, holding("b\n").Expect(opts.Root))
	if !strings.Contains(feedback, "that part changed no file") {
		t.Errorf("the feedback is:\n%s", feedback)
	}
}

func TestAFileThatIsTooLargeIsForTheUser(t *testing.T) {
	opts := apply.Options{Root: repository(t, holding("a\n"+strings.Repeat("more\n", 1000)))}
	opts.Read.Limits.Block = 1000
	report, err := apply.Stream(t.Context(), strings.NewReader(swap("a", "b")), opts)
	if !errors.Is(err, change.TooLarge) || !report.NeedsUser || report.Feedback() != "" {
		t.Errorf("%v, needs the user: %v, feedback: %q", err, report.NeedsUser, report.Feedback())
	}
}

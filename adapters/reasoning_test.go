package adapters_test

import (
	"strings"
	"testing"

	"github.com/inlay/inlay/parse"
)

const (
	draftBlock = "f.go\n<<<<<<< SEARCH\na\n=======\ndraft\n>>>>>>> REPLACE\n"
	finalBlock = "f.go\n" + blockAToB
	draftEdit  = `replace f.go "a\n" "draft\n"`
	finalEdit  = `replace f.go "a\n" "b\n"`
)

// expectOutline compares the events of reply with want, which may end before a problem's message does.
func expectOutline(t *testing.T, reply, want string) {
	t.Helper()
	got := outline(readEveryFormat(t, reply, parse.Options{}))
	isRefusal := strings.Contains(want, "refused") && strings.HasPrefix(got, want)
	if got != want && !isRefusal {
		t.Errorf("%q\ngives %s\nwant  %s", reply, got, want)
	}
}

func TestADraftInReasoningIsNeverAnEdit(t *testing.T) {
	const voided, unclear = "void; " + finalEdit, "refused as malformed"
	for _, c := range []struct{ opener, closer, onlyClosed string }{
		{"<think>", "</think>", voided},
		{"<thinking>", "</thinking>", unclear},
		{"<thought>", "</thought>", voided},
		{"<reasoning>", "</reasoning>", voided},
		{"<reason>", "</reason>", unclear},
		{"<scratchpad>", "</scratchpad>", unclear},
		{"<seed:think>", "</seed:think>", voided},
		{"[THINK]", "[/THINK]", voided},
		{"[Start thinking]", "[End thinking]", voided},
		{"◁think▷", "◁/think▷", voided},
		{"<|channel>thought\n", "<channel|>", voided},
		{"<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", voided},
		{"<|begin_of_thought|>", "<|end_of_thought|>", voided},
		{"<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", voided},
		{"Thinking...\n", "\n...done thinking.\n\n", voided},
	} {
		thought := "Try:\n" + draftBlock + "No."
		expectOutline(t, c.opener+thought+c.closer+finalBlock, finalEdit)
		expectOutline(t, c.opener+thought+"\n"+c.closer+"\n"+finalBlock, finalEdit)
		expectOutline(t, thought+c.closer+finalBlock, draftEdit+"; "+c.onlyClosed)
		expectOutline(t, thought+"\n"+c.closer+"\n"+finalBlock, draftEdit+"; "+c.onlyClosed)
		expectOutline(t, c.opener+thought, "refused as truncated")
		expectOutline(t, "Well. "+c.opener+thought+c.closer, draftEdit+"; "+onlyIfNamed(c.opener, unclear, "void"))

		opener, closer := strings.TrimSpace(c.opener), strings.TrimSpace(c.closer)
		for _, mention := range []string{
			"It strips " + closer + " now.\n",
			"It looks for " + opener + " first.\n",
			"`" + opener + "` and `" + closer + "`\n",
			"```\n" + opener + "\n```\n\nDone.\n",
			"```\n" + closer + "\n```\n\nDone.\n",
			"```\n" + opener + "\nhm\n" + closer + "\n```\n",
		} {
			expectOutline(t, finalBlock+mention+finalBlock, finalEdit+"; "+finalEdit)
		}
		got := outline(readEveryFormat(t, "<dyad-write path=\"f\">\n"+c.opener+"</dyad-write>", parse.Options{}))
		if !strings.HasPrefix(got, "write f") || !strings.Contains(got, opener) {
			t.Errorf("%s in a file's text gives %s", opener, got)
		}
	}
}

// onlyIfNamed picks by whether opener is seen amid a line, as all but ollama's plain word are.
func onlyIfNamed(opener, seen, unseen string) string {
	if strings.HasPrefix(opener, "Thinking") {
		return unseen
	}
	return seen
}

func TestWhereReasoningStartsAndEnds(t *testing.T) {
	for _, c := range []struct{ reply, want string }{
		{"<|start|>assistant<|channel|>analysis<|message|>Try\n" + draftBlock + "<|end|>" + finalBlock, finalEdit},
		{"<|channel|>final<|message|>" + finalBlock + "<|end|>", finalEdit},
		{"analysisWe try\n" + draftBlock + "No.assistantfinal" + finalBlock, finalEdit},
		{"analysis shows this:\n" + finalBlock, finalEdit},
		{"Thinking... yes:\n" + finalBlock, finalEdit},
		{"\x1b[90mThinking...\n" + draftBlock + "\x1b[1m...done thinking.\n" + finalBlock, finalEdit},
		{"<s>[THINK]\n" + draftBlock + "[/THINK]" + finalBlock, finalEdit},
		{"<think>It ends at `</think>`.\n" + draftBlock + "</think>\n" + finalBlock, finalEdit},
		{"```\n" + draftBlock + "```</think>" + finalBlock, draftEdit + "; void; " + finalEdit},
		{"<think>a</think>\n" + draftBlock + "</think>\n", draftEdit + "; refused as malformed"},
		{finalBlock + "<reasoning lang=\"en\">\nx\n</reasoning>\n", finalEdit},
	} {
		expectOutline(t, c.reply, c.want)
	}
}

func TestOnlyDetailsOfTheTypeReasoningAreReasoning(t *testing.T) {
	expectOutline(t, "<details type=\"reasoning\" done=\"true\">\n"+draftBlock+"</details>\n"+finalBlock, finalEdit)
	expectOutline(t, "<details>\n"+finalBlock+"</details>\n", finalEdit)
}
